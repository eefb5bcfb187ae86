package dev.mkv.inference;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import java.util.List;
import java.util.stream.IntStream;

/** Maximises a likelihood, and vouches for the result. See docs/methods/fitting.md. */
public final class Maximiser {
  /** A later start must be better by this much to be preferred. */
  private static final double BETTER = 1e-6;

  /** A wall is near if its height is under this share of its terms. */
  private static final double BESIDE = 0.01;

  private static final double INWARD = 1e-4;

  private Maximiser() {}

  /**
   * Climbs from each start, which must lie strictly inside, and takes the best to the top.
   *
   * @throws Failure naming the parameters, if they are not identified or do not settle
   */
  public static Maximum maximise(
      List<Parameter> parameters, Likelihood likelihood, List<double[]> starts, Monitor monitor) {
    return Diagnosis.maximum(
        search(parameters, likelihood, starts, monitor), starts.get(0), monitor);
  }

  /**
   * Climbs from a start to near a maximum, for a caller that chooses among starts itself. Walls
   * curve on the logit scale, and an {@link Ascent} stalls along them, so there Newton takes over.
   */
  public static double[] approach(
      List<Parameter> parameters, Likelihood likelihood, double[] start, Monitor monitor) {
    var ascent = new Ascent(parameters, likelihood, start, monitor);
    double[] begun = ascent.begin(start);
    Face.Point point =
        isBesideWall(likelihood, begun) ? Newton.interior(likelihood, begun).at(begun) : null;
    Newton search =
        point == null ? null : new Newton(parameters, likelihood, point, start, monitor);
    return search != null && search.converged()
        ? inward(likelihood, search.point().values(), begun)
        : ascent.finish(begun);
  }

  private static boolean isBesideWall(Likelihood likelihood, double[] values) {
    Walls walls = likelihood.walls(values);
    return IntStream.range(0, walls.heights().length)
        .anyMatch(j -> walls.heights()[j] < BESIDE * walls.terms(j, values));
  }

  /** A point moved off the boundary a little, toward one inside, if the walls allow. */
  public static double[] inward(Likelihood likelihood, double[] values, double[] inside) {
    double[] moved = Coordinates.toward(values, INWARD, inside);
    return likelihood.walls(moved).hold() ? moved : values;
  }

  /** As {@link #maximise}, from a point that was {@linkplain #approach reached} from a start. */
  public static Maximum settle(
      List<Parameter> parameters,
      Likelihood likelihood,
      double[] near,
      double[] start,
      Monitor monitor) {
    Face.Point point = Newton.interior(likelihood, near).at(near);
    return point == null
        ? maximise(parameters, likelihood, List.of(start), monitor)
        : Diagnosis.maximum(
            new Newton(parameters, likelihood, point, start, monitor), start, monitor);
  }

  /** The search alone, with no {@link Diagnosis}. */
  static Newton search(
      List<Parameter> parameters, Likelihood likelihood, List<double[]> starts, Monitor monitor) {
    Face.Point best = null;
    for (double[] start : starts) {
      double[] near = Ascent.climb(parameters, likelihood, start, monitor);
      Face.Point point = Newton.interior(likelihood, near).at(near);
      if (point != null && (best == null || point.height() > best.height() + BETTER)) {
        best = point;
      }
    }
    if (best == null) {
      throw nowhere(parameters);
    }
    return new Newton(parameters, likelihood, best, starts.get(0), monitor);
  }

  static Failure nowhere(List<Parameter> parameters) {
    return new Failure(
        "the data are impossible, or too improbable for a double, at every value tried for "
            + Diagnosis.names(parameters),
        "check that the family can produce these data");
  }
}
