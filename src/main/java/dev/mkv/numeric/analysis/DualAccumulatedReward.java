package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.BitSet;
import java.util.List;

/**
 * Computes an {@link AccumulatedReward} in {@link Dual} numbers. The value comes from the plain
 * chain, and the derivative from its {@link DerivativeChain}.
 */
final class DualAccumulatedReward {
  private final FloatingTransientSolver plain;
  private final Vector reward;
  private final Real discount;
  private final DerivativeChain derivativeChain;
  private final AccumulatedReward total;

  /** The totals of the positive and negative parts of the reward's own derivative. */
  private final AccumulatedReward rising;

  private final AccumulatedReward falling;

  /** The totals of the reward in the second copy of the chain, and in the third. */
  private List<AccumulatedReward> copyTotals = List.of();

  DualAccumulatedReward(
      FiniteChain chain, Vector reward, BitSet stops, Real discount, ComputeSettings settings) {
    this.reward = reward.plain();
    this.discount = discount.plain();
    plain = new FloatingTransientSolver(chain.plain(), stops, settings);
    derivativeChain = new DerivativeChain(chain, plain.chain, stops, discount);
    Vector slopes = DualTransientSolver.slopes(reward);
    total = new AccumulatedReward(plain.chain, this.reward, stops, this.discount, settings);
    rising =
        new AccumulatedReward(plain.chain, Vectors.gains(slopes), stops, this.discount, settings);
    falling =
        new AccumulatedReward(plain.chain, Vectors.losses(slopes), stops, this.discount, settings);
  }

  Real within(InitialLaw start, Real horizon) {
    InitialLaw from = start.plain();
    Real time = horizon.plain();
    if (derivativeChain.fit(start, time) || copyTotals.isEmpty()) {
      FiniteChain chain = derivativeChain.chain();
      copyTotals = List.of(onCopies(chain, 1, 0), onCopies(chain, 0, 1));
    }
    Real gain = copyTotals.get(0).within(derivativeChain.start(start), time);
    Real loss = copyTotals.get(1).within(derivativeChain.start(start), time);
    Real slope =
        derivativeChain
            .derivative(gain.minus(loss), gain.plus(loss).upper())
            .plus(rising.within(from, time))
            .minus(falling.within(from, time));
    if (horizon instanceof Augmented) {
      Real rate = plain.expect(from, time, reward).times(Reals.exp(discount.times(time).negate()));
      slope = slope.plus(Dual.slope(horizon).times(rate));
    }
    return Dual.of(total.within(from, time), slope);
  }

  private AccumulatedReward onCopies(FiniteChain chain, int second, int third) {
    return new AccumulatedReward(
        chain,
        derivativeChain.lifted(reward, second, third),
        derivativeChain.stops(),
        discount,
        DerivativeChain.finer(plain.settings));
  }
}
