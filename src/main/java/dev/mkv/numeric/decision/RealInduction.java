package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;

/** Backward induction over a finite horizon in exact numbers, or in numbers with slopes. */
final class RealInduction implements Optimum {
  private final ListedProcess process;
  private final NumberKind arithmetic;
  private final int sign;
  private final ComputeSettings settings;
  private final StepPolicy policy;

  /** The value from each state, and the total of the sizes of the rewards that make it up. */
  private Real[] values;

  private double[] sizes;
  private boolean hasKink;

  RealInduction(
      ListedProcess process,
      Criterion.Horizon horizon,
      Direction direction,
      NumberKind arithmetic,
      ComputeSettings settings) {
    this.process = process;
    this.arithmetic = arithmetic;
    this.settings = settings;
    sign = direction == Direction.MAXIMUM ? 1 : -1;
    policy = new StepPolicy(process);
    values = new Real[process.size()];
    sizes = new double[process.size()];
    Arrays.setAll(values, state -> arithmetic.kept(horizon.terminal().get(state)));
    Arrays.setAll(sizes, state -> sizeOf(values[state]));
    for (int step = horizon.steps() - 1; step >= 0; step--) {
      stepBack(horizon, step);
    }
  }

  @Override
  public Real value(InitialLaw start) {
    return StartMean.of(start, state -> values[state], state -> sizes[state], hasKink, settings);
  }

  @Override
  public int choice(int state, int step) {
    return policy.choice(state, step);
  }

  private double sizeOf(Real number) {
    return arithmetic == NumberKind.EXACT ? 0 : Math.abs(number.plain().value());
  }

  private void stepBack(Criterion.Horizon horizon, int step) {
    Vector rewards = horizon.rewards().apply(step);
    Real weight = arithmetic.kept(horizon.weights().apply(step));
    Real[] now = values.clone();
    double[] sizesNow = sizes.clone();
    Moves moves = process.moves();
    settings.monitor().spending(moves.count());
    for (int state = 0; state < process.size(); state++) {
      if (horizon.stops().get(state)) {
        continue;
      }
      settings.monitor().progress("choosing step by step", 1 - (step + 1.0) / horizon.steps());
      int first = process.firstChoice()[state];
      Real[] worths = new Real[process.firstChoice()[state + 1] - first];
      double[] worthSizes = new double[worths.length];
      for (int k = 0; k < worths.length; k++) {
        Real earned = weight.times(rewards.get(first + k));
        Real stay = process.stays().get(first + k);
        worths[k] = earned.plus(stay.times(values[state]));
        worthSizes[k] = sizeOf(earned) + sizeOf(stay) * sizes[state];
        for (int move = moves.start()[first + k]; move < moves.start()[first + k + 1]; move++) {
          worths[k] = worths[k].plus(moves.at(move).times(values[moves.target()[move]]));
          worthSizes[k] += sizeOf(moves.at(move)) * sizes[moves.target()[move]];
        }
      }
      int best = firstBest(worths);
      policy.set(state, step, first + best);
      now[state] = arithmetic.kept(covering(worths, best));
      sizesNow[state] = worthSizes[best];
    }
    values = now;
    sizes = sizesNow;
  }

  /** The last worth that is proved to be better than the best before it. */
  private int firstBest(Real[] worths) {
    int best = 0;
    for (int k = 1; k < worths.length; k++) {
      Real lead = worths[k].minus(worths[best]);
      best = lead.hasSign() && lead.signum() == sign ? k : best;
    }
    return best;
  }

  /** The best worth, widened to cover those that cannot be told from it. */
  private Real covering(Real[] worths, int best) {
    double doubt = 0;
    double slopeDoubt = 0;
    for (int k = 0; k < worths.length; k++) {
      Real lead = k == best ? Rational.ZERO : worths[k].minus(worths[best]);
      if (lead.isZero() || (lead.hasSign() && lead.signum() != sign)) {
        continue;
      }
      if (arithmetic == NumberKind.EXACT) {
        throw NumberKind.undecided(lead);
      }
      hasKink |= NumberKind.isSloped(lead);
      doubt = Math.max(doubt, beyond(worths[k].plain(), worths[best].plain()));
      slopeDoubt = Math.max(slopeDoubt, beyond(Dual.slope(worths[k]), Dual.slope(worths[best])));
    }
    return NumberKind.widenSlope(worths[best].plus(Real.within(0, doubt)), slopeDoubt);
  }

  /** How far the bounds of one number reach beyond those of another. */
  private static double beyond(Real number, Real other) {
    Ball outer = number.ball();
    Ball inner = other.ball();
    double apart = outer.middle().minus(inner.middle()).abs().upper();
    double reach = apart + outer.radius();
    return Math.max(0, reach * (1 + 4 * Real.ROUNDOFF) - inner.radius());
  }
}
