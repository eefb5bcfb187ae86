package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.solve.evolution.Payoff;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The first time T, 0 included, at which a chain is in a target without having been in an avoided
 * state before. The target wins where both hold. For one thread at a time.
 */
public final class HittingTime {
  private final FiniteChain chain;
  private final boolean discrete;
  private final ComputeSettings settings;
  private final TransientAnalysis evolution;
  private final InitialLaw start;
  private final BitSet target;
  private final BitSet stopped;

  /** The weight of the moves from each state that enter the target. */
  private @Nullable Vector entering;

  public HittingTime(
      FiniteChain chain,
      InitialLaw start,
      BitSet target,
      BitSet avoided,
      ComputeSettings settings) {
    this.chain = chain;
    this.settings = settings;
    this.start = start;
    this.target = (BitSet) target.clone();
    discrete = chain.time() == TimeKind.DISCRETE;
    stopped = BitSets.union(target, avoided);
    evolution = new TransientAnalysis(chain, stopped, settings);
  }

  /** The probability that T is at most this finite time. */
  public Real within(Real time) {
    if (time.signum() < 0) {
      return Rational.ZERO;
    }
    return evolution
        .after(start, discrete ? Rational.of(Reals.guess(time).floor()) : time)
        .probability(target);
  }

  /**
   * An upper bound on {@link #within} a time of 0 or more, which may be too high by about {@code
   * slack}.
   */
  public double atMost(Real time, double slack) {
    return evolution.atMost(
        start, discrete ? Rational.of(Reals.guess(time).floor()) : time, target, slack);
  }

  /**
   * The flow into the target at a time: the probability of that step, or the density. At time 0 it
   * is a probability.
   */
  public Real at(Real time) {
    if (time.isZero()) {
      return within(time);
    }
    if (time.signum() < 0 || (discrete && !Reals.guess(time).isWhole())) {
      return Rational.ZERO;
    }
    if (entering == null) {
      Vector into = MoveSums.outflow(chain.moves(), Vector.indicator(target, chain.size()));
      entering = Pointwise.on(BitSets.complement(stopped, chain.size()), into);
    }
    if (!discrete) {
      return evolution.after(start, time).expect(entering);
    }
    Real before = Reals.guess(time).minus(Rational.ONE);
    Real flow = evolution.after(start, before).expect(entering);
    return flow.isZero() || flow instanceof Augmented || flow.value() < 0.5
        ? flow
        : certain(time, before, flow);
  }

  /**
   * The probability of a likely time as 1 minus that of all other times, where that has a tighter
   * bound.
   */
  private Real certain(Real time, Real before, Real flow) {
    Real later = Rational.ONE.minus(within(time));
    Real chance = Rational.ONE.minus(within(before).plus(later));
    return chance.ball().radius() < flow.bound() ? chance : flow;
  }

  /**
   * The least time by which the target is reached with probability {@code level}, or infinity.
   *
   * <p>In discrete time it is exact, unless it is so large that its neighbours cannot be told
   * apart. A level that agrees to rounding with a value of {@link #within}, or with {@code ever},
   * is taken to equal it.
   *
   * @param ever the probability that T is finite
   */
  public Real quantile(Real level, Real ever) {
    return quantile(level, ever, () -> 0);
  }

  /**
   * As {@link #quantile(Real, Real)}. If the search proves long, it asks {@code earliest} for a
   * time that is surely before the quantile.
   */
  Real quantile(Real level, Real ever, DoubleSupplier earliest) {
    Real atOnce = within(Rational.ZERO).minus(level);
    Augmented.requireSign(atOnce, "the quantile");
    if (atOnce.signum() >= 0 || !atOnce.hasSign()) {
      return Rational.ZERO;
    }
    Real spare = ever.minus(level);
    Augmented.requireSign(spare, "the quantile");
    boolean top = spare.isZero() || !spare.hasSign();
    if (top && discrete) {
      return longestWay();
    }
    if (top || spare.signum() < 0) {
      return Real.infinity();
    }
    if (chain.isExact()) {
      return exactQuantile(level);
    }
    if (chain.isAugmented() || start.isAugmented() || level instanceof Augmented) {
      return slopedQuantile(level, ever);
    }
    // The smaller of the two sides is the better known.
    boolean inside = level.value() <= 0.5;
    Real goal = inside ? level : Rational.ONE.minus(level);
    var side = new Payoff.Indicator(target, inside);
    var search =
        new QuantileSearch(
            chain,
            settings,
            time -> {
              Real surplus =
                  evolution.floating.mean(start, time, side, goal.value() / 1e4).minus(goal);
              return inside ? surplus : surplus.negate();
            });
    return search.notBefore(earliest).find(Rational.ZERO);
  }

  private Real exactQuantile(Real level) {
    long steps = 1;
    while (Reals.compare(within(Real.of(steps)), level) < 0) {
      steps++;
    }
    return Real.of(steps);
  }

  /**
   * The quantile with its derivative. In discrete time that is 0, and in continuous time the
   * quantile moves so as to keep its probability.
   */
  private Real slopedQuantile(Real level, Real ever) {
    var plain = new HittingTime(chain.plain(), start.plain(), target, stopped, settings);
    Real time = plain.quantile(level.plain(), ever.plain());
    Real surplus = within(time).minus(level);
    if (discrete) {
      Augmented.requireSign(surplus, "the quantile");
      Augmented.requireSign(within(time.minus(Rational.ONE)).minus(level), "the quantile");
      return time;
    }
    Real density = Dual.slope(plain.within(Dual.of(time, Rational.ONE)));
    return Dual.of(time, Dual.slope(surplus).dividedBy(density).negate());
  }

  /** The most steps that the way to the target can take. It is infinite if the way has a loop. */
  private Real longestWay() {
    Moves moves = chain.moves();
    var components = new Components(moves, stopped, settings.monitor());
    BitSet onTheWay = Reachability.from(moves, start.states(), stopped, Long.MAX_VALUE);
    onTheWay.and(components.leadingTo(target));
    int[] steps = new int[chain.size()];
    int longest = 0;
    for (int component = 0; component < components.count(); component++) {
      int state = components.firstState(component);
      if (!onTheWay.get(state) || stopped.get(state)) {
        continue;
      }
      if (components.size(component) > 1 || !chain.stays().isZero(state)) {
        return Real.infinity();
      }
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        steps[state] = Math.max(steps[state], steps[moves.target()[move]] + 1);
      }
      longest = Math.max(longest, steps[state]);
    }
    return Real.of(longest);
  }
}
