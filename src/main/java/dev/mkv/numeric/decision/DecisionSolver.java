package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best value of a criterion on a listed process, and a policy that attains it.
 *
 * <p>A finite horizon takes backward induction. Every other criterion is reduced on the graph to a
 * {@link StoppingProblem}, which is solved one strong component at a time.
 */
public final class DecisionSolver {
  private final ListedProcess process;
  private final Direction direction;
  private final ComputeSettings settings;

  private DecisionSolver(ListedProcess process, Direction direction, ComputeSettings settings) {
    this.process = process;
    this.direction = direction;
    this.settings = settings;
  }

  /** The optimum, in the arithmetic of the weights and the rewards. */
  public static Optimum solve(
      ListedProcess process, Criterion criterion, Direction direction, ComputeSettings settings) {
    var solver = new DecisionSolver(process, direction, settings);
    if (criterion instanceof Criterion.Horizon horizon) {
      return solver.overHorizon(horizon);
    }
    if (criterion instanceof Criterion.ReachWithin reach) {
      return solver.byDeadline(reach);
    }
    return new StationaryOptimum(solver.reduce(criterion), settings);
  }

  private StoppingProblem reduce(Criterion criterion) {
    if (criterion instanceof Criterion.LongRunMean mean) {
      return MeanPayoff.reduce(problem(mean.rewards(), Rational.ZERO), settings);
    }
    StoppingProblem problem;
    if (criterion instanceof Criterion.Total total) {
      problem = problem(total.rewards(), total.discount());
      var reduction = new TotalReduction(problem, total.stops(), settings);
      if (total.discount().isZero()) {
        reduction.alongEveryPath();
      } else {
        reduction.discounted(total.discount());
      }
    } else if (criterion instanceof Criterion.TotalToTarget total) {
      problem = problem(total.rewards(), Rational.ZERO);
      new TotalReduction(problem, total.target(), settings).untilArrival();
    } else {
      problem = problem(null, Rational.ZERO);
      ReachReduction.reduce(problem, (Criterion.Reach) criterion);
    }
    return problem;
  }

  private StoppingProblem problem(@Nullable Vector rewards, Real discount) {
    NumberKind arithmetic = NumberKind.of(process).with(discount);
    return new StoppingProblem(
        process,
        new SignedRewards(rewards, direction),
        rewards == null ? arithmetic : arithmetic.with(rewards),
        ChoiceGraph.of(process, settings.monitor()));
  }

  private Optimum byDeadline(Criterion.ReachWithin reach) {
    var none = new Vector(new double[process.choices()], 0);
    Optimum general =
        overHorizon(
            new Criterion.Horizon(
                reach.steps(),
                step -> none,
                step -> Rational.ZERO,
                Vector.indicator(reach.target(), process.size()),
                BitSets.union(reach.target(), reach.avoided())),
            NumberKind.of(process));
    if (process.isAugmented()) {
      return general;
    }
    Optional<Optimum> distant =
        reach.steps() < DistantDeadline.MIN_STEPS
            ? Optional.empty()
            : DistantDeadline.of(process, reach, direction, settings);
    return distant.orElseGet(() -> new DeadlineReach(process, reach, direction, general, settings));
  }

  private Optimum overHorizon(Criterion.Horizon horizon) {
    NumberKind arithmetic = NumberKind.of(process).with(horizon.terminal());
    for (int step = 0; step < horizon.steps() && arithmetic == NumberKind.FLOATING; step++) {
      settings.monitor().progress("reading the rewards", (double) step / horizon.steps());
      arithmetic =
          arithmetic.with(horizon.rewards().apply(step)).with(horizon.weights().apply(step));
    }
    return overHorizon(horizon, arithmetic);
  }

  private Optimum overHorizon(Criterion.Horizon horizon, NumberKind arithmetic) {
    if (process.time() != TimeKind.DISCRETE) {
      throw new Failure(
          "in continuous time, the best policy for a finite horizon depends on the time that is"
              + " left, and is not found",
          "leave the horizon out, use a `discount`, or give a policy with `follow`");
    }
    return arithmetic == NumberKind.FLOATING
        ? new FloatingInduction(process, horizon, direction, settings)
        : new RealInduction(process, horizon, direction, arithmetic, settings);
  }
}
