package dev.mkv.numeric.real;

import dev.mkv.numeric.polynomial.Integers;
import dev.mkv.numeric.polynomial.SizeLimits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Optional;

/**
 * An exact fraction in lowest terms, with a positive denominator.
 *
 * <p>A fraction that is marked {@link #isExact} passes the mark on to the fractions that are made
 * from it. It equals the same fraction with no mark.
 */
public final class Rational implements Real, Comparable<Rational> {
  public static final Rational ZERO = new Rational(BigInteger.ZERO, BigInteger.ONE);
  public static final Rational ONE = new Rational(BigInteger.ONE, BigInteger.ONE);

  /** The size past which {@link Real} arithmetic gives up exactness, so that it stays quick. */
  private static final int MAX_BITS = 4096;

  private static final int DOUBLE_BITS = 53;

  private final BigInteger numerator;
  private final BigInteger denominator;
  private final boolean marked;

  private Rational(BigInteger numerator, BigInteger denominator) {
    this(numerator, denominator, false);
  }

  /** Takes a fraction that is in lowest terms. */
  Rational(BigInteger numerator, BigInteger denominator, boolean marked) {
    this.marked = marked;
    this.numerator = numerator;
    this.denominator = denominator;
  }

  public static Rational of(long numerator, long denominator) {
    if (numerator == Long.MIN_VALUE || denominator == Long.MIN_VALUE) {
      return of(BigInteger.valueOf(numerator), BigInteger.valueOf(denominator));
    }
    long common = gcd(Math.abs(numerator), Math.abs(denominator)) * Long.signum(denominator);
    return new Rational(
        BigInteger.valueOf(numerator / common), BigInteger.valueOf(denominator / common));
  }

  public static Rational of(BigInteger numerator, BigInteger denominator) {
    if (numerator.bitLength() < Long.SIZE - 1 && denominator.bitLength() < Long.SIZE - 1) {
      return of(numerator.longValue(), denominator.longValue());
    }
    BigInteger gcd = Integers.gcd(numerator, denominator);
    BigInteger common = denominator.signum() < 0 ? gcd.negate() : gcd;
    return new Rational(numerator.divide(common), denominator.divide(common));
  }

  public static Rational of(BigInteger whole) {
    return new Rational(whole, BigInteger.ONE);
  }

  public static Rational of(BigDecimal decimal) {
    BigInteger power = BigInteger.TEN.pow(Math.abs(decimal.scale()));
    return decimal.scale() > 0
        ? of(decimal.unscaledValue(), power)
        : new Rational(decimal.unscaledValue().multiply(power), BigInteger.ONE);
  }

  /** The exact value of a finite double. */
  public static Rational of(double value) {
    if (value == 0) {
      return ZERO;
    }
    int exponent = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - (DOUBLE_BITS - 1);
    long digits = (long) Math.scalb(value, -exponent);
    int zeros = Long.numberOfTrailingZeros(digits);
    BigInteger odd = BigInteger.valueOf(digits >> zeros);
    int shift = exponent + zeros;
    return shift >= 0
        ? new Rational(odd.shiftLeft(shift), BigInteger.ONE)
        : new Rational(odd, BigInteger.ONE.shiftLeft(-shift));
  }

  /** The greatest common divisor of two nonnegative numbers. */
  public static long gcd(long a, long b) {
    while (b != 0) {
      long remainder = a % b;
      a = b;
      b = remainder;
    }
    return a;
  }

  public BigInteger numerator() {
    return numerator;
  }

  public BigInteger denominator() {
    return denominator;
  }

  public boolean isWhole() {
    return denominator.equals(BigInteger.ONE);
  }

  public Rational add(Rational other) {
    if (denominator.equals(other.denominator)) {
      return of(numerator.add(other.numerator), denominator);
    }
    if (bits() + other.bits() < Long.SIZE - 2) {
      return of(
          numerator.multiply(other.denominator).add(other.numerator.multiply(denominator)),
          denominator.multiply(other.denominator));
    }
    // Only what the denominators share can cancel, which is little when one of them is short.
    BigInteger shared = Integers.gcd(denominator, other.denominator);
    BigInteger own = denominator.divide(shared);
    BigInteger sum =
        numerator.multiply(other.denominator.divide(shared)).add(other.numerator.multiply(own));
    BigInteger common = Integers.gcd(sum, shared);
    return new Rational(sum.divide(common), own.multiply(other.denominator.divide(common)));
  }

  public Rational subtract(Rational other) {
    return add(other.negate());
  }

  public Rational multiply(Rational other) {
    if (bits() + other.bits() < Long.SIZE) {
      return of(numerator.multiply(other.numerator), denominator.multiply(other.denominator));
    }
    // Cancelling first keeps the divisors cheap when one of the two is short.
    Rational left = of(numerator, other.denominator);
    Rational right = of(other.numerator, denominator);
    return new Rational(
        left.numerator.multiply(right.numerator), left.denominator.multiply(right.denominator));
  }

  /** A nonnegative power, if it is short enough to be kept exact. */
  Optional<Rational> power(long exponent) {
    return (double) bits() * exponent > MAX_BITS
        ? Optional.empty()
        : Optional.of(new Rational(numerator.pow((int) exponent), denominator.pow((int) exponent)));
  }

  /** One over this number, which must not be zero. */
  public Rational reciprocal() {
    return signum() > 0
        ? new Rational(denominator, numerator)
        : new Rational(denominator.negate(), numerator.negate());
  }

  /** As a decimal with this many digits. */
  public BigDecimal decimal(MathContext digits) {
    return new BigDecimal(numerator).divide(new BigDecimal(denominator), digits);
  }

  public BigInteger floor() {
    return numerator.subtract(numerator.mod(denominator)).divide(denominator);
  }

  /** The length in bits of the longer of numerator and denominator. */
  public int bits() {
    return Math.max(numerator.bitLength(), denominator.bitLength());
  }

  /** This result of arithmetic on two fractions, as a ball if it is long and may be rounded. */
  Real madeFrom(Rational a, Rational b) {
    if (a.marked || b.marked) {
      return exactly();
    }
    return bits() <= MAX_BITS ? this : Precision.approximated(this);
  }

  /** This fraction with the mark of {@link #isExact}. */
  public Rational exactly() {
    SizeLimits.requireBits(bits());
    return marked ? this : new Rational(numerator, denominator, true);
  }

  @Override
  public boolean isExact() {
    return marked;
  }

  @Override
  public Rational plain() {
    return marked ? new Rational(numerator, denominator) : this;
  }

  @Override
  public Real rounded() {
    return marked ? this : ball();
  }

  @Override
  public Rational negate() {
    return new Rational(numerator.negate(), denominator, marked);
  }

  @Override
  public boolean hasSign() {
    return true;
  }

  @Override
  public int signum() {
    return numerator.signum();
  }

  @Override
  public double value() {
    return bits() <= DOUBLE_BITS
        ? (double) numerator.longValue() / denominator.longValue()
        : ball().value();
  }

  @Override
  public double bound() {
    return ball().bound();
  }

  @Override
  public Ball ball() {
    if (bits() <= DOUBLE_BITS) {
      double top = (double) numerator.longValue();
      double bottom = (double) denominator.longValue();
      double high = top / bottom;
      double low = Math.fma(-high, bottom, top) / bottom;
      return Ball.of(high, low, Math.abs(low) * ROUNDOFF);
    }
    // A quotient of at least 110 bits fills both halves of the centre.
    int shift = 111 - numerator.bitLength() + denominator.bitLength();
    BigInteger[] division =
        numerator
            .shiftLeft(Math.max(shift, 0))
            .divideAndRemainder(denominator.shiftLeft(Math.max(-shift, 0)));
    double high = division[0].doubleValue();
    double low = division[0].subtract(of(high).numerator).doubleValue();
    double radius = Math.abs(low) * ROUNDOFF + (division[1].signum() == 0 ? 0 : 1);
    double scaled = Math.scalb(high, -shift);
    return Ball.of(
        scaled, Math.scalb(low, -shift), Math.scalb(radius, -shift) + Ball.underflow(scaled));
  }

  @Override
  public int compareTo(Rational other) {
    return numerator.multiply(other.denominator).compareTo(other.numerator.multiply(denominator));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Rational that
        && numerator.equals(that.numerator)
        && denominator.equals(that.denominator);
  }

  @Override
  public int hashCode() {
    return 31 * numerator.hashCode() + denominator.hashCode();
  }

  @Override
  public String toString() {
    return isWhole() ? numerator.toString() : numerator + "/" + denominator;
  }
}
