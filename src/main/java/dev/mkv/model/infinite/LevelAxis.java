package dev.mkv.model.infinite;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.Undecided;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The one unbounded variable of a chain, which is its <em>level</em>. The values of all the other
 * variables together are its <em>phase</em>, which is held as a valuation whose level has the
 * ordinal 0.
 *
 * @param index the position of the level among the variables
 */
record LevelAxis(StateSpace space, int index) {
  /** Why a chain has no level. */
  static final String SEVERAL = "it has several unbounded variables";

  /** The most combinations of the finite variables' values that are looked through. */
  private static final int MAX_COMBINATIONS = 1 << 16;

  /** Fails as {@link Undecided} unless just one variable is unbounded, in steps of 1. */
  static LevelAxis of(StateSpace space) {
    List<StateSpace.Axis> axes = space.axes();
    int[] endless =
        IntStream.range(0, axes.size()).filter(k -> axes.get(k).domain().isEndless()).toArray();
    if (endless.length != 1 || axes.get(endless[0]).list()) {
      throw new Undecided(SEVERAL);
    }
    var level = new LevelAxis(space, endless[0]);
    if (Math.abs(level.range().step()) != 1) {
      throw new Undecided("its unbounded variable does not run over consecutive whole numbers");
    }
    return level;
  }

  private StateSpace.Axis axis() {
    return space.axes().get(index);
  }

  Variable variable() {
    return axis().variable();
  }

  IntRange range() {
    return Objects.requireNonNull(axis().domain().range());
  }

  boolean hasPhases() {
    return space.axes().size() > 1;
  }

  /** Whether the level has no limit in a direction, which is 1 or -1. */
  boolean isEndless(int direction) {
    return direction == range().step() ? range().lacksLast() : range().lacksFirst();
  }

  /** The furthest level that can be held in a direction. */
  long end(int direction) {
    return direction == range().step() ? range().last() : range().first();
  }

  long level(long[] valuation) {
    return range().first() + range().step() * valuation[axis().firstCell()];
  }

  long level(Value state) {
    return (hasPhases() ? state.items().get(index) : state).asLong();
  }

  /** The levels of some states. */
  List<Value> levels(List<Value> states) {
    return hasPhases() ? Lists.mapped(states, state -> Value.of(level(state))) : states;
  }

  /** The state in the same phase at another level. */
  long[] at(long[] valuation, long level) {
    long[] moved = valuation.clone();
    moved[axis().firstCell()] = range().positionOf(level);
    return moved;
  }

  long[] phase(long[] valuation) {
    return at(valuation, range().first());
  }

  /** An environment in which the finite variables have the values of a phase. */
  Env bind(long[] phase, Env env) {
    Env bound = env;
    for (StateSpace.Axis other : space.axes()) {
      if (!other.domain().isEndless()) {
        bound = bound.with(other.variable(), other.value(phase));
      }
    }
    return bound;
  }

  /** Every combination of the finite variables' values. */
  List<long[]> phases() {
    List<long[]> phases = List.of(new long[space.packing().cells()]);
    for (StateSpace.Axis other : space.axes()) {
      for (int k = 0; !other.domain().isEndless() && k < other.cells(); k++) {
        if (other.domain().size() > MAX_COMBINATIONS / phases.size()) {
          throw new Undecided(
              "its finite variables have more than "
                  + Words.count(MAX_COMBINATIONS, "combination")
                  + " of values",
              "if it reaches only some of them, say so with `reachable from`");
        }
        phases = extended(phases, other.firstCell() + k, other.domain().size());
      }
    }
    return phases;
  }

  private static List<long[]> extended(List<long[]> phases, int cell, long values) {
    List<long[]> more = new ArrayList<>();
    for (long[] phase : phases) {
      for (long ordinal = 0; ordinal < values; ordinal++) {
        long[] next = phase.clone();
        next[cell] = ordinal;
        more.add(next);
      }
    }
    return more;
  }
}
