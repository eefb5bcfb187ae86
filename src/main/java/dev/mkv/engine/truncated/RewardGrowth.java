package dev.mkv.engine.truncated;

import dev.mkv.model.Model;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.query.Quantity;

/** How fast what a state earns can grow with its distance from 0. */
final class RewardGrowth {
  private RewardGrowth() {}

  /** For a reward on moves, that is what all the moves of a step or a unit of time earn. */
  static GrowthBound of(Model model, Quantity reward) {
    GrowthBound growth = reward.envelope().growth();
    if (!reward.onMoves()) {
      return growth;
    }
    GrowthBound move =
        growth.degree() == 0 ? growth : FarStates.of(model).spreading().onMoves(growth);
    return model.time() == TimeKind.DISCRETE
        ? move
        : move.times(FarStates.of(model).spreading().weights());
  }
}
