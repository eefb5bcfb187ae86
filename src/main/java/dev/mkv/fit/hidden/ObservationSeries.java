package dev.mkv.fit.hidden;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.data.Paths;
import dev.mkv.numeric.sparse.IntList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The observations of a hidden chain, path after path.
 *
 * <p>Each different observation is a symbol. Symbols are numbered as they first appear, so that a
 * pass over measurements, which seldom repeat, reads its tables in order. A position at which
 * nothing was seen has a symbol too, which every state shows with probability 1.
 */
public final class ObservationSeries {
  /** A sample is made of stretches this long. */
  private static final int STRETCH = 250;

  /** Gaps may add this many positions, or ten for each row of the data if that is more. */
  private static final long MAX_UNSEEN_STEPS = 1_000_000;

  /** The symbol at each position. */
  final int[] symbols;

  /** The first position of each path, and then the end of the last. */
  final int[] starts;

  final double[] weights;

  /** By symbol, its label in the data, or {@link Paths#MISSING}. */
  final int[] labels;

  /** By symbol, its number or NaN. */
  final double[] values;

  /** By position, which of the {@link #lengths} of time came before it. Null for steps. */
  private final int @Nullable [] gaps;

  private final double[] lengths;

  /** By row of the data, its position. Null if no position lies in a gap between rows. */
  private int @Nullable [] rows;

  /** Takes the label at each position, and turns them into symbols in place. */
  private ObservationSeries(
      int[] shown,
      int[] starts,
      double[] weights,
      int @Nullable [] gaps,
      double[] lengths,
      IntToDoubleFunction valueOfLabel) {
    this.starts = starts;
    this.weights = weights;
    this.gaps = gaps;
    this.lengths = lengths;
    int most = 0;
    for (int label : shown) {
      most = Math.max(most, label);
    }
    // A label is looked up one place on, to make room for the missing value.
    int[] symbolAfter = new int[most + 2];
    int[] found = new int[Math.min(most + 2, shown.length)];
    int count = 0;
    for (int at = 0; at < shown.length; at++) {
      if (symbolAfter[shown[at] + 1] == 0) {
        found[count++] = shown[at];
        symbolAfter[shown[at] + 1] = count;
      }
      shown[at] = symbolAfter[shown[at] + 1] - 1;
    }
    symbols = shown;
    labels = Arrays.copyOf(found, count);
    values = new double[count];
    Arrays.setAll(
        values,
        symbol -> isMissing(symbol) ? Double.NaN : valueOfLabel.applyAsDouble(found[symbol]));
  }

  /** Paths whose neighbours are as far apart as their times say if {@code timed}, else in steps. */
  public static ObservationSeries of(Paths paths, boolean timed, IntToDoubleFunction valueOfLabel) {
    return timed ? inTime(paths, valueOfLabel) : inSteps(paths, valueOfLabel);
  }

  private static ObservationSeries inTime(Paths paths, IntToDoubleFunction valueOfLabel) {
    int[] shown = new int[paths.size()];
    int[] starts = new int[paths.pathCount() + 1];
    double[] weights = new double[paths.pathCount()];
    int[] gaps = new int[shown.length];
    Map<Double, Integer> kinds = new HashMap<>();
    for (int k = 0; k < weights.length; k++) {
      int[] path = paths.path(k);
      System.arraycopy(path, 0, shown, starts[k], path.length);
      starts[k + 1] = starts[k] + path.length;
      weights[k] = paths.weight(k);
      double[] times = paths.times(k);
      for (int t = 1; t < times.length; t++) {
        gaps[starts[k] + t] = kinds.computeIfAbsent(times[t] - times[t - 1], any -> kinds.size());
      }
    }
    double[] lengths = new double[Math.max(1, kinds.size())];
    Arrays.fill(lengths, 1);
    kinds.forEach((length, kind) -> lengths[kind] = length);
    return new ObservationSeries(shown, starts, weights, gaps, lengths, valueOfLabel);
  }

  /** Every step has a position, also within a gap. An uneven gap begins a new path. */
  private static ObservationSeries inSteps(Paths paths, IntToDoubleFunction valueOfLabel) {
    paths.requireSteps();
    int[] shown = new int[stepCount(paths)];
    Arrays.fill(shown, Paths.MISSING);
    int[] rows = new int[paths.size()];
    var starts = new IntList();
    DoubleStream.Builder weights = DoubleStream.builder();
    int row = 0;
    int at = -1;
    for (int k = 0; k < paths.pathCount(); k++) {
      int[] path = paths.path(k);
      for (int place = 0; place < path.length; place++) {
        at += Math.max(1, paths.stride(k, place));
        if (place == 0 || paths.stride(k, place) == Paths.UNEVEN) {
          starts.add(at);
          weights.add(paths.weight(k));
        }
        shown[at] = path[place];
        rows[row++] = at;
      }
    }
    starts.add(shown.length);
    var series =
        new ObservationSeries(
            shown,
            starts.toArray(),
            weights.build().toArray(),
            null,
            new double[] {1},
            valueOfLabel);
    series.rows = rows.length == shown.length ? null : rows;
    return series;
  }

  private static int stepCount(Paths paths) {
    long unseen = 0;
    for (int k = 0; k < paths.pathCount(); k++) {
      for (int place = 1; place < paths.length(k); place++) {
        unseen += Math.max(1, paths.stride(k, place)) - 1;
      }
    }
    long limit = Math.min(Math.max(MAX_UNSEEN_STEPS, 10L * paths.size()), 100 * MAX_UNSEEN_STEPS);
    if (unseen > limit) {
      throw new Failure(
          "the gaps in these data hold "
              + Words.count(unseen, "step")
              + ", and a hidden chain is followed through at most "
              + Words.grouped(limit),
          "make separate paths of the records on either side of a long gap, with `group`");
    }
    return (int) (paths.size() + unseen);
  }

  boolean isMissing(int symbol) {
    return labels[symbol] == Paths.MISSING;
  }

  /** The position of a row of the data. Rows with a missing value count. */
  public int position(int row) {
    return rows == null ? row : rows[row];
  }

  /** The number of rows of the data that come before a position, which may be {@link #size}. */
  public int rowsBefore(int position) {
    int found = rows == null ? position : Arrays.binarySearch(rows, position);
    return found >= 0 ? found : -found - 1;
  }

  /** The number of positions. */
  public int size() {
    return symbols.length;
  }

  public int pathCount() {
    return weights.length;
  }

  /** The position at which a path begins, or for {@link #pathCount} the end of the last. */
  public int start(int path) {
    return starts[path];
  }

  /** The path that holds a position. */
  public int pathAt(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found >= 0 ? found : -found - 2;
  }

  /** The data's label at a position. */
  public int label(int position) {
    return labels[symbols[position]];
  }

  /** The number of observations, with each path counted as often as its weight says. */
  public double observations() {
    double count = 0;
    for (int k = 0; k < weights.length; k++) {
      count += weights[k] * IntStream.range(starts[k], starts[k + 1]).filter(this::isSeen).count();
    }
    return count;
  }

  /** As {@link #observations}, with the positions at which nothing was seen. */
  double positions() {
    double count = 0;
    for (int k = 0; k < weights.length; k++) {
      count += weights[k] * (starts[k + 1] - starts[k]);
    }
    return count;
  }

  private boolean isSeen(int position) {
    return !isMissing(symbols[position]);
  }

  /** The observations alone, spliced together. Like a {@link #sample}, it only guides a search. */
  ObservationSeries seen() {
    var kept = new BitSet();
    IntStream.range(0, size()).filter(this::isSeen).forEach(kept::set);
    return kept.cardinality() == size() ? this : only(kept);
  }

  public boolean isTimed() {
    return gaps != null;
  }

  /** The different times between neighbours, not to be changed. A step is 1. */
  public double[] lengths() {
    return lengths;
  }

  /** Which of the {@link #lengths} lies between a position and the one before. */
  int gap(int position) {
    return gaps == null ? 0 : gaps[position];
  }

  /**
   * About {@code size} observations: evenly spread stretches, and those around the least and the
   * greatest value. A path's stretches are spliced, so this serves only to guide a search.
   */
  ObservationSeries sample(int size) {
    if (size() <= 2 * size) {
      return this;
    }
    var kept = new BitSet();
    int stretches = Math.max(2, size / STRETCH);
    for (int k = 0; k < stretches; k++) {
      keep(kept, (int) ((long) k * (size() - STRETCH) / (stretches - 1)));
    }
    int least = IntStream.range(0, size()).filter(this::isSeen).findFirst().orElse(0);
    int greatest = least;
    for (int at = 0; at < size(); at++) {
      least = values[symbols[at]] < values[symbols[least]] ? at : least;
      greatest = values[symbols[at]] > values[symbols[greatest]] ? at : greatest;
    }
    keep(kept, Math.max(0, least - STRETCH / 2));
    keep(kept, Math.max(0, greatest - STRETCH / 2));
    return only(kept);
  }

  /** Keeps a stretch, and with it the beginning of each path that it touches. */
  private void keep(BitSet kept, int from) {
    int begin = starts[pathAt(from)];
    kept.set(begin, Math.min(from, begin + STRETCH));
    kept.set(from, Math.min(size(), from + STRETCH));
  }

  private ObservationSeries only(BitSet kept) {
    int[] shown = new int[kept.cardinality()];
    int[] newStarts = new int[shown.length + 1];
    double[] newWeights = new double[shown.length];
    int[] newGaps = new int[shown.length];
    Map<Integer, Integer> kinds = new HashMap<>();
    Map<Integer, Double> valueOfLabel = new HashMap<>();
    int paths = 0;
    int path = -1;
    for (int k = 0, at = kept.nextSetBit(0); at >= 0; k++, at = kept.nextSetBit(at + 1)) {
      if (pathAt(at) != path) {
        path = pathAt(at);
        newWeights[paths] = weights[path];
        newStarts[paths++] = k;
      }
      shown[k] = label(at);
      valueOfLabel.put(shown[k], values[symbols[at]]);
      newGaps[k] = kinds.computeIfAbsent(gap(at), any -> kinds.size());
    }
    newStarts[paths] = shown.length;
    double[] newLengths = new double[kinds.size()];
    kinds.forEach((old, kind) -> newLengths[kind] = lengths[old]);
    return new ObservationSeries(
        shown,
        Arrays.copyOf(newStarts, paths + 1),
        Arrays.copyOf(newWeights, paths),
        isTimed() ? newGaps : null,
        newLengths,
        label -> valueOfLabel.getOrDefault(label, Double.NaN));
  }
}
