package dev.mkv.engine.listed;

import dev.mkv.analysis.Earnings;
import dev.mkv.analysis.Rewards;
import dev.mkv.chain.Stride;
import dev.mkv.chain.Time;
import dev.mkv.model.Explored;
import dev.mkv.model.StepFunction;
import dev.mkv.number.Real;
import dev.mkv.query.Quantity;
import dev.mkv.query.Question;
import dev.mkv.query.RewardWeights;
import dev.mkv.query.Total;
import java.util.BitSet;

/**
 * What a listed chain earns. Its solvers are kept with the chain, for other starts and horizons.
 */
final class ListedTotal implements Total {
  private final Question.Accumulation question;
  private final ReachablePart part;
  private final BitSet stops;

  ListedTotal(Question.Accumulation question) {
    this.question = question;
    part = ReachablePart.of(question.model(), question.start());
    stops = question.stops().in(part.explored());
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

  /** The steps that are taken to earn all that counts by a horizon. */
  private Real stepsTaken(Real horizon) {
    int more =
        (question.reward().onMoves() ? 0 : -1) + (question.weights().atEnd().isZero() ? 0 : 1);
    return question.model().time() == Time.CONTINUOUS || horizon.isZero()
        ? horizon
        : horizon.plus(Real.of(more));
  }

  private Rewards rewards() {
    Explored chain = part.explored();
    RewardWeights weights = question.weights();
    return chain.rewards.get(
        question.reward().key().and(question.stops().key()).and(weights.key()),
        () -> {
          Earnings earnings = earnings(chain, question.reward(), stops);
          if (!weights.atEnd().isZero()) {
            earnings =
                earnings.mixed(
                    weights.atStart(),
                    weights.atEnd().times(weights.factor()),
                    chain.stride(stops).transfer());
          }
          return new Rewards(chain.analysis(), earnings, stops, weights.discount());
        });
  }

  static Earnings earnings(Explored chain, Quantity reward, BitSet stops) {
    StepFunction function = reward.stepFunction();
    if (!reward.onMoves()) {
      return Earnings.of(function.measure(chain, stops));
    }
    Stride moves = chain.movesEarning(function, stops);
    return Earnings.ofMoves(moves.transfer(), function.measure(moves));
  }
}
