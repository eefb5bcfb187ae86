package dev.mkv.numeric.chain;

/** How a chain moves from each state. One instance serves one thread. */
public interface Successors {
  /**
   * Writes a state's row if that can be done quickly, and says whether it could. The row may repeat
   * a target, and its targets may be outside the chain.
   */
  boolean quickly(long[] valuation, RowBuffer row);

  /** Writes a state's row, with distinct targets that are all states, or fails with the reason. */
  void carefully(long[] valuation, RowBuffer row);

  /**
   * Writes a state's row anew, and says whether it could do so quickly. Each new target must then
   * be {@link #check}ed.
   */
  default boolean write(long[] valuation, RowBuffer row) {
    row.clear();
    boolean quick = quickly(valuation, row);
    if (!quick) {
      row.clear();
      carefully(valuation, row);
    }
    return quick;
  }

  /** Whether a valuation is a state. */
  boolean allows(long[] valuation);

  /** Fails with the reason if a move from a state leads to what is not a state. */
  default void check(long[] from, long[] target, StatePacking packing) {
    if (!allows(target)) {
      carefully(from, new RowBuffer(packing));
      throw new IllegalStateException("a move left the chain unnoticed");
    }
  }

  /**
   * Whether its weights may be augmented, so that every row must be written by {@link #carefully}.
   */
  default boolean isAugmented() {
    return false;
  }
}
