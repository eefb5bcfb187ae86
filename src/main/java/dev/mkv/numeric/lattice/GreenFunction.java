package dev.mkv.numeric.lattice;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The mean time that a transient walk from 0 spends at each point, and the potential kernel that
 * takes its place for a recurrent walk. The values that have been worked out are kept.
 */
public final class GreenFunction {
  /** A directed walk is followed exactly through up to this many points. */
  private static final int MAX_FOLLOWED = 3000;

  private final StepLaw law;
  private final ReducedWalk reduced;
  private final boolean recurrent;
  private final Symmetries symmetries;
  private final Map<LatticePoint, LatticePoint> keys = new HashMap<>();
  private final Map<LatticePoint, Known> known = new HashMap<>();
  private @Nullable GreenIntegral integrator;

  private record Known(Real value, double accuracy) {}

  /**
   * How hard to try.
   *
   * @param accuracy the relative error to aim for in each value, or 0 if only exact values will do
   */
  public record Effort(double accuracy, WorkLimit work) {}

  /** Takes a walk that is proved to be recurrent or transient, or that has no steps. */
  public GreenFunction(StepLaw law) {
    this.law = law;
    reduced = new ReducedWalk(law);
    recurrent = law.verdict().kind() == RecurrenceClass.NULL;
    symmetries = new Symmetries(law);
  }

  public StepLaw law() {
    return law;
  }

  public boolean isRecurrent() {
    return recurrent;
  }

  ReducedWalk reduced() {
    return reduced;
  }

  /** The mean time at a point, which for a recurrent walk is 0 or infinite. */
  public Real timeAt(LatticePoint point, Effort effort) {
    if (!law.stepSet().span().contains(point)) {
      return Rational.ZERO;
    }
    return recurrent ? Real.infinity() : kernel(reduced.coordinates(point), effort);
  }

  /**
   * Green's function at a point in reduced coordinates. For a recurrent walk it is the integral of
   * the chance of the point less that of 0, which is minus the potential kernel.
   */
  Real kernel(LatticePoint point, Effort effort) {
    LatticePoint key =
        keys.computeIfAbsent(
            point, any -> reduced.coordinates(symmetries.representative(reduced.original(point))));
    Known found = known.get(key);
    if (found == null || found.accuracy > effort.accuracy) {
      found =
          exactly(key)
              .map(value -> new Known(value, 0))
              .orElseGet(() -> new Known(integrated(key, effort), effort.accuracy));
      known.put(key, found);
    }
    return found.value;
  }

  private Optional<Real> exactly(LatticePoint point) {
    StepSet steps = reduced.law.stepSet();
    if (recurrent ? point.isZero() : steps.access(point) == StepSet.Access.IMPOSSIBLE) {
      return Optional.of(Rational.ZERO);
    }
    return steps.isDirected()
        ? steps.between(point, MAX_FOLLOWED).map(points -> followed(points, point))
        : Optional.empty();
  }

  /** The time at a point of a directed walk, from the times at all the points before it. */
  private Real followed(List<LatticePoint> points, LatticePoint goal) {
    Map<LatticePoint, Real> times = new HashMap<>();
    Real total = law.totalRate();
    for (LatticePoint point : points) {
      Real arrivals = point.isZero() ? Rational.ONE : Rational.ZERO;
      for (LatticePoint step : reduced.law.steps()) {
        Real before = times.getOrDefault(point.minus(step), Rational.ZERO);
        arrivals = arrivals.plus(before.times(reduced.law.rate(step)));
      }
      times.put(point, arrivals.dividedBy(total));
    }
    return times.getOrDefault(goal, Rational.ZERO);
  }

  /** The rates of the reduced walk, scaled to a sum of 1. */
  private List<Real> shares() {
    Real total = law.totalRate();
    return reduced.law.rates().stream().map(rate -> rate.dividedBy(total)).toList();
  }

  private GreenIntegral integral(Effort effort) {
    if (effort.accuracy == 0) {
      throw new Undecided(
          "this answer comes from an integral, which is not known exactly", "leave out `exact`");
    }
    if (integrator == null) {
      List<Real> shares = shares().stream().map(Real::plain).toList();
      integrator =
          new GreenIntegral(new StepLaw(reduced.law.dimension(), reduced.law.steps(), shares));
    }
    return integrator;
  }

  /**
   * The integral of the time times the chance of a point in reduced coordinates, for a walk with a
   * drift whose rates are ordinary numbers.
   */
  Real timeWeighted(LatticePoint point, Effort effort) {
    if (reduced.law.stepSet().access(point) == StepSet.Access.IMPOSSIBLE) {
      return Rational.ZERO;
    }
    return integral(effort)
        .between(
            new TimeIntegrand(point, List.of(), List.of(), 1),
            0,
            Double.POSITIVE_INFINITY,
            effort.accuracy,
            0,
            effort.work)
        .dividedBy(Reals.power(law.totalRate(), 2));
  }

  private Real integrated(LatticePoint point, Effort effort) {
    GreenIntegral integral = integral(effort);
    List<Real> shares = shares();
    Real value =
        recurrent
            ? lessThatOfZero(integral, point, effort)
            : upTo(integral, point, Double.POSITIVE_INFINITY, effort);
    if (Augmented.among(shares) != null) {
      value =
          Dual.of(
              value,
              slope(integral, point, value, shares.stream().map(Dual::slope).toList(), effort));
    }
    return value.dividedBy(law.totalRate());
  }

  private static Real upTo(GreenIntegral integral, LatticePoint point, double time, Effort effort) {
    return integral.between(
        TimeIntegrand.chanceAt(point), 0, time, effort.accuracy, 0, effort.work);
  }

  /** The two chances are integrated apart until the walk has had time to get to the point. */
  private Real lessThatOfZero(GreenIntegral integral, LatticePoint point, Effort effort) {
    LatticePoint origin = LatticePoint.zero(point.dimension());
    double squares = 1;
    for (int axis = 0; axis < point.dimension(); axis++) {
      double variance = reduced.law.moment(axis, 2).dividedBy(law.totalRate()).plain().value();
      squares += Math.pow((double) point.get(axis), 2) / variance;
    }
    double time = Math.scalb(8.0, Math.getExponent(squares));
    Real atOrigin = upTo(integral, origin, time, effort);
    var difference = new TimeIntegrand(origin, List.of(point), List.of(Rational.ONE), 0);
    return integral
        .between(
            difference,
            time,
            Double.POSITIVE_INFINITY,
            effort.accuracy,
            atOrigin.value(),
            effort.work)
        .plus(upTo(integral, point, time, effort))
        .minus(atOrigin);
  }

  /**
   * The derivative of Green's function. That of the chance p(x) at time t, by the rate of a step s,
   * is t (p(x − s) − p(x)).
   */
  private Real slope(
      GreenIntegral integral, LatticePoint point, Real value, List<Real> slopes, Effort effort) {
    if (slopes.stream().allMatch(Real::isZero)) {
      return Rational.ZERO;
    }
    requireSmooth();
    List<LatticePoint> offsets = reduced.law.steps().stream().map(step -> step.times(-1)).toList();
    double size = Math.max(Math.abs(value.value()), ComputeSettings.SMALLEST);
    if (Augmented.among(slopes) == null) {
      double steepness = slopes.stream().mapToDouble(slope -> slope.abs().upper()).sum();
      return byRates(
          integral, new TimeIntegrand(point, offsets, slopes, 1), size * steepness, effort);
    }
    Real sum = Rational.ZERO;
    for (int k = 0; k < offsets.size(); k++) {
      var one = new TimeIntegrand(point, List.of(offsets.get(k)), List.of(Rational.ONE), 1);
      sum = sum.plus(slopes.get(k).times(byRates(integral, one, size, effort)));
    }
    return sum;
  }

  private static Real byRates(
      GreenIntegral integral, TimeIntegrand change, double size, Effort effort) {
    return integral.between(
        change, 0, Double.POSITIVE_INFINITY, effort.accuracy, size, effort.work);
  }

  /** In three dimensions Green's function has a term in the size of the drift. */
  private void requireSmooth() {
    boolean drifts = false;
    boolean changes = false;
    for (int axis = 0; axis < reduced.law.dimension(); axis++) {
      Real drift = reduced.law.moment(axis, 1);
      drifts |= !drift.plain().isZero() && drift.plain().hasSign();
      changes |= !Dual.slope(drift).isZero();
    }
    if (!drifts && changes && reduced.law.dimension() <= 3) {
      throw new Undecided(
          "there may be no derivative here, since the drift passes through 0 at this very value of"
              + " the parameter",
          "ask at a value a little to one side");
    }
  }
}
