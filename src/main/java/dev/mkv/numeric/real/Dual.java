package dev.mkv.numeric.real;

import dev.mkv.base.Failure;

/**
 * A number and its derivative with respect to one parameter, each exact or with a bound.
 *
 * <p>It never turns back into an ordinary number. One that is 0 with a slope of 0, such as p^2 at
 * 0, is not 0 nearby, so it has no sign and is not {@link #isZero}.
 */
public final class Dual extends Augmented {
  private final Real plain;
  private final Real slope;

  private Dual(Real plain, Real slope) {
    this.plain = plain;
    this.slope = slope;
  }

  /**
   * A number with this value and derivative (its slope), both ordinary numbers. An infinite number
   * has no derivative.
   */
  public static Real of(Real plain, Real slope) {
    return plain.isInfinite() ? plain : new Dual(plain, slope);
  }

  /** The derivative, which is 0 for an ordinary number. */
  public static Real slope(Real x) {
    if (x instanceof Dual dual) {
      return dual.slope;
    }
    if (x instanceof Augmented other) {
      throw other.dropped();
    }
    return Rational.ZERO;
  }

  /** The chain rule, for a function with this value and this derivative here. */
  Real through(Real value, Real derivative) {
    return of(value, derivative.times(slope));
  }

  @Override
  public Real plain() {
    return plain;
  }

  @Override
  public boolean isConstant() {
    return slope.isZero() || !slope.hasSign();
  }

  @Override
  protected Real add(Real other) {
    return of(plain.plus(other.plain()), slope.plus(slope(other)));
  }

  @Override
  protected Real multiply(Real other) {
    if (other.isZero() || other.isInfinite()) {
      return plain.times(other);
    }
    return of(
        plain.times(other.plain()), slope.times(other.plain()).plus(plain.times(slope(other))));
  }

  @Override
  protected Real reciprocal() {
    Real inverse = Rational.ONE.dividedBy(plain);
    return of(inverse, slope.times(inverse).times(inverse).negate());
  }

  @Override
  protected String augmentation() {
    return "the derivative";
  }

  @Override
  public Failure undecided(String choice) {
    return new Failure(
        "there may be no derivative here, since "
            + choice
            + " can change at this very value of the parameter",
        "ask at a value a little to one side");
  }

  @Override
  public Real negate() {
    return new Dual(plain.negate(), slope.negate());
  }

  @Override
  public boolean hasSign() {
    return plain.hasSign() && !plain.isZero();
  }

  @Override
  public int signum() {
    return plain.signum();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Dual that && plain.equals(that.plain) && slope.equals(that.slope);
  }

  @Override
  public int hashCode() {
    return 31 * plain.hashCode() + slope.hashCode();
  }

  @Override
  public String toString() {
    return plain.toString();
  }

  @Override
  public Real rounded() {
    return new Dual(plain.rounded(), slope.rounded());
  }
}
