package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Real;

/**
 * An answer from a finite part of a chain.
 *
 * @param cutOff bounds what the rest of the chain can change; infinite if the part is too small to
 *     tell
 */
public record TruncatedValue(Real value, double cutOff) {
  public static TruncatedValue of(Real value) {
    return new TruncatedValue(value, 0);
  }

  /** A product of bounds, in which 0 wins over infinity and nothing else underflows to 0. */
  public static double times(double chance, double loss) {
    return chance == 0 || loss == 0 ? 0 : Math.max(chance * loss, Double.MIN_VALUE);
  }

  public boolean isZero() {
    return value.isZero() && cutOff == 0;
  }

  /** The value, with the truncation error added to its bound. That error must be finite. */
  public Real real() {
    return cutOff == 0 ? value : value.plus(Real.within(0, cutOff));
  }
}
