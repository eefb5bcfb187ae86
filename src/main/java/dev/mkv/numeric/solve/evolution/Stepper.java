package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Roundoff;
import org.jspecify.annotations.Nullable;

/**
 * Advances a distribution step by step, on the states that hold more than a cut-off.
 *
 * <p>Continuous time is cut into slices. Each is uniformised at the rate that its own states need,
 * and is begun again with a faster clock if a faster state gains mass. Only nonnegative numbers are
 * added and multiplied, so every entry keeps a small relative error.
 */
final class Stepper {
  /** How much faster than the states now held a slice lets its states be, at most and at least. */
  private static final double HEADROOM = 1.25;

  private static final double LEAST_HEADROOM = 1.05;

  private static final double MIN_TICKS = 32;
  private static final double MAX_TICKS = 1 << 16;

  private final StoppedMoves kernel;
  private final MovingMass active;
  private final Monitor monitor;
  private final MassMixture mixture;

  private double sliceTicks;
  private double headroom;
  private double workBefore;
  private double forecast;
  private double forecastError;
  private boolean halted;

  /**
   * When to give up.
   *
   * @param patience the work, in multiplications, that is done whatever the forecast, since the
   *     mass may yet come to rest
   * @param work the most that the whole way may be forecast to take
   * @param error the most relative error that it may be forecast to end with
   */
  record Budget(double patience, double work, double error) {}

  Stepper(StoppedMoves kernel, LocalRegion.Finder finder, Monitor monitor, int side) {
    this.kernel = kernel;
    this.monitor = monitor;
    active = new MovingMass(kernel, finder, side);
    mixture = new MassMixture(kernel.discrete() ? 0 : kernel.size());
  }

  /** The work that the last {@link #advance} did. */
  double spent() {
    return active.work() - workBefore;
  }

  /** The work of one tick where the last {@link #advance} stopped. */
  double tickWork() {
    return active.step().work();
  }

  /** The work that the last {@link #advance} left undone, if it gave up. */
  double forecast() {
    return forecast;
  }

  /** The relative error that there would be after the {@link #forecast} work. */
  double forecastError() {
    return forecastError;
  }

  /** The mass at time {@code to}, or at an earlier one if the budget does not reach. */
  MassVector advance(MassVector from, Rational to, double cutoff, Budget budget) {
    workBefore = active.work();
    halted = false;
    sliceTicks = 4 * MIN_TICKS;
    headroom = HEADROOM;
    MassVector mass = from;
    while (!halted && mass.time().compareTo(to) < 0) {
      mass = kernel.discrete() ? steps(mass, to, cutoff, budget) : slice(mass, to, cutoff, budget);
    }
    return mass;
  }

  private MassVector steps(MassVector from, Rational to, double cutoff, Budget budget) {
    Rational span = to.subtract(from.time());
    long count = span.numerator().bitLength() > 62 ? 1L << 62 : span.numerator().longValue();
    active.load(from, 1, cutoff);
    long done = 0;
    double left = span.value();
    while (done < count && !active.resting() && proceed(from, left - done, done / left, budget)) {
      active.tick();
      done++;
      if (active.rimHolds(cutoff) >= 0 || active.untidy(cutoff)) {
        active.regroup(cutoff, 1);
      } else {
        active.dropRim(1);
      }
    }
    Rational time = active.resting() ? to : from.time().add(Rational.of(done, 1));
    return active.result(from, time, active.states(), active.values().clone(), 0, 0);
  }

  /** Whether to take another step, with {@code left} of them to go. */
  private boolean proceed(MassVector from, double left, double fraction, Budget budget) {
    monitor.progress("following the mass", fraction);
    monitor.spending(tickWork());
    forecast = left * tickWork();
    forecastError = from.held().relative() + (left + active.ticks()) * active.step().error();
    boolean affordable = spent() + forecast <= budget.work() && forecastError <= budget.error();
    halted = !affordable && spent() >= budget.patience();
    return !halted;
  }

  private MassVector slice(MassVector from, Rational to, double cutoff, Budget budget) {
    double needed = fastestHeld(from, cutoff);
    if (needed == 0) {
      return from.above(cutoff).until(to);
    }
    double left = to.subtract(from.time()).value();
    double limit = needed;
    while (true) {
      limit = Math.min(kernel.fastest, headroom * limit);
      double clock = active.clockFor(from, limit);
      // A slice that is given up is wasted, so one that only probes is kept within the patience.
      double affordable = Math.max(MIN_TICKS, budget.patience() / 4 / tickWork());
      boolean probing = clock * left * tickWork() > budget.work();
      double ticks = probing ? Math.min(sliceTicks, affordable) : sliceTicks;
      boolean last = clock * left <= 1.25 * ticks;
      double span = last ? left : ticks / clock;
      active.load(from, clock, cutoff);
      Rational end = last ? to : from.time().add(Rational.of(span));
      MassVector mass = uniformise(from, end, to, clock * span, cutoff, budget);
      if (mass != null) {
        plan(ticks, limit == kernel.fastest ? 1 : fastestHeld(mass, cutoff) / needed);
        return mass;
      }
      limit = Math.max(active.rimHolds(cutoff), clock / StepMatrix.MARGIN);
      headroom = HEADROOM;
      sliceTicks = Math.max(MIN_TICKS, Math.min(sliceTicks, (double) active.ticks()));
    }
  }

  /** Sizes the next slice and its headroom by how much the rates grew in one of so many ticks. */
  private void plan(double ticks, double growth) {
    double rise = Math.log(Math.max(growth, 1.001));
    double longer = Math.max(0.5, Math.min(rise < 0.01 ? 8 : 2, 0.8 * Math.log(HEADROOM) / rise));
    sliceTicks = Math.max(MIN_TICKS, Math.min(MAX_TICKS, ticks * longer));
    headroom = Math.max(LEAST_HEADROOM, Math.min(HEADROOM, Math.exp(1.25 * rise * longer)));
  }

  /** The Poisson mixture of the ticks from the loaded mass, or null if the clock is too slow. */
  private @Nullable MassVector uniformise(
      MassVector from, Rational end, Rational to, double mean, double cutoff, Budget budget) {
    var poisson = new PoissonWeights(mean, cutoff);
    double[] tails = poisson.tails();
    double clock = active.step().clock;
    double ticksLeft = clock * to.subtract(from.time()).value();
    double before = from.time().value() / to.value();
    mixture.begin(active.states());
    for (int tick = 0; tick < poisson.last(); tick++) {
      mixture.add(poisson.weights[tick], active.values());
      double done = Math.min(tick, mean);
      if (!proceed(from, ticksLeft - done, before + (1 - before) * done / ticksLeft, budget)) {
        return from;
      }
      active.tick();
      // What is dropped now is missed only if the clock ticks this often.
      double tail = tails[tick + 1];
      double least = cutoff / tail;
      double fastest = active.rimHolds(least);
      if (fastest * StepMatrix.MARGIN > clock) {
        return null;
      }
      if (fastest >= 0 || active.untidy(least)) {
        active.regroup(least, tail);
        mixture.moveTo(active.states());
      } else {
        active.dropRim(tail);
      }
    }
    mixture.add(poisson.weights[poisson.last()], active.values());
    double weights = Math.max(poisson.error(0), poisson.error(poisson.last()));
    double error = Roundoff.compound(weights, 2 * (poisson.last() + 1) * ROUNDOFF);
    mixture.finish();
    return active.result(from, end, mixture.states(), mixture.values(), error, poisson.omitted);
  }

  private double fastestHeld(MassVector mass, double cutoff) {
    double[] values = mass.held().values();
    double fastest = 0;
    for (int k = 0; k < values.length; k++) {
      if (values[k] > cutoff && kernel.exit(mass.states()[k]) > fastest) {
        fastest = kernel.exit(mass.states()[k]);
      }
    }
    return fastest;
  }
}
