package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.solve.evolution.Stepper.Budget;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Advances a distribution by the matrices of 1, 2, 4, … periods, without their entries below a
 * cut-off. Where mass diffuses slowly, a row of n steps has only about √n entries, so a leap costs
 * far less than its steps.
 *
 * <p>A row is the {@link MassVector} from one state, and is made when it is first needed. Only
 * nonnegative numbers are added and multiplied, so the errors are those of stepping.
 */
final class SparseSquaring {
  /** About the ticks in a period, whose rows are stepped. */
  private static final double PERIOD_TICKS = 128;

  /** The cost of a term, against that of a multiplication in a step. */
  private static final double TERM = 1.5;

  /** The product of two masses above this does not underflow. */
  private static final double FINEST = 0x1p-500;

  private static final double BYTES_AN_ENTRY = 12;
  private static final double BYTES_A_ROW = 200;

  private final StoppedMoves kernel;
  private final Monitor monitor;
  private final Stepper stepper;
  private final double cutoff;
  private final double period;
  private final double room = MemoryLimit.limit() / 8;
  private final double[] sums;

  /** Level k has the rows of 2^k periods. */
  private final List<@Nullable MassVector[]> levels = new ArrayList<>();

  /** The number of entries in one state's row at each level, from which costs are forecast. */
  private final IntList widths = new IntList();

  private MassVector sample;
  private double errorOfAPeriod;
  private double budget;
  private double bytes;
  private boolean failed;

  /** The highest level worth using over some span, and the work of leaping so. */
  record Plan(int level, double work) {
    static final Plan NONE = new Plan(0, Double.POSITIVE_INFINITY);
  }

  /** Takes a state whose row is likely to be typical. */
  SparseSquaring(Propagator propagator, double cutoff, int typical) {
    this.cutoff = cutoff;
    kernel = propagator.kernel;
    monitor = propagator.settings.monitor();
    stepper = new Stepper(kernel, propagator.finder, monitor, 0);
    period = Math.scalb(1.0, Math.getExponent(PERIOD_TICKS / kernel.pace()));
    sums = new double[kernel.size()];

    sample = MassVector.at(typical);
    failed = cutoff < FINEST || Double.isInfinite(period);
  }

  /** Follows the sample row further, for about this much work, to learn what higher levels cost. */
  void survey(double span, double work) {
    double left = work;
    while (!failed && Math.scalb(period, widths.size()) <= span) {
      Rational time = Rational.of(Math.scalb(period, widths.size()));
      sample = stepper.advance(sample, time, cutoff, new Budget(0, left, 1));
      left -= stepper.spent();
      if (!sample.time().equals(time)) {
        return;
      }
      // The sums of the squarings add up to half as much again.
      errorOfAPeriod = widths.size() == 0 ? 1.5 * sample.held().relative() : errorOfAPeriod;
      widths.add(sample.above(cutoff).states().length);
    }
  }

  /** The cheapest way over a span that fits in memory, and adds at most this relative error. */
  Plan plan(double span, double error) {
    Plan best = Plan.NONE;
    double building = 0;
    double needed = 0;
    for (int level = 0;
        level < widths.size() && !failed && errorOfAPeriod * span / period <= error;
        level++) {
      double entries = (double) kernel.size() * widths.get(level);
      double termsAnEntry = level == 0 ? 2 * PERIOD_TICKS : widths.get(level - 1) / Math.sqrt(2);
      building += level < levels.size() ? 0 : entries * termsAnEntry;
      needed += BYTES_AN_ENTRY * entries + BYTES_A_ROW * kernel.size();
      double work = TERM * (building + entries * span / Math.scalb(period, level));
      best = needed <= room && work < best.work ? new Plan(level, work) : best;
    }
    return best;
  }

  /**
   * The mass less than a period before a time. It is an earlier one if the plan proves far too
   * hopeful, and then there are no more plans.
   */
  MassVector advance(MassVector from, Rational to, Plan plan) {
    monitor.used("sparse squaring", kernel.size());
    while (levels.size() <= plan.level) {
      levels.add(new MassVector[kernel.size()]);
    }
    budget = 4 * plan.work + 1e7;
    MassVector mass = from.above(cutoff);
    for (int level = plan.level; level >= 0; level--) {
      Rational last = to.subtract(Rational.of(Math.scalb(period, level)));
      while (mass.time().compareTo(last) <= 0) {
        MassVector later = leap(mass, level);
        if (later == null) {
          failed = true;
          levels.clear();
          return mass;
        }
        mass = later;
      }
    }
    return mass;
  }

  /** The mass 2^level periods on, or null if the allowance or the memory has run out. */
  private @Nullable MassVector leap(MassVector from, int level) {
    monitor.progress(IntervalMatrix.STAGE, Double.NaN);
    double[] held = from.held().values();
    monitor.spending((double) held.length * held.length);
    MassVector[] rows = new MassVector[held.length];
    double relative = 0;
    double lost = 0;
    double terms = 0;
    for (int k = 0; k < rows.length; k++) {
      MassVector row = row(from.states()[k], level);
      if (row == null || budget < 0 || bytes > 2 * room) {
        return null;
      }
      rows[k] = row;
      terms += row.states().length;
      relative = Math.max(relative, row.held().relative());
      lost += held[k] * MassVector.PER_UNIT * row.lost();
    }
    budget -= TERM * terms;
    for (int k = 0; k < rows.length; k++) {
      add(held[k], rows[k]);
    }
    int[] states = reached(rows, terms);
    double[] values = new double[states.length];
    for (int k = 0; k < states.length; k++) {
      values[k] = Math.abs(sums[states[k]]) * MassVector.PER_UNIT;
      sums[states[k]] = 0;
    }
    double own = Roundoff.compound(relative, Roundoff.repeated(ROUNDOFF, rows.length));
    return new MassVector(
            from.time().add(Rational.of(Math.scalb(period, level))),
            states,
            new Vector(values, Roundoff.compound(from.held().relative(), own)),
            from.lost() + (1.01 + from.held().relative()) * lost + MassVector.UNDERFLOW)
        .above(cutoff);
  }

  private void add(double factor, MassVector row) {
    int[] states = row.states();
    double[] values = row.held().values();
    double[] into = sums;
    for (int k = 0; k < states.length; k++) {
      into[states[k]] += factor * values[k];
    }
  }

  /** The states that have a sum, from the rows or from all states, whichever list is shorter. */
  private int[] reached(MassVector[] rows, double terms) {
    var found = new IntList();
    if (terms > sums.length) {
      for (int state = 0; state < sums.length; state++) {
        list(state, found);
      }
    } else {
      for (MassVector row : rows) {
        for (int state : row.states()) {
          list(state, found);
        }
      }
    }
    return found.toArray();
  }

  /** A sum is negated once its state is listed. */
  private void list(int state, IntList found) {
    if (sums[state] > 0) {
      sums[state] = -sums[state];
      found.add(state);
    }
  }

  private @Nullable MassVector row(int state, int level) {
    MassVector row = levels.get(level)[state];
    if (row != null) {
      return row;
    }
    if (level == 0) {
      var unlimited = new Budget(0, Double.MAX_VALUE, Double.MAX_VALUE);
      row =
          stepper
              .advance(MassVector.at(state), Rational.of(period), cutoff, unlimited)
              .above(cutoff);
      budget -= stepper.spent();
    } else {
      MassVector half = row(state, level - 1);
      row = half == null ? null : leap(half, level - 1);
    }
    bytes += row == null ? 0 : BYTES_AN_ENTRY * row.states().length + BYTES_A_ROW;
    levels.get(level)[state] = row;
    return row;
  }
}
