package dev.mkv.numeric.search;

import dev.mkv.numeric.optimise.NelderMead;
import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A function on a box, as the heights of points in doubles. It remembers the values it has found.
 */
final class SampledFunction {
  final SearchedFunction function;
  final List<SearchRange> box;
  private final Map<List<Rational>, Real> known = new HashMap<>();

  SampledFunction(SearchedFunction function, List<SearchRange> box) {
    this.function = function;
    this.box = box;
  }

  /** The point of the box that is nearest to some doubles. */
  List<Rational> point(double[] x) {
    return IntStream.range(0, x.length).mapToObj(k -> box.get(k).point(x[k])).toList();
  }

  double[] clamped(double[] x) {
    return IntStream.range(0, x.length).mapToDouble(k -> box.get(k).clamp(x[k])).toArray();
  }

  /** The values at some points. Those not yet known are asked for together. */
  List<Real> values(List<double[]> points) {
    List<List<Rational>> exact = points.stream().map(this::point).toList();
    List<List<Rational>> unseen =
        exact.stream().filter(x -> !known.containsKey(x)).distinct().toList();
    List<Real> found = unseen.isEmpty() ? List.of() : function.at(unseen);
    for (int k = 0; k < unseen.size(); k++) {
      known.put(unseen.get(k), Precision.settled(found.get(k), 0x1p-60));
    }
    return exact.stream().map(x -> Objects.requireNonNull(known.get(x))).toList();
  }

  Real value(double[] x) {
    return values(List.of(x)).get(0);
  }

  /** How far one point is above another, which keeps its digits however large both values are. */
  double rise(double[] x, double[] reference) {
    Real rise = value(x).isInfinite() ? value(x) : value(x).minus(value(reference));
    if (Precision.isWide(rise)) {
      return rise.signum()
          * (Reals.compareGuesses(rise.abs(), Rational.ONE) > 0
              ? Double.MAX_VALUE
              : Double.MIN_NORMAL);
    }
    return rise.value();
  }

  /** A point with one coordinate moved, but not out of the box. */
  double[] moved(double[] x, int k, double step) {
    double[] moved = x.clone();
    moved[k] = box.get(k).clamp(x[k] + step);
    return moved;
  }

  /** The most that the function differs from its value at a point, one step along any axis. */
  double variation(double[] x, double[] steps) {
    double most = 0;
    for (int k = 0; k < x.length; k++) {
      for (int side = -1; side <= 1; side += 2) {
        double change = Math.abs(rise(moved(x, k, side * steps[k]), x));
        most = Double.isFinite(change) ? Math.max(most, change) : most;
      }
    }
    return most;
  }

  /**
   * The most that the function changes between one step and two from a point, along any axis.
   * Unlike {@link #variation}, it leaves out a jump beside the point, such as a penalty makes.
   */
  double variationBeyond(double[] x, double[] steps) {
    double most = 0;
    for (int k = 0; k < x.length; k++) {
      for (int side = -1; side <= 1; side += 2) {
        double[] near = moved(x, k, side * steps[k]);
        if (!value(near).isInfinite()) {
          double change = Math.abs(rise(moved(near, k, side * steps[k]), near));
          most = Double.isFinite(change) ? Math.max(most, change) : most;
        }
      }
    }
    return most;
  }

  /**
   * A simplex search from a point whose value is finite. Outside the box the function is continued
   * by reflection, so that the simplex does not flatten against a side.
   */
  double[] polished(double[] start, double[] steps, double shrinkage) {
    double[] inward = steps.clone();
    for (int k = 0; k < start.length; k++) {
      inward[k] *= start[k] > box.get(k).at(0.5) ? -1 : 1;
    }
    return reflected(NelderMead.climb(x -> rise(reflected(x), start), start, inward, shrinkage));
  }

  private double[] reflected(double[] x) {
    double[] inside = clamped(x);
    Arrays.setAll(inside, k -> inside[k] + (inside[k] - x[k]));
    return clamped(inside);
  }
}
