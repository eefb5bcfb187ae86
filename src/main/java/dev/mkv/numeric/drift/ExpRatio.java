package dev.mkv.numeric.drift;

import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A ratio of two {@link ExpPolynomial}s, whose denominator is positive at every point. */
public record ExpRatio(ExpPolynomial numerator, ExpPolynomial denominator) {
  public static final ExpRatio ZERO = of(ExpPolynomial.ZERO);
  public static final ExpRatio ONE = of(ExpPolynomial.ONE);

  public static ExpRatio of(ExpPolynomial numerator) {
    return new ExpRatio(numerator, ExpPolynomial.ONE);
  }

  public static ExpRatio of(Real constant) {
    return of(ExpPolynomial.of(constant));
  }

  /** Takes a denominator that is positive at every point, and divides it out if it is constant. */
  public static ExpRatio of(ExpPolynomial numerator, ExpPolynomial denominator) {
    Real constant = denominator.constant();
    if (numerator.isZero() || numerator.equals(denominator)) {
      return numerator.isZero() ? ZERO : ONE;
    }
    return constant == null
        ? new ExpRatio(numerator, denominator)
        : of(numerator.times(Rational.ONE.dividedBy(constant)));
  }

  public ExpRatio plus(ExpRatio other) {
    return combined(other, ExpPolynomial::plus);
  }

  public ExpRatio minus(ExpRatio other) {
    return combined(other, ExpPolynomial::minus);
  }

  private ExpRatio combined(ExpRatio other, BinaryOperator<ExpPolynomial> operation) {
    return denominator.equals(other.denominator)
        ? of(operation.apply(numerator, other.numerator), denominator)
        : of(
            operation.apply(numerator.times(other.denominator), other.numerator.times(denominator)),
            denominator.times(other.denominator));
  }

  public ExpRatio times(ExpRatio other) {
    return of(numerator.times(other.numerator), denominator.times(other.denominator));
  }

  public ExpRatio negate() {
    return new ExpRatio(numerator.negate(), denominator);
  }

  /** A formula that is at least the size of this one everywhere. */
  public ExpRatio majorant() {
    return new ExpRatio(numerator.majorant(), denominator);
  }

  /** Changes the variables in both parts, by a map that takes points to points. */
  public ExpRatio map(UnaryOperator<ExpPolynomial> substitution) {
    return of(substitution.apply(numerator), substitution.apply(denominator));
  }

  public boolean isZero() {
    return numerator.isZero();
  }

  public boolean hasDenominator() {
    return !denominator.equals(ExpPolynomial.ONE);
  }

  /** Its value, if it reads no variable. */
  public @Nullable Real constant() {
    return hasDenominator() ? null : numerator.constant();
  }

  public Real at(long[] point) {
    return hasDenominator()
        ? numerator.at(point).dividedBy(denominator.at(point))
        : numerator.at(point);
  }

  /** A base to the power of this, which must be linear. */
  public ExpRatio asExponentOf(ExponentialBase base) {
    if (hasDenominator()) {
      throw new Undecided("an exponent is not linear in the state");
    }
    return of(numerator.asExponentOf(base));
  }
}
