package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.Solver;
import dev.mkv.numeric.sparse.Moves;
import java.util.function.IntUnaryOperator;

/** Makes the chains of policies, which share their plans of elimination. */
final class PolicySolver {
  private static final int MAX_DEPTH = 3;

  final Monitor monitor;

  /** The settings for the many inner solves, whose methods are not worth recording one by one. */
  final ComputeSettings settings;

  private final PlanCache plans = new PlanCache();

  /** How many problems this one's is nested in. */
  private final int depth;

  PolicySolver(ComputeSettings given) {
    this(given, 0);
  }

  private PolicySolver(ComputeSettings given, int depth) {
    this.depth = depth;
    monitor = given.monitor();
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

  /** Whether a part may be bounded by way of another problem. */
  boolean mayNest() {
    return depth < MAX_DEPTH;
  }

  /** The solver for that other problem. */
  PolicySolver nested() {
    return new PolicySolver(settings, depth + 1);
  }

  /** The chain of these moves, whose last state stands for the outside. */
  PolicyChain chain(Moves moves) {
    return new PolicyChain(moves, new Solver(moves, settings, plans), settings.monitor());
  }

  PolicyChain chain(Subprocess part, int[] policy) {
    int most = 0;
    for (int choice : policy) {
      most += part.start[choice + 1] - part.start[choice] + (part.exit[choice] > 0 ? 1 : 0);
    }
    var rows = new RowMerger(part, part.size + 1, most);
    for (int node = 0; node < part.size; node++) {
      rows.add(policy[node], IntUnaryOperator.identity(), node, part.size);
    }
    return chain(rows.withOutside());
  }
}
