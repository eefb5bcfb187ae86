package dev.mkv.numeric.infinite;

import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A chain on the whole numbers, with or without phases, listed up to an edge on each tail. The
 * states one move past an edge are its fringe, and each of them has one move, of weight 1, back to
 * a state at or near that edge.
 */
public final class LineSegment {
  /**
   * Where a tail is truncated.
   *
   * @param core the t beyond which the rules and the question no longer change
   * @param last the t of the last state that has its own row
   */
  public record Edge(ClassifiedTail side, long core, long last) {
    /**
     * An excursion beyond the edge lasts until t is at most this. From there the chain can fall
     * further without first meeting the fringe.
     */
    public long reentry() {
      return last - Math.min(side.headroom(), Math.max(0, last - core) / 2);
    }

    int direction() {
      return side.tail().direction();
    }
  }

  /** With so many states past the core, a state that is cut off from others will stay so. */
  private static final int AMPLE_MARGIN = 1000;

  /** The analysis that gives answers, whose numbers may have derivatives. */
  final ChainAnalysis solved;

  /** The same in plain numbers, which gives the bounds. */
  final ChainAnalysis analysis;

  final List<Edge> edges;
  final BitSet fringe = new BitSet();
  private final IntToLongFunction position;
  private final IntBinaryOperator phase;
  private final Map<Integer, BitSet> fringes = new HashMap<>();

  /**
   * Takes what the states stand for.
   *
   * @param position gives the level of a state
   * @param phase takes a direction and a state, and gives the state's phase on the tail in that
   *     direction, or -1 if that tail has no such phase
   */
  public LineSegment(
      ChainAnalysis analysis,
      IntToLongFunction position,
      IntBinaryOperator phase,
      List<Edge> edges) {
    solved = analysis;
    this.analysis = isAugmented() ? analysis.plain() : analysis;
    this.position = position;
    this.phase = phase;
    this.edges = edges;
    edges.forEach(edge -> fringe.or(fringe(edge)));
  }

  boolean isAugmented() {
    return solved.chain().isAugmented();
  }

  int size() {
    return analysis.chain().size();
  }

  /** The t of a state, as one side counts it. */
  long distance(Edge edge, int state) {
    return edge.direction() * position.applyAsLong(state);
  }

  /** The phase of a state on one side, or -1. */
  int phase(Edge edge, int state) {
    return phase.applyAsInt(edge.direction(), state);
  }

  /** The states whose t on one side is above a number. */
  BitSet beyond(Edge edge, long t) {
    var states = new BitSet();
    for (int state = 0; state < size(); state++) {
      if (distance(edge, state) > t) {
        states.set(state);
      }
    }
    return states;
  }

  /** The fringe on one side. Nobody may change the set. */
  BitSet fringe(Edge edge) {
    return fringes.computeIfAbsent(edge.direction(), any -> beyond(edge, edge.last));
  }

  /** The states of the fringe on one side whose phases meet a condition. */
  BitSet fringe(Edge edge, IntPredicate condition) {
    return BitSets.of(fringe(edge).stream().filter(k -> condition.test(phase(edge, k))).toArray());
  }

  /** The states by which the chain, or this segment, may come back from beyond some edges. */
  BitSet entries(List<Edge> crossed) {
    var entries = new BitSet();
    Moves moves = analysis.chain().moves();
    for (Edge edge : crossed) {
      TailMoves tail = edge.side.tail();
      long reentry = edge.reentry();
      List<LongPredicate> entering = tail.entries(reentry);
      double lowest = reentry - tail.longestFall();
      for (int state = 0; state < size(); state++) {
        long t = distance(edge, state);
        int own = (double) t > lowest && t <= reentry ? phase(edge, state) : -1;
        if (own >= 0 && entering.get(own).test(t)) {
          entries.set(state);
        }
      }
      fringe(edge).stream().forEach(state -> entries.set(moves.target()[moves.start()[state]]));
    }
    entries.andNot(fringe);
    return entries;
  }

  /** Where the chain can go by its own moves, if it does not move on from a stop. */
  BitSet after(int[] starts, BitSet stops) {
    return Reachability.from(
        analysis.chain().moves(), starts, BitSets.union(stops, fringe), Long.MAX_VALUE);
  }

  /** The states from which its own moves cannot take the chain to a goal before a stop. */
  BitSet cutOffFrom(BitSet goals, BitSet stops) {
    BitSet barred = BitSets.union(stops, fringe);
    barred.andNot(goals);
    Moves backwards = analysis.chain().moves().transposed();
    BitSet states = Reachability.from(backwards, goals.stream().toArray(), barred, Long.MAX_VALUE);
    states.flip(0, size());
    states.or(barred);
    return states;
  }

  /** The numbers of the closed classes of the whole chain that lie inside the edges. */
  public List<Integer> closedClasses() {
    ClassStructure structure = analysis.structure();
    List<Integer> closed = new ArrayList<>();
    for (int each : structure.closedClasses()) {
      closed.add(each);
    }
    fringe.stream().forEach(state -> closed.remove((Integer) structure.classOf(state)));
    return closed;
  }

  /**
   * Whether, by its own moves, every state can reach one of these or go off along a transient tail.
   * A state beyond a core leads into the core unless it goes off, so it need not be tried.
   */
  public boolean alwaysEnds(BitSet ends) {
    var goals = (BitSet) ends.clone();
    edges.forEach(edge -> goals.or(fringe(edge, edge.side::escapesIn)));
    BitSet stuck = cutOffFrom(goals, new BitSet());
    stuck.andNot(goals);
    edges.forEach(edge -> stuck.andNot(beyond(edge, edge.core)));
    return stuck.isEmpty();
  }

  /**
   * Whether the whole chain is proved irreducible, given that it returns from each tail: every
   * state leads to one, and that one leads to a band from which the tail's paths cover the rest.
   */
  public boolean isIrreducible() {
    int first = central();
    BitSet covered = after(new int[] {first}, new BitSet());
    for (Edge edge : edges) {
      long step = edge.side.stepOut();
      if (step == 0 && edge.side.tail().risesByOne(edge.core)) {
        step = 1;
      }
      if (step == 0 || edge.core + step > edge.last) {
        return false;
      }
      covered.or(beyond(edge, edge.core + step));
    }
    return covered.cardinality() == size() && alwaysEnds(BitSets.of(first));
  }

  /** The same for the chain that has only the states that some starts reach. */
  public boolean isIrreducibleFrom(int[] starts) {
    BitSet covered = after(new int[] {starts[0]}, new BitSet());
    return Arrays.stream(starts).allMatch(covered::get) && alwaysEnds(BitSets.of(starts[0]));
  }

  /** Whether every state leads to the one that is likeliest in this segment's long run. */
  public boolean hasOneLongRun() {
    var far = new BitSet();
    edges.forEach(edge -> far.or(beyond(edge, edge.core)));
    return alwaysEnds(likeliest(far));
  }

  /** A state whose level is nearest to 0. */
  private int central() {
    int best = 0;
    for (int state = 1; state < size(); state++) {
      if (Math.abs(position.applyAsLong(state)) < Math.abs(position.applyAsLong(best))) {
        best = state;
      }
    }
    return best;
  }

  /** Bounds a function by its values at the listed states, and its formulas on each tail. */
  public GrowthBound growth(Vector listed, IntFunction<PhaseFormulas> far) {
    return growth(listed, Real::plain, far, FormulaBounds::size);
  }

  /** The same for a part of each number, such as its slope. */
  GrowthBound growth(
      Vector listed,
      UnaryOperator<Real> part,
      IntFunction<PhaseFormulas> far,
      BiFunction<FormulaBounds, TailFunction, GrowthBound> ofFormula) {
    var bound = new GrowthBound(0, 0);
    for (int state = 0; state < listed.size(); state++) {
      bound = bound.or(new GrowthBound(part.apply(listed.get(state)).abs().upper(), 0));
    }
    for (Edge edge : edges) {
      PhaseFormulas formulas = far.apply(edge.direction());
      if (formulas.from() > edge.last) {
        return new GrowthBound(Double.POSITIVE_INFINITY, 0);
      }
      for (TailFunction formula : formulas.formulas()) {
        bound = bound.or(ofFormula.apply(new FormulaBounds(edge.last), formula));
      }
    }
    return bound;
  }

  /** The number of levels between the core and the edge of the first tail. */
  public long margin() {
    return edges.get(0).last - edges.get(0).core;
  }

  /** The stationary mass from over {@code near} up to {@code far} levels past that tail's core. */
  public double massPastCore(long near, long far) {
    Edge edge = edges.get(0);
    BitSet band = BitSets.difference(beyond(edge, edge.core + near), beyond(edge, edge.core + far));
    return analysis.stationary().probability(band).value();
  }

  /** The greatest distance of a level from 0. */
  double farthest() {
    return (double) IntStream.range(0, size()).mapToLong(position).map(Math::abs).max().orElse(0);
  }

  /**
   * The mean of a function under the stationary law of the whole chain, from its mean under that of
   * this one. This one has one closed class, and the chain returns from each tail.
   *
   * <p>Over a cycle from the likeliest state, the two chains differ only after a step onto the
   * fringe. Where each tail is a line that is left one state at a time, they differ only by the
   * time outside.
   */
  public TruncatedValue longRun(Real mean, GrowthBound function) {
    double crossings = analysis.stationary().probability(fringe).upper();
    if (crossings > 0 && isTooShort(edges, function)) {
      return new TruncatedValue(mean, Double.POSITIVE_INFINITY);
    }
    boolean skipFree =
        edges.stream()
            .allMatch(
                edge -> edge.side.tail().phases() == 1 && edge.side.tail().longestFall() <= 1);
    Detour detour = skipFree ? new Detour(0, 1) : detour(edges, likeliest(fringe));
    if (Double.isInfinite(detour.crossings)) {
      return new TruncatedValue(mean, Double.POSITIVE_INFINITY);
    }
    if (crossings == 0) {
      return TruncatedValue.of(mean);
    }
    var both = new Detour(2 * detour.inside + 1, detour.crossings);
    double time = TruncatedValue.times(crossings, sum(both, edges, GrowthBound.UNIT));
    double own = TruncatedValue.times(crossings, sum(both, edges, function));
    // Beyond a half this still holds for a bounded function, as it then exceeds both means
    // together.
    boolean holds = time <= 0.5 || (function.degree() == 0 && Double.isFinite(time));
    return new TruncatedValue(
        mean, holds ? 2 * (own + time * mean.plain().abs().upper()) : Double.POSITIVE_INFINITY);
  }

  /**
   * The same for a mean that has a derivative. The two chains' means differ by the fringe's shares
   * times a difference of the true chain's Poisson solution, whose derivative {@link SlopeBounds}
   * bounds.
   */
  public TruncatedValue longRun(
      Real mean, GrowthBound function, SlopeBounds.@Nullable RewardSlope slope) {
    TruncatedValue value = longRun(mean, function);
    if (value.cutOff() == 0 || Double.isInfinite(value.cutOff())) {
      return value;
    }
    var bounds = new SlopeBounds(this);
    BitSet home = likeliest(fringe);
    Detour one = detour(edges, home);
    var both = new Detour(2 * one.inside + one.crossings, one.crossings);
    double crossings = 2 * analysis.stationary().probability(fringe).upper();
    GrowthBound centred =
        function.plus(new GrowthBound(mean.plain().abs().upper() + value.cutOff(), 0));
    double time = TruncatedValue.times(crossings, sum(both, edges, GrowthBound.UNIT));
    double own =
        TruncatedValue.times(bounds.ofChances(), sum(both, edges, centred))
            + bounds.ofTotal(both, edges, home, centred, bounds.of(slope));
    double error = TruncatedValue.times(crossings, own) + time * Dual.slope(mean).abs().upper();
    return bounds.widened(value, time > 0.5 ? Double.POSITIVE_INFINITY : 2 * error);
  }

  /** The likeliest state in the long run, apart from some. */
  BitSet likeliest(BitSet apart) {
    Vector law = analysis.stationary().probabilities();
    int best = apart.nextClearBit(0);
    for (int state = best; state < size(); state++) {
      best = !apart.get(state) && law.values()[state] > law.values()[best] ? state : best;
    }
    return BitSets.of(best);
  }

  /**
   * Bounds on the way from the fringe to a target.
   *
   * @param inside the mean time spent inside the edges
   * @param crossings the mean number of excursions beyond them, the first included
   */
  record Detour(double inside, double crossings) {}

  /** Each return gives a new try at the target, so the number of tries is at most geometric. */
  Detour detour(List<Edge> crossed, BitSet target) {
    BitSet ends = BitSets.union(target, fringe);
    double chance = 1;
    double time = 0;
    for (int entry : entries(crossed).stream().toArray()) {
      chance = Math.min(chance, analysis.reach(InitialLaw.at(entry), target, fringe).lower());
      if (chance <= 0) {
        break;
      }
      time = Math.max(time, analysis.passage(InitialLaw.at(entry), ends).mean().value());
    }
    if (chance > 0 && Double.isFinite(time)) {
      return new Detour(2 * time / chance, 1 / chance);
    }
    if (crossed.get(0).last - crossed.get(0).core > AMPLE_MARGIN) {
      throw new Undecided("its far states are not shown to lead to the same place");
    }
    return new Detour(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  private static LyapunovFunction lyapunov(List<Edge> crossed, GrowthBound function) {
    return ClassifiedTail.lyapunov(crossed.stream().map(Edge::side).toList(), function.degree());
  }

  /** Whether an edge lies short of where the Lyapunov function for a function holds. */
  private static boolean isTooShort(List<Edge> crossed, GrowthBound function) {
    long from = lyapunov(crossed, function).from();
    return crossed.stream().anyMatch(edge -> edge.reentry() < from);
  }

  /** Bounds the mean sum of the size of a function along a detour. */
  double sum(Detour detour, List<Edge> crossed, GrowthBound function) {
    if (isTooShort(crossed, function)) {
      return Double.POSITIVE_INFINITY;
    }
    LyapunovFunction lyapunov = lyapunov(crossed, function);
    double farthest = farthest();
    double nearest = farthest;
    for (Edge edge : crossed) {

      nearest = Math.min(nearest, Math.max(0, edge.reentry() - edge.side.tail().longestFall()));
    }

    // From 1 on, 1 + t is at most 2 t.
    double outside = function.upTo(1) * lyapunov.fall(farthest, nearest);
    double sum = detour.inside * function.upTo(farthest) + detour.crossings * outside;
    return Double.isNaN(sum) ? Double.POSITIVE_INFINITY : 2 * sum;
  }

  /**
   * Bounds the mean sum of the size of a function until a target is met, from any state of the
   * whole chain.
   *
   * @param inside bounds that sum from a listed state, until the target or the fringe is met
   */
  public GrowthBound totalUntil(BitSet target, GrowthBound function, double inside) {
    return totalUntil(detour(edges, target), edges, function, inside);
  }

  /** The same from any state to which a detour can lead. */
  GrowthBound toCome(Detour detour, List<Edge> crossed, BitSet target, GrowthBound function) {
    BitSet ends = BitSets.union(target, fringe);
    double longest =
        after(entries(crossed).stream().toArray(), ends).stream()
            .mapToDouble(state -> analysis.passage(InitialLaw.at(state), ends).mean().upper())
            .max()
            .orElse(0);
    return totalUntil(detour, crossed, function, longest * function.upTo(farthest()));
  }

  private GrowthBound totalUntil(
      Detour detour, List<Edge> crossed, GrowthBound function, double inside) {
    GrowthBound outside = lyapunov(crossed, function).growth();
    double listed = inside + sum(detour, crossed, function);
    return new GrowthBound(listed + function.upTo(1) * outside.size(), outside.degree());
  }
}
