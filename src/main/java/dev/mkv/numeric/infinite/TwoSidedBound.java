package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Real;

/**
 * Bounds on a number x that hold at every state: x is at most {@code up}, and -x is at most {@code
 * down}.
 */
public record TwoSidedBound(Majorant up, Majorant down) {
  private static final int HIGHEST_POWER = 32;

  public static TwoSidedBound between(double low, double high) {
    return new TwoSidedBound(Majorant.of(high), Majorant.of(-low));
  }

  public static TwoSidedBound of(Real constant) {
    if (constant.isInfinite()) {
      throw new Undecided("it can be infinite");
    }
    return between(constant.plain().lower(), constant.plain().upper());
  }

  /** A variable that may be positive, negative or both. */
  public static TwoSidedBound variable(int variable, boolean positive, boolean negative) {
    return new TwoSidedBound(
        Majorant.of(variable, positive ? 1 : -1), Majorant.of(variable, negative ? 1 : -1));
  }

  public TwoSidedBound plus(TwoSidedBound other) {
    return new TwoSidedBound(up.plus(other.up), down.plus(other.down));
  }

  public TwoSidedBound negate() {
    return new TwoSidedBound(down, up);
  }

  /** The bounds on a number that is one of two, or lies between them. */
  public TwoSidedBound or(TwoSidedBound other) {
    return new TwoSidedBound(up.or(other.up), down.or(other.down));
  }

  public TwoSidedBound max(TwoSidedBound other) {
    boolean own =
        down.isBounded() && (!other.down.isBounded() || down.constant() < other.down.constant());
    return new TwoSidedBound(up.or(other.up), own ? down : other.down);
  }

  public TwoSidedBound min(TwoSidedBound other) {
    return negate().max(other.negate()).negate();
  }

  public TwoSidedBound abs() {
    return new TwoSidedBound(size(), Majorant.of(0));
  }

  /** A bound on its absolute value. */
  public Majorant size() {
    return up.or(down).or(Majorant.of(0));
  }

  /** A number that it is never below, which may be minus infinity. */
  public double least() {
    return down.isBounded() ? -down.constant() : Double.NEGATIVE_INFINITY;
  }

  /** A number that it is never above, which may be infinity. */
  public double most() {
    return -negate().least();
  }

  public TwoSidedBound times(TwoSidedBound other) {
    if (size().isBounded() && !other.size().isBounded()) {
      return other.times(this);
    }
    if (other.size().isBounded()) {
      return scaled(other.least()).or(scaled(other.most()));
    }
    Majorant size = Majorant.of(growth().times(other.growth()));
    return new TwoSidedBound(size, least() >= 0 && other.least() >= 0 ? Majorant.of(0) : size);
  }

  private TwoSidedBound scaled(double factor) {
    return factor < 0
        ? negate().scaled(-factor)
        : new TwoSidedBound(up.times(factor), down.times(factor));
  }

  /** The bounds on the reciprocal. A {@code whole} number that is not 0 is at least 1 in size. */
  public TwoSidedBound reciprocal(boolean whole) {
    if (least() > 0) {
      return between(1 / most(), 1 / least());
    }
    if (most() < 0) {
      return negate().reciprocal(whole).negate();
    }
    if (!whole) {
      throw new Undecided("a divisor is not known to stay away from 0");
    }
    return between(least() == 0 ? 0 : -1, 1);
  }

  /** The bounds on this number raised to a power. */
  public TwoSidedBound power(TwoSidedBound exponent) {
    double base = Math.max(most(), -least());
    if ((base <= 1 && exponent.least() >= 0) || (least() >= 1 && exponent.most() <= 0)) {
      return between(least() >= 0 ? 0 : -1, 1);
    }
    if (exponent.most() > HIGHEST_POWER || (exponent.least() < 0 && least() < 1)) {
      throw new Undecided("a power may grow faster than any polynomial");
    }
    GrowthBound growth = GrowthBound.UNIT;
    for (int k = 0; k < exponent.most(); k++) {
      growth = growth.times(new GrowthBound(Math.max(1, growth().size()), growth().degree()));
    }
    Majorant size = Majorant.of(growth);
    return new TwoSidedBound(size, least() >= 0 ? Majorant.of(0) : size);
  }

  public GrowthBound growth() {
    return size().growth();
  }
}
