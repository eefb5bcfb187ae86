package dev.mkv.numeric.real;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

/** The bookkeeping of relative errors, for loops that work in plain doubles. */
public final class Roundoff {
  private Roundoff() {}

  /** The relative error of a product of two factors with these relative errors. */
  public static double compound(double first, double second) {
    return (first + second + first * second) * (1 + 4 * ROUNDOFF);
  }

  /** The relative error of a product of {@code count} factors that each have this one. */
  public static double repeated(double error, double count) {
    return Math.expm1(error * count) * (1 + 1e-9);
  }

  /** The sum of nonnegative terms, within two roundings however many they are. */
  public static double sum(double[] terms) {
    return sum(terms, 0, terms.length);
  }

  /** As {@link #sum(double[])}, for a range of the terms. */
  public static double sum(double[] terms, int from, int to) {
    double sum = 0;
    double rest = 0;
    for (int k = from; k < to; k++) {
      double next = sum + terms[k];
      rest += Ball.sumError(sum, terms[k], next);
      sum = next;
    }
    return sum + rest;
  }
}
