package dev.mkv.numeric.small;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.chain.RowGap;
import dev.mkv.numeric.real.Ball;
import java.util.BitSet;

/**
 * The moves of a small discrete chain, whose weights may be computed again and again in place.
 *
 * <p>A row is <em>sure</em> at a step if each weight is exactly 0 or surely positive, no move leads
 * out of the states, and the weights sum to 1 but for a gap that {@link RowGap} surely forgives.
 * The true row is the written one divided by its sum.
 */
public final class SmallRows {
  /** A smaller weight could make a product underflow. */
  private static final double SMALLEST_WEIGHT = 1e-80;

  /** The moves of state s are those from {@code start[s]} up to {@code start[s + 1]}. */
  final int[] start;

  final int[] targets;

  /** The weights as last checked, one step after another, and the error of each. */
  double[] values = new double[0];

  double[] errors = new double[0];

  /** The relative error that multiplying and adding up leave in a state's next mass. */
  final double rounding;

  private final StepValues[] weights;
  private final BitSet complete;

  /** How far apart two steps lie in the arrays, which is 0 if no weight changes. */
  private final int stride;

  /** Whether each row is sure, at the place of its first move. */
  private boolean[] sure = new boolean[0];

  /**
   * Takes over the arrays.
   *
   * @param targets each is a state, or -1 for a move that must not happen
   * @param complete the states whose weights sum to exactly 1 by their form
   */
  public SmallRows(int[] start, int[] targets, StepValues[] weights, BitSet complete) {
    this.start = start;
    this.targets = targets;
    this.weights = weights;
    this.complete = complete;
    int[] entering = new int[start.length - 1];
    int most = 0;
    boolean changes = false;
    for (int move = 0; move < targets.length; move++) {
      changes |= weights[move].changes();
      if (targets[move] >= 0) {
        entering[targets[move]]++;
        most = Math.max(most, entering[targets[move]]);
      }
    }
    stride = changes ? targets.length : 0;
    rounding = most * ROUNDOFF;
  }

  public int states() {
    return start.length - 1;
  }

  public int moves() {
    return targets.length;
  }

  /** Reads the weights of the first steps, and finds which rows are sure. */
  public void check(int steps) {
    int length = offset(steps - 1) + targets.length;
    if (values.length < length) {
      values = new double[length];
      errors = new double[length];
      sure = new boolean[length];
    }
    int distinct = stride == 0 ? 1 : steps;
    for (int move = 0; move < targets.length; move++) {
      weights[move].copyTo(values, errors, move, stride, distinct);
    }
    for (int state = 0; state < states(); state++) {
      if (start[state] < start[state + 1]) {
        checkRow(state, distinct);
      }
    }
  }

  private void checkRow(int state, int steps) {
    int first = start[state];
    int end = start[state + 1];
    boolean sumsToOne = complete.get(state);
    for (int step = 0, offset = 0; step < steps; step++, offset += stride) {
      boolean signed = true;
      for (int move = first; move < end; move++) {
        double value = values[offset + move];
        double error = errors[offset + move];
        signed &=
            value > 2 * error + SMALLEST_WEIGHT ? targets[move] >= 0 : value == 0 && error == 0;
      }
      sure[offset + first] = signed && (sumsToOne || closeGap(offset + first, offset + end));
    }
  }

  /** Adds to the errors what a division by the sum could change, if the gap is forgiven. */
  private boolean closeGap(int from, int to) {
    double sum = 0;
    double error = 0;
    double largest = 0;
    for (int at = from; at < to; at++) {
      double next = sum + values[at];
      error += errors[at] + Math.abs(Ball.sumError(sum, values[at], next));
      sum = next;
      largest = Math.max(largest, values[at]);
    }
    double gap = (Math.abs(1 - sum) + error) * 1.001;
    for (int at = from; at < to; at++) {
      errors[at] += (values[at] + errors[at]) * gap;
    }
    return gap <= RowGap.ofDoubles(sum, largest);
  }

  /** Where the moves of a step begin in {@link #values} and {@link #errors}. */
  int offset(int step) {
    return step * stride;
  }

  boolean isSure(int state, int step) {
    return start[state] < start[state + 1] && sure[step * stride + start[state]];
  }

  /** Whether all rows are sure at the first steps, whether or not the chain can be there. */
  public boolean areSure(int steps) {
    for (int step = stride == 0 ? 0 : steps - 1; step >= 0; step--) {
      for (int state = 0; state < states(); state++) {
        if (!isSure(state, step)) {
          return false;
        }
      }
    }
    return true;
  }
}
