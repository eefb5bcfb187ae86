package dev.mkv.engine.series;

import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.model.infinite.FarFlow;
import dev.mkv.model.infinite.FarFormula;
import dev.mkv.model.infinite.SkipFreeChain;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A function of the state, which is read near by as it stands and far out as a formula. */
record StateReward(Function<long[], Real> near, Function<SkipFreeChain.Side, FarFormula> far) {
  static final StateReward ONE =
      new StateReward(state -> Rational.ONE, side -> FarFormula.constant(side, Rational.ONE));

  /** Reads each side once. */
  private static StateReward remembering(
      Function<long[], Real> near, Function<SkipFreeChain.Side, FarFormula> far) {
    Map<Integer, FarFormula> known = new HashMap<>();
    return new StateReward(
        near, side -> known.computeIfAbsent(side.direction(), any -> far.apply(side)));
  }

  /** A number, or a condition as 0 or 1. One on moves is what a state earns by its moves. */
  static StateReward of(SkipFreeChain chain, Quantity quantity) {
    if (quantity.onMoves()) {
      var flow = new FarFlow(chain, quantity.stepFunction());
      return remembering(flow::at, flow::along);
    }
    StateFunction function = quantity.function();
    return remembering(
        state -> finite(function.at(state).asReal()), side -> chain.formula(function, side));
  }

  private static Real finite(Real value) {
    if (value.isInfinite()) {
      throw new Undecided("a reward is infinite at some state");
    }
    return value;
  }

  /** The indicator of a set. */
  static StateReward of(SkipFreeChain chain, StateCondition set) {
    StateReward own = set.test().map(test -> of(chain, test)).orElseGet(() -> members(chain, set));
    return set.isComplemented() ? own.complement() : own;
  }

  static StateReward only(SkipFreeChain chain, long[] state) {
    return of(chain, StateCondition.among(List.of(chain.model().space().state(state))));
  }

  private static StateReward members(SkipFreeChain chain, StateCondition set) {
    Model model = chain.model();
    Predicate<Value> member;
    if (set.members() instanceof IntRange range) {
      member = state -> range.holds(state.asLong());
    } else {
      member =
          set.blaming(
                  () ->
                      set.members().stream()
                          .map(each -> model.space().state(model.valuationOf(each)))
                          .collect(Collectors.toSet()))
              ::contains;
    }
    return remembering(
        state -> Real.of(member.test(model.space().state(state)) ? 1 : 0),
        side -> chain.indicator(set.members(), side));
  }

  /** The indicator of the states at which this indicator is 0. */
  StateReward complement() {
    return new StateReward(
        state -> Rational.ONE.minus(near.apply(state)),
        side -> FarFormula.constant(side, Rational.ONE).with(far.apply(side), TailFunction::minus));
  }

  /** The product. The other function is read only where this one is not 0. */
  StateReward times(StateReward other) {
    return remembering(
        state -> {
          Real own = near.apply(state);
          return own.isZero() ? own : own.times(other.near.apply(state));
        },
        side -> {
          FarFormula own = far.apply(side);
          return own.isZero() ? own : own.with(other.far.apply(side), TailFunction::times);
        });
  }

  /** The same function, whose formulas are used only where each keeps one sign. */
  StateReward withSettledSigns() {
    return remembering(near, side -> far.apply(side).withSettledSigns());
  }
}
