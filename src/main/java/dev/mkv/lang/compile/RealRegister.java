package dev.mkv.lang.compile;

import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/**
 * A real in compiled code: an exact fraction while its parts stay small, and then a double with a
 * bound. Each operation overwrites this register and returns it, so nothing is allocated.
 */
final class RealRegister {
  /** Whole numbers below this are doubles, and so is the sum of two of them. */
  private static final double EXACT = 0x1p52;

  private static final double U = Real.ROUNDOFF;

  /** Covers the rounding in the computation of a bound. */
  private static final double OUTWARD = 1 + 0x1p-48;

  /** Beyond this relative error, first-order bounds are not trusted. */
  private static final double SMALL = 1e-6;

  /** Above this, the usual allowance for an underflow is far less than a rounding. */
  private static final double TINY = 0x1p-900;

  /** The numerator, or the value if inexact. */
  private double top;

  /** The positive denominator, or 0 if inexact. */
  private double bottom = 1;

  private double slack;

  boolean isExact() {
    return bottom != 0;
  }

  boolean isZero() {
    return top == 0 && isExact();
  }

  boolean isOne() {
    return top == bottom && isExact();
  }

  double value() {
    return bottom <= 1 ? top : top / bottom;
  }

  /** A bound on the error of {@link #value}. */
  double error() {
    return bottom == 0 ? slack : bottom == 1 ? 0 : U * Math.abs(top / bottom);
  }

  /** A bound on the relative error of a positive {@link #value}. */
  double relativeError() {
    return bottom == 0 ? slack / top * (1 + SMALL) : bottom == 1 ? 0 : U;
  }

  private RealRegister exactly(double numerator, double denominator) {
    top = numerator;
    bottom = denominator;
    return this;
  }

  private RealRegister roughly(double value, double error) {
    if (!(Math.abs(value) + error < 1e300)) {
      throw new FallbackToEvaluator();
    }
    top = value;
    bottom = 0;
    slack = error * OUTWARD;
    return this;
  }

  /** A product or a function's value, which may have underflowed. */
  private RealRegister rounded(double value, double error) {
    return roughly(value, error + U * Math.abs(value) + Double.MIN_NORMAL);
  }

  RealRegister set(long whole) {
    double value = (double) whole;
    return Math.abs(value) < EXACT ? exactly(value, 1) : rounded(value, 0);
  }

  /** Takes a double for the true value, as a simulation may. */
  RealRegister approximate(double value) {
    return roughly(value, 0);
  }

  RealRegister set(RealRegister other) {
    slack = other.slack;
    return exactly(other.top, other.bottom);
  }

  RealRegister set(Real real) {
    if (real instanceof Rational exact && exact.bits() <= 52) {
      return exactly(exact.numerator().doubleValue(), exact.denominator().doubleValue());
    }
    return roughly(real.value(), real.bound());
  }

  RealRegister unbox(Value number) {
    return set(number.asReal());
  }

  /** The number as the evaluator has it, which is known only if it is exact. */
  Value box() {
    if (!isExact()) {
      throw new FallbackToEvaluator();
    }
    return Value.of(Rational.of((long) top, (long) bottom));
  }

  RealRegister add(RealRegister a, RealRegister b) {
    return sum(a, b, 1);
  }

  RealRegister subtract(RealRegister a, RealRegister b) {
    return sum(a, b, -1);
  }

  private RealRegister sum(RealRegister a, RealRegister b, double sign) {
    if (a.bottom == b.bottom && a.isExact() && Math.abs(a.top + sign * b.top) < EXACT) {
      return exactly(a.top + sign * b.top, a.bottom);
    }
    return unlikeSum(a, b, sign);
  }

  private RealRegister unlikeSum(RealRegister a, RealRegister b, double sign) {
    if (a.isExact() && b.isExact()) {
      // Decimals usually have a denominator that divides the other's, and then it serves both.
      double ratio = a.bottom > b.bottom ? a.bottom / b.bottom : b.bottom / a.bottom;
      boolean divides = ratio == Math.rint(ratio);
      double scaleA = divides ? (a.bottom > b.bottom ? 1 : ratio) : b.bottom;
      double scaleB = divides ? (a.bottom > b.bottom ? ratio : 1) : a.bottom;
      double left = a.top * scaleA;
      double right = b.top * scaleB;
      if (Math.abs(left) + Math.abs(right) < EXACT && a.bottom * scaleA < EXACT) {
        return exactly(left + sign * right, a.bottom * scaleA);
      }
    }
    double x = a.value();
    double y = sign * b.value();
    return roughly(x + y, a.error() + b.error() + Math.abs(Ball.sumError(x, y, x + y)));
  }

  RealRegister multiply(RealRegister a, RealRegister b) {
    double numerator = a.top * b.top;
    double denominator = a.bottom * b.bottom;
    if (denominator != 0 && Math.abs(numerator) < EXACT && denominator < EXACT) {
      return exactly(numerator, denominator);
    }
    if (a.isZero() || b.isOne()) {
      return set(a);
    }
    if (b.isZero() || a.isOne()) {
      return set(b);
    }
    double x = a.value();
    double y = b.value();
    return rounded(x * y, Math.abs(x) * b.error() + (Math.abs(y) + b.error()) * a.error());
  }

  /**
   * A weight times the mass of an outcome. The last masses of an endless law are near the least
   * double, so an underflow is bounded closely here: each of the products loses at most half of
   * that double.
   */
  RealRegister weighted(RealRegister weight, RealRegister mass) {
    double x = weight.value();
    double y = mass.value();
    double product = x * y;
    if (Math.abs(product) > TINY
        || weight.isZero()
        || weight.isOne()
        || mass.isZero()
        || mass.isOne()) {
      return multiply(weight, mass);
    }
    double error = Math.abs(x) * mass.error() + (Math.abs(y) + mass.error()) * weight.error();
    return roughly(product, error + U * Math.abs(product) + 4 * Double.MIN_VALUE);
  }

  RealRegister divide(RealRegister a, RealRegister b) {
    double sign = b.sign();
    if (sign == 0) {
      throw new FallbackToEvaluator();
    }
    double numerator = a.top * b.bottom * sign;
    double denominator = a.bottom * b.top * sign;
    if (a.isExact() && b.isExact() && Math.abs(numerator) < EXACT && denominator < EXACT) {
      return exactly(numerator, denominator);
    }
    if (a.isZero()) {
      return set(a);
    }
    double quotient = a.value() / b.value();
    return rounded(
        quotient, (a.error() + Math.abs(quotient) * b.error()) / (Math.abs(b.value()) - b.error()));
  }

  RealRegister negate(RealRegister a) {
    set(a);
    top = -top;
    return this;
  }

  RealRegister abs(RealRegister a) {
    set(a);
    top = Math.abs(top);
    return this;
  }

  RealRegister min(RealRegister a, RealRegister b) {
    return set(compare(a, b) <= 0 ? a : b);
  }

  RealRegister max(RealRegister a, RealRegister b) {
    return set(compare(a, b) >= 0 ? a : b);
  }

  RealRegister power(RealRegister base, RealRegister exponent) {
    double power = exponent.value();
    if (exponent.isExact()
        && power == Math.rint(power)
        && base.isExact()
        && Math.abs(power) <= 52) {
      double numerator = Math.pow(base.top, Math.abs(power));
      double denominator = Math.pow(base.bottom, Math.abs(power));
      // Math.pow is exact on whole numbers whenever the result is a double.
      if (Math.abs(numerator) < EXACT && denominator < EXACT && (power >= 0 || numerator > 0)) {
        return power >= 0 ? exactly(numerator, denominator) : exactly(denominator, numerator);
      }
    }
    double x = base.positive();
    return grown(
        Math.pow(x, power),
        Math.abs(power) * base.relativeError() + Math.abs(Math.log(x)) * exponent.error());
  }

  RealRegister exp(RealRegister a) {
    return a.isZero() ? exactly(1, 1) : grown(Math.exp(a.value()), a.error());
  }

  RealRegister sqrt(RealRegister a) {
    return a.isZero() ? set(a) : grown(Math.sqrt(a.positive()), a.relativeError() / 2);
  }

  RealRegister log(RealRegister a) {
    if (a.isOne()) {
      return exactly(0, 1);
    }
    double log = Math.log(a.positive());
    return rounded(log, U * Math.abs(log) + a.relativeError() * (1 + 2 * SMALL));
  }

  RealRegister log10(RealRegister a) {
    if (a.isOne()) {
      return exactly(0, 1);
    }
    double log = Math.log10(a.positive());
    return rounded(log, U * Math.abs(log) + a.relativeError() / 2);
  }

  RealRegister sin(RealRegister a) {
    return a.isZero() ? set(a) : sinusoid(Math.sin(a.value()), a.error());
  }

  RealRegister cos(RealRegister a) {
    return a.isZero() ? exactly(1, 1) : sinusoid(Math.cos(a.value()), a.error());
  }

  /** A value, good to one ulp, of a function whose slope is at most 1. */
  private RealRegister sinusoid(double value, double angleError) {
    return rounded(value, U * Math.abs(value) + angleError);
  }

  /** The logarithm of the logistic function has a slope of at most 1. */
  RealRegister logistic(RealRegister a) {
    if (a.isZero()) {
      return exactly(1, 2);
    }
    double value = 1 / (1 + Math.exp(-a.value()));
    if (value < 1e-300) {
      throw new FallbackToEvaluator();
    }
    return grown(value, a.error() + 4 * U);
  }

  RealRegister logit(RealRegister a) {
    double p = a.positive();
    double restError = a.error() / (1 - p) + U;
    if (!(p < 1 && restError < SMALL)) {
      throw new FallbackToEvaluator();
    }
    double log = Math.log(p / (1 - p));
    return rounded(log, U * Math.abs(log) + (a.relativeError() + restError + U) * (1 + 4 * SMALL));
  }

  /** A function's value, good to one ulp, whose logarithm is uncertain by {@code logError}. */
  private RealRegister grown(double value, double logError) {
    if (!(logError < SMALL)) {
      throw new FallbackToEvaluator();
    }
    return rounded(value, value * (U + logError) * (1 + 4 * SMALL));
  }

  private double positive() {
    if (sign() <= 0 || relativeError() > SMALL) {
      throw new FallbackToEvaluator();
    }
    return value();
  }

  long floor() {
    if (isExact()) {
      return Math.floorDiv((long) top, (long) bottom);
    }
    double floor = Math.floor(Math.nextDown(top - slack));
    if (floor != Math.floor(Math.nextUp(top + slack))) {
      throw new FallbackToEvaluator();
    }
    return (long) floor;
  }

  private double sign() {
    if (!isExact() && Math.abs(top) <= slack) {
      throw new FallbackToEvaluator();
    }
    return Math.signum(top);
  }

  static int compare(RealRegister a, RealRegister b) {
    double left = a.top * b.bottom;
    double right = b.top * a.bottom;
    if (a.isExact() && b.isExact() && Math.abs(left) < EXACT && Math.abs(right) < EXACT) {
      return (int) Math.signum(left - right);
    }
    double gap = a.value() - b.value();
    if (Math.abs(gap) <= (a.error() + b.error()) * OUTWARD) {
      throw new FallbackToEvaluator();
    }
    return gap > 0 ? 1 : -1;
  }
}
