package dev.mkv.library.properties;

import dev.mkv.numeric.real.Real;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A number for each state that a chain may start in. The numbers have bounds, and are not yet held
 * to the tolerance.
 *
 * @param extremes of a probability, what the graph shows of it; otherwise null
 */
record StartValues(IntFunction<Real> numbers, @Nullable Extremes extremes) {
  /** The starts from which a probability is above 0, and those from which it is below 1. */
  record Extremes(Supplier<IntPredicate> aboveZero, Supplier<IntPredicate> belowOne) {}

  /** The same values under other numbers, where {@code place} gives each start's number here. */
  StartValues at(IntUnaryOperator place) {
    UnaryOperator<Supplier<IntPredicate>> moved =
        set ->
            () -> {
              IntPredicate members = set.get();
              return state -> members.test(place.applyAsInt(state));
            };
    return new StartValues(
        state -> numbers.apply(place.applyAsInt(state)),
        extremes == null
            ? null
            : new Extremes(moved.apply(extremes.aboveZero), moved.apply(extremes.belowOne)));
  }
}
