package dev.mkv.numeric.analysis;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.evolution.BackwardSteps;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;

/**
 * Answers about one chain as functions of the state that it starts in.
 *
 * <p>An answer with no horizon comes from one solve, which serves every start. An answer with a
 * horizon is followed forward from each start that is asked about, unless it is wanted {@code
 * everywhere}, when it is stepped backward once. The answers have bounds, but only {@link
 * Tolerance} holds them to the tolerance.
 */
public final class ValuesByStart {
  private final ChainAnalysis analysis;
  private final FiniteChain chain;

  public ValuesByStart(ChainAnalysis analysis) {
    this.analysis = analysis;
    chain = analysis.chain();
  }

  /** The mean of a function at a time, in the chain that stays in the stopped states. */
  public IntFunction<Real> meanAt(Vector function, BitSet stopped, Real time, boolean everywhere) {
    if (everywhere) {
      return backward(stopped, time, function, zeros())::get;
    }
    var evolution = new TransientAnalysis(chain, stopped, analysis.settings());
    return state -> evolution.after(InitialLaw.at(state), time).expect(function);
  }

  /** The mean reward up to a time. */
  public IntFunction<Real> totalWithin(Vector reward, Real time, boolean everywhere) {
    if (everywhere) {
      return backward(new BitSet(), time, zeros(), reward)::get;
    }
    ExpectedReward total = expected(reward, new BitSet());
    return state -> total.within(InitialLaw.at(state), time);
  }

  Vector backward(BitSet stopped, Real time, Vector payoff, Vector reward) {
    if (chain.isExact()) {
      ExactTransientSolver.steps(chain, time);
    }
    Vector values =
        new BackwardSteps(chain.moves(), chain.stays(), stopped, analysis.settings().monitor())
            .after(time, payoff, reward);
    return chain.time() == TimeKind.DISCRETE
        ? values
        : Pointwise.on(
            leadingTo(BitSets.union(Vectors.support(payoff), Vectors.support(reward)), stopped),
            values);
  }

  /** The states from which a goal can be reached, without moving on from a stopped state. */
  BitSet leadingTo(BitSet goal, BitSet stopped) {
    return analysis.componentsStopping(BitSets.union(goal, stopped)).leadingTo(goal);
  }

  /** The mean reward before a goal, which is infinite from where the goal may be missed. */
  public IntFunction<Real> totalUntil(Vector reward, BitSet goal) {
    ReachAvoid reaching = analysis.goal(goal, new BitSet());
    ExpectedReward total = expected(reward, goal);
    return state ->
        reaching.canMiss(InitialLaw.at(state))
            ? Real.infinity()
            : total.forever(InitialLaw.at(state));
  }

  /** The mean reward over all time. */
  public IntFunction<Real> total(Vector reward) {
    ExpectedReward total = expected(reward, new BitSet());
    BitSet endless =
        Vectors.support(Vectors.losses(reward)).isEmpty()
            ? recurringIn(Vectors.support(reward))
            : new BitSet();
    return state -> endless.get(state) ? Real.infinity() : total.forever(InitialLaw.at(state));
  }

  /** The states from which the chain can end in a closed class that meets a set. */
  public BitSet recurringIn(BitSet states) {
    return leadingTo(BitSets.intersection(states, analysis.structure().recurrent()), new BitSet());
  }

  /** The long-run mean of a function. It is that of the closed class in which the chain ends. */
  public IntFunction<Real> longRun(Vector function) {
    ClassStructure structure = analysis.structure();
    Real[] means = Vectors.zeros(chain.size());
    int[] closed = structure.closedClasses();
    for (int each : closed) {
      int[] states = structure.states(each);
      Real mean =
          states.length == 1
              ? function.get(states[0])
              : analysis.classLaw(each).mean(function.select(analysis.classLaw(each).states()));
      if (closed.length == 1) {
        return state -> mean;
      }
      Arrays.stream(states).forEach(state -> means[state] = mean);
    }
    BitSet recurrent = structure.recurrent();
    ExpectedReward entering =
        expected(MoveSums.outflow(chain.moves(), Vector.of(means.clone())), recurrent);
    return state -> recurrent.get(state) ? means[state] : entering.forever(InitialLaw.at(state));
  }

  private ExpectedReward expected(Vector reward, BitSet stops) {
    Vector earned =
        stops.isEmpty() ? reward : Pointwise.on(BitSets.complement(stops, chain.size()), reward);
    return new ExpectedReward(analysis, RewardRates.of(earned), stops, Rational.ZERO);
  }

  Vector zeros() {
    return Pointwise.constant(Rational.ZERO, chain.size());
  }
}
