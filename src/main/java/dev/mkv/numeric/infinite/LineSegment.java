package dev.mkv.numeric.infinite;

import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.ClassStructure;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongPredicate;

/**
 * A chain on the whole numbers, listed up to an edge on each tail. The states one move past an edge
 * are its fringe, and each of them has one move, of weight 1, back to that edge.
 */
public final class LineSegment {
  /**
   * Where a tail is truncated.
   *
   * @param core the t beyond which the rules and the question no longer change
   * @param last the t of the last state that has its own row
   */
  public record Edge(ClassifiedTail side, long core, long last) {}

  /** With so many states past the core, a state that is cut off from others will stay so. */
  private static final int AMPLE_MARGIN = 1000;

  final ChainAnalysis analysis;
  final List<Edge> edges;
  final BitSet fringe = new BitSet();
  private final IntToLongFunction position;

  /** Takes the whole number that each state stands for, which must rise with the state's index. */
  public LineSegment(ChainAnalysis analysis, IntToLongFunction position, List<Edge> edges) {
    this.analysis = analysis;
    this.position = position;
    this.edges = edges;
    edges.forEach(edge -> fringe.or(fringe(edge)));
  }

  int size() {
    return analysis.chain().size();
  }

  /** The states at the end of a side whose t meets a condition, which holds from some t on. */
  private BitSet outermost(Edge edge, LongPredicate condition) {
    int direction = edge.side.tail().direction();
    var states = new BitSet();
    for (int k = 0; k < size(); k++) {
      int state = direction > 0 ? size() - 1 - k : k;
      if (!condition.test(direction * position.applyAsLong(state))) {
        break;
      }
      states.set(state);
    }
    return states;
  }

  BitSet fringe(Edge edge) {
    return outermost(edge, t -> t > edge.last);
  }

  /** The states by which the chain may come back from beyond some edges. */
  BitSet entries(List<Edge> crossed) {
    var entries = new BitSet();
    for (Edge edge : crossed) {
      double fall = edge.side.tail().longestFall();
      entries.or(outermost(edge, t -> (double) (edge.last - t) < fall));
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
   */
  public boolean alwaysEnds(BitSet ends) {
    var goals = (BitSet) ends.clone();
    for (Edge edge : edges) {
      if (edge.side.kind() == RecurrenceClass.TRANSIENT) {
        goals.or(fringe(edge));
      }
    }
    BitSet stuck = cutOffFrom(goals, new BitSet());
    stuck.andNot(fringe);
    return stuck.isEmpty();
  }

  /**
   * Whether the whole chain is proved irreducible, given that it returns from each tail: every
   * state leads to one, and that one leads to a band from which one jump, repeated, covers the
   * tail.
   */
  public boolean isIrreducible() {
    int first = fringe.nextClearBit(0);
    for (int state = first; state < size() && position.applyAsLong(state) <= 0; state++) {
      first = fringe.get(state) ? first : state;
    }

    BitSet covered = after(new int[] {first}, new BitSet());
    for (Edge edge : edges) {
      long step = edge.side.tail().stepOut();
      if (step == 0 || edge.core + step > edge.last) {
        return false;
      }
      covered.or(outermost(edge, t -> t > edge.core + step));
    }
    return covered.cardinality() == size() && alwaysEnds(BitSets.of(first));
  }

  /**
   * The mean of a function under the stationary law of the whole chain, from its mean under that of
   * this one. This one has one closed class, and the chain returns from each tail.
   *
   * <p>Over a cycle from the likeliest state, the two chains differ only after a step onto the
   * fringe. Where each tail is left one state at a time, they differ only by the time outside.
   */
  public TruncatedValue longRun(Real mean, GrowthBound function) {
    double crossings = analysis.stationary().probability(fringe).upper();
    boolean skipFree = edges.stream().allMatch(edge -> edge.side.tail().longestFall() <= 1);
    Detour detour = skipFree ? new Detour(0, 1) : detour(edges, likeliest());
    if (Double.isInfinite(detour.crossings)) {
      return new TruncatedValue(mean, Double.POSITIVE_INFINITY);
    }
    if (crossings == 0) {
      return TruncatedValue.of(mean);
    }
    var both = new Detour(2 * detour.inside + 1, detour.crossings);
    double time = TruncatedValue.times(crossings, sum(both, edges, GrowthBound.UNIT));
    double own = TruncatedValue.times(crossings, sum(both, edges, function));
    return new TruncatedValue(
        mean, time > 0.5 ? Double.POSITIVE_INFINITY : 2 * (own + time * mean.abs().upper()));
  }

  private BitSet likeliest() {
    Vector law = analysis.stationary().probabilities();
    int best = fringe.nextClearBit(0);
    for (int state = best; state < size(); state++) {
      best = !fringe.get(state) && law.values()[state] > law.values()[best] ? state : best;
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

  /** Bounds the mean sum of the size of a function along a detour. */
  double sum(Detour detour, List<Edge> crossed, GrowthBound function) {
    LyapunovFunction lyapunov =
        ClassifiedTail.lyapunov(crossed.stream().map(Edge::side).toList(), function.degree());
    double farthest = Math.max(-position.applyAsLong(0), position.applyAsLong(size() - 1));
    double nearest = farthest;
    for (Edge edge : crossed) {
      if (edge.last < lyapunov.from()) {
        return Double.POSITIVE_INFINITY;
      }
      nearest = Math.min(nearest, Math.max(0, edge.last - edge.side.tail().longestFall()));
    }
    double fall = Math.pow(farthest, lyapunov.power()) - Math.pow(nearest, lyapunov.power());
    // From 1 on, 1 + t is at most 2 t.
    double outside = function.upTo(1) * lyapunov.scale() * fall;
    double sum = detour.inside * function.upTo(farthest) + detour.crossings * outside;
    return Double.isNaN(sum) ? Double.POSITIVE_INFINITY : 2 * sum;
  }
}
