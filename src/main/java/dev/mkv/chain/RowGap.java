package dev.mkv.chain;

import dev.mkv.number.Real;
import java.util.List;

/**
 * How far the weights of a row may miss their total, and still be taken as they are written.
 *
 * <p>A gap is forgiven if rounding to doubles explains it, or if it is at most 1e-8 of the smallest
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

  private RowGap() {}

  /** The largest gap that is forgiven among positive weights with this sum and these extremes. */
  public static double allowed(double sum, double smallest, double largest) {
    double rounding = ROUNDING * sum + ROUNDING_OF_EACH * (sum - largest);
    return Math.min(MAX_GAP * sum, Math.max(rounding, SHARE_OF_SMALLEST * smallest));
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
    Real plain = gap.plain();
    return Math.abs(plain.value())
        <= (plain.hasSign() ? allowed(sum, smallest, largest) : MAX_GAP * sum);
  }
}
