package dev.mkv.numeric.chain;

import java.util.List;

/**
 * The choices of a decision process, read one state at a time. One instance serves one thread.
 *
 * @param <A> what names a choice
 */
public interface Choices<A> {
  /**
   * Turns to a state, and gives its choices, of which there is at least one. The array and the list
   * may be reused.
   */
  List<A> open(long[] valuation);

  /** As {@link Successors#quickly}, for the choice at a position of the open state. */
  boolean quickly(int position, RowBuffer row);

  /** As {@link Successors#carefully}, for the choice at a position of the open state. */
  void carefully(int position, RowBuffer row);
}
