package dev.mkv.numeric.lattice;

import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A walk from one point until it first meets a finite set of stops.
 *
 * <p>A sum of multiples of Green's function, with a pole at each stop, is harmonic away from them.
 * The multiples are chosen so that it has given values at the stops, and it is then the mean of the
 * value at which the walk stops. A recurrent walk is first killed at one of the stops, which makes
 * its Green's function finite (Spitzer, Principles of Random Walk, sections 11, 25 and 30).
 */
public final class FirstHit {
  private static final int MAX_ENTRANCES = 600;

  private final GreenFunction green;
  private final LatticePoint start;

  /** The walk and the stops in reduced coordinates, in which the start is 0. */
  private final StepLaw law;

  private final StopSet stops;
  private final LatticePoint origin;

  /** Takes a start that is not one of the stops. */
  public FirstHit(GreenFunction green, LatticePoint start, Set<LatticePoint> stops) {
    this.green = green;
    this.start = start;
    law = green.reduced().law;
    origin = LatticePoint.zero(law.dimension());
    this.stops = new StopSet(law, reduced(stops));
  }

  private @Nullable LatticePoint reduced(LatticePoint point) {
    LatticePoint offset = point.minus(start);
    return green.law().stepSet().span().contains(offset)
        ? green.reduced().coordinates(offset)
        : null;
  }

  private Set<LatticePoint> reduced(Set<LatticePoint> points) {
    return points.stream().map(this::reduced).filter(Objects::nonNull).collect(Collectors.toSet());
  }

  /** Whether the walk can visit only finitely many points before it stops. */
  public boolean isEnclosed() {
    return stops.encloses;
  }

  /** Whether those points are few enough for a short search to have found them all. */
  public boolean isConfined() {
    return stops.confines;
  }

  /** The sign of the drift along an axis, which is 0 if it is not certain. */
  private int driftSign(int axis) {
    Real drift = law.moment(axis, 1).plain();
    return drift.hasSign() ? drift.signum() : 0;
  }

  private boolean hasFiniteMean() {
    return stops.encloses || (driftSign(0) != 0 && stops.hasWall(driftSign(0)));
  }

  private boolean isSureToStop() {
    return hasFiniteMean() || (green.isRecurrent() && !stops.entrances.isEmpty());
  }

  /** The probability that the walk stops, and does so at one of some targets. */
  public Real chance(Set<LatticePoint> targets, GreenFunction.Effort effort) {
    Set<LatticePoint> wanted = reduced(targets);
    Map<Boolean, List<LatticePoint>> sides =
        stops.entrances.stream().collect(Collectors.partitioningBy(wanted::contains));
    List<LatticePoint> won = sides.getOrDefault(true, List.of());
    List<LatticePoint> lost = sides.getOrDefault(false, List.of());
    if (won.isEmpty() || (!lost.isEmpty() && stops.shields(won))) {
      return Rational.ZERO;
    }
    if (isSureToStop() && stops.shields(lost)) {
      return Rational.ONE;
    }
    return meanAtStop(point -> wanted.contains(point) ? Rational.ONE : Rational.ZERO, effort);
  }

  /** The mean time until the walk stops. A finite one comes from Wald's identities. */
  public Real meanTime(GreenFunction.Effort effort) {
    if (hasFiniteMean()) {
      int axis =
          IntStream.range(0, law.dimension()).filter(k -> driftSign(k) != 0).findFirst().orElse(0);
      int power = driftSign(axis) != 0 ? 1 : 2;
      if (power == 2 && !law.moment(axis, 1).isZero()) {
        throw new Undecided("the drift is too near 0 to tell, as the weights are not exact");
      }
      return meanAtStop(point -> Reals.power(Real.of(point.get(axis)), power), effort)
          .dividedBy(law.moment(axis, power));
    }
    if (green.isRecurrent() ? stops.isOpen() : mayEscape(effort)) {
      return Real.infinity();
    }
    throw new Undecided("it is not known whether the walk can go far without meeting the set");
  }

  /**
   * The mean square of a finite time until a walk on a line stops, in continuous time. With a drift
   * μ and a mean squared step v, it follows from the martingale (X − μ t)² − v t.
   */
  public Real meanSquaredTime(GreenFunction.Effort effort) {
    Real mean = meanTime(effort);
    Real spread = law.moment(0, 2);
    if (isFairRuin()) {
      Real squares =
          Reals.sum(stops.entrances.stream().map(point -> Reals.power(place(point), 2)).toList());
      return mean.times(mean.plus(squares.plus(Rational.ONE).dividedBy(spread.times(Real.of(3)))));
    }
    boolean oneEntrance = stops.entrances.size() == 1;
    if (law.dimension() > 1
        || driftSign(0) == 0
        || (!oneEntrance && Augmented.among(law.rates()) != null)) {
      throw new Undecided(
          "the spread of this time is not known, as the walk can stop at several points",
          "ask for its `.mean`, or for `reach` with `within`");
    }
    Real drift = law.moment(0, 1);
    Real placeTimesTime =
        oneEntrance ? place(stops.entrances.get(0)).times(mean) : placeTimesTime(effort);
    return spread
        .times(mean)
        .plus(Real.of(2).times(drift).times(placeTimesTime))
        .minus(meanAtStop(point -> Reals.power(place(point), 2), effort))
        .dividedBy(drift.times(drift));
  }

  private static Real place(LatticePoint point) {
    return Real.of(point.get(0));
  }

  /** The mean of X T is the derivative of that of X exp(ε T), which the same system gives. */
  private Real placeTimesTime(GreenFunction.Effort effort) {
    Map<LatticePoint, Real> known = new HashMap<>();
    Function<LatticePoint, Real> kernel =
        point -> Dual.of(green.kernel(point, effort), green.timeWeighted(point, effort));
    return Dual.slope(
        solve(
            FirstHit::place, (from, to) -> known.computeIfAbsent(to.minus(from), kernel), effort));
  }

  /** Whether it is a fair walk by steps of 1 between two stops. */
  private boolean isFairRuin() {
    return law.dimension() == 1
        && green.isRecurrent()
        && stops.encloses
        && law.steps().stream().allMatch(step -> Math.abs(step.get(0)) == 1);
  }

  /** Whether a transient walk is proved to have a chance of never stopping. */
  private boolean mayEscape(GreenFunction.Effort effort) {
    boolean plainly =
        law.steps().stream()
            .filter(step -> law.dimension() > 1 || step.get(0) * driftSign(0) > 0)
            .anyMatch(stops::isOpenRay);
    return plainly || meanAtStop(point -> Rational.ONE, effort).plain().upper() < 1;
  }

  /**
   * The mean reward that is earned before the walk stops, given its positive rate at some points.
   */
  public Real total(Map<LatticePoint, Real> rewards, GreenFunction.Effort effort) {
    Map<LatticePoint, Real> earned = new TreeMap<>();
    rewards.forEach(
        (point, reward) -> {
          LatticePoint own = reduced(point);
          if (own != null && stops.isWithinWalls(own) && !stops.shields(List.of(own))) {
            earned.put(own, reward);
          }
        });
    if (earned.isEmpty() || (green.isRecurrent() && stops.entrances.isEmpty())) {
      return earned.isEmpty() ? Rational.ZERO : Real.infinity();
    }
    Function<LatticePoint, Real> potential =
        from ->
            Reals.sum(
                earned.entrySet().stream()
                    .map(each -> each.getValue().times(timeAt(from, each.getKey(), effort)))
                    .toList());
    return potential.apply(origin).minus(meanAtStop(potential, effort));
  }

  /** The mean time at one point from another, until a recurrent walk meets its first entrance. */
  private Real timeAt(LatticePoint from, LatticePoint to, GreenFunction.Effort effort) {
    if (!green.isRecurrent()) {
      return green.kernel(to.minus(from), effort);
    }
    LatticePoint sink = stops.entrances.get(0);
    if (from.equals(sink)) {
      return Rational.ZERO;
    }
    return green
        .kernel(to.minus(from), effort)
        .minus(green.kernel(sink.minus(from), effort))
        .minus(green.kernel(to.minus(sink), effort));
  }

  /**
   * The mean of a function of the point at which the walk stops, which counts as 0 if it never
   * does.
   */
  private Real meanAtStop(Function<LatticePoint, Real> value, GreenFunction.Effort effort) {
    List<LatticePoint> entrances = stops.entrances;
    if (entrances.size() == 1 && isSureToStop()) {
      return value.apply(entrances.get(0));
    }
    if (isFairRuin()) {
      LatticePoint below = entrances.get(0);
      LatticePoint above = entrances.get(1);
      return value
          .apply(below)
          .times(place(above))
          .minus(value.apply(above).times(place(below)))
          .dividedBy(place(above).minus(place(below)));
    }
    return solve(value, (from, to) -> timeAt(from, to, effort), effort);
  }

  private Real solve(
      Function<LatticePoint, Real> value,
      BiFunction<LatticePoint, LatticePoint, Real> kernel,
      GreenFunction.Effort effort) {
    List<LatticePoint> entrances = stops.entrances;
    if (entrances.size() > MAX_ENTRANCES) {
      throw new Undecided(
          "the set can be entered at more than " + MAX_ENTRANCES + " points, which is the limit");
    }
    Real base = green.isRecurrent() ? value.apply(entrances.get(0)) : Rational.ZERO;
    List<LatticePoint> poles = entrances.subList(green.isRecurrent() ? 1 : 0, entrances.size());
    int size = poles.size();

    Real[][] rows = new Real[size + 1][size + 1];
    for (int row = 0; row <= size; row++) {
      LatticePoint from = row < size ? poles.get(row) : origin;
      for (int column = 0; column < size; column++) {
        rows[row][column] = kernel.apply(from, poles.get(column));
      }
      rows[row][size] = row < size ? value.apply(from).minus(base) : Rational.ZERO;
    }
    return base.plus(PoleSystem.mean(rows, effort.work()));
  }
}
