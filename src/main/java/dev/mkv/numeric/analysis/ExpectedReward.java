package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.solve.LinearSystem;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.solve.RightHandSide;
import dev.mkv.numeric.solve.Solution;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The expected total of a reward, from any start and for any horizon. It is used from one thread at
 * a time.
 */
public final class ExpectedReward {
  private final ChainAnalysis analysis;
  private final BitSet stops;
  private final Real discount;
  private final RewardRates rewardRates;
  private final Side gains;
  private final Side losses;
  private @Nullable LinearSystem system;

  /** The states from which the chain can come to earn for ever. */
  private BitSet endless = new BitSet();

  /**
   * Takes reward rates that are 0 at the stops, where the total ends.
   *
   * @param discount a rate of 0 or more: step k counts (1 + rate)^-k, and time t exp(-rate t)
   */
  public ExpectedReward(
      ChainAnalysis analysis, RewardRates rewardRates, BitSet stops, Real discount) {
    this.analysis = analysis;
    this.rewardRates = rewardRates;
    this.stops = stops;
    this.discount = discount;
    gains = new Side(rewardRates.gains());
    losses = new Side(rewardRates.losses());
  }

  /** The total over steps 0 to n - 1, or the integral up to a finite time. */
  public Real within(InitialLaw start, Real time) {
    return time.isZero()
        ? Rational.ZERO
        : RewardRates.net(
            gains.within(start, time), losses.within(start, time), analysis.settings());
  }

  /** The total with no horizon, which may be infinite. */
  public Real forever(InitialLaw start) {
    LinearSystem ready = system();
    for (int state : start.states()) {
      if (endless.get(state)) {
        return infinite(start);
      }
    }
    Real gained = gains.forever(ready, start);
    Real lost = losses.forever(ready, start);
    // v = r + Pv / (1 + d) is (d + I - P) v = (1 + d) r.
    Real factor =
        analysis.chain().time() == TimeKind.DISCRETE ? Rational.ONE.plus(discount) : Rational.ONE;
    return RewardRates.net(gained.times(factor), lost.times(factor), analysis.settings());
  }

  private LinearSystem system() {
    if (system == null) {
      Components components = analysis.componentsStopping(stops);
      BitSet resting = discount.isZero() ? components.closedStates() : stops;
      BitSet earning = BitSets.intersection(BitSets.union(gains.support, losses.support), resting);
      var paying = new BitSet();
      for (int state = earning.nextSetBit(0); state >= 0; state = earning.nextSetBit(state + 1)) {
        if (!paying.get(state)) {
          for (int member : components.states(components.of(state))) {
            paying.set(member);
          }
        }
      }
      endless = paying.isEmpty() ? paying : components.leadingTo(paying);
      BitSet unknown = BitSets.complement(resting, analysis.chain().size());
      system = analysis.solver().system(components, unknown, discount);
    }
    return system;
  }

  /** A closed class that earns makes the total infinite, with the sign of its long-run rate. */
  private Real infinite(InitialLaw start) {
    ClassStructure structure = analysis.structure();
    BitSet reached =
        Reachability.from(analysis.chain().moves(), start.states(), stops, Long.MAX_VALUE);
    int sign = 0;
    for (int closed : structure.closedClasses()) {
      int first = structure.firstState(closed);
      boolean earns = false;
      boolean entered = false;
      boolean ends = false;
      for (int state : structure.states(closed)) {
        earns |= gains.support.get(state) || losses.support.get(state);
        entered |= reached.get(state);
        ends |= stops.get(state);
      }
      if (earns && entered && !ends) {
        int own = drift(closed, first);
        if (own == -sign) {
          throw noValue("it can grow without end, and it can also fall without end");
        }
        sign = own;
      }
    }
    return sign > 0 ? Real.infinity() : Real.infinity().negate();
  }

  /** The sign of the long-run rate in a closed class. */
  private int drift(int closed, int first) {
    int[] states = analysis.structure().states(closed);
    if (gains.isSureOn(states) && losses.vanishesOn(states)) {
      return 1;
    }
    if (losses.isSureOn(states) && gains.vanishesOn(states)) {
      return -1;
    }
    Real rate = rewardRates.rate(analysis.longRun(InitialLaw.at(first)), analysis.settings());
    if (rate.isExact()) {
      Augmented.requireSign(rate, "whether the total grows or falls without end");
    }
    if (rate.isZero() || !rate.hasSign()) {
      throw noValue(
          "from "
              + analysis.chain().names().apply(first)
              + " its gains and losses never end, and in the long run they balance");
    }
    return rate.signum();
  }

  private static Failure noValue(String why) {
    return new Failure(
        "this total has no value: " + why,
        "give it an end with `within` or `until`, or a `discount`");
  }

  /** The positive part of the reward, or its negative part. */
  private final class Side {
    private final Vector reward;
    private final BitSet support;
    private @Nullable Solution solution;
    private @Nullable AccumulatedReward accumulated;

    Side(Vector reward) {
      this.reward = reward;
      support = Vectors.support(reward);
    }

    Real within(InitialLaw start, Real time) {
      if (support.isEmpty()) {
        return Rational.ZERO;
      }
      if (accumulated == null) {
        accumulated =
            new AccumulatedReward(analysis.chain(), reward, stops, discount, analysis.settings());
      }
      return accumulated.within(start, time);
    }

    Real forever(LinearSystem ready, InitialLaw start) {
      if (support.isEmpty()) {
        return Rational.ZERO;
      }
      if (solution == null) {
        solution = ready.total(new RightHandSide.ByState(reward));
      }
      return solution.average(start.states(), start.masses());
    }

    boolean vanishesOn(int[] states) {
      return Vectors.support(reward.select(states)).isEmpty();
    }

    /** Whether it is surely positive at one of these states, and surely not negative at any. */
    boolean isSureOn(int[] states) {
      for (int state : states) {
        if (support.get(state) && !reward.get(state).hasSign()) {
          return false;
        }
      }
      return !vanishesOn(states);
    }
  }
}
