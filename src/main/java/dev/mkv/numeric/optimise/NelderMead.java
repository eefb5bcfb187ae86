package dev.mkv.numeric.optimise;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Nelder and Mead's simplex search for a maximum. It needs no gradient, so it can follow a ridge
 * with a sharp crest, on which the {@link Optimiser} stalls.
 *
 * <p>That is why there are two. On 10 |x - y| + (x + y - 1/3)^2, whose least value is at x = y =
 * 1/6, four climbs of the optimiser stopped at x = -0.039, 0.163, 0.170 and 0.239. From each of
 * these points, simplex searches came within 1e-11. Costs that use min, max or abs have such
 * crests.
 */
public final class NelderMead {
  private static final int MAX_TURNS_PER_COORDINATE = 200;

  @SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
  private record Vertex(double[] point, double height) {}

  private final ToDoubleFunction<double[]> function;
  private final List<Vertex> simplex = new ArrayList<>();

  private NelderMead(ToDoubleFunction<double[]> function) {
    this.function = function;
  }

  /**
   * A point that is at least as high as the start.
   *
   * @param steps the first step in each coordinate, or 0 to hold that coordinate still
   * @param shrinkage the share of those steps to which the simplex must shrink
   */
  public static double[] climb(
      ToDoubleFunction<double[]> function, double[] start, double[] steps, double shrinkage) {
    var search = new NelderMead(function);
    search.simplex.add(search.at(start));
    for (int k = 0; k < start.length; k++) {
      if (steps[k] != 0) {
        double[] moved = start.clone();
        moved[k] += steps[k];
        search.simplex.add(search.at(moved));
      }
    }
    search.sort();
    for (int turn = 0;
        turn < MAX_TURNS_PER_COORDINATE * start.length && !search.isWithin(steps, shrinkage);
        turn++) {
      search.replaceWorst();
      search.sort();
    }
    return search.simplex.get(0).point;
  }

  private Vertex at(double[] point) {
    return new Vertex(point, function.applyAsDouble(point));
  }

  private void sort() {
    simplex.sort(Comparator.comparingDouble(vertex -> -vertex.height + 0.0));
  }

  private boolean isWithin(double[] steps, double shrinkage) {
    double[] best = simplex.get(0).point;
    for (Vertex vertex : simplex) {
      for (int k = 0; k < best.length; k++) {
        double allowed = Math.max(shrinkage * Math.abs(steps[k]), 2 * Math.ulp(best[k]));
        if (Math.abs(vertex.point[k] - best[k]) > allowed) {
          return false;
        }
      }
    }
    return true;
  }

  private void replaceWorst() {
    int last = simplex.size() - 1;
    Vertex best = simplex.get(0);
    Vertex worst = simplex.get(last);
    double[] centre = best.point.clone();
    for (int k = 1; k < last; k++) {
      Coordinates.add(centre, 1.0 / last, Coordinates.plus(simplex.get(k).point, -1, best.point));
    }
    double[] away = Coordinates.plus(centre, -1, worst.point);
    Vertex next = at(Coordinates.plus(centre, 1, away));
    if (next.height > best.height) {
      Vertex further = at(Coordinates.plus(centre, 2, away));
      simplex.set(last, further.height > next.height ? further : next);
      return;
    }
    if (next.height > simplex.get(last - 1).height) {
      simplex.set(last, next);
      return;
    }
    Vertex nearer = at(Coordinates.plus(centre, next.height > worst.height ? 0.5 : -0.5, away));
    if (nearer.height > Math.max(next.height, worst.height)) {
      simplex.set(last, nearer);
      return;
    }
    for (int k = 1; k <= last; k++) {
      double[] offset = Coordinates.plus(simplex.get(k).point, -1, best.point);
      simplex.set(k, at(Coordinates.plus(best.point, 0.5, offset)));
    }
  }
}
