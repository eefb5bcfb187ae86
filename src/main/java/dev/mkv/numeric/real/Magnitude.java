package dev.mkv.numeric.real;

import java.util.ArrayList;
import java.util.List;

/**
 * The number {@code factor * e^log}, which may lie far outside the range of doubles. Fractions stay
 * in the factor, and so stay exact, for as long as they can.
 */
public final class Magnitude {
  public static final Magnitude ONE = of(Rational.ONE);
  public static final Magnitude ZERO = of(Rational.ZERO);

  /** A factor whose logarithm is within this can be multiplied by another with no overflow. */
  private static final double TAME = 230;

  private static final int MAX_BITS = 4000;

  private final Real factor;
  private final Real log;

  private Magnitude(Real factor, Real log) {
    this.factor = factor;
    this.log = log;
  }

  /** Takes a finite number that is 0 or has a sign. */
  public static Magnitude of(Real number) {
    return new Magnitude(number, Rational.ZERO);
  }

  /** Takes a number below infinity. */
  public static Magnitude exp(Real log) {
    return log.isInfinite() ? ZERO : new Magnitude(Rational.ONE, log);
  }

  public int signum() {
    return factor.isZero() ? 0 : factor.signum();
  }

  /** Whether it is 0, or else its sign is certain. */
  public boolean isDecided() {
    return factor.isZero() || factor.plain().hasSign();
  }

  /**
   * Whether it must not be rounded. It may then be a formula, whose {@link #size} proves nothing.
   */
  public boolean isExact() {
    return factor.isExact() && log.isZero();
  }

  /** About the logarithm of its absolute value. */
  public double size() {
    return sizeOf(factor) + log.plain().value();
  }

  private static double sizeOf(Real number) {
    Real plain = number.plain();
    return plain instanceof WideReal || (plain instanceof Rational exact && exact.bits() > 900)
        ? Reals.log(plain.abs()).value()
        : StrictMath.log(Math.abs(plain.value()));
  }

  public Magnitude times(Magnitude other) {
    if (factor.isZero() || other.factor.isZero()) {
      return ZERO;
    }
    if (factor.equals(Rational.ONE) || other.factor.equals(Rational.ONE)) {
      return new Magnitude(
          factor.equals(Rational.ONE) ? other.factor : factor, log.plus(other.log));
    }
    boolean exact =
        factor.plain() instanceof Rational a
            && other.factor.plain() instanceof Rational b
            && a.bits() + b.bits() <= MAX_BITS;
    Magnitude first = exact ? this : tamed();
    Magnitude second = exact ? other : other.tamed();
    return new Magnitude(first.factor.times(second.factor), first.log.plus(second.log));
  }

  public Magnitude dividedBy(Magnitude other) {
    Real inverse =
        other.factor.equals(Rational.ONE) ? other.factor : Rational.ONE.dividedBy(other.factor);
    return times(new Magnitude(inverse, other.log.negate()));
  }

  public Magnitude plus(Magnitude other) {
    if (factor.isZero() || other.factor.isZero()) {
      return factor.isZero() ? other : this;
    }
    return other.size() > size()
        ? other.times(of(Rational.ONE.plus(dividedBy(other).real())))
        : times(of(Rational.ONE.plus(other.dividedBy(this).real())));
  }

  public Magnitude power(Real exponent) {
    if (exponent.isZero()) {
      return ONE;
    }
    double times = Math.abs(exponent.plain().value());
    boolean whole = exponent instanceof Rational exact && exact.isWhole();
    boolean direct =
        factor.isZero()
            || isExact()
            || times * Math.abs(sizeOf(factor)) <= TAME
            || (whole
                && factor.plain() instanceof Rational base
                && times * base.bits() <= MAX_BITS);
    Magnitude base = direct ? this : inLog();
    return new Magnitude(Reals.power(base.factor, exponent), base.log.times(exponent));
  }

  private Magnitude tamed() {
    return isExact() || Math.abs(sizeOf(factor)) <= TAME ? this : inLog();
  }

  private Magnitude inLog() {
    return new Magnitude(Real.of(signum()), log.plus(Reals.log(factor.abs())));
  }

  /** The number itself, which must not be far above 1. */
  public Real real() {
    if (log.isZero() || factor.isZero()) {
      return factor;
    }
    Magnitude safe = Math.abs(log.plain().value()) <= TAME ? this : inLog();
    return safe.factor.times(Reals.exp(safe.log));
  }

  /** Each one's share of their sum. None is negative, and some are positive. */
  public static List<Real> shares(List<Magnitude> weights) {
    Magnitude largest = ZERO;
    for (Magnitude weight : weights) {
      largest = weight.size() > largest.size() ? weight : largest;
    }
    int top = weights.indexOf(largest);
    List<Real> shares = new ArrayList<>();
    Real sum = Rational.ZERO;
    for (Magnitude weight : weights) {
      Real share = shares.size() == top ? Rational.ONE : weight.dividedBy(largest).real();
      shares.add(share);
      sum = sum.plus(share);
    }
    Real total = sum;
    shares.replaceAll(share -> share.dividedBy(total));
    return shares;
  }
}
