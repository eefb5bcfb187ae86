package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.solve.elimination.PlainFront.SAFE;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.elimination.FrontSchedule.Batch;
import dev.mkv.numeric.solve.ordering.FrontTree;
import java.util.function.Consumer;

/**
 * Half of the factors: the weights into each pivot when it was eliminated (the lower triangle), or
 * out of it (the upper). A pivot has a run of one weight for each slot below its own, and then d,
 * the sum of what left it.
 *
 * <p>A x = b is a forward sweep of the lower triangle and a backward sweep of the upper, and x A =
 * b is the same with the triangles swapped.
 */
final class TriangularFactor {
  private final FrontSchedule schedule;
  private final FrontTree fronts;
  private final int[] states;
  private final boolean wide;
  private final double[][] batches;

  TriangularFactor(FrontSchedule schedule, boolean wide) {
    this.schedule = schedule;
    this.wide = wide;
    fronts = schedule.fronts();
    states = fronts.states();
    batches = new double[schedule.batches().size()][];
  }

  /** Makes the array for a batch's runs, which are in the order of elimination. */
  double[] allocate(Batch batch) {
    batches[batch.number()] = new double[(int) batch.entries() * (wide ? 2 : 1)];
    return batches[batch.number()];
  }

  /**
   * Sweeps in doubles, which needs a triangle of doubles that lost nothing. Returns false if
   * something may have overflowed or underflowed.
   */
  boolean sweepPlainly(double[] x, boolean forward, Monitor monitor) {
    var sweep = new PlainSweep(x, monitor);
    if (forward) {
      sweep.forward();
    } else {
      sweep.backward();
    }
    return !sweep.spoilt;
  }

  /** Copies so many numbers of a batch's runs, from position {@code at}. */
  void read(Batch batch, int at, int count, WideArray into) {
    double[] runs = batches[batch.number()];
    for (int j = 0; j < count; j++) {
      into.set(j, runs[wide ? 2 * (at + j) : at + j], wide ? runs[2 * (at + j) + 1] : 0);
    }
  }

  TriangularSolve sweep(WideArray x, Monitor monitor) {
    return new WideSweep(x, monitor);
  }

  /** Substitution in a vector, in place. */
  abstract class TriangularSolve implements Consumer<Batch> {
    private final Monitor monitor;

    TriangularSolve(Monitor monitor) {
      this.monitor = monitor;
    }

    /** Adds weight × x[pivot] / d to x at each slot below the pivot's. */
    abstract void spread(double[] runs, int at, int first, int slot);

    /** Adds weight × x at each slot below the pivot's to x[pivot], and divides it by d. */
    abstract void collect(double[] runs, int at, int first, int slot);

    final void forward() {
      for (Batch batch : schedule.batches()) {
        monitor.progress(Elimination.STAGE, Double.NaN);
        int at = 0;
        for (int f = batch.from(); f < batch.to(); f++) {
          at = spreadFront(f, batches[batch.number()], at);
        }
      }
    }

    private int spreadFront(int f, double[] runs, int begin) {
      int at = begin;
      for (int slot = fronts.size(f) - 1, border = fronts.border(f); slot >= border; slot--) {
        spread(runs, at, fronts.start()[f], slot);
        at += slot + 1;
      }
      return at;
    }

    final void backward() {
      schedule.run(false, this);
    }

    @Override
    public final void accept(Batch batch) {
      monitor.progress(Elimination.STAGE, Double.NaN);
      int at = (int) batch.entries();
      for (int f = batch.to() - 1; f >= batch.from(); f--) {
        at = collectFront(f, batches[batch.number()], at);
      }
    }

    private int collectFront(int f, double[] runs, int end) {
      int at = end;
      for (int slot = fronts.border(f), size = fronts.size(f); slot < size; slot++) {
        at -= slot + 1;
        collect(runs, at, fronts.start()[f], slot);
      }
      return at;
    }
  }

  /** No product underflows while both its factors are 0 or at least {@link PlainFront#SAFE}. */
  private final class PlainSweep extends TriangularSolve {
    private final double[] x;
    private boolean spoilt;

    PlainSweep(double[] x, Monitor monitor) {
      super(monitor);
      this.x = x;
    }

    private double quotient(double value, double pivot) {
      double quotient = value / pivot;
      if (!(quotient >= SAFE && quotient <= Double.MAX_VALUE) && value != 0) {
        spoilt = true;
        return 0;
      }
      return quotient;
    }

    @Override
    void spread(double[] runs, int at, int first, int slot) {
      double share = quotient(x[states[first + slot]], runs[at + slot]);
      if (share != 0) {
        for (int j = 0; j < slot; j++) {
          int state = states[first + j];
          x[state] = Math.fma(runs[at + j], share, x[state]);
        }
      }
    }

    @Override
    void collect(double[] runs, int at, int first, int slot) {
      int state = states[first + slot];
      // Two sums overlap in time, and going down keeps the whole sweep in one direction.
      double odd = x[state];
      double even = slot % 2 == 1 ? runs[at] * x[states[first]] : 0;
      for (int j = slot - 1; j > 0; j -= 2) {
        odd += runs[at + j] * x[states[first + j]];
        even += runs[at + j - 1] * x[states[first + j - 1]];
      }
      x[state] = quotient(odd + even, runs[at + slot]);
    }
  }

  private final class WideSweep extends TriangularSolve {
    private final WideArray x;

    WideSweep(WideArray x, Monitor monitor) {
      super(monitor);
      this.x = x;
    }

    @Override
    void spread(double[] runs, int at, int first, int slot) {
      int state = states[first + slot];
      double mantissa = x.mantissa(state);
      double exponent = x.exponent(state);
      x.divide(state, value(runs, at + slot), exponent(runs, at + slot));
      for (int j = 0; j < slot && mantissa != 0; j++) {
        add(states[first + j], runs, at + j, state);
      }
      x.set(state, mantissa, exponent);
    }

    @Override
    void collect(double[] runs, int at, int first, int slot) {
      int state = states[first + slot];
      for (int j = 0; j < slot; j++) {
        add(state, runs, at + j, states[first + j]);
      }
      x.divide(state, value(runs, at + slot), exponent(runs, at + slot));
    }

    private void add(int to, double[] runs, int at, int from) {
      x.addWeighted(to, value(runs, at), x.mantissa(from), x.exponent(from) + exponent(runs, at));
    }

    private double value(double[] runs, int at) {
      return wide ? runs[2 * at] : runs[at];
    }

    private double exponent(double[] runs, int at) {
      return wide ? runs[2 * at + 1] : 0;
    }
  }
}
