package dev.mkv.numeric.optimise;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes a point near a maximum to the maximum itself, by Newton's method on an active set.
 *
 * <p>It works on the parameters' own scales, where the boundary can be reached. A step that meets
 * the boundary stops on it and joins that {@link ActiveSet}. At the top of a face it lets go of
 * whatever pulls inward.
 */
public final class ActiveSetNewton {
  /** A scaled second derivative below this counts as 0. */
  public static final double FLAT = 1e-8;

  /** A step of this many scales is the last. One that stopped shrinking may be as long as NOISE. */
  private static final double SETTLED = 1e-11;

  private static final double NOISE = 1e-5;

  /**
   * A point counts as on a constraint if its slack is below this share of the constraint's terms.
   */
  private static final double TOUCHING = 1e-13;

  /**
   * A scale is first tried at this share of the value, and grows from there. A difference over too
   * long a step would see only the flat ground to each side of a narrow peak.
   */
  private static final double FIRST_SCALE = 1e-9;

  private static final double LONGEST_IN_SPANS = 4;
  private static final int MAX_HALVINGS = 40;

  private final Optimiser optimiser;
  private final Objective objective;
  private final double[] typical;
  private final double[] scales;
  private ActiveSet face;
  private ActiveSet.Point point;
  private double[] step;
  private boolean converged;

  /** The halvings since a step was last taken whole. */
  private int halvings;

  /** Runs the search, as {@link Optimiser#refine} says. */
  ActiveSetNewton(Optimiser optimiser, ActiveSet.Point near, double[] typical) {
    this.optimiser = optimiser;
    objective = optimiser.objective();
    this.typical = new double[typical.length];
    for (int k = 0; k < typical.length; k++) {
      this.typical[k] =
          switch (range(k)) {
            case PROB -> 1;
            case RATE -> typical[k];
            case REAL -> Bfgs.unit(objective, near.values(), k, near.height());
          };
    }
    face = ActiveSet.empty(objective, near.values());
    point = near;
    step = new double[typical.length];
    scales = spans();
    double[] units = objective.units(near.values());
    for (int k = 0; k < scales.length; k++) {
      double value = Math.abs(near.values()[k]);
      scales[k] = value > 0 ? Math.min(value, scales[k]) : scales[k];
      if (units != null && units[k] > 0) {
        scales[k] = Math.min(units[k], scales[k]);
      } else if (value > 0 && range(k) != Parameter.Range.PROB) {
        scales[k] *= FIRST_SCALE;
      }
      pinIfBetter(k);
    }
    search();
  }

  private ActiveSetNewton(ActiveSetNewton earlier, Objective objective) {
    this.objective = objective;
    optimiser = earlier.optimiser.with(objective);
    typical = earlier.typical;
    scales = earlier.scales.clone();
    step = earlier.step;
    face = earlier.face;
    point = earlier.point;
    if (moveTo(face.under(objective, point.values()), point.values(), Double.NEGATIVE_INFINITY)) {
      search();
    }
  }

  /**
   * Runs the search for a similar objective with the same constraints, from where this one ended.
   */
  public ActiveSetNewton resumed(Objective other) {
    return new ActiveSetNewton(this, other);
  }

  public Optimiser optimiser() {
    return optimiser;
  }

  public ActiveSet face() {
    return face;
  }

  public ActiveSet.Point point() {
    return point;
  }

  public boolean converged() {
    return converged;
  }

  /** The step that the search would take next, by parameter. */
  public double[] step() {
    return step;
  }

  public Hessian hessian(ActiveSet on, ActiveSet.Point at) {
    return new Hessian(on, at, spans(), scales);
  }

  /** For each parameter, a change that would be large whatever the function. */
  public double[] spans() {
    double[] spans = new double[typical.length];
    Arrays.setAll(spans, k -> Math.max(Math.abs(point.values()[k]), typical[k]));
    return spans;
  }

  private Parameter.Range range(int parameter) {
    return optimiser.parameters().get(parameter).range();
  }

  private void pinIfBetter(int k) {
    double[] values = point.values().clone();
    values[k] = point.gradient()[k] < 0 ? range(k).low() : range(k).high();
    if (Math.abs(values[k] - point.values()[k]) < 0.01 * spans()[k]
        && objective.constraints(values).hold()) {
      moveTo(face.togglingPin(k, values), values, point.height());
    }
  }

  private boolean moveTo(ActiveSet next, double[] values, double leastHeight) {
    ActiveSet.Point there = next.at(values);
    if (there == null || there.height() < leastHeight) {
      return false;
    }
    face = next;
    point = there;
    return true;
  }

  private void search() {
    double before = Double.POSITIVE_INFINITY;
    for (int turn = 0; turn < 100 + 4 * scales.length; turn++) {
      optimiser.progress();
      double length = aim(hessian(face, point));
      if (length < SETTLED || (length < NOISE + grain() && length > before / 2)) {
        if (!letGo()) {
          converged = true;
          return;
        }
        before = Double.POSITIVE_INFINITY;
      } else if (advance()) {
        before = length;
      } else {
        return;
      }
    }
  }

  /** The step, in scales, that the spacing of doubles alone can leave, as for a far location. */
  private double grain() {
    double grain = 0;
    for (int k : face.free()) {
      grain = Math.max(grain, 4 * Math.ulp(point.values()[k]) / scales[k]);
    }
    return Math.min(grain, 0.01);
  }

  /** Sets the step, uphill even where the surface is not concave, and gives its length. */
  private double aim(Hessian hessian) {
    double[] gradient =
        hessian.unscaled(
            Arrays.stream(face.free()).mapToDouble(k -> point.gradient()[k]).toArray());
    double[] scaled = new double[gradient.length];
    for (Eigenpair curvature : Eigenpair.of(hessian.matrix())) {
      double slope = Coordinates.dot(curvature.direction(), gradient);
      double bend = Math.abs(curvature.value());
      if (!(bend < FLAT / 2 && Math.abs(slope) < FLAT)) {
        Coordinates.add(scaled, slope / Math.max(bend, FLAT / 2), curvature.direction());
      }
    }
    step = face.tangent(point.values(), hessian.unscaled(scaled));
    return Coordinates.largest(scaled);
  }

  /** Takes as much of the step as the boundary allows and as leads uphill. */
  private boolean advance() {
    double[] values = point.values();
    double[] spans = spans();
    double share = 1;
    int pin = -1;
    for (int k = 0; k < values.length; k++) {
      share = Math.min(share, LONGEST_IN_SPANS * spans[k] / Math.abs(step[k]));
    }
    for (int k = 0; k < values.length; k++) {
      double room = Math.max(0, (end(k) - values[k]) / step[k]);
      if (step[k] != 0 && room <= share) {
        share = room;
        pin = k;
      }
    }
    Constraints constraints = objective.constraints(values);
    int constraint = -1;
    for (int j = 0; j < constraints.slacks().length; j++) {
      double fall = -Coordinates.dot(constraints.gradients()[j], step);
      double room = Math.max(0, constraints.slacks()[j] / fall);
      if (fall > 1e-9 * constraints.terms(j, step)
          && room < share * (1 - 1e-9)
          && !face.constraints().contains(j)) {
        share = room;
        constraint = j;
      }
    }
    double least = point.height() - 1e-10 * (1 + Math.abs(point.height()));
    double[] reached = Coordinates.plus(values, share, step);
    ActiveSet next = face;
    if (constraint >= 0) {
      next = face.togglingConstraint(constraint, reached);
    } else if (pin >= 0) {
      reached[pin] = end(pin);
      next = face.togglingPin(pin, reached);
    }
    for (int before = halvings; halvings < MAX_HALVINGS; halvings++) {
      if (isAllowed(next.restore(reached)) && moveTo(next, reached, least)) {
        halvings = halvings == before ? 0 : halvings;
        return true;
      }
      share /= 2;
      reached = Coordinates.plus(values, share, step);
      next = face;
    }
    return false;
  }

  /** The end of a parameter's range that the step leads to. */
  private double end(int k) {
    return step[k] < 0 ? range(k).low() : range(k).high();
  }

  /** Whether a point is within the ranges and the constraints, which a curved step can leave. */
  private boolean isAllowed(double @Nullable [] values) {
    if (values == null) {
      return false;
    }
    Constraints constraints = objective.constraints(values);
    boolean allowed = true;
    for (int j = 0; j < constraints.slacks().length; j++) {
      allowed &= constraints.slacks()[j] >= -TOUCHING * constraints.terms(j, values);
    }
    for (int k = 0; k < values.length; k++) {
      allowed &= values[k] >= range(k).low() - TOUCHING && values[k] <= range(k).high() + TOUCHING;
    }
    return allowed;
  }

  /**
   * Releases the bound or the constraint from which the objective pulls inward most, if there is
   * one.
   */
  private boolean letGo() {
    double[] holds = holds();
    int weakest = 0;
    for (int c = 0; c < holds.length; c++) {
      weakest = holds[c] < holds[weakest] ? c : weakest;
    }
    return holds.length > 0
        && holds[weakest] < -slack()
        && moveTo(releasing(weakest), point.values(), Double.NEGATIVE_INFINITY);
  }

  /**
   * The face without a pin or a constraint. A probability pinned at 1 leaves no room for another
   * with which it shares a constraint, so when that other is let go, the constraint takes the place
   * of the pin.
   */
  private ActiveSet releasing(int index) {
    double[] values = point.values();
    ActiveSet loose = without(face, index);
    Constraints constraints =
        index < values.length ? objective.constraints(values) : Constraints.NONE;
    for (int j = 0; j < constraints.slacks().length; j++) {
      double[] slopes = constraints.gradients()[j];
      boolean blocks =
          slopes[index] < 0 && constraints.slacks()[j] <= TOUCHING * constraints.terms(j, values);
      for (int k = 0; k < values.length && blocks && !loose.constraints().contains(j); k++) {
        if (loose.pins(k) && values[k] == 1 && slopes[k] < 0) {
          loose = loose.togglingPin(k, values).togglingConstraint(j, values);
        }
      }
    }
    return loose;
  }

  /** The face without the pins and constraints that the objective does not press against. */
  public ActiveSet loosened() {
    double[] holds = holds();
    ActiveSet loose = face;
    for (int c = 0; c < holds.length; c++) {
      loose = holds[c] <= slack() ? without(loose, c) : loose;
    }
    // At a corner, a constraint that the pins made needless may be needed once they are gone.
    Constraints constraints = objective.constraints(point.values());
    for (int j = 0; j < constraints.slacks().length && !loose.equals(face); j++) {
      if (constraints.slacks()[j] <= TOUCHING * constraints.terms(j, point.values())
          && !face.constraints().contains(j)) {
        loose = loose.togglingConstraint(j, point.values());
      }
    }
    return loose;
  }

  /** A gain over a whole span that rounding could explain. */
  private double slack() {
    return 1e-8 + 1e-12 * Math.abs(point.height());
  }

  private ActiveSet without(ActiveSet on, int index) {
    return index < scales.length
        ? on.togglingPin(index, point.values())
        : on.togglingConstraint(face.constraints().get(index - scales.length), point.values());
  }

  /**
   * What a span inward would lose at the present slope: by parameter, and then by touched
   * constraint.
   */
  private double[] holds() {
    double[] spans = spans();
    double[] holds = new double[spans.length + face.constraints().size()];
    for (int k = 0; k < spans.length; k++) {
      double outward = point.values()[k] == 0 ? -point.gradient()[k] : point.gradient()[k];
      holds[k] =
          face.pins(k) && !Double.isNaN(outward) ? outward * spans[k] : Double.POSITIVE_INFINITY;
    }
    for (int j = 0; j < face.constraints().size(); j++) {
      holds[spans.length + j] =
          point.multipliers()[j]
              * objective.constraints(point.values()).terms(face.constraints().get(j), spans);
    }
    return holds;
  }
}
