package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import org.jspecify.annotations.Nullable;

/** A rational function of t, the distance of a state from 0 along one tail of the line. */
public final class TailFunction {
  public static final TailFunction ZERO = of(Rational.ZERO);
  public static final TailFunction ONE = of(Rational.ONE);
  public static final TailFunction T =
      new TailFunction(
          new UnivariatePolynomial(Rational.ZERO, Rational.ONE), UnivariatePolynomial.ONE);

  private final UnivariatePolynomial top;

  /** The denominator. Its leading coefficient is 1, within the bounds. */
  final UnivariatePolynomial bottom;

  private TailFunction(UnivariatePolynomial top, UnivariatePolynomial bottom) {
    this.top = top;
    this.bottom = top.degree() < 0 ? UnivariatePolynomial.ONE : bottom;
  }

  public static TailFunction of(Real constant) {
    if (constant instanceof Augmented || constant.isInfinite()) {
      throw new Undecided("a number in the rules is infinite, unknown or being varied");
    }
    return new TailFunction(new UnivariatePolynomial(constant), UnivariatePolynomial.ONE);
  }

  public static TailFunction of(long constant) {
    return of(Real.of(constant));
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
    if (other.sign() == 0) {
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

  boolean isPolynomial() {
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

  /** A t, at least 1, from which it has its {@link #sign} or, unless {@code strictly}, is 0. */
  public long settlesFrom(boolean strictly) {
    return Math.max(top.settlesFrom(strictly), bottom.settlesFrom(true));
  }
}
