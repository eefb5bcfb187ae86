package dev.mkv.numeric.optimise;

import org.jspecify.annotations.Nullable;

/**
 * A function to maximise, such as a log-likelihood, of parameters that are each on their own scale.
 */
public interface Objective {
  /**
   * Gives its value, which is called its height, and adds its gradient to {@code gradient}, which
   * comes as zeros.
   *
   * <p>It may be asked a little outside the ranges and the constraints, where its formula should
   * simply go on. Where that has no value it gives minus infinity or NaN.
   */
  double at(double[] values, double[] gradient);

  /** What must stay at least 0 beside the parameters' ranges. */
  default Constraints constraints(double[] values) {
    return Constraints.NONE;
  }

  /**
   * For each parameter, about the change that would begin to matter, or 0 if that is not known.
   * Null leaves them all to be found by trial, which misleads where there are many maxima.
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

  /**
   * About how many nanoseconds have gone so far on occasional work that {@link #cost} leaves out,
   * such as working out a new formula for another region.
   */
  default double overhead() {
    return 0;
  }
}
