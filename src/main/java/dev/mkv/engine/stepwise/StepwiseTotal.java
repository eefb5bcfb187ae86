package dev.mkv.engine.stepwise;

import dev.mkv.model.StepFunction;
import dev.mkv.model.StepwiseListing;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.Question;
import dev.mkv.query.Refusals;
import dev.mkv.query.RewardWeights;
import dev.mkv.query.TotalAnswer;
import org.jspecify.annotations.Nullable;

/** The total reward of a chain up to a horizon. Rising horizons continue one pass. */
final class StepwiseTotal implements TotalAnswer {
  private final Question.Accumulation question;

  /**
   * The sum to continue. It is null while the sum runs, so that a failure leaves no half-taken
   * step.
   */
  private @Nullable Sum paused;

  StepwiseTotal(Question.Accumulation question) {
    this.question = question;
  }

  @Override
  public Real forever() {
    throw Refusals.needsHorizon(question);
  }

  @Override
  public Real within(Real horizon) {
    long steps = ForwardPass.steps(horizon);
    Sum sum = paused == null || paused.counted > steps ? new Sum() : paused;
    paused = null;
    Real total = sum.within(steps);
    paused = sum;
    return total;
  }

  /** Gains and losses, which are summed separately, as in {@link RewardRates}. */
  private record Amount(Real gained, Real lost) {
    static final Amount NONE = new Amount(Rational.ZERO, Rational.ZERO);

    Amount plus(Real weight, Amount more) {
      return new Amount(gained.plus(weight.times(more.gained)), lost.plus(weight.times(more.lost)));
    }
  }

  private final class Sum {
    private final ForwardPass pass = new ForwardPass(question.model(), question.start().require());
    private final StepwiseListing listing = pass.listing();
    private final StepFunction reward = question.reward().stepFunction();
    private final RewardWeights weights = question.weights();
    private @Nullable RewardRates earnings;
    private long edition = -1;

    /** What the first {@code counted} steps earn, where the first counts only for its start. */
    private Amount total = Amount.NONE;

    private long counted;

    Real within(long horizon) {
      long last = weights.atEnd().isZero() ? horizon - 1 : horizon;
      for (; counted < horizon && goTo(counted, last); counted++) {
        total = withStep(counted == 0 ? weights.atStart() : Rational.ONE);
      }
      Amount all =
          horizon > 0 && last == horizon && goTo(horizon, last) ? withStep(weights.atEnd()) : total;
      return RewardRates.net(all.gained, all.lost, question.model().workspace.settings());
    }

    /** Goes on to a step, on the way to the last, and says whether any mass is left there. */
    private boolean goTo(long step, long last) {
      while (listing.step() < step && listing.states().size() > 0) {
        pass.advance(last, weights.factor());
      }
      listing.stop(pass.select(question.stops()));
      return listing.states().size() > 0;
    }

    /** The total so far, with a share of what the present step earns. */
    private Amount withStep(Real weight) {
      if (weight.isZero()) {
        return total;
      }
      if (question.reward().onMoves()) {
        // Listing the step is what shows whether it differs from the last.
        listing.transitions();
      }
      if (reward.turnTo(listing.step()) || earnings == null || edition != listing.edition()) {
        earnings = pass.earnings(question.reward(), reward, pass.select(question.stops()));
        edition = listing.edition();
      }
      Vector mass = pass.mass();
      return total.plus(
          weight, new Amount(mass.dot(earnings.gains()), mass.dot(earnings.losses())));
    }
  }
}
