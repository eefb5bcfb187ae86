package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.Solver;
import dev.mkv.numeric.sparse.Moves;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Makes the chains of policies, which share their plans of elimination. */
final class PolicySolver {
  final Monitor monitor;

  private final ComputeSettings settings;
  private final PlanCache plans = new PlanCache();

  PolicySolver(ComputeSettings given) {
    monitor = given.monitor();
    // The methods that evaluate the many policies are not worth recording one by one.
    var quiet =
        new Monitor() {
          @Override
          public void progress(String stage, double fraction) {
            monitor.progress(stage, fraction);
          }

          @Override
          public void spending(double operations) {
            monitor.spending(operations);
          }
        };
    settings = new ComputeSettings(given.tolerance(), quiet);
  }

  /** The chain of these moves, whose last state stands for the outside. */
  PolicyChain chain(Moves moves) {
    return new PolicyChain(moves, new Solver(moves, settings, plans), settings.monitor());
  }

  PolicyChain chain(Part part, int[] policy) {
    int most = 0;
    for (int choice : policy) {
      most += part.start[choice + 1] - part.start[choice] + (part.exit[choice] > 0 ? 1 : 0);
    }
    int[] start = new int[part.size + 2];
    int[] target = new int[most];
    double[] weight = new double[most];
    int count = 0;
    for (int node = 0; node < part.size; start[++node] = count) {
      int choice = policy[node];
      boolean rising = true;
      for (int move = part.start[choice]; move < part.start[choice + 1]; move++) {
        rising &= count == start[node] || target[count - 1] < part.target[move];
        target[count] = part.target[move];
        weight[count++] = part.weight[move];
      }
      count = rising ? count : merge(target, weight, start[node], count);
      if (part.exit[choice] > 0) {
        target[count] = part.size;
        weight[count++] = part.exit[choice];
      }
    }
    start[part.size + 1] = count;
    return chain(new Moves(start, target, weight, part.error));
  }

  /**
   * Sorts a row, adds up its repeated targets, and gives its new end. Only collapsed end components
   * need this, and their values are certified apart, so its rounding is not counted.
   */
  private static int merge(int[] target, double[] weight, int from, int to) {
    SortedMap<Integer, Double> row = new TreeMap<>();
    for (int move = from; move < to; move++) {
      row.merge(target[move], weight[move], Double::sum);
    }
    int count = from;
    for (Map.Entry<Integer, Double> entry : row.entrySet()) {
      target[count] = entry.getKey();
      weight[count++] = entry.getValue();
    }
    return count;
  }
}
