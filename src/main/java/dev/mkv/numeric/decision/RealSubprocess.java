package dev.mkv.numeric.decision;

import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A part whose weights and exits are held as {@link Real} numbers. */
record RealSubprocess(Subprocess shape, Real[] weight, Real[] exit, NumberKind arithmetic) {
  /** Fractions grow with the nodes, and each move takes arithmetic on them. */
  private static final double MOST_NODES_TIMES_MOVES = 2e6;

  private static final int MOST_NODES = 500;

  /** Whether a part is small enough to be solved in fractions when doubles are not enough. */
  static boolean isAffordable(Subprocess part) {
    return part.size <= MOST_NODES
        && (double) part.size * part.moves() <= MOST_NODES_TIMES_MOVES
        && !part.hasFaintWeights;
  }

  /** The part whose weights are exactly these doubles. */
  static RealSubprocess exactly(Subprocess part) {
    return new RealSubprocess(
        part,
        exactly(Arrays.copyOf(part.weight, part.moves())),
        exactly(part.exit),
        NumberKind.EXACT);
  }

  static Real[] exactly(double[] numbers) {
    return Arrays.stream(numbers)
        .mapToObj(number -> ExactReal.of(Rational.of(number)))
        .toArray(Real[]::new);
  }

  /**
   * Rewards with which, on the weights as they are held, every policy is worth at least what it
   * truly is, or for a side of -1 at most. By the matrix-tree theorem, the time spent in a node is
   * a ratio of sums of products of at most n weights, which limits what their error can do.
   */
  static Real[] pushed(Subprocess part, double[] rewards, double[] doubts, int side) {
    double share = Roundoff.repeated(part.error / (1 - part.error), 2.0 * part.size);
    double[] pushed = new double[rewards.length];
    for (int choice = 0; choice < pushed.length; choice++) {
      double margin = doubts[choice] + share * (Math.abs(rewards[choice]) + doubts[choice]);
      double moved = side * rewards[choice] + margin * (1 + 8 * Real.ROUNDOFF);
      pushed[choice] = side * (rewards[choice] == 0 && margin == 0 ? 0 : Math.nextUp(moved));
    }
    return exactly(pushed);
  }

  /** As {@link Subprocess#advantage}. */
  Real advantage(int node, int choice, Real reward, Real[] values) {
    Real sum = reward;
    Real leaving = exit[choice];
    for (int move = shape.start[choice]; move < shape.start[choice + 1]; move++) {
      sum = sum.plus(weight[move].times(values[shape.target[move]]));
      leaving = leaving.plus(weight[move]);
    }
    return sum.minus(leaving.times(values[node]));
  }

  /** The moves of a policy, where exits lead to one more state. */
  Moves movesOf(int[] policy) {
    int[] start = new int[shape.size + 2];
    var targets = new IntList();
    List<Real> weights = new ArrayList<>();
    for (int node = 0; node < shape.size; node++) {
      int choice = policy[node];
      SortedMap<Integer, Real> row = new TreeMap<>();
      for (int move = shape.start[choice]; move < shape.start[choice + 1]; move++) {
        row.merge(shape.target[move], weight[move], Real::plus);
      }
      if (!exit[choice].isZero()) {
        row.put(shape.size, exit[choice]);
      }
      row.keySet().forEach(targets::add);
      weights.addAll(row.values());
      start[node + 1] = targets.size();
    }
    start[shape.size + 1] = targets.size();
    return Moves.of(start, targets.toArray(), weights.toArray(new Real[0]));
  }
}
