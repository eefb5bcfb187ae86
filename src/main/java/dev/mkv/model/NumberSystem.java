package dev.mkv.model;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Real;

/** The numbers in which a workspace's chains are written. */
public interface NumberSystem {
  /** Fractions, and numbers with bounds. Only these are compiled. */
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

  /** Whether nothing is rounded, and no sum that misses 1 is let pass. */
  default boolean isExact() {
    return false;
  }

  /** A finite number as a vector must be given it, so as not to turn it into a double. */
  default Real lifted(Real number) {
    return isExact() ? ExactReal.of(number) : number;
  }
}
