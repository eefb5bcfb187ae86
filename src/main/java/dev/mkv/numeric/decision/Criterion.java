package dev.mkv.numeric.decision;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.function.IntFunction;

/**
 * What a policy is judged by. Sets hold states. A vector of rewards has a finite entry of either
 * sign for each choice: what it earns in a step, or in a unit of continuous time. A reward on moves
 * is given as its mean for the choice.
 */
public sealed interface Criterion {
  /**
   * The probability of being in the target, at time 0 or later, without first being in an avoided
   * state. A state in both sets counts as the target.
   */
  record Reach(BitSet target, BitSet avoided) implements Criterion {}

  /** As {@link Reach}, at one of the steps 0 to {@code steps}. Time must be discrete. */
  record ReachWithin(BitSet target, BitSet avoided, int steps) implements Criterion {}

  /**
   * The reward summed along every path until it is in one of the stops, if it ever is. The total
   * may be infinite.
   *
   * @param discount a rate of 0 or more: step k counts (1 + rate)^-k, and time t exp(-rate t)
   */
  record Total(Vector rewards, BitSet stops, Real discount) implements Criterion {}

  /**
   * The reward summed until the target, which is infinite under a policy that can miss the target.
   * With a reward of 1 for every choice, it is the mean time of the passage.
   */
  record TotalToTarget(Vector rewards, BitSet target) implements Criterion {}

  /**
   * The sum, over the steps k from 0 to {@code steps - 1}, of {@code weights(k)} times the reward
   * in {@code rewards(k)} of the choice made at step k, plus the terminal value of the state at
   * step {@code steps}. Time must be discrete.
   *
   * @param rewards should give the same object for steps whose rewards are the same
   * @param weights are 0 or more, and include any discounting
   * @param terminal has an entry for each state, and is not weighted
   * @param stops the states that are never left and earn no reward, but only their terminal value
   */
  record Horizon(
      int steps,
      IntFunction<Vector> rewards,
      IntFunction<Real> weights,
      Vector terminal,
      BitSet stops)
      implements Criterion {}

  /** The mean reward of a step, or of a unit of time, in the long run. */
  record LongRunMean(Vector rewards) implements Criterion {}
}
