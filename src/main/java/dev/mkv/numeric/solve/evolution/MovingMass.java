package dev.mkv.numeric.solve.evolution;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;

/**
 * The distribution that is being stepped, held on a {@link LocalRegion} that follows it, with a
 * bound on all the mass that is dropped.
 *
 * <p>After each tick the rim must be emptied, by {@link #regroup} or {@link #dropRim}.
 */
final class MovingMass {
  /** Building a region costs about as much as this many ticks on it. */
  private static final double BUILD_TICKS = 25;

  private static final double LEAST_ROOM = 0.3;
  private static final double MAX_ROOM = 30;

  private static final int SMALL = 128;
  private static final int TIDY_EVERY = 128;

  private final StoppedMoves kernel;
  private final LocalRegion.Finder finder;
  private final int side;
  private StepMatrix step;

  /** The idle states that a region has for each with mass, adapted so that it lasts a while. */
  private double room = LEAST_ROOM;

  private double age;
  private double work;
  private double[] values = {};
  private double[] spare = {};
  private long ticks;
  private double dropped;
  private double error;
  private boolean resting;

  /** Takes the side of the ill-known weights, as {@link StepMatrix#forward} does. */
  MovingMass(StoppedMoves kernel, LocalRegion.Finder finder, int side) {
    this.side = side;
    this.kernel = kernel;
    this.finder = finder;
    step = StepMatrix.forward(kernel, finder.around(new int[0], 0, 0), 1, side);
  }

  /**
   * A uniformisation rate, or clock, for states as fast as {@code limit}: the present one, if that
   * saves building anew.
   */
  double clockFor(MassVector mass, double limit) {
    double clock = StepMatrix.MARGIN * limit;
    boolean suits = mass.states() == states() && clock <= step.clock && step.clock < 1.2 * clock;
    return suits ? step.clock : clock;
  }

  /**
   * Starts from a mass with only relative errors, whose states above the cut-off suit the clock.
   */
  void load(MassVector mass, double clock, double cutoff) {
    dropped = 0;
    error = 0;
    ticks = 0;
    resting = false;
    if (mass.states() == states() && clock == step.clock) {
      values = mass.held().values().clone();
      if (rimHolds(cutoff) < 0) {
        dropRim(1);
        return;
      }
    }
    gather(mass.states(), mass.held().values(), clock, cutoff, 1);
  }

  StepMatrix step() {
    return step;
  }

  int[] states() {
    return step.region.states();
  }

  double[] values() {
    return values;
  }

  /** The multiplications done so far, or their worth in building regions. */
  double work() {
    return work;
  }

  /** The ticks since {@link #load}. */
  long ticks() {
    return ticks;
  }

  /** Whether all the mass was found to be in states that never move. */
  boolean resting() {
    return resting;
  }

  void tick() {
    step.apply(values, spare);
    double[] before = values;
    values = spare;
    spare = before;
    ticks++;
    age++;
    work += step.work();
    error += step.error();
    dropped += step.doubt() * MassVector.UNIT;
  }

  /** The exit of the fastest state of the rim that holds more than the cut-off, or else -1. */
  double rimHolds(double cutoff) {
    double fastest = -1;
    for (int k = step.region.inner(); k < values.length; k++) {
      if (values[k] > cutoff) {
        fastest = Math.max(fastest, kernel.exit(states()[k]));
      }
    }
    return fastest;
  }

  /** Empties the rim, whose mass would have counted with at most this {@code weight}. */
  void dropRim(double weight) {
    double sum = 0;
    for (int k = step.region.inner(); k < values.length; k++) {
      sum += values[k];
      values[k] = 0;
    }
    dropped += weight * sum;
  }

  /** Says, now and then, that most of the region is idle or that nothing moves any more. */
  boolean untidy(double cutoff) {
    if (ticks % TIDY_EVERY != 0) {
      return false;
    }
    int holding = 0;
    boolean moving = false;
    for (int k = 0; k < values.length; k++) {
      if (values[k] > cutoff) {
        holding++;
        moving = moving || kernel.exit(states()[k]) > 0;
      } else if (values[k] < MassVector.UNDERFLOW) {
        // Subnormal numbers are slow.
        dropped += values[k];
        values[k] = 0;
      }
    }
    return moving ? step.region.inner() > 2 * (1 + room) * holding + 2 * SMALL : !resting;
  }

  /** Moves to a region around the states above the cut-off, and drops the others' mass. */
  void regroup(double cutoff, double weight) {
    room *= Math.max(0.8, Math.min(2, 2 * BUILD_TICKS / age));
    room = Math.max(LEAST_ROOM, Math.min(MAX_ROOM, room));
    gather(states(), values, step.clock, cutoff, weight);
  }

  private void gather(int[] states, double[] masses, double clock, double cutoff, double weight) {
    int[] seeds = new int[states.length];
    double[] kept = new double[states.length];
    int count = 0;
    double sum = 0;
    resting = true;
    for (int k = 0; k < states.length; k++) {
      if (masses[k] > cutoff) {
        seeds[count] = states[k];
        kept[count++] = masses[k];
        resting = resting && kernel.exit(states[k]) == 0;
      } else {
        sum += masses[k];
      }
    }
    dropped += weight * sum;
    double limit =
        kernel.discrete() ? Double.POSITIVE_INFINITY : clock / StepMatrix.MARGIN * (1 + 1e-9);
    LocalRegion region =
        finder.around(
            Arrays.copyOf(seeds, count),
            (int) Math.min(kernel.size(), (1 + room) * count + SMALL),
            limit);
    StepMatrix next = StepMatrix.forward(kernel, region, clock, side);
    values = Arrays.copyOf(kept, region.size());
    spare = new double[region.size()];
    step = next;
    age = 0;
    work += BUILD_TICKS * step.work();
  }

  /** The masses made from {@code from}, with the errors of the ticks and those given. */
  MassVector result(
      MassVector from, Rational time, int[] states, double[] masses, double more, double omitted) {
    double relative = Roundoff.compound(from.held().relative(), more);
    relative = Roundoff.compound(relative, Roundoff.repeated(error, 1 + 1e-5));
    double lost = from.lost() + (1.01 + relative) * dropped + omitted + MassVector.UNDERFLOW;
    return new MassVector(time, states, new Vector(masses, relative), Math.nextUp(lost));
  }
}
