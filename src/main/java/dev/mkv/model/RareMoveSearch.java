package dev.mkv.model;

import dev.mkv.numeric.chain.Explorer;
import java.util.List;
import java.util.Optional;

/**
 * Finds the moves that a chain makes only on outcomes of a law that are too rare for a double. No
 * row lists them, and they change no number, but they can change which states reach which.
 */
public interface RareMoveSearch {
  /**
   * A chain that may have rare moves, because its moves are those of some rules, perhaps with other
   * weights.
   */
  interface Source {
    /** A new search for those of its moves that lead to states of {@code holder}. */
    Optional<RareMoveSearch> rareMoves(Model holder);
  }

  static Optional<RareMoveSearch> of(Model model, Model holder) {
    return model instanceof Source source ? source.rareMoves(holder) : Optional.empty();
  }

  /**
   * Looks for the moves that a listing lacks, and says whether there are any.
   *
   * @param whole whether the listing has all the chain's states
   */
  boolean findIn(ListedChain listed, boolean whole);

  /** An explorer of the same rows, with the moves that were found added to them. */
  Explorer addedTo(Explorer listed);

  /** The states to which the moves that were found lead from one state. */
  List<long[]> targetsOf(long[] valuation);

  /** Whether rare outcomes may give a state a move that its row lacks. */
  boolean mayLeaveRow(long[] valuation);
}
