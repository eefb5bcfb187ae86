package dev.mkv.numeric.real;

/**
 * Keeps the fractions of one computation exact until the long ones have used up a budget of bits.
 * After that, long fractions are rounded to numbers with bounds.
 */
public final class FractionBudget {
  /** Fractions this short cost no more than numbers with bounds. */
  private static final int SHORT = 62;

  /** The total length in bits of the long fractions that are kept. */
  private long budget = 2_000_000;

  public Real keep(Real number) {
    if (number instanceof Rational exact && exact.bits() > SHORT) {
      budget -= exact.bits();
      return budget < 0 ? exact.rounded() : exact;
    }
    return number;
  }
}
