package dev.mkv.engine.truncated;

import dev.mkv.analysis.Earnings;
import dev.mkv.analysis.Rewards;
import dev.mkv.infinite.Estimate;
import dev.mkv.infinite.Growth;
import dev.mkv.model.Cut;
import dev.mkv.model.Explored;
import dev.mkv.model.Model;
import dev.mkv.model.Spread;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.query.StateCondition;
import dev.mkv.sparse.Vector;
import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A discounted sum on an infinite or a vast chain. It differs from that on a finite part only in
 * what is earned from the fringe on, and the part tells how much discounted time is left by then.
 */
record DiscountedTotal(
    Model model, Spread from, StateCondition until, Real rate, Supplier<Growth> reward) {
  /** Takes the sum on a part. Fails as {@code Undecided} if the rest has no bound. */
  Real total(Function<Explored, Real> sum) {
    var horizon = new FiniteHorizon(model, from, Rational.ONE.dividedBy(rate));
    return Refinement.settle(
        model,
        model.farStates().around(from.states(), Long.MAX_VALUE),
        horizon::wider,
        cut -> {
          double loss = loss(cut);
          return new Estimate(sum.apply(cut.chain()), loss);
        });
  }

  private double loss(Cut cut) {

    double left = timeLeft(cut);
    if (left == 0 && !(model.isInfinite() && model.drawsWithoutEnd())) {
      return 0;
    }
    Growth growth = reward.get();
    double size =
        growth.degree() == 0
            ? growth.size()
            : model.farStates().spreading().boundDiscounted(growth, cut.farthest(), rate.lower());
    return Estimate.times(left, 4 * size);
  }

  /** The discounted time that the part spends in its fringe, which is absorbing. */
  private double timeLeft(Cut cut) {
    if (cut.fringe().isEmpty()) {
      return 0;
    }
    Explored chain = cut.chain();
    BitSet stops = until.in(chain);
    Vector there = Vector.indicator(cut.exits(stops), chain.size());
    return new Rewards(chain.analysis(), Earnings.of(there), stops, rate)
        .forever(chain.start(from))
        .upper();
  }
}
