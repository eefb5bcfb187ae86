package dev.mkv.fit.likelihood;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.numeric.optimise.Coordinates;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The stationary law of some {@link FamilyRows}, in either kind of time, and derivatives through
 * it.
 *
 * <p>States are eliminated without subtraction, down to one root. A function f of the law changes
 * with the weight from i to j at the rate π(i) (h(j) - h(i)), where h solves Poisson's equation for
 * the gradient of f.
 *
 * <p>This is an elimination of its own, in plain doubles, because a search calls it at every point.
 * With the main elimination, 2,000 bootstrap fits of 4 states took 8.6 s instead of 5.0 s. The
 * arithmetic of {@link dev.mkv.numeric.solve.SmallElimination} is ten times slower on 20 states.
 */
public final class StationaryGradient {
  /** A root this much rarer than the commonest state would cost h its digits. */
  private static final double RARE = 1e-3;

  private static final double HUGE = 1e100;

  private final FamilyRows rows;

  /** The moves between two states when the earlier of them was eliminated. */
  private final double[][] moves;

  private final double[] exits;
  private final double[] law;
  private int root;

  private StationaryGradient(FamilyRows rows, int root) {
    this.rows = rows;
    this.root = root;
    int size = rows.size();
    MemoryLimit.require(
        16.0 * size * size,
        "fitting with the stationary law of " + Words.count(size, "state"),
        "condition on the first states, or use fewer states");
    moves = new double[size][size];
    exits = new double[size];
    law = new double[size];
    for (int from = 0; from < size; from++) {
      for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
        moves[from][rows.target(entry)] = rows.weights()[entry];
      }
    }
  }

  /** Solves for the stationary law, or returns null if there are several. */
  public static @Nullable StationaryGradient of(FamilyRows rows) {
    var first = new StationaryGradient(rows, -1);
    if (!first.solve()) {
      return null;
    }
    int commonest = 0;
    for (int state = 0; state < rows.size(); state++) {
      commonest = first.law[state] > first.law[commonest] ? state : commonest;
    }
    if (first.law[first.root] >= RARE * first.law[commonest]) {
      return first;
    }
    var second = new StationaryGradient(rows, commonest);
    return second.solve() ? second : null;
  }

  /** Whether a state is still there when {@code k} is eliminated. */
  private boolean outlasts(int state, int k) {
    return state > k || (state == root && state != k);
  }

  private boolean solve() {
    int size = law.length;
    for (int k = 0; k < size; k++) {
      for (int to = 0; to < size; to++) {
        exits[k] += outlasts(to, k) ? moves[k][to] : 0;
      }
      if (k != root && exits[k] != 0) {
        eliminate(k);
      } else if (root >= 0 && k != root) {
        return false;
      } else {
        root = k;
      }
    }
    law[root] = 1;
    double sum = 1;
    for (int k = size - 1; k >= 0; k--) {
      if (k != root) {
        for (int from = 0; from < size; from++) {
          law[k] += outlasts(from, k) ? law[from] * moves[from][k] / exits[k] : 0;
        }
        sum += law[k];
      }
      if (sum > HUGE || k == 0) {
        for (int state = 0; state < size; state++) {
          law[state] /= sum;
        }
        sum = 1;
      }
    }
    return true;
  }

  private void eliminate(int k) {
    for (int from = 0; from < law.length; from++) {
      if (outlasts(from, k) && moves[from][k] != 0) {
        double share = moves[from][k] / exits[k];
        for (int to = 0; to < law.length; to++) {
          moves[from][to] += outlasts(to, k) ? share * moves[k][to] : 0;
        }
      }
    }
  }

  /** The stationary probabilities, which the caller must not change. */
  public double[] probabilities() {
    return law;
  }

  /** Whether a state is in the closed class, though its probability may have underflowed. */
  boolean isRecurrent(int state) {
    return law[state] > 0 || rows.reach(root, new BitSet()).get(state);
  }

  /** The chain rule: adds to the derivatives by the weights, given those by the probabilities. */
  public void pull(double[] byProbability, double[] byWeight) {
    double[] potential = potential(byProbability);
    for (int from = 0; from < law.length; from++) {
      for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
        byWeight[entry] += law[from] * (potential[rows.target(entry)] - potential[from]);
      }
    }
  }

  /** The expected total, until the root, of a reward less its stationary mean. */
  private double[] potential(double[] reward) {
    double mean = Coordinates.dot(law, reward);
    double[] total = new double[law.length];
    for (int k = 0; k < law.length; k++) {
      if (k != root) {
        total[k] = (total[k] + reward[k] - mean) / exits[k];
        for (int from = k + 1; from < law.length; from++) {
          total[from] += moves[from][k] * total[k];
        }
      }
    }
    total[root] = 0;
    for (int k = law.length - 1; k >= 0; k--) {
      for (int to = k + 1; to < law.length && k != root; to++) {
        total[k] += moves[k][to] / exits[k] * total[to];
      }
    }
    return total;
  }
}
