package dev.mkv.lang.compile;

import dev.mkv.lang.check.Command;
import org.jspecify.annotations.Nullable;

/**
 * Hears of each move that compiled rules make, stays included, before it is added to the others
 * with its target or is scaled. What it has heard of a row that is left to the evaluator is void.
 */
public interface MoveListener {
  /** A number for an event. The label of a move is the sum of those of its events. */
  long label(Command.Event event);

  /**
   * Takes one move.
   *
   * @param target the packed state, in an array that is reused
   * @param choice numbers the enabled command, or the way to pick those of a joint move, from 0
   */
  void move(long[] target, double weight, double relativeError, int choice, long label);

  /**
   * The valuation of the one target that it wants to hear of, or null for all. Joint moves to other
   * targets may then be left out, so the row that is written means nothing.
   */
  default long @Nullable [] aim() {
    return null;
  }
}
