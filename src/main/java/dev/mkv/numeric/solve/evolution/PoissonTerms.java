package dev.mkv.numeric.solve.evolution;

import java.util.Arrays;

/**
 * Numbers in proportion to the probabilities of a Poisson law, for the counts from {@link #low} to
 * {@link #high}.
 *
 * <p>They are built outward from the mode, as by Fox and Glynn, so no exponential is taken. The
 * caller widens the range until the terms are negligible for its purpose, and divides by their sum.
 * One object serves many means in turn.
 */
public final class PoissonTerms {
  private double[] terms = new double[64];
  private double mean;
  private int low;
  private int high;

  /** Begins again with the term of the mode alone, which is given the value {@code scale}. */
  public void begin(double mean, double scale) {
    this.mean = mean;
    low = (int) mean;
    high = low;
    if (high >= terms.length) {
      terms = new double[high + 64];
    }
    terms[high] = scale;
  }

  /** Adds the term above the range, and returns it. */
  public double extendUp() {
    if (++high == terms.length) {
      terms = Arrays.copyOf(terms, 2 * high);
    }
    terms[high] = terms[high - 1] * (mean / high);
    return terms[high];
  }

  /** Adds the term below the range, and returns it. The range must not yet reach 0. */
  public double extendDown() {
    terms[low - 1] = terms[low] * (low / mean);
    return terms[--low];
  }

  public int low() {
    return low;
  }

  public int high() {
    return high;
  }

  /** The term of a count within the range. */
  public double at(int count) {
    return terms[count];
  }

  /** A copy of the terms from {@link #low} to {@link #high}. */
  public double[] toArray() {
    return Arrays.copyOfRange(terms, low, high + 1);
  }

  /** Bounds the sum of the terms above the range by a geometric series. */
  double tailAbove() {
    return terms[high] * mean / (high + 1 - mean);
  }

  /** Bounds the sum of the terms below the range by a geometric series. */
  double tailBelow() {
    return terms[low] * low / (mean - (low - 1));
  }
}
