package dev.mkv.numeric.solve.elimination;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.ordering.ForestOrdering;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Elimination of a line or a tree, leaf by leaf, in numbers that cannot overflow or underflow. Each
 * pass is first tried in plain doubles, which round in the same way and are faster.
 */
final class ForestElimination implements Elimination {
  /** A product or quotient of three numbers between this and its inverse is a normal double. */
  private static final double MODERATE = 0x1p300;

  private final ForestOrdering forest;
  private final Equations equations;
  private final int[] order;
  private final int[] parent;

  /** The weights from each state to its parent. */
  private final double[] up;

  /** The weights to each state from its parent. */
  private final double[] down;

  /** The exit of each state until it is eliminated, and then all that leaves it. */
  private @Nullable WideArray widePivot;

  /** The pivots, if they and all the weights are moderate. */
  private final double @Nullable [] plainPivot;

  ForestElimination(ForestOrdering forest, Equations equations, Monitor monitor) {
    this.forest = forest;
    this.equations = equations;
    order = forest.order();
    parent = forest.parent();
    up = new double[order.length];
    down = new double[order.length];
    double[] plain = Arrays.copyOf(equations.exit(), order.length + 1);
    plainPivot = eliminateAll(state -> eliminate(plain, state), monitor) ? plain : null;
    if (plainPivot == null) {
      WideArray wide = WideArray.of(equations.exit());
      eliminateAll(state -> eliminate(wide, state), monitor);
      widePivot = wide;
    }
  }

  /** Takes a step for each state, and says whether all could be taken. */
  private boolean eliminateAll(IntPredicate step, Monitor monitor) {
    for (int k = 0; k < order.length; k++) {
      if (k % 65_536 == 0) {
        monitor.progress(STAGE, (double) k / order.length);
      }
      if (!step.test(order[k])) {
        return false;
      }
    }
    return true;
  }

  private static boolean isModerate(double value) {
    return value == 0 || (value > 1 / MODERATE && value < MODERATE);
  }

  private WideArray pivots() {
    if (widePivot == null) {
      widePivot = WideArray.of(Objects.requireNonNull(plainPivot));
    }
    return widePivot;
  }

  static double bytes(int states) {
    return 64.0 * states;
  }

  private boolean eliminate(double[] pivot, int state) {
    int above = parent[state];
    double rise = equations.weight(state, above);
    double fall = above == order.length ? 0 : equations.weight(above, state);
    if (state == equations.pin()) {
      pivot[state] = 1;
      pivot[above] += fall;
      return isModerate(fall);
    }

    double exit = pivot[state];
    pivot[state] = exit + rise;
    if (above != equations.pin()) {
      up[state] = rise;
      down[state] = fall;
      pivot[above] = Math.fma(fall, exit / pivot[state], pivot[above]);
    }
    return isModerate(exit) && isModerate(rise) && isModerate(fall) && pivot[state] > 0;
  }

  private boolean eliminate(WideArray pivot, int state) {
    int above = parent[state];
    double rise = equations.weight(state, above);
    double fall = above == order.length ? 0 : equations.weight(above, state);
    if (state == equations.pin()) {
      pivot.set(state, 1, 0);
      pivot.addWeighted(above, fall, 1, 0);
      return true;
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
    return true;
  }

  @Override
  public void solve(WideArray b, boolean left, boolean strict) {
    double[] forward = left ? up : down;
    double[] backward = left ? down : up;
    if (plainPivot != null && solvePlainly(b, plainPivot, forward, backward)) {
      return;
    }
    WideArray pivot = pivots();
    for (int state : order) {
      passUp(b, pivot, state, forward[state]);
    }
    for (int k = order.length - 1; k >= 0; k--) {
      settle(b, pivot, order[k], backward[order[k]]);
    }
  }

  /** Solves in doubles, or else leaves {@code b} as it was and returns false. */
  private boolean solvePlainly(WideArray b, double[] pivot, double[] forward, double[] backward) {
    double[] x = new double[order.length + 1];
    if (!load(b, x) || !passUp(x, pivot, forward) || !settle(x, pivot, backward)) {
      return false;
    }
    b.setAll(x, 0);
    return true;
  }

  private static boolean load(WideArray b, double[] x) {
    for (int state = 0; state < x.length; state++) {
      if (!b.isZero(state)) {
        x[state] = b.toDouble(state, 0);
        if (x[state] == 0 || !isModerate(x[state])) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean passUp(double[] x, double[] pivot, double[] forward) {
    for (int state : order) {
      if (!isModerate(x[state])) {
        return false;
      }
      x[parent[state]] = Math.fma(forward[state], x[state] / pivot[state], x[parent[state]]);
    }
    return isModerate(x[order.length]);
  }

  private boolean settle(double[] x, double[] pivot, double[] backward) {
    for (int k = order.length - 1; k >= 0; k--) {
      int state = order[k];
      x[state] = Math.fma(backward[state], x[parent[state]], x[state]) / pivot[state];
      if (!isModerate(x[state])) {
        return false;
      }
    }
    return true;
  }

  private void passUp(WideArray x, WideArray pivot, int state, double weight) {
    x.set(state, x, state);
    double share = x.mantissa(state) / pivot.mantissa(state);
    x.addWeighted(parent[state], weight, share, x.exponent(state) - pivot.exponent(state));
  }

  private void settle(WideArray x, WideArray pivot, int state, double weight) {
    x.addWeighted(state, weight, x.mantissa(parent[state]), x.exponent(parent[state]));
    x.divide(state, pivot.mantissa(state), pivot.exponent(state));
  }

  /** A state's entry is (1 + up × its parent's × down / d) / d. */
  @Override
  public WideArray diagonal() {
    WideArray pivot = pivots();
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
