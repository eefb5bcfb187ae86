package dev.mkv.numeric.real;

import java.math.BigInteger;

/**
 * A number within {@code radius * 2^exponent} of {@code centre * 2^exponent}, with as many digits
 * as are asked for and an exponent of 60 bits. Each operation takes its precision in bits, and adds
 * its own rounding to the radius.
 */
record BigBall(BigInteger centre, BigInteger radius, long exponent) {
  static final BigBall ZERO = of(0);
  static final BigBall ONE = of(1);

  private static final long MAX_EXPONENT = 1L << 60;

  /** The bits that a number needs to fill both halves of a {@link Ball}'s centre. */
  private static final int BALL_BITS = 110;

  /** Thrown when an operand is too wide for an operation, as a divisor that may be 0 is. */
  static final class TooWide extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TooWide() {
      super(null, null, false, false);
    }
  }

  static BigBall of(long whole) {
    return new BigBall(BigInteger.valueOf(whole), BigInteger.ZERO, 0);
  }

  /** A finite double, exactly. */
  static BigBall of(double value) {
    Rational exact = Rational.of(value);
    return new BigBall(exact.numerator(), BigInteger.ZERO, 1L - exact.denominator().bitLength());
  }

  static BigBall of(Rational fraction, int bits) {
    var numerator = new BigBall(fraction.numerator(), BigInteger.ZERO, 0);
    return numerator.divide(new BigBall(fraction.denominator(), BigInteger.ZERO, 0), bits);
  }

  static BigBall of(Ball ball, int bits) {
    return of(ball.centre(), bits).widen(of(ball.radius()), bits);
  }

  boolean isZero() {
    return centre.signum() == 0 && radius.signum() == 0;
  }

  /** Whether its sign is certain, and is not 0. */
  boolean hasSign() {
    return centre.abs().compareTo(radius) > 0;
  }

  /** A power of 2 that its absolute value is below. */
  long magnitude() {
    return isZero() ? -MAX_EXPONENT : exponent + centre.abs().add(radius).bitLength();
  }

  /** A power of 2 that its radius is below. */
  long radiusMagnitude() {
    return radius.signum() == 0 ? -MAX_EXPONENT : exponent + radius.bitLength();
  }

  BigBall negate() {
    return new BigBall(centre.negate(), radius, exponent);
  }

  /** This number times 2^power. */
  BigBall scale(long power) {
    return new BigBall(centre, radius, exponent + power);
  }

  /** This number with its radius grown by the absolute value of another. */
  BigBall widen(BigBall error, int bits) {
    BigInteger size = error.centre.abs().add(error.radius);
    return add(new BigBall(BigInteger.ZERO, size, error.exponent), bits);
  }

  BigBall add(BigBall other, int bits) {
    if (isZero() || other.isZero()) {
      return isZero() ? other : this;
    }
    long lowest = Math.max(magnitude(), other.magnitude()) - bits - 2;
    long common = Math.max(Math.min(exponent, other.exponent), lowest);
    BigBall a = at(common);
    BigBall b = other.at(common);
    return new BigBall(a.centre.add(b.centre), a.radius.add(b.radius), common);
  }

  BigBall subtract(BigBall other, int bits) {
    return add(other.negate(), bits);
  }

  BigBall multiply(BigBall other, int bits) {
    BigInteger spread =
        centre
            .abs()
            .multiply(other.radius)
            .add(other.centre.abs().add(other.radius).multiply(radius));
    return new BigBall(centre.multiply(other.centre), spread, exponent + other.exponent)
        .round(bits);
  }

  BigBall divide(BigBall other, int bits) {
    if (!other.hasSign()) {
      throw new TooWide();
    }
    int shift = Math.max(0, bits + 2 + other.centre.bitLength() - centre.bitLength());
    BigInteger[] division = centre.shiftLeft(shift).divideAndRemainder(other.centre);
    // (a + d) / (b + e) - q is (r + d - q e) / (b + e), where a = q b + r.
    BigInteger excess =
        division[1]
            .abs()
            .add(radius.shiftLeft(shift))
            .add(division[0].abs().multiply(other.radius));
    BigInteger spread =
        excess.signum() == 0
            ? excess
            : excess.divide(other.centre.abs().subtract(other.radius)).add(BigInteger.ONE);
    return new BigBall(division[0], spread, exponent - shift - other.exponent).round(bits);
  }

  private BigBall round(int bits) {
    if (Math.abs(exponent) > MAX_EXPONENT) {
      throw new TooWide();
    }
    int excess = Math.max(centre.bitLength(), radius.bitLength()) - bits - 2;
    return excess > 0 ? at(exponent + excess) : this;
  }

  /** The same number in units of 2^unit. */
  private BigBall at(long unit) {
    if (unit <= exponent) {
      int shift = Math.toIntExact(exponent - unit);
      return new BigBall(centre.shiftLeft(shift), radius.shiftLeft(shift), unit);
    }
    int shift = (int) Math.min(unit - exponent, Integer.MAX_VALUE);
    boolean exact =
        radius.signum() == 0 && (centre.signum() == 0 || centre.getLowestSetBit() >= shift);
    BigInteger spread = exact ? radius : radius.shiftRight(shift).add(BigInteger.TWO);
    return new BigBall(centre.shiftRight(shift), spread, unit);
  }

  /** About the logarithm of its centre, which must be positive. */
  double roughLog() {
    BigBall near = round(Long.SIZE);
    return StrictMath.log(near.centre.doubleValue()) + (double) near.exponent * StrictMath.log(2);
  }

  /** The same number in doubles. Fails if it is beyond their range. */
  Ball toBall() {
    BigBall near = round(BALL_BITS);
    int power = (int) Math.max(-4096, Math.min(4096, near.exponent));
    double high = near.centre.doubleValue();
    double low = near.centre.subtract(Rational.of(high).numerator()).doubleValue();
    double spread = near.radius.doubleValue() + Math.abs(low) * Real.ROUNDOFF;
    double scaled = Math.scalb(high, power);
    return Ball.of(
        scaled, Math.scalb(low, power), Math.scalb(spread, power) + Ball.underflow(scaled));
  }
}
