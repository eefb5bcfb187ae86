package dev.mkv.model.derived;

import dev.mkv.lang.value.Lists;
import dev.mkv.model.LabelledRow;
import dev.mkv.model.NamedMoves;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * The named moves of a derived chain, which are those of its base after an edit.
 *
 * @param exactly the edit of a state's exact moves
 * @param quickly the same edit in doubles for each thread, given about how many rows will be read,
 *     if there is one
 */
record EditedMoves(
    NamedMoves base,
    BiFunction<long[], List<NamedMoves.Move>, List<NamedMoves.Move>> exactly,
    DoubleFunction<Optional<Supplier<Consumer<LabelledRow>>>> quickly)
    implements NamedMoves {

  /** Half of the weight goes to a stay that is no event. */
  static NamedMoves lazy(NamedMoves base) {
    return new EditedMoves(
        base,
        (source, moves) -> {
          List<Move> all = new ArrayList<>(moves);
          if (!moves.isEmpty()) {
            all.add(new Move(source, Reals.sum(Lists.mapped(moves, Move::weight)), List.of()));
          }
          return all;
        },
        rows -> Optional.of(() -> LabelledRow::makeLazy));
  }

  /** Only the moves to other states are kept. */
  static NamedMoves embedded(NamedMoves base) {
    return new EditedMoves(
        base,
        (source, moves) ->
            moves.stream().filter(move -> !Arrays.equals(move.target(), source)).toList(),
        rows -> Optional.of(() -> LabelledRow::keepJumps));
  }

  /** A move out of a subset stays, and is still its event. */
  static NamedMoves restricted(NamedMoves base, StateSubset subset) {
    return new EditedMoves(
        base,
        (source, moves) ->
            Lists.mapped(
                moves,
                move ->
                    subset.contains(move.target())
                        ? move
                        : new Move(source, move.weight(), move.events())),
        rows ->
            Optional.of(subset.tests(rows))
                .filter(StateSubset.Tests::threadSafe)
                .map(
                    tests ->
                        () -> {
                          Predicate<long[]> inside = tests.each().get();
                          return row -> row.confine(inside);
                        }));
  }

  @Override
  public List<Move> from(long[] valuation, long step) {
    return exactly.apply(valuation, base.from(valuation, step));
  }

  @Override
  public int mostAtOnce(String event) {
    return base.mostAtOnce(event);
  }

  @Override
  public Optional<Supplier<Writer>> writers(ToLongFunction<String> labels, double rows) {
    return base.writers(labels, rows)
        .flatMap(
            writers -> quickly.apply(rows).map(edits -> () -> edited(writers.get(), edits.get())));
  }

  private static Writer edited(Writer writer, Consumer<LabelledRow> edit) {
    return (valuation, step, row) -> {
      boolean written = writer.write(valuation, step, row);
      if (written) {
        edit.accept(row);
      }
      return written;
    };
  }
}
