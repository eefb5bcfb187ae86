package dev.mkv.model.drift;

import dev.mkv.lang.check.Type;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;

/** The value of a term at all the states of a {@link Face}. */
sealed interface FaceValue {
  /** One value at all of them. */
  record Fixed(Value value) implements FaceValue {}

  /** A number that changes with the state or with a draw. */
  record Varying(ExpRatio formula) implements FaceValue {}

  /** A list or a tuple, of which some items are not fixed. */
  record Compound(List<FaceValue> items) implements FaceValue {}

  static FaceValue of(Value value) {
    return new Fixed(value);
  }

  /** A number, as an int if it is fixed and of that type. */
  static FaceValue of(ExpRatio formula, Type type) {
    Real constant = formula.constant();
    if (constant == null) {
      return new Varying(formula);
    }
    return of(type == Type.INT ? Value.of(Reals.floor(constant)) : Value.of(constant));
  }

  static FaceValue of(List<FaceValue> items, boolean tuple) {
    if (!items.stream().allMatch(Fixed.class::isInstance)) {
      return new Compound(items);
    }
    List<Value> values = Lists.mapped(items, item -> ((Fixed) item).value);
    return of(tuple ? new Tuple(values) : Value.of(values));
  }

  /** The formula of a number. */
  default ExpRatio formula() {
    return ExpRatio.of(((Fixed) this).value.asReal());
  }

  /** The items of a collection or a tuple. */
  default List<FaceValue> items() {
    List<Value> values = ((Fixed) this).value.items();
    return Lists.lazy(values.size(), k -> of(values.get(k)));
  }
}
