package dev.mkv.numeric.optimise;

import dev.mkv.base.Monitor;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A function to maximise, and the stages of doing so. {@link Bfgs} climbs from afar, {@link
 * ActiveSetNewton} finishes to full precision, also on the boundary, and {@link GlobalSearch}
 * chooses where to start. A start must lie strictly inside the ranges and the constraints.
 *
 * <p>The tolerances suit a function on the scale of a log-likelihood, in which a difference of 1
 * matters and one of 1e-6 does not.
 */
public record Optimiser(List<Parameter> parameters, Objective objective, Monitor monitor) {
  /** A constraint is near if its slack is under this share of its terms. */
  private static final double NEAR = 0.01;

  private static final double INWARD = 1e-4;

  /** A point near a local maximum, or the start if the function has no value there. */
  public double[] climb(double[] start) {
    var bfgs = new Bfgs(this, start);
    return bfgs.finish(bfgs.begin(start));
  }

  /**
   * As {@link #climb}, for a caller that needs to compare slacks on the boundary too. Constraints
   * curve on the logit scale, and BFGS stalls along them, so there Newton's method takes over.
   */
  public double[] approach(double[] start) {
    var bfgs = new Bfgs(this, start);
    double[] begun = bfgs.begin(start);
    ActiveSetNewton top = isNearConstraint(begun) ? refine(begun, start) : null;
    return top != null && top.converged()
        ? inward(top.point().values(), begun)
        : bfgs.finish(begun);
  }

  private boolean isNearConstraint(double[] values) {
    Constraints constraints = objective.constraints(values);
    return IntStream.range(0, constraints.slacks().length)
        .anyMatch(j -> constraints.slacks()[j] < NEAR * constraints.terms(j, values));
  }

  /**
   * Runs Newton's method from near a maximum, or gives null if the function has no value there.
   *
   * @param typical sizes that the positive parameters might well have, which give a scale to one at
   *     0
   */
  public @Nullable ActiveSetNewton refine(double[] near, double[] typical) {
    ActiveSet.Point point = ActiveSet.empty(objective, near).at(near);
    return point == null ? null : new ActiveSetNewton(this, point, typical);
  }

  /** A point moved off the boundary a little, toward one inside, if the constraints allow. */
  public double[] inward(double[] values, double[] inside) {
    double[] moved = Coordinates.toward(values, INWARD, inside);
    return objective.constraints(moved).hold() ? moved : values;
  }

  /** The same parameters, with another function of them. */
  public Optimiser with(Objective other) {
    return new Optimiser(parameters, other, monitor);
  }

  /** Shows progress, and fails if the work must stop. */
  void progress() {
    monitor.progress("searching for a maximum", Double.NaN);
  }
}
