package dev.mkv.numeric.solve.elimination;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.ordering.ForestOrdering;

/** Elimination of a line or a tree, leaf by leaf, in numbers that cannot overflow or underflow. */
final class ForestElimination implements Elimination {
  private final ForestOrdering forest;
  private final Equations equations;
  private final int[] order;
  private final int[] parent;

  /** The weights from each state to its parent. */
  private final double[] up;

  /** The weights to each state from its parent. */
  private final double[] down;

  /** The exit of each state until it is eliminated, and then all that leaves it. */
  private final WideArray pivot;

  ForestElimination(ForestOrdering forest, Equations equations, Monitor monitor) {
    this.forest = forest;
    this.equations = equations;
    order = forest.order();
    parent = forest.parent();
    up = new double[order.length];
    down = new double[order.length];
    pivot = WideArray.of(equations.exit());
    for (int k = 0; k < order.length; k++) {
      if (k % 65_536 == 0) {
        monitor.progress(STAGE, (double) k / order.length);
      }
      eliminate(order[k]);
    }
  }

  static double bytes(int states) {
    return 64.0 * states;
  }

  private void eliminate(int state) {
    int above = parent[state];
    double rise = equations.weight(state, above);
    double fall = above == order.length ? 0 : equations.weight(above, state);
    if (state == equations.pin()) {
      pivot.set(state, 1, 0);
      pivot.addWeighted(above, fall, 1, 0);
      return;
    }
    double exit = pivot.mantissa(state);
    double exponent = pivot.exponent(state);
    pivot.addWeighted(state, rise, 1, 0);
    pivot.set(state, pivot, state);
    if (above != equations.pin()) {
      up[state] = rise;
      down[state] = fall;
      pivot.addWeighted(
          above, fall, exit / pivot.mantissa(state), exponent - pivot.exponent(state));
      pivot.set(above, pivot, above);
    }
  }

  @Override
  public void solve(WideArray b, boolean left, boolean strict) {
    double[] forward = left ? up : down;
    double[] backward = left ? down : up;
    for (int state : order) {
      passUp(b, state, forward[state]);
    }
    for (int k = order.length - 1; k >= 0; k--) {
      settle(b, order[k], backward[order[k]]);
    }
  }

  private void passUp(WideArray x, int state, double weight) {
    x.set(state, x, state);
    double share = x.mantissa(state) / pivot.mantissa(state);
    x.addWeighted(parent[state], weight, share, x.exponent(state) - pivot.exponent(state));
  }

  private void settle(WideArray x, int state, double weight) {
    x.addWeighted(state, weight, x.mantissa(parent[state]), x.exponent(parent[state]));
    x.divide(state, pivot.mantissa(state), pivot.exponent(state));
  }

  /** A state's entry is (1 + up × its parent's × down / d) / d. */
  @Override
  public WideArray diagonal() {
    WideArray diagonal = WideArray.zeros(order.length + 1);
    WideArray detour = WideArray.zeros(1);
    for (int k = order.length - 1; k >= 0; k--) {
      int state = order[k];
      int above = parent[state];
      detour.set(0, 0, 0);
      detour.addWeighted(0, down[state], diagonal.mantissa(above), diagonal.exponent(above));
      detour.divideAll(1, pivot, state);
      diagonal.set(state, 1, 0);
      diagonal.addWeighted(state, up[state], detour.mantissa(0), detour.exponent(0));
      diagonal.divide(state, pivot.mantissa(state), pivot.exponent(state));
    }
    return diagonal;
  }

  @Override
  public WideArray masses(boolean strict) {
    int pin = equations.pin();
    WideArray masses = WideArray.zeros(order.length + 1);
    for (int e = equations.moves().start()[pin]; e < equations.moves().start()[pin + 1]; e++) {
      masses.set(equations.moves().target()[e], equations.moves().weight()[e], 0);
    }
    solve(masses, true, strict);
    masses.set(pin, 1, 0);
    return masses;
  }

  /** A step changes one weight, the parent's exit, by a sum, a quotient and a multiply-add. */
  @Override
  public double factorRoundings() {
    return 3.0 * order.length;
  }

  /** A term goes up one path and down another. */
  @Override
  public double sweepRoundings() {
    return 2.0 * forest.depth();
  }
}
