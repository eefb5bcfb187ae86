package dev.mkv.agreement;

import dev.mkv.numeric.real.Rational;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Where a term is evaluated: a state's cells, the step, and the parameters and loop variables. */
record Point(List<Integer> cells, int step, Map<String, Rational> names) {
  Point with(String name, Rational value) {
    Map<String, Rational> more = new HashMap<>(names);
    more.put(name, value);
    return new Point(cells, step, more);
  }

  Rational get(String name) {
    return Objects.requireNonNull(names.get(name), name);
  }
}
