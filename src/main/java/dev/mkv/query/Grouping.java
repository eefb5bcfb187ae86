package dev.mkv.query;

import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Text;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.lang.value.ValueOrder;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * States grouped by the value of a function.
 *
 * @param values the distinct values, in order
 * @param groups each state's position among them
 */
public record Grouping(List<Value> values, int[] groups) {
  public static Grouping of(List<Value> byState) {
    Set<Value> distinct = new LinkedHashSet<>(byState);
    List<Value> sorted = new ArrayList<>(distinct);
    if (isOrdered(sorted.get(0))) {
      sorted.sort(ValueOrder::sorting);
    }
    List<Value> values = new ArrayList<>();
    Map<Value, Integer> positions = new HashMap<>();
    for (Value value : sorted) {
      // Inexact numbers that agree within their bounds are one value.
      if (values.isEmpty() || !isAlike(values.get(values.size() - 1), value)) {
        values.add(value);
      }
      positions.put(value, values.size() - 1);
    }
    int[] groups = new int[byState.size()];
    Arrays.setAll(groups, state -> Objects.requireNonNull(positions.get(byState.get(state))));
    return new Grouping(values, groups);
  }

  /** Names keep the order in which the states give them. */
  private static boolean isOrdered(Value value) {
    return !(value instanceof Text
        || value instanceof Label
        || value instanceof SetValue
        || value instanceof RecordValue);
  }

  private static boolean isAlike(Value a, Value b) {
    if (a instanceof Tuple || a instanceof Sequence) {
      boolean alike = a.items().size() == b.items().size();
      for (int k = 0; alike && k < a.items().size(); k++) {
        alike = isAlike(a.items().get(k), b.items().get(k));
      }
      return alike;
    }
    if ((a instanceof Num || b instanceof Num)
        && !a.asReal().isInfinite()
        && !b.asReal().isInfinite()) {
      Real gap = a.asReal().minus(b.asReal());
      if (gap instanceof Augmented augmented && !augmented.isConstant()) {
        Augmented.requireSign(gap, "which values are equal");
      }
      // If not even the sign of one of them is known, an overlap of their bounds says nothing.
      boolean known = a.asReal().plain().hasSign() && b.asReal().plain().hasSign();
      return known ? gap.isZero() || !gap.hasSign() : ValueOrder.equal(a, b);
    }
    return a instanceof Label ? ValueOrder.equal(a, b) : a.equals(b);
  }

  /** The states where the function has a value. */
  BitSet states(Value value) {
    var states = new BitSet();
    for (int group = 0; group < values.size(); group++) {
      if (isAlike(values.get(group), value)) {
        for (int state = 0; state < groups.length; state++) {
          states.set(state, groups[state] == group || states.get(state));
        }
      }
    }
    return states;
  }
}
