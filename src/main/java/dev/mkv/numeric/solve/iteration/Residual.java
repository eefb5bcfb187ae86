package dev.mkv.numeric.solve.iteration;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Parallel;
import dev.mkv.numeric.sparse.Moves;

/**
 * Computes b - A x for the true weights, with a bound on each entry.
 *
 * <p>A row is summed as weights times differences of x, so both the rounding and the error of the
 * weights are small beside those differences, however large x is.
 */
final class Residual {
  private static final int ROWS_A_TASK = 1 << 12;

  final double[] values;
  final double[] bounds;
  private final Moves moves;
  private final double[] exit;

  Residual(Moves moves, double[] exit) {
    this.moves = moves;
    this.exit = exit;
    values = new double[moves.size()];
    bounds = new double[moves.size()];
  }

  /** Takes both vectors as exact. */
  void compute(double[] side, double[] x) {
    Parallel.forEach(
        (moves.size() - 1) / ROWS_A_TASK + 1,
        task -> {
          int from = task * ROWS_A_TASK;
          for (int i = from; i < Math.min(moves.size(), from + ROWS_A_TASK); i++) {
            row(i, side[i], x);
          }
        });
  }

  private void row(int state, double side, double[] x) {
    int from = moves.start()[state];
    int to = moves.start()[state + 1];
    double sum = -exit[state] * x[state];
    double size = Math.abs(sum);
    double faint = 0;
    for (int move = from; move < to; move++) {
      double weight = moves.weight()[move];
      double term = weight * (x[moves.target()[move]] - x[state]);
      sum += term;
      size += Math.abs(term);
      if (weight == Moves.FAINT) {
        faint += Math.abs(term);
      }
    }
    values[state] = side + sum;
    double terms = to - from + 4;
    double rounding = ROUNDOFF * (terms * size + Math.abs(values[state]));
    double bound = rounding + moves.error() * size + faint;
    bounds[state] = Math.max(bound * (1 + 0x1p-16), Double.MIN_NORMAL);
  }
}
