package dev.mkv.numeric.solve.evolution;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Rational;

/**
 * The mean of a payoff at a time.
 *
 * @param scale a size that the error is judged against when the mean is smaller
 */
record PayoffQuery(Rational time, Payoff payoff, double scale) {
  /** The probability of the top payoff that would make up an answer of this size. */
  double share(double mean) {
    return Math.max(Math.max(mean, scale), ComputeSettings.SMALLEST) / payoff.top();
  }
}
