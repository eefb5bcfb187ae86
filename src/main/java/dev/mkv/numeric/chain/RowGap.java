package dev.mkv.numeric.chain;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.MathContext;
import java.util.List;

/**
 * How far the weights of a row may miss their total, and still be taken as they are written.
 *
 * <p>A gap is forgiven if rounding to doubles explains it. It is also forgiven if the weights were
 * rounded to nine or more decimals, that explains it, and it is at most 1e-8 of the smallest
 * weight, so that it is lost in whichever weight it belongs to. Any other may be a forgotten
 * branch.
 */
public final class RowGap {
  /** No larger share of a row is ever forgiven. */
  public static final double MAX_GAP = 1e-9;

  /** A few roundings of a double near 1. */
  public static final double ROUNDING = 0x1p-50;

  /** Covers weights that were saved with 15 digits, or divided by a long sum in doubles. */
  private static final double ROUNDING_OF_EACH = 1e-13;

  private static final double SHARE_OF_SMALLEST = 1e-8;

  /** A weight with fewer decimals is taken to be meant exactly. */
  private static final int MIN_DECIMALS = 9;

  private static final int MAX_DECIMALS = 17;

  private RowGap() {}

  /** The gap that doubles explain, among positive weights with this sum and this largest one. */
  public static double ofDoubles(double sum, double largest) {
    return ROUNDING * sum + ROUNDING_OF_EACH * (sum - largest);
  }

  /** Whether a gap is forgiven among some weights. One that cannot be told from 0 is too. */
  public static boolean isForgiven(Real gap, List<Real> weights) {
    double sum = 0;
    double smallest = Double.POSITIVE_INFINITY;
    double largest = 0;
    for (Real weight : weights) {
      if (!weight.plain().isZero()) {
        double size = Math.abs(weight.plain().value());
        sum += size;
        smallest = Math.min(smallest, size);
        largest = Math.max(largest, size);
      }
    }
    double size = Math.abs(gap.plain().value());
    return size <= MAX_GAP * sum * (1 + ROUNDING)
        && (!gap.plain().hasSign()
            || size <= ofDoubles(sum, largest)
            || (size <= SHARE_OF_SMALLEST * smallest && size <= ofDecimals(weights)));
  }

  /** Half a unit in the last place of each weight that is a long decimal. */
  private static double ofDecimals(List<Real> weights) {
    double gap = 0;
    for (Real weight : weights) {
      if (weight.plain() instanceof Rational fraction) {
        int decimals = fraction.decimal(MathContext.DECIMAL128).stripTrailingZeros().scale();
        gap += decimals < MIN_DECIMALS || decimals > MAX_DECIMALS ? 0 : Math.pow(10, -decimals) / 2;
      }
    }
    return gap * (1 + ROUNDING);
  }
}
