package dev.mkv.engine.simulated;

import dev.mkv.base.Failure;
import dev.mkv.model.Model;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.simulation.SimulatedMean;
import dev.mkv.numeric.simulation.SimulationJob;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Checks a simulated mean against the solution of the chain's own equations. The runs cannot reveal
 * an event that all of them have missed, so the question is also solved if that costs no more than
 * the simulation did.
 */
final class MissedEventCheck {
  /** A mean is checked at any cost if the start reaches at most this many states. */
  private static final int ALWAYS_SOLVED = 1000;

  /** The same for all the states of a chain that changes with the step. */
  private static final int ALWAYS_SOLVED_STEPWISE = 256;

  /** What a simulated step costs, in the operations that {@link OperationBudget} counts. */
  private static final double COST_OF_STEP = 30;

  /** About what any simulation costs before its first step: some hundredths of a second. */
  private static final double COST_OF_SETTING_UP = 3e7;

  /** A simulation needs little memory, so its check lists at most this many words of states. */
  private static final long MAX_LISTED_WORDS = 1 << 22;

  private final Model model;
  private final SimulationJob job;
  private final OperationBudget budget;

  /** Takes a job that has already been run. */
  MissedEventCheck(Model model, SimulationJob job, OperationBudget budget) {
    this.model = model;
    this.job = job;
    this.budget = budget;
  }

  /** Fails if the solution is affordable, and is too far from the mean for chance. */
  void hold(SimulatedMean found, Supplier<Real> solved) {
    if (solution(solved).filter(found::rulesOut).isPresent()) {
      throw new Failure(
          "something rare and costly was missed: the simulation gives about "
              + CorrectDigits.of(Rational.of(found.estimate()), 3)
              + ", and the chain's own equations rule that out",
          "ask without `estimate`, as the chain is quickly solved");
    }
  }

  private Optional<Real> solution(Supplier<Real> solved) {
    StatePacking packing = job.packing();
    double operations = COST_OF_SETTING_UP + COST_OF_STEP * (double) job.steps().sum();
    // A sampler's step is local, and a single one of its rows may cost more than the whole
    // simulation.
    boolean costlyRows = model.usesStep() ? model.hasLongRows() : !job.hasRows();
    if (costlyRows && packing.boxSize() * packing.cells() > operations) {
      return Optional.empty();
    }
    return budget.attempt(
        isSmall() ? Double.POSITIVE_INFINITY : operations,
        MAX_LISTED_WORDS / Math.max(1, packing.words()),
        solved);
  }

  private boolean isSmall() {
    return model.usesStep()
        ? job.packing().boxSize() <= ALWAYS_SOLVED_STEPWISE
        : budget
            .attempt(
                Double.POSITIVE_INFINITY, Long.MAX_VALUE, () -> job.reachesAtMost(ALWAYS_SOLVED))
            .orElse(false);
  }
}
