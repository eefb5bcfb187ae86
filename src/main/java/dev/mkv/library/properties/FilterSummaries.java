package dev.mkv.library.properties;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.eval.Arithmetic;
import dev.mkv.lang.prism.PropertyOperator;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.BitSet;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/** The filters that summarise a value over some states. */
final class FilterSummaries {
  private FilterSummaries() {}

  /** The summary, for any filter that has one value in all states. */
  static Value of(PropertyOperator.Reduction reduction, IntFunction<Value> values, BitSet states) {
    return switch (reduction) {
      case COUNT ->
          Value.of(states.stream().filter(state -> values.apply(state).asBoolean()).count());
      case FORALL -> Value.of(states.stream().allMatch(state -> values.apply(state).asBoolean()));
      case EXISTS -> Value.of(states.stream().anyMatch(state -> values.apply(state).asBoolean()));
      case SUM -> sum(values, states);
      case AVG ->
          Value.of(sum(values, some(states)).asReal().dividedBy(Real.of(states.cardinality())));
      case MIN, ARGMIN -> extreme(values, some(states), Reals::min);
      case MAX, ARGMAX -> extreme(values, some(states), Reals::max);
      case RANGE ->
          new Tuple(
              List.of(
                  extreme(values, some(states), Reals::min), extreme(values, states, Reals::max)));
      case STATE -> values.apply(only(states));
      case FIRST, PRINT, PRINTALL -> values.apply(some(states).nextSetBit(0));
    };
  }

  private static BitSet some(BitSet states) {
    if (states.isEmpty()) {
      throw new Failure(
          "no state meets the condition of this filter",
          "give a condition that some reachable state meets");
    }
    return states;
  }

  private static int only(BitSet states) {
    if (some(states).cardinality() > 1) {
      throw new Failure(
          "this filter needs exactly one state, but "
              + Words.count(states.cardinality(), "state")
              + " meet its condition",
          "name a single state, or use the filter `first`, `range` or `avg`");
    }
    return states.nextSetBit(0);
  }

  private static Value sum(IntFunction<Value> values, BitSet states) {
    return states.stream()
        .mapToObj(values)
        .reduce((a, b) -> Arithmetic.apply(Operator.ADD, a, b))
        .orElse(Value.of(0));
  }

  private static Value extreme(
      IntFunction<Value> values, BitSet states, BinaryOperator<Real> pick) {
    return states.stream()
        .mapToObj(values)
        .reduce(
            (a, b) -> {
              Real picked = pick.apply(a.asReal(), b.asReal());
              return a instanceof Int ? Value.of(Reals.floor(picked)) : Value.of(picked);
            })
        .orElseThrow();
  }
}
