package dev.mkv.numeric.analysis;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The probability that a chain is in a goal at some time in a window, having been in a holding set
 * at all earlier times; or the probability of the opposite, which is worked out directly.
 *
 * <p>There are two phases (Baier, Haverkort, Hermanns and Katoen, 2003). Until the window opens the
 * chain must stay in the holding set, and from then on it must reach the goal before the window
 * ends.
 */
public final class UntilProbability {
  private final ChainAnalysis analysis;
  private final FiniteChain chain;
  private final ValuesByStart values;
  private final BitSet holding;
  private final BitSet goal;
  private final Window window;
  private final boolean opposite;

  /** The states that are not in the holding set. */
  private final BitSet failing;

  /**
   * The times that count.
   *
   * @param opens null if time 0 counts; otherwise at least 1 in discrete time
   * @param length null if it has no end
   */
  public record Window(@Nullable Real opens, @Nullable Real length) {}

  public UntilProbability(
      ChainAnalysis analysis, BitSet holding, BitSet goal, Window window, boolean opposite) {
    this.analysis = analysis;
    this.holding = holding;
    this.goal = goal;
    this.window = window;
    this.opposite = opposite;
    chain = analysis.chain();
    values = new ValuesByStart(analysis);
    failing = BitSets.complement(holding, chain.size());
  }

  public UntilProbability complement() {
    return new UntilProbability(analysis, holding, goal, window, !opposite);
  }

  /** Its value by the start, which is to be asked {@code everywhere} or else at a few states. */
  public IntFunction<Real> byStart(boolean everywhere) {
    Real opens = window.opens;
    if (opens == null) {
      return inWindow(everywhere);
    }
    Vector later = Vector.of(chain.size(), inWindow(true));
    if (isDiscrete()) {
      later = RectangularMoves.of(chain.moves(), chain.stays(), failing).apply(later);
    }
    Vector payoff =
        Pointwise.plus(
            Pointwise.on(holding, later),
            Vector.indicator(opposite ? failing : new BitSet(), chain.size()));
    return values.meanAt(
        payoff, failing, isDiscrete() ? opens.minus(Rational.ONE) : opens, everywhere);
  }

  private IntFunction<Real> inWindow(boolean everywhere) {
    Real length = window.length;
    if (length == null) {
      ReachAvoid reaching = reaching();
      return state ->
          opposite ? reaching.miss(InitialLaw.at(state)) : reaching.hit(InitialLaw.at(state));
    }
    BitSet stopped = BitSets.union(goal, failing);
    BitSet paying = paying();
    if (everywhere) {
      return values.meanAt(Vector.indicator(paying, chain.size()), stopped, length, true);
    }
    var evolution = new TransientAnalysis(chain, stopped, analysis.settings());
    return state ->
        stopped.get(state)
            ? Real.of(paying.get(state) ? 1 : 0)
            : evolution.after(InitialLaw.at(state), length).probability(paying);
  }

  private ReachAvoid reaching() {
    return analysis.goal(goal, BitSets.difference(failing, goal));
  }

  /** The states that count when the window ends. */
  private BitSet paying() {
    return opposite ? BitSets.complement(goal, chain.size()) : goal;
  }

  private boolean isDiscrete() {
    return chain.time() == TimeKind.DISCRETE;
  }

  /** The starts from which it is positive, as the graph shows. */
  public BitSet support() {
    BitSet later = new BitSet();
    if (window.length != null) {
      later = possibleAt(paying(), BitSets.union(goal, failing), window.length);
    } else {
      ReachAvoid reaching = reaching();
      for (int state = 0; state < chain.size(); state++) {
        later.set(
            state,
            opposite
                ? reaching.canMiss(InitialLaw.at(state))
                : reaching.canHit(InitialLaw.at(state)));
      }
    }
    Real opens = window.opens;
    if (opens == null) {
      return later;
    }
    BitSet payoff = BitSets.intersection(holding, isDiscrete() ? before(later, failing) : later);
    return possibleAt(
        opposite ? BitSets.union(payoff, failing) : payoff,
        failing,
        isDiscrete() ? opens.minus(Rational.ONE) : opens);
  }

  /** The starts from which the chain can be in a set at a time. */
  private BitSet possibleAt(BitSet states, BitSet stopped, Real time) {
    if (!isDiscrete()) {
      return time.isZero() ? states : values.leadingTo(states, stopped);
    }
    BitSet possible = states;
    long steps = Reals.floor(time);
    for (long done = 0; done < steps; done++) {
      analysis
          .settings()
          .monitor()
          .progress("stepping back from the horizon", (double) done / steps);
      BitSet earlier = before(possible, stopped);
      if (earlier.equals(possible)) {
        break;
      }
      possible = earlier;
    }
    return possible;
  }

  /** The states from which one step can lead into a set. */
  private BitSet before(BitSet states, BitSet stopped) {
    Moves moves = chain.moves();
    var earlier = new BitSet();
    for (int state = 0; state < chain.size(); state++) {
      boolean leads = states.get(state) && (stopped.get(state) || !chain.stays().isZero(state));
      for (int move = moves.start()[state];
          move < moves.start()[state + 1] && !leads && !stopped.get(state);
          move++) {
        leads = states.get(moves.target()[move]);
      }
      earlier.set(state, leads);
    }
    return earlier;
  }
}
