package dev.mkv.numeric.solve;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.elimination.EliminationPlan;
import dev.mkv.numeric.solve.elimination.Factorisation;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part of a linear system that belongs to one component of several states. It eliminates where
 * that is predicted to be cheap, and else iterates, and eliminates after all if iteration stalls.
 *
 * <p>An entry of a solution that overflowed is NaN, and one that has no bound has an infinite one.
 */
final class ComponentSystem {
  private static final double ITERATION_BYTES_A_STATE = 120;
  private static final double ITERATION_BYTES_A_MOVE = 24;

  /** The error of a right-hand side need only be propagated to a digit or two. */
  private static final double ROUGH_AIM = 1e-2;

  /** An iteration has stalled if it misses its aim by more than this factor. */
  private static final double NEAR_ENOUGH = 25;

  /** Some minutes of elimination, which is the only way to the diagonal of an inverse. */
  private static final double MAX_FLOPS_TO_INVERT = 1e13;

  private final Solver solver;
  private final double @Nullable [] faintExit;
  private final boolean hasExit;
  private @Nullable IterativeSystem iterated;
  private @Nullable Factorisation factors;
  private double bytes;

  ComponentSystem(Solver solver, int[] states, Real killing) {
    this.solver = solver;
    Subchain part = Subchain.of(solver.moves, states, killing);
    Moves moves = part.moves();
    faintExit = part.faintExit();
    hasExit = part.hasExit();
    if (hasExit && !eliminate(part, solver.plans.costs.atFirst(moves))) {
      iterated = new IterativeSystem(part, solver.settings.monitor());
      bytes = ITERATION_BYTES_A_STATE * moves.size() + ITERATION_BYTES_A_MOVE * moves.count();
    }
  }

  /** About the memory that this system holds now. */
  double bytes() {
    return bytes;
  }

  boolean iterates() {
    return iterated != null;
  }

  /** Solves A x = b, or x A = b. Faint exits take at most their rate times x from b. */
  Vector solve(Vector side, boolean left) {
    Vector solution = withoutFaintExits(side, left);
    if (faintExit == null) {
      return solution;
    }
    double[] doubt = side.absolute() == null ? new double[side.size()] : side.absolute().clone();
    for (int k = 0; k < doubt.length; k++) {
      if (faintExit[k] > 0) {
        double most = solution.values()[k] + solution.bound(k);
        doubt[k] = Math.nextUp(doubt[k] + 2 * faintExit[k] * most);
      }
    }
    return withoutFaintExits(new Vector(side.values(), side.relative(), doubt), left);
  }

  /** The diagonal of the inverse of A. */
  Vector diagonal() {
    if (iterated != null && !eliminate(iterated.part(), MAX_FLOPS_TO_INVERT)) {
      throw new Failure(
          "this answer needs the chain's states to be eliminated, and they are too many and too"
              + " closely linked for that",
          "try a smaller chain, or `lump` states that are alike");
    }
    if (factors == null) {
      return Bounds.lost(new Vector(Objects.requireNonNull(faintExit), 0));
    }
    return factors.diagonal(faintExit == null ? 0 : Arrays.stream(faintExit).sum());
  }

  /**
   * Solves as if there were no faint exits. The inverse is not negative, so a relative error in the
   * right-hand side carries over as it is, and any other is solved for. Neither is rounded up by
   * more than a few units in the last place, since the answer may pass through a million more
   * components.
   */
  private Vector withoutFaintExits(Vector given, boolean left) {
    if (!hasExit || !Bounds.finite(given)) {
      return Bounds.lost(given);
    }
    Vector side = Bounds.sharing(given, solver.sharp());
    Vector middle = solveExactSide(side.values(), left, solver.aim(side.size()));
    double growth = (1 + side.relative()) * (1 + 8 * ROUNDOFF);
    double relative = middle.relative() * growth + side.relative() * (1 + 8 * ROUNDOFF);
    if (middle.absolute() == null && side.absolute() == null) {
      return new Vector(middle.values(), relative);
    }
    Vector spread =
        side.absolute() == null ? null : solveExactSide(side.absolute(), left, ROUGH_AIM);
    double[] doubt = new double[side.size()];
    for (int i = 0; i < doubt.length; i++) {
      double own = middle.absolute() == null ? 0 : middle.absolute()[i];
      double carried = spread == null ? 0 : spread.values()[i] + spread.bound(i);
      doubt[i] = Math.nextUp((own + carried) * growth);
    }
    return new Vector(middle.values(), relative, doubt);
  }

  private Vector solveExactSide(double[] side, boolean left, double aim) {
    if (Bounds.allZero(side)) {
      return new Vector(side, 0);
    }
    if (iterated != null) {
      Vector solution = iterated.solve(side, left, aim);
      Subchain part = iterated.part();
      EliminationBudget costs = solver.plans.costs;
      if (within(solution, NEAR_ENOUGH * Math.max(aim, solver.aim()))
          || !eliminate(part, left ? costs.asLastResort() : costs.afterStall(part.moves()))) {
        return solution;
      }
    }
    Factorisation ready = Objects.requireNonNull(factors);
    return left ? ready.solveLeft(new Vector(side, 0)) : ready.solve(new Vector(side, 0));
  }

  private static boolean within(Vector solution, double relative) {
    for (int i = 0; i < solution.size(); i++) {
      if (!(solution.bound(i)
          <= relative * Math.max(solution.values()[i], ComputeSettings.SMALLEST))) {
        return false;
      }
    }
    return true;
  }

  private boolean eliminate(Subchain part, double mostFlops) {
    Optional<EliminationPlan> plan = solver.plan(part.moves(), mostFlops);
    if (plan.isPresent()) {
      factors = plan.get().factor(part.moves(), part.exit(), solver.settings.monitor());
      bytes = plan.get().bytes();
      iterated = null;
      solver.settings.monitor().used("elimination", part.moves().size());
    }
    return plan.isPresent();
  }
}
