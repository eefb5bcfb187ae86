package dev.mkv.model;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * The moves of a chain with their events, before those with one target are added up. In continuous
 * time their weights are rates. In discrete time they are the probabilities times some factor,
 * which may differ from state to state. A state that is absorbing or waits has none.
 */
public interface NamedMoves {
  /** A chain whose moves may have events. */
  interface Source {
    /** Its moves, or nothing if they are not made by its rules one for one. */
    Optional<NamedMoves> namedMoves();
  }

  /** One way to move. An event stands once for each part that makes it. */
  record Move(long[] target, Real weight, List<String> events) {}

  /** Writes the moves of a state in doubles, for one thread. */
  interface Writer {
    /** Adds them to an empty row, or returns false if the evaluator must find them. */
    boolean write(long[] valuation, long step, LabelledRow row);

    /** Lets the next rows leave out the moves that do not lead to a target. */
    default void aimAt(long[] target) {
      // A whole row has those moves too.
    }
  }

  static Optional<NamedMoves> of(Model model) {
    return model instanceof Source source ? source.namedMoves() : Optional.empty();
  }

  /** The moves of a chain that a query reads the events of. Fails if it does not keep them. */
  static NamedMoves required(Model model) {
    return of(model)
        .orElseThrow(
            () ->
                new Failure(
                    "the moves of "
                        + model.title()
                        + " are not those that its rules name, so it has no events to count",
                    "count events on a chain that moves by its rules, or on its `lazy`, `restrict`"
                        + " or `embedded`; here, describe the move with `next`"));
  }

  List<Move> from(long[] valuation, long step);

  /** Moves of a state among which are all those to a target. They may be far fewer than its row. */
  default List<Move> towards(long[] valuation, long[] target, long step) {
    return from(valuation, step);
  }

  /** A number that is at least the count of an event on any move. */
  int mostAtOnce(String event);

  /**
   * Writers that label a move with the sum of the numbers of its events, if about this many rows
   * repay compiling.
   */
  Optional<Supplier<Writer>> writers(ToLongFunction<String> labels, double rows);
}
