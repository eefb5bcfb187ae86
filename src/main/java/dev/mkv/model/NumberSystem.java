package dev.mkv.model;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.polynomial.Assumptions;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Real;

/** The numbers in which a workspace's chains are written. */
public interface NumberSystem {
  /** Plain fractions, and doubles with error bounds. Only rules in these numbers are compiled. */
  NumberSystem USUAL = new NumberSystem() {};

  /** What a chain's parameter is taken to be, given its value, which may be unknown. */
  default Value parameter(Variable parameter, Value value) {
    if (!(value instanceof Num number) || !number.value().isExact()) {
      return value;
    }
    if (number.value() instanceof ExactReal formula) {
      throw new Failure(
          "`" + parameter.name() + "` is the formula " + formula + ", and this needs a number",
          "put the whole expression inside `exact(...)`");
    }
    return Value.of(number.value().plain());
  }

  /** Whether nothing is rounded, so that probabilities must sum to exactly 1. */
  default boolean isExact() {
    return false;
  }

  /** The inequalities between unknowns that have been assumed, of which there are usually none. */
  default Assumptions assumptions() {
    return new Assumptions();
  }

  /** A finite number in the form that keeps a vector from rounding it to a double. */
  default Real lifted(Real number) {
    return isExact() ? ExactReal.of(number) : number;
  }
}
