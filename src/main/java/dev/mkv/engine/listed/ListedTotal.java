package dev.mkv.engine.listed;

import dev.mkv.model.ListedChain;
import dev.mkv.model.StepFunction;
import dev.mkv.numeric.analysis.ExpectedReward;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.chain.StepTransitions;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Quantity;
import dev.mkv.query.Question;
import dev.mkv.query.RewardWeights;
import dev.mkv.query.TotalAnswer;
import java.util.BitSet;

/**
 * The total reward of a listed chain. Its solvers are kept with the chain, to serve other starts
 * and horizons.
 */
final class ListedTotal implements TotalAnswer {
  private final Question.Accumulation question;
  private final ReachablePart part;
  private final BitSet stops;

  ListedTotal(Question.Accumulation question) {
    this.question = question;
    part = ReachablePart.of(question.model(), question.start());
    stops = question.stops().in(part.listed());
  }

  @Override
  public Real within(Real horizon) {
    part.needingRows(stepsTaken(horizon), stops);
    return rewards().within(part.start(), horizon);
  }

  @Override
  public Real forever() {
    part.needingRows(null, stops);
    return rewards().forever(part.start());
  }

  /** The number of steps that earn all the reward which counts by a horizon. */
  private Real stepsTaken(Real horizon) {
    int more =
        (question.reward().onMoves() ? 0 : -1) + (question.weights().atEnd().isZero() ? 0 : 1);
    return question.model().time() == TimeKind.CONTINUOUS || horizon.isZero()
        ? horizon
        : horizon.plus(Real.of(more));
  }

  private ExpectedReward rewards() {
    ListedChain chain = part.listed();
    RewardWeights weights = question.weights();
    return chain.rewards.get(
        question.reward().key().and(question.stops().key()).and(weights.key()),
        () -> {
          RewardRates earnings = earnings(chain, question.reward(), stops);
          if (!weights.atEnd().isZero()) {
            earnings =
                earnings.mixed(
                    weights.atStart(),
                    weights.atEnd().times(weights.factor()),
                    chain.transitions(stops).transfer());
          }
          return new ExpectedReward(chain.analysis(), earnings, stops, weights.discount());
        });
  }

  static RewardRates earnings(ListedChain chain, Quantity reward, BitSet stops) {
    StepFunction function = reward.stepFunction();
    if (!reward.onMoves()) {
      return RewardRates.of(function.measure(chain, stops));
    }
    StepTransitions moves = chain.movesEarning(function, stops);
    return RewardRates.ofMoves(moves.transfer(), function.measure(moves));
  }
}
