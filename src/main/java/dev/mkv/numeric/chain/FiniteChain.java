package dev.mkv.numeric.chain;

import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.function.IntFunction;

/**
 * A chain whose states are numbered and whose moves are listed.
 *
 * @param stays in discrete time, each state's probability of staying, exactly 0 where it cannot;
 *     the true stay and the true moves of a state sum to exactly 1. Empty in continuous time.
 * @param names a state as the user writes it, for messages
 */
public record FiniteChain(TimeKind time, Moves moves, Vector stays, IntFunction<String> names) {
  public int size() {
    return moves.size();
  }

  /**
   * Whether its weights are exact fractions or formulas. A continuous chain with no move has no
   * weight to tell by.
   */
  public boolean isExact() {
    return moves.isExact() || stays.isExact();
  }

  /** Whether its weights are augmented numbers, such as those that have derivatives. */
  public boolean isAugmented() {
    return moves.isAugmented() || stays.isAugmented();
  }

  /** This chain without the augmentation of its weights. */
  public FiniteChain plain() {
    return isAugmented() ? new FiniteChain(time, moves.plain(), stays.plain(), names) : this;
  }
}
