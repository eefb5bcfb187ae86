package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The best probability of reaching a target by a deadline so distant that it hardly matters. It
 * lies between the optimum for an earlier deadline and the optimum for none. The earlier one's
 * policy attains at least the former, and the stationary policy at most the latter.
 */
record DistantDeadline(Optimum earlier, Optimum ever, Direction direction) implements Optimum {
  /** Nearer deadlines are worked out step by step. */
  static final int MIN_STEPS = 1 << 20;

  private static final int FIRST_TRIAL = 1 << 8;
  private static final int GROWTH = 8;

  /** The share of the tolerance by which the two optima may differ. */
  private static final double CLOSE = 0.05;

  /** The optimum, if a much earlier deadline is as good as none from every state. */
  static Optional<Optimum> of(
      ListedProcess process,
      Criterion.ReachWithin reach,
      Direction direction,
      ComputeSettings settings) {
    Optimum ever =
        DecisionSolver.solve(
            process, new Criterion.Reach(reach.target(), reach.avoided()), direction, settings);
    for (int steps = FIRST_TRIAL; steps < MIN_STEPS; steps *= GROWTH) {
      var sooner = new Criterion.ReachWithin(reach.target(), reach.avoided(), steps);
      var both =
          new DistantDeadline(
              DecisionSolver.solve(process, sooner, direction, settings), ever, direction);
      if (IntStream.range(0, process.size())
          .mapToObj(both::value)
          .allMatch(value -> settings.accepts(value.bound() / CLOSE, value.value()))) {
        return Optional.of(both);
      }
    }
    return Optional.empty();
  }

  @Override
  public Real value(InitialLaw start) {
    Real least = earlier.value(start);
    Real most = ever.value(start);
    if (least instanceof Rational && least.equals(most)) {
      return most;
    }
    double middle = most.value();
    return Real.within(middle, Math.nextUp(Math.max(most.bound(), middle - least.lower())));
  }

  @Override
  public int choice(int state, int step) {
    return (direction == Direction.MAXIMUM ? earlier : ever).choice(state, step);
  }
}
