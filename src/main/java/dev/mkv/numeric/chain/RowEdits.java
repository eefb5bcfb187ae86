package dev.mkv.numeric.chain;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import java.util.function.Predicate;

/**
 * Turns a row of one chain into that of a chain made from it, in doubles and with its error.
 *
 * <p>Each edit returns whether it succeeded. It fails where a weight comes near underflow.
 */
public final class RowEdits {
  /** Above this a weight is far from underflow, and from a {@link Moves#FAINT} one. */
  public static final double CLEAR = 0x1p-950;

  private RowEdits() {}

  /**
   * The relative error of a positive result, given the sum of its factors' and divisors' relative
   * errors and the number of roundings.
   */
  public static double compound(double errors, double roundings) {
    double first = errors + roundings * ROUNDOFF;
    return first < 0.25 ? Math.nextUp(first * (1 + 2 * first)) : Double.MAX_VALUE;
  }

  /** Halves every move, and stays with what is left. */
  public static boolean makeLazy(RowBuffer row) {
    row.stay((1 + row.stayProbability()) / 2, compound(row.stayError(), 1));
    return row.divide(2);
  }

  /** Keeps the moves alone, as probabilities. With none, the row is absorbing. */
  public static boolean keepJumps(RowBuffer row) {
    double sum = 0;
    for (int k = 0; k < row.size(); k++) {
      sum += row.weights()[k];
    }
    row.stay(row.size() == 0 ? 1 : 0, 0);
    row.error(row.size() <= 1 ? 0 : compound(2 * row.moveError(), row.size()));
    return row.size() == 0 || row.divide(sum);
  }

  /**
   * Turns each move out of a region into a stay. Returns false if a target is not a state at all.
   *
   * @param valuation room for one state's valuation
   */
  public static boolean confine(
      RowBuffer row,
      StatePacking packing,
      long[] valuation,
      Predicate<long[]> isState,
      Predicate<long[]> inside) {
    int words = packing.words();
    int kept = 0;
    double stay = row.stayProbability();
    for (int k = 0; k < row.size(); k++) {
      packing.unpack(row.targets(), k * words, valuation);
      if (!isState.test(valuation)) {
        return false;
      }
      if (inside.test(valuation)) {
        System.arraycopy(row.targets(), k * words, row.targets(), kept * words, words);
        row.weights()[kept++] = row.weights()[k];
      } else {
        stay += row.weights()[k];
      }
    }
    int blocked = row.size() - kept;
    if (blocked > 0) {
      row.stay(stay, compound(Math.max(row.stayError(), row.moveError()), blocked));
      row.truncate(kept);
    }
    return blocked == 0 || stay > CLEAR;
  }
}
