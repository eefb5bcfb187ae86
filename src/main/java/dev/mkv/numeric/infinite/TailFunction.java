package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Traced;
import org.jspecify.annotations.Nullable;

/** A rational function of t, the distance of a state from 0 along one tail of the line. */
public final class TailFunction {
  public static final TailFunction ZERO = of(Rational.ZERO);
  public static final TailFunction ONE = of(Rational.ONE);
  public static final TailFunction T =
      new TailFunction(
          new UnivariatePolynomial(Rational.ZERO, Rational.ONE), UnivariatePolynomial.ONE);

  final UnivariatePolynomial top;

  /** The denominator. Its leading coefficient is 1, within the bounds. */
  final UnivariatePolynomial bottom;

  private TailFunction(UnivariatePolynomial top, UnivariatePolynomial bottom) {
    this.top = top;
    this.bottom = top.degree() < 0 ? UnivariatePolynomial.ONE : bottom;
  }

  public static TailFunction of(Real constant) {
    if (constant instanceof Traced || constant.isInfinite()) {
      throw new Undecided("a number in the rules is infinite or is being fitted");
    }
    return new TailFunction(new UnivariatePolynomial(constant), UnivariatePolynomial.ONE);
  }

  public static TailFunction of(long constant) {
    return of(Real.of(constant));
  }

  static TailFunction of(UnivariatePolynomial polynomial) {
    return new TailFunction(polynomial, UnivariatePolynomial.ONE);
  }

  /** The same function, with the common factors cancelled if its numbers are exact. */
  public TailFunction reduced() {
    UnivariatePolynomial common = top.commonDivisor(bottom);
    return common.degree() == 0
        ? this
        : new TailFunction(top.dividedBy(common).quotient(), bottom.dividedBy(common).quotient());
  }

  public Real at(Real t) {
    return top.at(t).dividedBy(bottom.at(t));
  }

  /** Whether all its numbers are fractions or formulas. */
  boolean isExact() {
    return top.isExact() && bottom.isExact();
  }

  /** Whether one of its numbers is a formula in unknowns. */
  public boolean hasUnknowns() {
    return top.hasCoefficient(ExactReal::isFormula) || bottom.hasCoefficient(ExactReal::isFormula);
  }

  /** Whether one of its numbers has a derivative or is a formula. */
  public boolean isAugmented() {
    return top.hasCoefficient(Augmented.class::isInstance)
        || bottom.hasCoefficient(Augmented.class::isInstance);
  }

  /** Whether it cancels to 0 with a derivative of 0, as what a row leaves of 1 must. */
  public boolean isFlatZero() {
    return !top.hasCoefficient(
        each ->
            !Precision.settled(each.plain(), 0.5).isZero()
                || (each instanceof Augmented augmented && !augmented.isConstant()));
  }

  /** The c with which it is {@link #lead} t^{@link #degree} (1 + c / t + ...). */
  Real correction() {
    return top.coefficient(top.degree() - 1)
        .dividedBy(top.lead())
        .minus(bottom.coefficient(bottom.degree() - 1).dividedBy(bottom.lead()));
  }

  public TailFunction plus(TailFunction other) {
    return bottom.sameAs(other.bottom)
        ? new TailFunction(top.plus(other.top), bottom)
        : new TailFunction(
            top.times(other.bottom).plus(other.top.times(bottom)), bottom.times(other.bottom));
  }

  public TailFunction minus(TailFunction other) {
    return plus(other.times(Real.of(-1)));
  }

  public TailFunction times(TailFunction other) {
    return new TailFunction(top.times(other.top), bottom.times(other.bottom));
  }

  public TailFunction times(Real factor) {
    return times(of(factor));
  }

  /** The quotient by a formula that is not 0. */
  public TailFunction over(TailFunction other) {
    if (other.genericSign() == 0) {
      throw new Undecided("a rule divides by 0 far out");
    }
    var scale = new UnivariatePolynomial(Rational.ONE.dividedBy(other.top.lead()));
    return new TailFunction(
        top.times(other.bottom).times(scale),
        other.top.degree() == 0 ? bottom : bottom.times(other.top.times(scale)));
  }

  public TailFunction power(long exponent) {
    TailFunction result = ONE;
    for (long k = 0; k < Math.abs(exponent); k++) {
      result = result.times(this);
    }
    return exponent < 0 ? ONE.over(result) : result;
  }

  public TailFunction shifted(Real by) {
    return new TailFunction(top.shifted(by), bottom.shifted(by));
  }

  public boolean isZero() {
    return top.degree() < 0;
  }

  /** The power of t that it grows as. The function must not be 0. */
  public int degree() {
    return top.degree() - bottom.degree();
  }

  /** The limit of its ratio to t^{@link #degree}. */
  Real lead() {
    return top.lead().dividedBy(bottom.lead());
  }

  public boolean isPolynomial() {
    return bottom.degree() == 0;
  }

  /** A coefficient, if it {@link #isPolynomial}. */
  Real coefficient(int power) {
    return top.coefficient(power);
  }

  /** Its value, if it is proved to be the same for all t. */
  public @Nullable Real constant() {
    if (isPolynomial()) {
      return top.degree() <= 0 ? top.lead() : null;
    }
    return degree() == 0 && minus(of(lead())).isZero() ? lead() : null;
  }

  /** Its sign for all large t. */
  public int sign() {
    return top.sign();
  }

  /** Its {@link #sign}, where a formula of unproved sign counts as positive, as a weight must. */
  public int genericSign() {
    return top.genericSign();
  }

  /** As {@link #settlesFrom}, for its {@link #genericSign}. */
  public long genericFrom(boolean strictly) {
    return Math.max(top.settlesFrom(strictly, true), bottom.settlesFrom(true, true));
  }

  /** A t, at least 1, from which it has its {@link #sign} or, unless {@code strictly}, is 0. */
  public long settlesFrom(boolean strictly) {
    return Math.max(top.settlesFrom(strictly), bottom.settlesFrom(true));
  }
}
