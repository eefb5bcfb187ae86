package dev.mkv.model.infinite;

import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.real.Real;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Checks a balance of weights at all the far levels of one side at once, with the weights as
 * formulas in the level. It proves nothing unless every jump has a fixed length.
 */
final class FarBalance {
  private final FarPattern.Side side;
  private final int phases;
  private final int margin;

  /** The total weight of each kind of jump. */
  private final Map<Step, TailFunction> weights = new LinkedHashMap<>();

  private boolean fixed = true;
  private int longest = 1;

  private record Step(int from, int to, int shift) {}

  /** A phase, and a level that is counted from the lowest of a band. */
  private record Place(int phase, int level) {}

  FarBalance(LevelWindow window, FarPattern.Side side) {
    this.side = side;
    phases = window.pattern.phases();
    margin = window.margin;
    for (int phase = 0; phase < phases; phase++) {
      for (FarPattern.Jump jump : side.jumpsFrom(phase)) {
        fixed &= jump.support().fixedShift().isPresent();
        int shift = (int) jump.support().offset();
        longest = Math.max(longest, Math.abs(shift));
        weights.merge(new Step(phase, jump.to(), shift), jump.weight(), TailFunction::plus);
      }
    }
  }

  /** Whether the weights into each far state sum to those out of it. */
  boolean balancesAllColumns() {
    Map<Integer, TailFunction> excess = new HashMap<>();
    weights.forEach(
        (step, weight) -> {
          excess.merge(step.to, weight.shifted(Real.of(-step.shift)), TailFunction::plus);
          excess.merge(step.from, TailFunction.ZERO.minus(weight), TailFunction::plus);
        });
    return fixed && excess.values().stream().allMatch(TailFunction::isZero);
  }

  /**
   * Whether a measure that balances the moves of the window can be extended, level by level, to one
   * that balances all. It can if every band of levels has a balancing measure of its own, and the
   * top level of a band joins no two pieces of it that may already be joined further down.
   */
  boolean balancesAllCycles() {
    if (!fixed
        || !weights.keySet().stream().allMatch(step -> weights.containsKey(opposite(step)))) {
      return false;
    }
    for (int top = longest; top <= margin; top *= 2) {
      Map<Place, Place> pieces = pieces(top);
      if (joinsNothing(top, pieces)) {
        return hasMeasure(top, pieces);
      }
    }
    return false;
  }

  private static Step opposite(Step step) {
    return new Step(step.to, step.from, -step.shift);
  }

  private List<Step> stepsFrom(Place place, int top) {
    return side.jumpsFrom(place.phase).stream()
        .map(jump -> new Step(place.phase, jump.to(), (int) jump.support().offset()))
        .filter(step -> place.level + step.shift >= 0 && place.level + step.shift <= top)
        .distinct()
        .toList();
  }

  /**
   * For each place up to a level, the lowest place of its connected piece. The places come in the
   * order of a search.
   */
  private Map<Place, Place> pieces(int top) {
    Map<Place, Place> roots = new LinkedHashMap<>();
    for (int k = 0; k < (top + 1) * phases; k++) {
      var root = new Place(k % phases, k / phases);
      Deque<Place> waiting =
          new ArrayDeque<>(roots.putIfAbsent(root, root) == null ? List.of(root) : List.of());
      while (!waiting.isEmpty()) {
        Place place = waiting.remove();
        for (Step step : stepsFrom(place, top)) {
          var next = new Place(step.to, place.level + step.shift);
          if (roots.putIfAbsent(next, root) == null) {
            waiting.add(next);
          }
        }
      }
    }
    return roots;
  }

  /**
   * Whether each piece of a band has at most one piece of the band below its top that reaches the
   * lowest levels.
   */
  private boolean joinsNothing(int top, Map<Place, Place> pieces) {
    List<Place> deep =
        pieces(top - 1).values().stream().distinct().filter(root -> root.level < longest).toList();
    return deep.stream().map(pieces::get).distinct().count() == deep.size();
  }

  private boolean hasMeasure(int top, Map<Place, Place> pieces) {
    Map<Place, TailFunction> masses = new HashMap<>();
    Set<Place> done = new HashSet<>();
    for (Place place : pieces.keySet()) {
      TailFunction mass = masses.computeIfAbsent(place, root -> TailFunction.ONE);
      for (Step step : stepsFrom(place, top)) {
        var next = new Place(step.to, place.level + step.shift);
        if (done.contains(next)) {
          continue;
        }
        TailFunction due = mass.times(weight(step, place)).over(weight(opposite(step), next));
        TailFunction known = masses.putIfAbsent(next, due);
        if (known != null && !known.minus(due).isZero()) {
          return false;
        }
      }
      done.add(place);
    }
    return true;
  }

  private TailFunction weight(Step step, Place from) {
    return Objects.requireNonNull(weights.get(step)).shifted(Real.of(from.level));
  }
}
