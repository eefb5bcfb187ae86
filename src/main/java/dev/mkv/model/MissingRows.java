package dev.mkv.model;

import java.util.BitSet;
import java.util.function.Supplier;

/**
 * A chain in which some states may have no row, such as a fit to data that never leave a state, or
 * a chain that is made from such a fit. A question that does not need those rows is still answered.
 */
public interface MissingRows {
  /** Whether some state may have no row, so that {@link #requireRows} can fail. */
  boolean lacksRows();

  /** Fails if some of the states in use have no row. {@code inUse} is asked only if need be. */
  void requireRows(ListedChain listed, Supplier<BitSet> inUse);

  /** The row to list for a state. It may stand in for one that {@link #requireRows} guards. */
  ExactRow listedRow(long[] valuation);

  static boolean possibleIn(Model model) {
    return model instanceof MissingRows partial && partial.lacksRows();
  }

  static void require(Model model, ListedChain listed, Supplier<BitSet> inUse) {
    if (model instanceof MissingRows partial) {
      partial.requireRows(listed, inUse);
    }
  }

  static ExactRow rowToList(Model model, long[] valuation) {
    return model instanceof MissingRows partial
        ? partial.listedRow(valuation)
        : model.row(valuation);
  }
}
