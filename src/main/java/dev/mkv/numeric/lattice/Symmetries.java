package dev.mkv.numeric.lattice;

import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The simple maps of the lattice that are sure to leave a walk's rates as they are: turning all the
 * axes round, turning one round, and exchanging two neighbouring axes. Green's function has the
 * same value at a point and at its images.
 */
final class Symmetries {
  private final List<UnaryOperator<LatticePoint>> maps = new ArrayList<>();

  Symmetries(StepLaw law) {
    int dimension = law.dimension();
    for (int axis = 0; axis < dimension; axis++) {
      int own = axis;
      maps.add(point -> LatticePoint.of(dimension, k -> k == own ? -point.get(k) : point.get(k)));
      if (own > 0) {
        maps.add(
            point ->
                LatticePoint.of(
                    dimension, k -> point.get(k == own || k == own - 1 ? 2 * own - 1 - k : k)));
      }
    }
    maps.add(point -> point.times(-1));
    maps.removeIf(
        map ->
            !law.steps().stream()
                .allMatch(step -> isSame(law.rate(step), law.rate(map.apply(step)))));
  }

  private static boolean isSame(Real first, Real second) {
    Real gap = first.minus(second);
    return gap.plain().isZero() && Dual.slope(gap).isZero();
  }

  /** An image of a point that most of its other images also lead to. */
  LatticePoint representative(LatticePoint point) {
    LatticePoint best = point;
    LatticePoint previous;
    do {
      previous = best;
      for (UnaryOperator<LatticePoint> map : maps) {
        LatticePoint image = map.apply(best);
        best = image.compareTo(best) > 0 ? image : best;
      }
    } while (!best.equals(previous));
    return best;
  }
}
