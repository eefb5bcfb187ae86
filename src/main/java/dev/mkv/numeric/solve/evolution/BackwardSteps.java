package dev.mkv.numeric.solve.evolution;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.BitSet;

/**
 * The mean of a function at a later time, from every state at once. It steps the function backward:
 * v becomes P v, where in continuous time P is the uniformised chain and the iterates are mixed
 * with Poisson weights (Jensen, 1953). Each entry keeps a bound of its own.
 */
public final class BackwardSteps {
  /** The clock is this much faster than any state, so that no chance of staying cancels. */
  private static final double MARGIN = 1.125;

  /** The chance of the numbers of ticks that are left out. */
  private static final double NEGLIGIBLE = 1e-307;

  private static final double MAX_WORK = 2e10;

  private final Moves moves;
  private final boolean discrete;
  private final RectangularMoves step;
  private final BitSet stopped;
  private final Monitor monitor;

  /**
   * Takes the probabilities of staying, which are empty in continuous time.
   *
   * @param stopped the states that keep what reaches them
   */
  public BackwardSteps(Moves moves, Vector stays, BitSet stopped, Monitor monitor) {
    this.moves = moves;
    this.stopped = stopped;
    this.monitor = monitor;
    discrete = stays.size() > 0;
    step = RectangularMoves.of(moves, stays, stopped);
  }

  /**
   * The mean of {@code payoff} at a time, plus that of {@code reward} summed or integrated until
   * then.
   */
  public Vector after(Real time, Vector payoff, Vector reward) {
    if (time.isZero()) {
      return payoff;
    }
    if (!discrete) {
      return moves.count() == 0
          ? Vectors.combine(Rational.ONE, payoff, time, reward)
          : uniformised(time, payoff, reward);
    }
    requireFeasible(time.value());
    Vector kept = Vector.indicator(stopped, moves.size());
    Vector values = payoff;
    long steps = Reals.floor(time);
    for (long done = 0; done < steps; done++) {
      report((double) done / steps);
      values =
          Pointwise.plus(step.apply(values), Pointwise.plus(Pointwise.times(kept, values), reward));
    }
    return values;
  }

  private Vector uniformised(Real time, Vector payoff, Vector reward) {
    int size = moves.size();
    Vector ones = Pointwise.constant(Rational.ONE, size);
    Vector leaving = step.apply(ones);
    double mean = Math.max(1e-3, MARGIN * largest(leaving) * time.upper());
    requireFeasible(mean);
    Real tick = time.dividedBy(Rational.of(mean));
    Vector stays = Pointwise.minus(ones, scaled(tick, leaving));
    Vector earned = scaled(tick, reward);
    var poisson = new PoissonWeights(mean, NEGLIGIBLE * MassVector.UNIT);
    Vector values = payoff;
    Vector sum = Pointwise.constant(Rational.ZERO, size);
    for (int ticks = 0; ticks <= poisson.last(); ticks++) {
      report((double) ticks / (poisson.last() + 1));
      if (poisson.weights[ticks] > 0) {
        double weight = poisson.weights[ticks] * MassVector.PER_UNIT;
        Real chance = Real.within(weight, 1.01 * weight * poisson.error(ticks) + Double.MIN_VALUE);
        sum = Pointwise.plus(sum, scaled(chance, values));
      }
      values =
          Pointwise.plus(
              scaled(tick, step.apply(values)),
              Pointwise.plus(Pointwise.times(stays, values), earned));
    }
    // The iterate after k ticks is at most the largest payoff plus k times the most that a tick
    // earns, and the sum of k times its weight beyond the last is the mean times a tail.
    double omitted = poisson.omitted * MassVector.PER_UNIT + Double.MIN_VALUE;
    double counted = omitted * poisson.last() + mean * poisson.tails()[poisson.last()];
    double lost = 1.01 * (omitted * largest(payoff) + counted * largest(earned)) + Double.MIN_VALUE;
    return Pointwise.plus(sum, Pointwise.constant(Real.within(0, lost), size));
  }

  private static Vector scaled(Real factor, Vector vector) {
    return Pointwise.times(Pointwise.constant(factor, vector.size()), vector);
  }

  private static double largest(Vector vector) {
    double most = 0;
    for (int state = 0; state < vector.size(); state++) {
      most = Math.max(most, Math.abs(vector.values()[state]) + vector.bound(state));
    }
    return Math.nextUp(most);
  }

  private void report(double fraction) {
    monitor.progress("stepping back from the horizon", fraction);
    monitor.spending(step.count());
  }

  private void requireFeasible(double steps) {
    double work = steps * (step.count() + 10.0 * moves.size() + 100);
    if (work > MAX_WORK) {
      throw new Failure(
          "following all the "
              + Words.count(moves.size(), "state")
              + " so far ahead would take about 10^"
              + Math.round(Math.log10(work))
              + " operations",
          "ask about a shorter time, or about a few states only");
    }
  }
}
