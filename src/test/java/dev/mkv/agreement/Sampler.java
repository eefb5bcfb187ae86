package dev.mkv.agreement;

import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The rows of samplers for a positive weight, by their textbook definitions. */
record Sampler(Space space, Term weight) {
  private static Point moved(Point at, List<Integer> state) {
    return new Point(state, at.step(), at.names());
  }

  Map<List<Integer>, Rational> hastings(
      Point at, Function<Point, Map<List<Integer>, Rational>> proposals, boolean barker) {
    Map<List<Integer>, Rational> row = new LinkedHashMap<>();
    proposals
        .apply(at)
        .forEach(
            (target, chance) -> {
              Point there = moved(at, target);
              Rational back = proposals.apply(there).getOrDefault(at.cells(), Rational.ZERO);
              Rational ratio =
                  weight
                      .at(there)
                      .multiply(back)
                      .multiply(weight.at(at).multiply(chance).reciprocal());
              Rational accepted =
                  barker
                      ? ratio.multiply(ratio.add(Rational.ONE).reciprocal())
                      : ratio.compareTo(Rational.ONE) < 0 ? ratio : Rational.ONE;
              row.merge(target, chance.multiply(accepted), Rational::add);
              row.merge(at.cells(), chance.add(chance.multiply(accepted).negate()), Rational::add);
            });
    return row;
  }

  Map<List<Integer>, Rational> scan(Point at) {
    Map<List<Integer>, Rational> row = new LinkedHashMap<>();
    for (int cell = 0; cell < at.cells().size(); cell++) {
      redraw(at, cell, Rational.of(1, at.cells().size()), row);
    }
    return row;
  }

  Map<List<Integer>, Rational> sweep(Point at) {
    Map<List<Integer>, Rational> row = Map.of(at.cells(), Rational.ONE);
    for (int cell = 0; cell < at.cells().size(); cell++) {
      Map<List<Integer>, Rational> next = new LinkedHashMap<>();
      for (Map.Entry<List<Integer>, Rational> before : row.entrySet()) {
        redraw(moved(at, before.getKey()), cell, before.getValue(), next);
      }
      row = next;
    }
    return row;
  }

  private void redraw(Point at, int cell, Rational chance, Map<List<Integer>, Rational> row) {
    Axis axis =
        space.axes().stream().filter(a -> cell < a.first() + a.cells()).findFirst().orElseThrow();
    Map<List<Integer>, Rational> line = new LinkedHashMap<>();
    for (int value : axis.values()) {
      List<Integer> state = new ArrayList<>(at.cells());
      state.set(cell, value);
      if (space.allowed().holds(moved(at, state))) {
        line.put(state, weight.at(moved(at, state)));
      }
    }
    Rational scale =
        chance.multiply(line.values().stream().reduce(Rational.ZERO, Rational::add).reciprocal());
    line.forEach((state, mass) -> row.merge(state, mass.multiply(scale), Rational::add));
  }
}
