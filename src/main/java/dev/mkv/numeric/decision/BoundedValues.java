package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Bounds;

/**
 * A value for each state in doubles, with a bound on its error, and the size against which that is
 * judged: the total of the sizes of the rewards that make it up.
 */
record BoundedValues(double[] values, double[] bounds, double[] sizes) {
  /** Choices within this share of each other count as equally good, unless that costs too much. */
  private static final double WIDEST_TIE = 1e-12;

  /** The share of the tolerance that may be lost by taking the first of equally good choices. */
  private static final double LOST_TO_TIES = 0.01;

  /** All 0, exactly. */
  BoundedValues(int size) {
    this(new double[size], new double[size], new double[size]);
  }

  /** The share within which choices are equally good, where a path may make so many of them. */
  static double tie(ComputeSettings settings, int choicesMade) {
    return Math.min(WIDEST_TIE, LOST_TO_TIES * settings.tolerance() / Math.max(choicesMade, 1));
  }

  void set(int state, double value, double bound, double size) {
    values[state] = value;
    bounds[state] = bound;
    sizes[state] = size;
  }

  void copy(int state, BoundedValues from, int place) {
    set(state, from.values[place], from.bounds[place], from.sizes[place]);
  }

  Real at(int state) {
    return Bounds.real(values[state], bounds[state]);
  }

  /** The place of the greatest of the first few values. */
  int best(int count) {
    int best = 0;
    for (int k = 1; k < count; k++) {
      best = values[k] > values[best] ? k : best;
    }
    return best;
  }

  /** Whether an entry is as good as the best, but for this share of the best one's size. */
  boolean ties(int k, int best, double tie) {
    return k == best || values[best] - values[k] <= tie * Math.max(sizes[best], sizes[k]);
  }

  /**
   * Sets an entry of other estimates to the greatest of the first few of these. Its bound covers
   * the true greatest, and each entry that {@link #ties}.
   */
  void putBest(int count, int best, double tie, BoundedValues into, int state) {
    double bound = bounds[best];
    double size = sizes[best];
    for (int k = 0; k < count; k++) {
      if (k != best) {
        double gap = values[best] - values[k];
        boolean tied = ties(k, best, tie);
        double reach = bounds[k] + (tied ? gap : -gap * (1 - 4 * Real.ROUNDOFF));
        bound = Math.max(bound, reach * (1 + 4 * Real.ROUNDOFF));
        size = tied ? Math.max(size, sizes[k]) : size;
      }
    }
    into.set(state, values[best], bound, size);
  }
}
