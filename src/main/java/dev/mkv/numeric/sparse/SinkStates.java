package dev.mkv.numeric.sparse;

import dev.mkv.numeric.real.Real;
import java.util.Arrays;

/**
 * Adds two absorbing states to a chain of n states: a reward sink, numbered n, and a discount sink,
 * numbered n + 1.
 *
 * <p>State i moves to the reward sink with weight {@code rewardFactor} times its reward, and to the
 * discount sink with weight {@code drain}. Its other weights are multiplied by {@code kept}.
 *
 * @param slack a further relative error in every weight
 */
public record SinkStates(Vector reward, Real rewardFactor, Real drain, Real kept, double slack) {
  /** The moves of the extended chain. The reward is exact, and not negative. */
  public Moves moves(Moves moves) {
    int size = moves.size();
    int[] start = new int[size + 3];
    int[] target = new int[Math.addExact(moves.count(), 2 * size)];
    double[] weight = new double[target.length];
    double scale = kept.value();
    double share = rewardFactor.value();
    double drained = drain.isZero() ? 0 : Math.max(Moves.FAINT, drain.value());
    int at = 0;
    for (int state = 0; state < size; state++) {
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        target[at] = moves.target()[move];
        weight[at++] = Math.max(Moves.FAINT, scale * moves.weight()[move]);
      }
      if (!reward.isZero(state)) {
        target[at] = size;
        weight[at++] = Math.max(Moves.FAINT, share * reward.values()[state]);
      }
      if (drained > 0) {
        target[at] = size + 1;
        weight[at++] = drained;
      }
      start[state + 1] = at;
    }
    Arrays.fill(start, size + 1, start.length, at);
    return new Moves(start, target, weight, widened(moves.error()));
  }

  /** The self-loop probabilities of the extended chain, in discrete time. */
  public Vector stays(Vector stays) {
    double[] values = new double[stays.size() + 2];
    double scale = kept.value();
    for (int state = 0; state < stays.size(); state++) {
      values[state] = scale * stays.values()[state];
    }
    Arrays.fill(values, stays.size(), values.length, 1);
    double[] absolute = stays.absolute();
    return new Vector(
        values,
        widened(stays.relative()),
        absolute == null ? null : Arrays.copyOf(absolute, values.length));
  }

  private double widened(double error) {
    double scaling = kept.value() == 1 ? kept.bound() : relative(kept) + Real.ROUNDOFF;
    double own = Math.max(error + scaling, Math.max(relative(rewardFactor), relative(drain)));
    return (own + slack) * (1 + 1e-6 + own);
  }

  private static double relative(Real factor) {
    return factor.value() > Moves.FAINT ? factor.bound() / factor.value() : 0;
  }
}
