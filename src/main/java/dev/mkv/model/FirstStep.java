package dev.mkv.model;

import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/** The first move of a chain, from which a return is counted. */
public final class FirstStep {
  private FirstStep() {}

  /**
   * The distribution of the state one step after a start. In continuous time it is the distribution
   * after the first jump, and the start must have a move.
   */
  public static SparseDistribution afterOneMove(Model model, SparseDistribution from) {
    var next = new DistributionBuilder();
    for (int k = 0; k < from.size(); k++) {
      long[] state = from.states().get(k);
      next.add(
          DistributionBuilder.of(state, model.row(state), model.time()),
          from.weights().get(k).times(meanStay(model, SparseDistribution.at(state))));
    }
    return next.build();
  }

  /** The mean time that {@link #afterOneMove} takes. */
  public static Real meanStay(Model model, SparseDistribution from) {
    return model.time() == TimeKind.DISCRETE
        ? Rational.ONE
        : Rational.ONE.dividedBy(model.row(from.states().get(0)).moves().sum());
  }
}
