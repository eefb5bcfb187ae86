package dev.mkv.numeric.chain;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The states that a search found, and perhaps the rows that it read on the way.
 *
 * @param <A> what names a choice
 */
public final class ReachedStates<A> {
  private final StateSet states;
  private @Nullable FoundRows<A> rows;

  ReachedStates(StateSet states, @Nullable FoundRows<A> rows) {
    this.states = states;
    this.rows = rows;
  }

  /** Some states whose rows are still to be read. */
  public static <A> ReachedStates<A> of(StateSet states) {
    return new ReachedStates<>(states, null);
  }

  public StateSet states() {
    return states;
  }

  /** The number of moves that it holds. */
  public long moves() {
    return rows == null ? 0 : rows.moves();
  }

  /** Gives up the rows, so that their memory is free once they have been listed. */
  Optional<FoundRows<A>> takeRows() {
    Optional<FoundRows<A>> taken = Optional.ofNullable(rows);
    rows = null;
    return taken;
  }
}
