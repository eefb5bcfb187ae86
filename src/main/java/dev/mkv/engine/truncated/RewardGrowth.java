package dev.mkv.engine.truncated;

import dev.mkv.chain.Time;
import dev.mkv.infinite.Growth;
import dev.mkv.model.Model;
import dev.mkv.model.far.FarStates;
import dev.mkv.query.Quantity;

/** How fast what a state earns can grow with its distance from 0. */
final class RewardGrowth {
  private RewardGrowth() {}

  /** For a reward on moves, that is what all the moves of a step or a unit of time earn. */
  static Growth of(Model model, Quantity reward) {
    Growth growth = reward.envelope().growth();
    if (!reward.onMoves()) {
      return growth;
    }
    Growth move = growth.degree() == 0 ? growth : FarStates.of(model).spreading().onMoves(growth);
    return model.time() == Time.DISCRETE
        ? move
        : move.times(FarStates.of(model).spreading().weights());
  }
}
