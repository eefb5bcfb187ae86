package dev.mkv.numeric.solve;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.iteration.StationaryIteration;
import dev.mkv.numeric.solve.iteration.TotalIteration;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Solves the system of a {@link Subchain} by iteration, as well as it can: a bound may be infinite.
 */
final class IterativeSystem {
  private final Subchain part;
  private final Monitor monitor;
  private @Nullable TotalIteration totals;

  IterativeSystem(Subchain part, Monitor monitor) {
    this.part = part;
    this.monitor = monitor;
  }

  Subchain part() {
    return part;
  }

  /** Tries for a relative error of {@code aim}. The right-hand side is exact, and not all 0. */
  Vector solve(double[] side, boolean left, double aim) {
    int power = Math.min(0, Math.getExponent(Arrays.stream(side).max().orElseThrow()));
    double[] scaled = new double[side.length];
    Arrays.setAll(scaled, i -> Math.scalb(side[i], -power));
    monitor.used("iteration", side.length);
    Vector solution = left ? solveLeft(scaled, aim) : totals().solve(scaled, aim);
    var entries = new VectorBuilder(side.length);
    for (int i = 0; i < side.length; i++) {
      entries.set(
          i,
          Math.scalb(solution.values()[i], power),
          Math.nextUp(Math.nextUp(Math.scalb(solution.bound(i), power))));
    }
    return entries.vector();
  }

  private TotalIteration totals() {
    if (totals == null) {
      totals = new TotalIteration(part.moves(), part.exit(), monitor);
    }
    return totals;
  }

  /** The solution is the stationary mass beside that of a hub, which exits lead to and b leaves. */
  private Vector solveLeft(double[] side, double wanted) {
    int hub = side.length;
    Vector masses = StationaryIteration.of(withHub(side), hub, wanted, monitor);
    var solution = new VectorBuilder(hub);
    for (int state = 0; state < hub; state++) {
      double ratio = masses.values()[state] / masses.values()[hub];
      solution.set(state, ratio, Bounds.ofRatio(ratio, masses.relative()));
    }
    return solution.vector();
  }

  private Moves withHub(double[] side) {
    Moves moves = part.moves();
    int hub = moves.size();
    int[] start = new int[hub + 2];
    int[] target = new int[moves.count() + 2 * hub];
    double[] weight = new double[target.length];
    int count = 0;
    for (int state = 0; state < hub; start[++state] = count) {
      int length = moves.start()[state + 1] - moves.start()[state];
      System.arraycopy(moves.target(), moves.start()[state], target, count, length);
      System.arraycopy(moves.weight(), moves.start()[state], weight, count, length);
      count += length;
      if (part.exit()[state] > 0) {
        target[count] = hub;
        weight[count++] = part.exit()[state];
      }
    }
    for (int state = 0; state < hub; state++) {
      if (side[state] > 0) {
        target[count] = state;
        weight[count++] = Math.max(side[state], Moves.FAINT);
      }
    }
    start[hub + 1] = count;
    return new Moves(start, target, weight, moves.error());
  }
}
