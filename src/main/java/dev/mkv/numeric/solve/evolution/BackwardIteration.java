package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.solve.evolution.DecayBounds.Range;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Iterates backward from a payoff until the states of each of the {@link CyclicCells} agree on what
 * lies far ahead.
 *
 * <p>Let P be the step among the moving states, s = P^k 1 and u = P^k f. For any distribution x and
 * any n beyond k, the ratio of x P^n f to x P^n 1 is a weighted mean of u / s over the states. So
 * the extremes of u / s bound it at every later time, and they close in as the chain mixes. This is
 * applied to the payoff itself and to the flows out of the moving states.
 */
final class BackwardIteration {
  private final MassVector base;
  private final StepMatrix step;
  private final CyclicCells cells;
  private final double clock;
  private final double unit;
  private final double doomed;
  private final Monitor monitor;
  private final Iterate survival;
  private final Iterate level;
  private final Iterate hazard;
  private final Iterate gain;
  private final Iterate leak;
  private final double rested;
  private long ticks;
  private double spent;

  /**
   * Takes a region that begins with the base's states.
   *
   * @param negligible a chance of surviving, times {@link MassVector#UNIT}, at which a state is
   *     ignored
   */
  BackwardIteration(
      StoppedMoves kernel,
      MassVector base,
      LocalRegion region,
      Payoff payoff,
      double negligible,
      Monitor monitor) {
    this.base = base;
    this.monitor = monitor;
    clock = kernel.discrete() ? 0 : StepMatrix.MARGIN * region.fastest(kernel);
    step = StepMatrix.backward(kernel, region, kernel.discrete() ? 1 : clock);
    cells = new CyclicCells(kernel, region);
    unit = payoff.top();
    doomed = Math.max(MassVector.FINEST, negligible);
    double[] ones = new double[region.size()];
    double[] pays = new double[region.size()];
    double[] rim = new double[region.size()];
    Arrays.fill(ones, MassVector.UNIT);
    Arrays.fill(rim, region.inner(), rim.length, MassVector.UNIT);
    for (int place = 0; place < region.inner(); place++) {
      double pay = payoff.at(region.states()[place]);
      pays[place] =
          unit > 1 ? Math.scalb(pay, 500 - Math.getExponent(unit)) : pay / unit * MassVector.UNIT;
      pays[place] /= unit > 1 ? Math.scalb(unit, -Math.getExponent(unit)) : 1;
    }
    hazard = flow(ones);
    gain = flow(pays);
    leak = flow(rim);
    survival = new Iterate(only(ones, true), hazard.changes);
    double[] paid = only(pays, true);
    level = new Iterate(paid, Roundoff.sum(paid) > 0);
    rested = dot(only(pays, false));
    spent = 30 * step.work();
  }

  /** A function of the moving states, carried back a tick at a time. */
  private final class Iterate {
    final boolean changes;
    double[] values;
    double[] spare;

    /** The sums of the values over all ticks so far, and over those since a look. */
    final double[] total;

    final double[] recent;

    Iterate(double[] values, boolean changes) {
      this.values = values;
      this.changes = changes;
      spare = new double[values.length];
      total = new double[values.length];
      recent = new double[values.length];
    }

    void add(double[] sums) {
      for (int place = 0; changes && place < sums.length; place++) {
        sums[place] += values[place];
      }
    }

    void tick() {
      if (changes) {
        step.apply(values, spare);
        double[] before = values;
        values = spare;
        spare = before;
        spent += step.work();
      }
    }
  }

  /** The mean of a function of the resting states over the next tick, from each moving state. */
  private Iterate flow(double[] function) {
    double[] resting = only(function, false);
    boolean flows = false;
    for (int target : step.region.target()) {
      flows = flows || resting[target] > 0;
    }
    double[] mean = new double[resting.length];
    step.apply(resting, mean);
    return new Iterate(only(mean, true), flows);
  }

  private double[] only(double[] function, boolean moving) {
    double[] part = new double[function.length];
    for (int place = 0; place < part.length; place++) {
      part[place] = (cells.cell[place] >= 0) == moving ? function[place] : 0;
    }
    return part;
  }

  /** The mean of a function under the base. */
  private double dot(double[] function) {
    double[] held = base.held().values();
    double[] terms = new double[held.length];
    for (int place = 0; place < held.length; place++) {
      terms[place] = held[place] * function[place];
    }
    return Roundoff.sum(terms) * MassVector.PER_UNIT * MassVector.PER_UNIT;
  }

  /** The work done so far, in multiplications. */
  double spent() {
    return spent;
  }

  /** Goes on by about a quarter, to a number of ticks that is in phase with the time. */
  DecayBounds next(Rational time) {
    long goal = ticks + ticks / 4 + 8;
    if (cells.period > 1) {
      BigInteger span = time.subtract(base.time()).numerator();
      goal +=
          Math.floorMod(
              span.mod(BigInteger.valueOf(cells.period)).longValue() - goal, cells.period);
    }
    while (ticks < goal) {
      tick();
    }
    double[] surviving = survival.values.clone();
    double[] paying = level.values.clone();
    double paid = rested + dot(gain.total);
    double leaked = dot(leak.total);
    List<Iterate> flows = List.of(hazard, gain, leak);
    for (Iterate flow : flows) {
      Arrays.fill(flow.recent, 0);
    }
    for (int k = 0; k < cells.period; k++) {
      for (Iterate flow : flows) {
        flow.add(flow.recent);
      }
      tick();
    }
    return look(goal, surviving, paying, paid, leaked);
  }

  private void tick() {
    monitor.progress("bounding the far future", Double.NaN);
    monitor.spending(5 * step.work());
    gain.add(gain.total);
    leak.add(leak.total);
    survival.tick();
    level.tick();
    hazard.tick();
    gain.tick();
    leak.tick();
    spent += step.region.size();
    ticks++;
  }

  private DecayBounds look(
      long at, double[] surviving, double[] paying, double paid, double leaked) {
    double relative = Roundoff.repeated(step.error() + ROUNDOFF, ticks + 4.0);
    // Covers a sum of iterates over as many as all the ticks.
    double absolute =
        (ticks + 1.0) * (ticks + 1.0) * (step.doubt() * MassVector.UNIT + MassVector.UNDERFLOW);
    var errors = new Errors(surviving, relative, absolute, Math.max(doomed, 1e9 * absolute));
    Range[] levels = errors.ratios(level, paying);
    Range[] hazards = errors.ratios(hazard, hazard.recent);
    Range[] gains = errors.ratios(gain, gain.recent);
    Range[] leaks = errors.ratios(leak, leak.recent);
    double[] masses = new double[cells.count];
    double[] held = base.held().values();
    for (int place = 0; place < held.length; place++) {
      if (cells.cell[place] >= 0) {
        masses[cells.cell[place]] += held[place] * surviving[place];
      }
    }
    double ofBase = Roundoff.compound(relative, base.held().relative());
    double ofSum = Roundoff.compound(ofBase, held.length * ROUNDOFF);
    double unscaled = 2 * absolute * MassVector.PER_UNIT + 4 * Double.MIN_VALUE;
    List<DecayBounds.Cell> parts = new ArrayList<>();
    for (int cell = 0; cell < cells.count; cell++) {
      Range mass =
          Range.around(masses[cell] * MassVector.PER_UNIT * MassVector.PER_UNIT, ofSum, unscaled);
      parts.add(new DecayBounds.Cell(mass, levels[cell], hazards[cell], gains[cell], leaks[cell]));
    }
    Range early = Range.around(paid, ofBase, unscaled);
    Range gone = Range.around(leaked, ofBase, unscaled);
    double ignored = errors.anyIgnored ? 2 * errors.least : 0;
    spent += 20.0 * paying.length;
    return new DecayBounds(base, clock, at, cells.period, unit, early, gone, ignored, parts);
  }

  /**
   * The errors of the iterates at one look, and the chance of surviving that they are divided by.
   */
  private final class Errors {
    private final double[] surviving;
    private final double relative;
    private final double absolute;
    final double least;
    boolean anyIgnored;

    Errors(double[] surviving, double relative, double absolute, double least) {
      this.surviving = surviving;
      this.relative = relative;
      this.absolute = absolute;
      this.least = least;
      for (int place = 0; place < surviving.length; place++) {
        anyIgnored = anyIgnored || (cells.cell[place] >= 0 && surviving[place] <= least);
      }
    }

    /** The extremes, in each cell, of an iterate's values for each unit that survives. */
    Range[] ratios(Iterate iterate, double[] values) {
      double[] low = new double[cells.count];
      double[] high = new double[cells.count];
      Arrays.fill(low, 1);
      for (int place = 0; iterate.changes && place < values.length; place++) {
        int cell = cells.cell[place];
        if (cell >= 0 && surviving[place] > least) {
          low[cell] =
              Math.min(low[cell], (values[place] - absolute) / (surviving[place] + absolute));
          high[cell] =
              Math.max(high[cell], (values[place] + absolute) / (surviving[place] - absolute));
        }
      }
      Range[] ranges = new Range[cells.count];
      double error = 2.01 * relative / (1 - relative);
      for (int cell = 0; cell < ranges.length; cell++) {
        double below = Math.max(0, Math.min(low[cell], high[cell]));
        ranges[cell] =
            iterate.changes
                ? Range.outward(below * (1 - error), high[cell] * (1 + error))
                : Range.ZERO;
      }
      return ranges;
    }
  }
}
