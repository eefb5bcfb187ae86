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
 * An {@link AccumulatedReward} in {@link Dual} numbers: that of the plain chain, and those of its
 * {@link DerivativeChain}.
 */
final class DualAccumulatedReward {
  private final FloatingTransientSolver plain;
  private final Vector reward;
  private final Real discount;
  private final DerivativeChain layers;
  private final AccumulatedReward total;

  /** The totals of the two parts of the reward's own derivative. */
  private final AccumulatedReward rising;

  private final AccumulatedReward falling;

  /** The totals of the reward in the second layer, and in the third. */
  private List<AccumulatedReward> layered = List.of();

  DualAccumulatedReward(
      FiniteChain chain, Vector reward, BitSet stops, Real discount, ComputeSettings effort) {
    this.reward = reward.plain();
    this.discount = discount.plain();
    plain = new FloatingTransientSolver(chain.plain(), stops, effort);
    layers = new DerivativeChain(chain, plain.chain, stops, discount);
    Vector slopes = DualTransientSolver.slopes(reward);
    total = new AccumulatedReward(plain.chain, this.reward, stops, this.discount, effort);
    rising =
        new AccumulatedReward(plain.chain, Vectors.gains(slopes), stops, this.discount, effort);
    falling =
        new AccumulatedReward(plain.chain, Vectors.losses(slopes), stops, this.discount, effort);
  }

  Real within(InitialLaw start, Real horizon) {
    InitialLaw from = start.plain();
    Real time = horizon.plain();
    if (layers.fit(start, time) || layered.isEmpty()) {
      FiniteChain chain = layers.chain();
      layered = List.of(onLayers(chain, 1, 0), onLayers(chain, 0, 1));
    }
    Real gain = layered.get(0).within(layers.start(start), time);
    Real loss = layered.get(1).within(layers.start(start), time);
    Real slope =
        layers
            .derivative(gain.minus(loss), gain.plus(loss).upper())
            .plus(rising.within(from, time))
            .minus(falling.within(from, time));
    if (horizon instanceof Augmented) {
      Real rate = plain.expect(from, time, reward).times(Reals.exp(discount.times(time).negate()));
      slope = slope.plus(Dual.slope(horizon).times(rate));
    }
    return Dual.of(total.within(from, time), slope);
  }

  private AccumulatedReward onLayers(FiniteChain chain, int second, int third) {
    return new AccumulatedReward(
        chain,
        layers.lifted(reward, second, third),
        layers.stops(),
        discount,
        DerivativeChain.finer(plain.effort));
  }
}
