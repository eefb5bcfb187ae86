package dev.mkv.library.laws;

import dev.mkv.base.Monitor;
import dev.mkv.lang.value.LawFamily;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;
import java.util.function.Supplier;

/**
 * The number of failures before the r-th success, for any real r above 0. Its first masses are
 * worked out one from another, so that they are exact fractions when r is whole.
 */
final class NegativeBinomialLaw extends CountLaw {
  private final Real successes;
  private final Real success;
  private final Monitor monitor;

  /** Takes a probability of success that is above 0. */
  NegativeBinomialLaw(Supplier<String> title, Real successes, Real success, Monitor monitor) {
    super(
        title,
        new Formula(LawFamily.NEGATIVE_BINOMIAL, List.of(successes, success)),
        shape(successes, success),
        k -> ratio(successes, success, k),
        monitor);
    this.successes = successes;
    this.success = success;
    this.monitor = monitor;
  }

  private static Shape shape(Real successes, Real success) {
    Real mean = successes.times(Rational.ONE.minus(success)).dividedBy(success);
    return new Shape(0, mean.isZero() ? 0 : ENDLESS, mean, mean.dividedBy(success));
  }

  private static Real ratio(Real successes, Real success, long k) {
    return successes.plus(Real.of(k)).times(Rational.ONE.minus(success)).dividedBy(Real.of(k + 1));
  }

  /** Whether the masses up to an outcome are to be found from the first, with nothing cut off. */
  private boolean isNear(long outcome) {
    return mean().isExact() || (outcome <= MAX_EXACT && successes.plain().value() <= MAX_EXACT);
  }

  private Real next(Real mass, long outcome) {
    monitor.progress("listing a law", Double.NaN);
    return mass.times(ratio(successes, success, outcome));
  }

  @Override
  Real massAt(long outcome) {
    if (!isNear(outcome)) {
      return super.massAt(outcome);
    }
    Real mass = Reals.power(success, successes);
    for (long k = 0; k < outcome; k++) {
      mass = next(mass, k);
    }
    return mass;
  }

  @Override
  Real cdfAt(long outcome) {
    Real mass = massAt(0);
    if (!isNear(outcome) || !(mass instanceof Rational || mass.isExact())) {
      return super.cdfAt(outcome);
    }
    Real sum = mass;
    for (long k = 0; k < outcome; k++) {
      mass = next(mass, k);
      sum = sum.plus(mass);
    }
    return sum;
  }

  @Override
  Value innerQuantile(Real level) {
    if (!mean().isExact()) {
      return super.innerQuantile(level);
    }
    long outcome = 0;
    Real mass = massAt(0);
    for (Real sum = mass; Reals.compare(sum, level) < 0; sum = sum.plus(mass)) {
      mass = next(mass, outcome++);
    }
    return Value.of(outcome);
  }
}
