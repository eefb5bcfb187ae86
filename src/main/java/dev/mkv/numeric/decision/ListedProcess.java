package dev.mkv.numeric.decision;

import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.function.IntFunction;

/**
 * A decision process whose states and choices are numbered, and whose moves are listed. The arrays
 * are shared, and nobody writes to them.
 *
 * @param firstChoice the choices of state s are {@code firstChoice[s]} to {@code firstChoice[s + 1]
 *     - 1}, in the order of preference among equals. Every state has at least one, so an absorbing
 *     state has one choice with no move.
 * @param moves a row for each choice, whose targets are states. They rise, and none is the state
 *     that has the choice.
 * @param stays in discrete time, each choice's probability of staying, exactly 0 where it cannot;
 *     the true stay and the true moves of a choice sum to exactly 1. Empty in continuous time.
 * @param names a state as the user writes it, for messages
 */
public record ListedProcess(
    TimeKind time, int[] firstChoice, Moves moves, Vector stays, IntFunction<String> names) {

  /** The number of states. */
  public int size() {
    return firstChoice.length - 1;
  }

  /** The number of choices, of all states together. */
  public int choices() {
    return firstChoice[size()];
  }

  /** Whether its weights are exact fractions or formulas. */
  public boolean isExact() {
    return moves.isExact() || stays.isExact();
  }

  /** Whether its weights are augmented numbers, such as those that have derivatives. */
  public boolean isAugmented() {
    return moves.isAugmented() || stays.isAugmented();
  }

  /** This process without the augmentation of its weights. */
  public ListedProcess plain() {
    return isAugmented()
        ? new ListedProcess(time, firstChoice, moves.plain(), stays.plain(), names)
        : this;
  }
}
