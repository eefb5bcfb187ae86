package dev.mkv.library.laws;

import dev.mkv.base.Monitor;
import dev.mkv.lang.value.LawFamily;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;
import java.util.function.Supplier;

/** The number of failures before a success. Its long tail is answered in closed form. */
final class GeometricLaw extends CountLaw {
  private final Real success;
  private final Real failure;

  /** Takes a probability of success that is above 0. */
  GeometricLaw(Supplier<String> title, Real success, Monitor monitor) {
    super(
        title,
        new Formula(LawFamily.GEOMETRIC, List.of(success)),
        shape(success),
        k -> Rational.ONE.minus(success),
        monitor);
    this.success = success;
    this.failure = Rational.ONE.minus(success);
  }

  private static Shape shape(Real success) {
    Real mean = Rational.ONE.minus(success).dividedBy(success);
    return new Shape(0, mean.isZero() ? 0 : ENDLESS, mean, mean.dividedBy(success));
  }

  @Override
  Real massAt(long outcome) {
    return success.times(Reals.power(failure, outcome));
  }

  @Override
  Real cdfAt(long outcome) {
    return Rational.ONE.minus(Reals.power(failure, outcome + 1));
  }

  /** The logarithms come within one of the answer, and the cdf settles it. */
  @Override
  Value innerQuantile(Real level) {
    double near =
        Reals.log(Rational.ONE.minus(level)).dividedBy(Reals.log(failure)).plain().value();
    long outcome = Math.max(0, Reals.floor(Rational.of(near * (1 - 1e-14))) - 2);
    while (Reals.compare(cdfAt(outcome), level) < 0) {
      outcome++;
    }
    return Value.of(outcome);
  }
}
