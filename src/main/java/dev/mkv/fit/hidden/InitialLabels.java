package dev.mkv.fit.hidden;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Guesses at the hidden states, made by cutting some feature of the observations into classes. None
 * depends on the location or the scale of the data.
 */
final class InitialLabels {
  /** The guesses before this one are the obvious ones, and the rest are drawn at random. */
  private static final int FIRST_RANDOM = 5;

  private static final int[] REACHES = {0, 0, 1, 3, 10};

  private final ObservationSeries series;
  private final int classes;
  private final SplittableRandom random;

  private InitialLabels(ObservationSeries series, int classes, SplittableRandom random) {
    this.series = series;
    this.classes = classes;
    this.random = random;
  }

  /**
   * A state for each position.
   *
   * @param ordered whether the order of the values means something to the laws
   */
  static int[] guess(
      int attempt, ObservationSeries series, int states, boolean ordered, SplittableRandom random) {
    var guesser = new InitialLabels(series, states, random);
    return attempt < FIRST_RANDOM ? guesser.obvious(attempt, ordered) : guesser.drawn(ordered);
  }

  /**
   * The obvious guesses: classes of equal size by level and by local variability, in rising and in
   * falling order, and then by time.
   */
  private int[] obvious(int attempt, boolean ordered) {
    double[] feature;
    if (attempt < 2) {
      feature = levels();
    } else if (attempt < 4) {
      feature = smoothed(ordered ? unrest() : scores(), 3);
    } else {
      feature = ages();
    }
    double[] shares = new double[classes - 1];
    Arrays.setAll(shares, k -> (k + 1.0) / classes);
    int[] labels = cut(feature, quantiles(feature, shares));
    if (attempt % 2 == 1) {
      Arrays.setAll(labels, at -> classes - 1 - labels[at]);
    }
    return labels;
  }

  private int[] drawn(boolean ordered) {
    double[] raw = ordered ? levels() : scores();
    double[] feature = smoothed(raw, REACHES[random.nextInt(REACHES.length)]);
    int[] labels = cut(feature, randomCuts(feature, classes));
    if (ordered && classes > 1 && random.nextInt(3) == 0) {
      // Two states may differ only in their spread, so the last is split from another by that.
      labels = cut(feature, randomCuts(feature, classes - 1));
      split(labels, labels[random.nextInt(labels.length)], raw);
    }
    int[] order = new int[classes];
    for (int k = 0; k < classes; k++) {
      int place = random.nextInt(k + 1);
      order[k] = order[place];
      order[place] = k;
    }
    for (int at = 0; at < labels.length; at++) {
      labels[at] = order[labels[at]];
    }
    return labels;
  }

  /** Moves to the last class the members of another that lie furthest from its mean. */
  private void split(int[] labels, int chosen, double[] levels) {
    double mean = 0;
    int count = 0;
    for (int at = 0; at < labels.length; at++) {
      mean += labels[at] == chosen ? (levels[at] - mean) / ++count : 0;
    }
    double[] distances = new double[labels.length];
    for (int at = 0; at < labels.length; at++) {
      distances[at] = labels[at] == chosen ? Math.abs(levels[at] - mean) : 0;
    }
    double kept = 1 - random.nextDouble(0.1, 0.6) * count / labels.length;
    double edge = quantiles(distances, kept)[0];
    Arrays.setAll(labels, at -> distances[at] > edge ? classes - 1 : labels[at]);
  }

  /** The values, or the labels' own order if they are not numbers. */
  private double[] levels() {
    double[] levels = new double[series.size()];
    for (int at = 0; at < levels.length; at++) {
      double value = series.values[series.symbols[at]];
      levels[at] = Double.isNaN(value) ? series.label(at) : value;
    }
    return levels;
  }

  private double[] unrest() {
    double[] levels = levels();
    double median = quantiles(levels, 0.5)[0];
    Arrays.setAll(levels, at -> Math.abs(levels[at] - median));
    return levels;
  }

  /** A random number for each symbol. */
  private double[] scores() {
    double[] bySymbol = new double[series.labels.length];
    Arrays.setAll(bySymbol, symbol -> random.nextDouble());
    double[] scores = new double[series.size()];
    Arrays.setAll(scores, at -> bySymbol[series.symbols[at]]);
    return scores;
  }

  private double[] ages() {
    double[] ages = new double[series.size()];
    Arrays.setAll(ages, at -> at - series.starts[series.pathAt(at)]);
    return ages;
  }

  /** The mean over the neighbours within reach in the same path. */
  private double[] smoothed(double[] feature, int reach) {
    double[] means = new double[feature.length];
    for (int path = 0; path < series.pathCount(); path++) {
      for (int at = series.starts[path]; at < series.starts[path + 1]; at++) {
        int first = Math.max(series.starts[path], at - reach);
        int end = Math.min(series.starts[path + 1], at + reach + 1);
        for (int near = first; near < end; near++) {
          means[at] += feature[near] / (end - first);
        }
      }
    }
    return means;
  }

  private static double[] quantiles(double[] feature, double... shares) {
    double[] sorted = feature.clone();
    Arrays.sort(sorted);
    double[] quantiles = new double[shares.length];
    Arrays.setAll(quantiles, k -> sorted[(int) (shares[k] * (sorted.length - 1))]);
    return quantiles;
  }

  /** Either at random quantiles, or between centres that keep apart, as in k-means++. */
  private double[] randomCuts(double[] feature, int parts) {
    double[] cuts = new double[parts - 1];
    if (random.nextInt(3) == 0) {
      Arrays.setAll(cuts, k -> random.nextDouble(0.03, 0.97));
      return quantiles(feature, cuts);
    }
    double[] centres = new double[parts];
    double[] distances = new double[feature.length];
    Arrays.fill(distances, 1);
    for (int k = 0; k < parts; k++) {
      centres[k] = feature[pick(distances)];
      for (int at = 0; at < feature.length; at++) {
        double square = (feature[at] - centres[k]) * (feature[at] - centres[k]);
        distances[at] = k == 0 ? square : Math.min(distances[at], square);
      }
    }
    Arrays.sort(centres);
    Arrays.setAll(cuts, k -> (centres[k] + centres[k + 1]) / 2);
    return cuts;
  }

  private int pick(double[] weights) {
    double total = 0;
    for (double weight : weights) {
      total += weight;
    }
    double left = random.nextDouble() * total - weights[0];
    int at = 0;
    while (left > 0 && at + 1 < weights.length) {
      left -= weights[++at];
    }
    return at;
  }

  private static int[] cut(double[] feature, double[] cuts) {
    int[] labels = new int[feature.length];
    for (int at = 0; at < labels.length; at++) {
      for (double cut : cuts) {
        labels[at] += feature[at] > cut ? 1 : 0;
      }
    }
    return labels;
  }
}
