package dev.mkv.lang.eval;

import dev.mkv.lang.value.Bool;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds on the values of a term, in which a condition counts as 0 or 1. If one whole-number
 * variable z, such as a draw from a law, goes through a range, it also tells whether the values
 * repeat as z grows.
 *
 * @param only the value, if there is just one
 * @param period a p for which the value at z + p is always that at z plus {@code shift}, or 0 if
 *     none is known
 */
public record Interval(@Nullable Value only, double low, double high, long period, long shift) {
  public static final Interval ANY = between(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  /** Whole numbers below this are doubles. */
  private static final double EXACT = 0x1p53;

  private static final long MAX_PERIOD = 1 << 24;

  static Interval of(Value value) {
    if (value instanceof Int || value instanceof Bool) {
      double whole = (double) value.asLong();
      return new Interval(value, down(whole, true), up(whole, true), 1, 0);
    }
    if (value instanceof Num number) {
      Real plain = number.value().plain();
      return new Interval(value, plain.lower(), plain.upper(), 1, 0);
    }
    return new Interval(value, ANY.low, ANY.high, 1, 0);
  }

  public static Interval between(double low, double high) {
    return new Interval(
        null,
        Double.isNaN(low) ? Double.NEGATIVE_INFINITY : low,
        Double.isNaN(high) ? Double.POSITIVE_INFINITY : high,
        0,
        0);
  }

  /** The bounds of some rounded results, which are exact if they are {@code whole} and small. */
  public static Interval around(boolean whole, double... results) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (double result : results) {
      low = Math.min(low, result);
      high = Math.max(high, result);
    }
    return between(down(low, whole), up(high, whole));
  }

  private static double down(double x, boolean whole) {
    return whole && Math.abs(x) < EXACT ? x : Math.nextDown(Math.nextDown(x));
  }

  private static double up(double x, boolean whole) {
    return -down(-x, whole);
  }

  /** These bounds, with a period and a shift if those are of a size that can be used. */
  public Interval repeating(double newPeriod, double newShift) {
    boolean usable = newPeriod > 0 && newPeriod <= MAX_PERIOD && Math.abs(newShift) < EXACT;
    return new Interval(
        only, low, high, usable ? (long) newPeriod : 0, usable ? (long) newShift : 0);
  }

  /** Whether the values themselves repeat, with no shift. */
  boolean isPeriodic() {
    return period > 0 && shift == 0;
  }

  /** The least period that all of these have, or 0 if one of them is not periodic. */
  public static long commonPeriod(List<Interval> all) {
    long common = 1;
    for (Interval each : all) {
      common = each.isPeriodic() ? lcm(common, each.period) : 0;
    }
    return common;
  }

  /** It is 0 if either is, or if it would be too long. */
  private static long lcm(long a, long b) {
    long multiple = a == 0 || b == 0 ? 0 : a / Rational.gcd(a, b) * b;
    return multiple > MAX_PERIOD ? 0 : multiple;
  }

  Interval or(Interval other) {
    return between(Math.min(low, other.low), Math.max(high, other.high));
  }

  Interval negate() {
    return between(-high, -low).repeating((double) period, (double) -shift);
  }

  Interval plus(Interval other, boolean whole) {
    Interval sum = around(whole, low + other.low, high + other.high);
    long common = whole ? lcm(period, other.period) : 0;
    return common == 0
        ? sum
        : sum.repeating((double) common, shiftOver(common) + other.shiftOver(common));
  }

  private double shiftOver(long multiple) {
    long periods = multiple / period;
    return (double) shift * periods;
  }

  Interval times(Interval other, boolean whole) {
    Interval product =
        around(
            whole,
            times(low, other.low),
            times(low, other.high),
            times(high, other.low),
            times(high, other.high));
    if (whole && (only != null || other.only != null)) {
      Interval varying = only != null ? other : this;
      return product.repeating(
          (double) varying.period, varying.shift * (only != null ? low : other.low));
    }
    return product;
  }

  /**
   * A product of bounds. An infinite bound stands for a finite number, so its product with 0 is 0.
   */
  private static double times(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
  }

  Interval over(Interval divisor) {
    return divisor.low > 0 || divisor.high < 0
        ? times(around(false, 1 / divisor.low, 1 / divisor.high), false)
        : ANY;
  }

  /** The quotient of ints, rounded down. */
  Interval div(Interval divisor) {
    Interval quotient = over(divisor);
    if (!(divisor.only instanceof Int m) || m.value() <= 0) {
      return between(Math.floor(quotient.low), Math.floor(quotient.high));
    }
    long common = Rational.gcd(Math.abs(shift), m.value());
    long periods = m.value() / common;
    long wholeShift = shift / common;
    return between(div(low, m.value(), quotient.low), div(high, m.value(), quotient.high))
        .repeating((double) period * periods, (double) wholeShift);
  }

  private static double div(double whole, long divisor, double rough) {
    return Math.abs(whole) < EXACT
        ? (double) Math.floorDiv((long) whole, divisor)
        : Math.floor(rough);
  }

  /** The remainder of ints. */
  Interval mod(Interval divisor) {
    if (!(divisor.only instanceof Int m) || m.value() <= 0) {
      return divisor.or(between(0, 0));
    }
    Interval quotient = div(divisor);
    boolean oneTurn = quotient.low == quotient.high && Math.max(-low, high) < EXACT;
    Interval rest =
        oneTurn
            ? between(low - quotient.low * m.value(), high - quotient.low * m.value())
            : around(true, 0, m.value() - 1.0);
    return rest.repeating((double) quotient.period, 0);
  }

  /** The greater of the two. */
  Interval max(Interval other) {
    if (low >= other.high || other.low >= high) {
      return low >= other.high ? this : other;
    }
    return between(Math.max(low, other.low), Math.max(high, other.high));
  }

  /** The lesser of the two. */
  Interval min(Interval other) {
    if (high <= other.low || other.high <= low) {
      return high <= other.low ? this : other;
    }
    return between(Math.min(low, other.low), Math.min(high, other.high));
  }

  /** A condition that is surely true, surely false, or else open. */
  static Interval truth(boolean holds, boolean fails) {
    return holds || fails ? of(Value.of(holds)) : between(0, 1);
  }
}
