package dev.mkv.numeric.solve.iteration;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Ball;
import java.util.Arrays;

/**
 * Numbered sums of flows, such as the net flow into each state or cluster. Each sum is called an
 * account, and is held in twice the precision of a double, with bounds.
 */
final class NetFlows {
  private static final int STRIDE = 3;

  /** The high part, low part and bound of each account, side by side for the cache's sake. */
  private final double[] cells;

  NetFlows(int accounts) {
    cells = new double[Math.multiplyExact(STRIDE, accounts)];
  }

  void clear() {
    Arrays.fill(cells, 0);
  }

  void clear(int account) {
    Arrays.fill(cells, STRIDE * account, STRIDE * (account + 1), 0);
  }

  /** Adds a number within {@code bound} of {@code high + low}. */
  void add(int account, double high, double low, double bound) {
    int at = STRIDE * account;
    double sum = cells[at] + high;
    double rest = Ball.sumError(cells[at], high, sum) + low;
    cells[at] = sum;
    cells[at + 1] += rest;
    cells[at + 2] += bound + ROUNDOFF * (Math.abs(rest) + Math.abs(cells[at + 1]));
  }

  /** Adds an account of another instance, or of this one. */
  void add(int account, NetFlows other, int otherAccount) {
    int at = STRIDE * otherAccount;
    add(account, other.cells[at], other.cells[at + 1], other.cells[at + 2]);
  }

  /** Subtracts an account of another instance. */
  void subtract(int account, NetFlows other, int otherAccount) {
    int at = STRIDE * otherAccount;
    add(account, -other.cells[at], -other.cells[at + 1], other.cells[at + 2]);
  }

  double value(int account) {
    return cells[STRIDE * account] + cells[STRIDE * account + 1];
  }

  /**
   * An upper bound on the absolute value of the account. The factor covers the rounding in a
   * billion bounds.
   */
  double most(int account) {
    return (Math.abs(value(account)) + cells[STRIDE * account + 2]) * (1 + 0x1p-16);
  }
}
