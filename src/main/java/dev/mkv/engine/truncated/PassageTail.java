package dev.mkv.engine.truncated;

import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.drift.GeometricDrift;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.solve.TiltedElimination;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;

/**
 * Bounds what the paths that leave a truncation add to E[s^T] for s above 1, by a {@link
 * GeometricDrift} function V with the finite set C.
 *
 * <p>Let F(x) be that mean from x. Let a(x) be the part from the paths that arrive without leaving
 * the truncation, and b(x) the mean of s^t V at the time t and the state at which the others leave.
 * If K is at least 1 and at least F / V on C, then F is at most KV everywhere, so F is at most a +
 * Kb. Hence K = max(1, max a / V) / (1 - max b / V) will do.
 */
final class PassageTail {
  private final Model model;
  private final StateCondition target;
  private final Real s;
  private final GeometricDrift drift;

  /** Fails as {@link Undecided} if the chain has no geometric drift that is strong enough. */
  PassageTail(Model model, StateCondition target, Real s) {
    this.model = model;
    this.target = target;
    this.s = s;
    var states =
        new GeometricDrift.Target(
            target.test().map(Quantity::function).orElse(null),
            target.members(),
            target.isComplemented());
    drift = GeometricDrift.towards(FarStates.of(model).rules(), states, s);
  }

  /** The first truncation that holds the start and the set C. */
  Truncation first(SparseDistribution from) {
    Set<long[]> seeds = new TreeSet<>(Arrays::compare);
    seeds.addAll(from.states());
    seeds.addAll(drift.exceptions());
    return FarStates.of(model).around(List.copyOf(seeds), Long.MAX_VALUE);
  }

  /**
   * The bound for one truncation, or infinity if that is too small.
   *
   * @param returning whether the time is that of a return, whose first move is not stopped by the
   *     target
   */
  double bound(Truncation truncation, SparseDistribution from, boolean returning) {
    ListedChain listed = truncation.withAllWaysOut().chain();
    FiniteChain chain = listed.chain();
    BitSet arrived = target.in(listed);
    BitSet stops = BitSets.union(arrived, truncation.fringe());
    BitSet unknown =
        Reachability.from(
            chain.moves().transposed(), stops.stream().toArray(), new BitSet(), Long.MAX_VALUE);
    unknown.andNot(stops);
    Real[] heights = new Real[chain.size()];
    Arrays.setAll(heights, state -> drift.at(listed.stateSet().valuation(state)));
    BitSet exits = truncation.exits(arrived);
    IntFunction<Real> leaving =
        state ->
            flow(chain.moves(), state, next -> exits.get(next) ? heights[next] : Rational.ZERO)
                .plus(unlisted(listed, state, heights));
    IntFunction<Real> arriving =
        state -> flow(chain.moves(), state, next -> Real.of(arrived.get(next) ? 1 : 0));
    InitialLaw start = listed.start(from);
    int[] exceptions = drift.exceptions().stream().mapToInt(listed.stateSet()::indexOf).toArray();
    BitSet wanted =
        BitSets.union(
            BitSets.of(exceptions),
            Reachability.from(chain.moves(), start.states(), new BitSet(), returning ? 1 : 0));
    var system =
        new TiltedElimination(
            chain.moves(),
            model.time() == TimeKind.DISCRETE ? chain.stays() : null,
            unknown,
            wanted,
            List.of(arriving, leaving),
            s,
            model.workspace.settings().monitor());
    if (system.outcome() != TiltedElimination.Outcome.SOLVED) {
      return Double.POSITIVE_INFINITY;
    }
    Map<Integer, Real> left = system.solve(1);
    IntFunction<Real> lost =
        state -> exits.get(state) ? heights[state] : left.getOrDefault(state, Rational.ZERO);
    Map<Integer, Real> reached = system.solve(0);
    double most = 1;
    double share = 0;
    for (int state : exceptions) {
      most =
          Math.max(
              most, reached.getOrDefault(state, Rational.ZERO).dividedBy(heights[state]).upper());
      share = Math.max(share, lost.apply(state).dividedBy(heights[state]).upper());
    }
    if (share >= 1) {
      return Double.POSITIVE_INFINITY;
    }
    Real total = Rational.ZERO;
    for (int k = 0; k < start.states().length; k++) {
      int state = start.states()[k];
      Real own =
          returning
              ? flow(chain.moves(), state, lost)
                  .plus(unlisted(listed, state, heights))
                  .times(firstMove(chain.moves(), state))
              : lost.apply(state);
      total = total.plus(start.masses().get(k).times(own));
    }
    return total.times(Rational.of(most)).dividedBy(Rational.ONE.minus(Rational.of(share))).upper();
  }

  /**
   * What the weights of a return's first move are multiplied by. The wait in continuous time is
   * known to converge.
   */
  private Real firstMove(Moves moves, int state) {
    return model.time() == TimeKind.DISCRETE
        ? s
        : Rational.ONE.dividedBy(flow(moves, state, next -> Rational.ONE).minus(Reals.log(s)));
  }

  private static Real flow(Moves moves, int state, IntFunction<Real> function) {
    Real sum = Rational.ZERO;
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      sum = sum.plus(moves.at(move).times(function.apply(moves.target()[move])));
    }
    return sum;
  }

  /**
   * The mean of V over the rare outcomes that a row does not list. It is what the listed moves lack
   * of the whole drift.
   */
  private Real unlisted(ListedChain listed, int state, Real[] heights) {
    if (!model.hasUnboundedDraws()) {
      return Rational.ZERO;
    }
    Real lacking =
        drift
            .driftAt(listed.stateSet().valuation(state))
            .minus(
                flow(listed.chain().moves(), state, next -> heights[next].minus(heights[state])));
    // The drift counts V less its value here, and those outcomes weigh far less than a roundoff.
    return Rational.of(Math.max(0, lacking.dividedBy(heights[state]).upper()) + Real.ROUNDOFF)
        .times(heights[state]);
  }
}
