package dev.mkv.fit.likelihood;

import java.util.Arrays;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ArraySampler;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/**
 * A table of counts whose rows follow one law, drawn at random to find how a {@link
 * LikelihoodRatio} is distributed. The rows keep their totals. If the law was estimated by pooling
 * them, the columns keep theirs too, which makes the test exact.
 */
final class RandomTable {
  /** A table with no more observations than this in a cell is drawn by shuffling them. */
  private static final double SPARSE = 8;

  /** A count with a larger variance than this is drawn as a rounded normal one. */
  private static final double NORMAL_VARIANCE = 100;

  private final double[] rows;
  private final double[] law;
  private final boolean pooled;
  private final double total;

  /** Takes the rows' totals, and the positive probabilities of the columns. */
  RandomTable(double[] rows, double[] law, boolean pooled) {
    this.rows = rows;
    this.law = law;
    this.pooled = pooled;
    total = Arrays.stream(rows).sum();
  }

  /** About how many random numbers one draw takes. */
  double work() {
    double cells = (double) rows.length * law.length;
    return pooled ? Math.min(total, SPARSE * cells) : SPARSE * cells;
  }

  /** Twice the log of the likelihood ratio, for one draw. */
  double statistic(UniformRandomProvider random) {
    if (!pooled) {
      return Arrays.stream(rows)
          .map(row -> deviance(Resampling.multinomial(row, law, random), row))
          .sum();
    }
    double[] columns = Arrays.stream(law).map(share -> Math.rint(share * total)).toArray();
    return work() == total ? byShuffling(columns, random) : byCells(columns, random);
  }

  private double deviance(double[] counts, double row) {
    double sum = 0;
    for (int column = 0; column < counts.length; column++) {
      sum += deviance(counts[column], row * law[column]);
    }
    return sum;
  }

  private static double deviance(double count, double expected) {
    return count == 0 ? 0 : 2 * count * StrictMath.log(count / expected);
  }

  private double byShuffling(double[] columns, UniformRandomProvider random) {
    int[] seen = new int[(int) total];
    int at = 0;
    for (int column = 0; column < columns.length; column++) {
      Arrays.fill(seen, at, at + (int) columns[column], column);
      at += (int) columns[column];
    }
    ArraySampler.shuffle(random, seen);
    double[] counts = new double[columns.length];
    double sum = 0;
    int begin = 0;
    for (double row : rows) {
      int end = begin + (int) row;
      for (int k = begin; k < end; k++) {
        counts[seen[k]]++;
      }
      for (; begin < end; begin++) {
        sum += deviance(counts[seen[begin]], row * law[seen[begin]]);
        counts[seen[begin]] = 0;
      }
    }
    return sum;
  }

  /** Each row takes its observations from those that the rows before have left. */
  private double byCells(double[] columns, UniformRandomProvider random) {
    double sum = 0;
    double left = total;
    for (double row : rows) {
      double wanted = row;
      double others = left;
      for (int column = 0; column < columns.length && wanted > 0; column++) {
        others -= columns[column];
        double count = hypergeometric(wanted, columns[column], others, random);
        sum += deviance(count, row * law[column]);
        columns[column] -= count;
        wanted -= count;
      }
      left -= row;
    }
    return sum;
  }

  /** How many marked items there are among some that are drawn without replacement. */
  private static double hypergeometric(
      double drawn, double marked, double others, UniformRandomProvider random) {
    double all = marked + others;
    double mean = drawn * marked / all;
    double least = Math.max(0, drawn - others);
    double most = Math.min(drawn, marked);
    double variance = mean * (others / all) * (1 - drawn / all);
    if (variance > NORMAL_VARIANCE) {
      double normal = ZigguratSampler.NormalizedGaussian.of(random).sample();
      return Math.max(least, Math.min(most, Math.rint(mean + Math.sqrt(variance) * normal)));
    }
    // The count is as good as surely within this distance of its mean.
    int reach = (int) (10 + 7 * Math.sqrt(variance));
    double first = Math.max(least, Math.floor(mean) - reach);
    double[] sums = new double[(int) (Math.min(most, Math.floor(mean) + reach) - first) + 1];
    double weight = 1;
    for (int k = 0; k < sums.length; k++) {
      sums[k] = weight + (k == 0 ? 0 : sums[k - 1]);
      double count = first + k;
      weight *= (marked - count) / (count + 1) * ((drawn - count) / (others - drawn + count + 1));
    }
    int found = Arrays.binarySearch(sums, random.nextDouble() * sums[sums.length - 1]);
    return first + (found < 0 ? -found - 1 : found);
  }
}
