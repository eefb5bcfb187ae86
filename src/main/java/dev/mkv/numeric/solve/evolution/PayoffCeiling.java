package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Vectors;

/**
 * Bounds the mean of a payoff from each moving state, at all times up to a horizon. An error in the
 * mass of a state changes an answer by no more than that error times this bound.
 *
 * <p>Let g be the rate at which a state is paid for coming to rest. If b is nonnegative, and Qb + g
 * is at most γ in every moving state, then Dynkin's formula bounds what is so paid by b + γt. At
 * first b is 0. A sharper b is about what is paid before the chain visits a common state.
 */
final class PayoffCeiling {
  private static final int SWEEPS_A_CHECK = 20;

  final Payoff payoff;
  private final StoppedMoves kernel;
  private final double[] gains;

  /** The largest payoff of a moving state. */
  private final double level;

  private double[] bias;
  private double largestBias;
  private double rate;
  private boolean sharpened;

  PayoffCeiling(StoppedMoves kernel, Payoff payoff) {
    this.kernel = kernel;
    this.payoff = payoff;
    double[] resting = new double[kernel.size()];
    double most = 0;
    for (int state = 0; state < resting.length; state++) {
      if (kernel.exit(state) == 0) {
        resting[state] = payoff.at(state);
      } else {
        most = Math.max(most, payoff.at(state));
      }
    }
    level = most;
    gains = new double[resting.length];
    for (int state = 0; state < resting.length; state++) {
      gains[state] = flow(state, resting);
    }
    bias = new double[resting.length];
    rate = excess(bias, -1);
  }

  /** The bound from a moving state. */
  double at(int state, double time) {
    return capped(bias[state], time);
  }

  /** The bound from every moving state. */
  double largest(double time) {
    return capped(largestBias, time);
  }

  private double capped(double own, double time) {
    double bound = 1.001 * (level + own + rate * time);
    return bound < payoff.top() ? bound : payoff.top();
  }

  /**
   * Looks for a lower bound by Gauss-Seidel sweeps, for at most this much work and only once.
   *
   * @param common a moving state that the chain visits often
   * @return whether one was found
   */
  boolean sharpen(int common, double time, double work, Monitor monitor) {
    if (sharpened || level > rate * time / 4) {
      return false;
    }
    sharpened = true;
    double[] trial = new double[bias.length];
    double round = SWEEPS_A_CHECK * ((double) kernel.moves.count() + trial.length);
    for (double spent = round; spent <= work; spent += round) {
      monitor.spending(round);
      for (int sweep = 0; sweep < SWEEPS_A_CHECK; sweep++) {
        monitor.progress("bounding the far future", Double.NaN);
        sweep(trial, common);
      }
      if (excess(trial, common) <= excess(common, trial)) {
        break;
      }
    }
    double lower = excess(trial, -1);
    double highest = Vectors.largest(trial);
    if (!(lower < rate / 2 && highest < 4 * rate * time)) {
      return false;
    }
    bias = trial;
    largestBias = highest;
    rate = lower;
    return true;
  }

  private void sweep(double[] values, int common) {
    for (int state = 0; state < values.length; state++) {
      if (state != common && kernel.exit(state) > 0) {
        values[state] = (gains[state] + flow(state, values)) / kernel.exit(state);
      }
    }
  }

  /** At least the largest Qb + g of all the moving states but one. */
  private double excess(double[] values, int skipped) {
    double most = Double.MIN_NORMAL;
    for (int state = 0; state < values.length; state++) {
      if (state != skipped) {
        most = Math.max(most, excess(state, values));
      }
    }
    return most;
  }

  private double excess(int state, double[] values) {
    double error =
        2 * (kernel.error + (kernel.endMove(state) - kernel.firstMove(state) + 4) * ROUNDOFF);
    return (gains[state] + flow(state, values)) * (1 + error)
        - kernel.exit(state) * values[state] * (1 - error);
  }

  /** The sum of the weights of a state's moves, each times the value of its target. */
  private double flow(int state, double[] values) {
    double[] weights = kernel.moves.weight();
    int[] targets = kernel.moves.target();
    double sum = 0;
    for (int move = kernel.firstMove(state), end = kernel.endMove(state); move < end; move++) {
      sum += weights[move] * values[targets[move]];
    }
    return sum;
  }
}
