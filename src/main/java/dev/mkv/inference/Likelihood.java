package dev.mkv.inference;

import org.jspecify.annotations.Nullable;

/** A log-likelihood as a function of parameters, each on the scale in which it was declared. */
public interface Likelihood {
  /**
   * Gives the log-likelihood, and adds its gradient to {@code gradient}, which comes as zeros.
   *
   * <p>It may be asked a little outside the ranges and the walls, where its formula should simply
   * go on. Where that has no value it gives minus infinity or NaN.
   */
  double at(double[] values, double[] gradient);

  /** What must stay at least 0 beside the parameters' ranges: usually {@link Rows#walls}. */
  default Walls walls(double[] values) {
    return Walls.NONE;
  }

  /**
   * For each parameter, about the change that one observation could show, or 0 if that is not
   * known. Null leaves them all to be found by trial, which misleads where there are many maxima.
   */
  default double @Nullable [] units(double[] values) {
    return null;
  }

  /**
   * Values of one parameter near which the function may change quickly when the others are as
   * given, rising. For a formula in {@code x - c} with known x, they are those x.
   */
  default double[] characteristicValues(double[] values, int k) {
    return new double[0];
  }

  /** About how many nanoseconds an evaluation at a point takes, or NaN if it has no value there. */
  default double cost(double[] values) {
    return 1000.0 * values.length;
  }
}
