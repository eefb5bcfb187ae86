package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;

/** Finds the best value of a criterion on a listed process, and a policy that attains it. */
public final class DecisionSolver {
  private DecisionSolver() {}

  /** The optimum, in the arithmetic of the weights and the rewards. */
  public static Optimum solve(
      ListedProcess process, Criterion criterion, Direction direction, ComputeSettings settings) {
    throw new Failure("no method solves this decision process", "give a policy with `follow`");
  }
}
