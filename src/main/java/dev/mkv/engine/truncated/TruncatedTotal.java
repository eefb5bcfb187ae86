package dev.mkv.engine.truncated;

import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.Refusals;
import dev.mkv.query.RewardWeights;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TotalAnswer;

/** The total reward of an infinite or a vast chain. */
final class TruncatedTotal implements TotalAnswer {
  private final Question.Accumulation question;
  private final Planner finite;
  private final Model model;
  private final SparseDistribution from;

  /** {@code finite} answers the same question of a finite part. */
  TruncatedTotal(Question.Accumulation question, Planner finite) {
    this.question = question;
    this.finite = finite;
    model = question.model();
    from = question.start().require();
  }

  private TotalAnswer on(Model part) {
    return finite.answer(
        new Question.Accumulation(
            part, question.start(), question.reward(), question.stops(), question.weights()));
  }

  private Real foreverOn(ListedChain part) {
    return on(part.model()).forever();
  }

  /** The reward. If the question weighs it by time, its own formulas do not tell the total. */
  private Integrand reward() {
    Integrand own = Integrand.of(model, question.reward());
    RewardWeights weights = question.weights();
    return weights.discount().isZero() && weights.atEnd().isZero()
        ? own
        : Integrand.bounded(
            own.growth(),
            () ->
                weights.discount() instanceof Augmented
                    || !weights.atEnd().isZero()
                    || own.varies().getAsBoolean());
  }

  private GrowthBound growth() {
    return RewardGrowth.of(model, question.reward());
  }

  @Override
  public Real within(Real time) {
    Real latest = question.weights().atEnd().isZero() ? time : time.plus(Rational.ONE);
    var horizon = new FiniteHorizon(model, from, latest, Stops.of(question.stops()));
    return horizon.settle(
        truncation -> {
          double escape = horizon.escape(truncation);
          double loss =
              TruncatedValue.times(
                  horizon.loss(truncation, escape, this::growth), latest.plain().upper());
          return new TruncatedValue(on(truncation.chain().model()).within(time), loss);
        });
  }

  /**
   * Tries the bound that a discount gives, then the one that the stops give, and then a finite part
   * that the start cannot leave.
   */
  @Override
  public Real forever() {
    var open =
        new Undecided("this sum has no end", "give it a `within`, an `until` or a `discount`");
    Real rate = question.weights().discount();
    if (!rate.isZero() && Refinement.isAugmented(model)) {
      open = Refusals.needsAllStates();
    } else if (!rate.isZero()) {
      try {
        return new DiscountedTotal(model, from, question.stops(), rate, this::growth)
            .total(this::foreverOn);
      } catch (Undecided unbounded) {
        open = unbounded;
      }
    }
    if (!question.stops().isAbsent()) {
      return new TruncatedHitting(model, from, question.stops(), StateCondition.NONE)
          .total(this::foreverOn, reward());
    }
    return model.isInfinite()
        ? foreverOn(Refinement.enclosure(model, from, open))
        : on(model).forever();
  }
}
