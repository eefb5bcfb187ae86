package dev.mkv.numeric.infinite;

import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Bounds whether and when a chain on the whole numbers arrives in a target, from a finite {@link
 * LineSegment} of it and what is proved of its tails.
 */
public final class HittingBounds {
  /** Which of the states beyond the core of a side (see {@link LineSegment.Edge}) are in a set. */
  public enum Share {
    NONE,
    ALL,
    UNKNOWN
  }

  /** A set of states: those of the segment, and its share of the side in each direction. */
  public record Place(BitSet states, IntFunction<Share> beyond) {
    private Share on(LineSegment.Edge edge) {
      return beyond.apply(edge.side().tail().direction());
    }
  }

  private final LineSegment segment;
  private final ChainAnalysis analysis;
  private final InitialLaw start;
  private final Place target;
  private final Place avoided;
  private final BitSet reached;

  /** The fringe from which the chain may still arrive, other than by a return against the drift. */
  private final BitSet open = new BitSet();

  /** The states that count as a miss: avoided, cut off from the target, or lost to a drift. */
  private final BitSet missed;

  /** The edges that the chain may cross before it arrives or is stopped. */
  private final List<LineSegment.Edge> crossed = new ArrayList<>();

  public HittingBounds(LineSegment segment, InitialLaw start, Place target, Place avoided) {
    this.segment = segment;
    this.start = start;
    this.target = target;
    this.avoided = avoided;
    analysis = segment.analysis;
    BitSet stops = BitSets.union(target.states, avoided.states);
    for (LineSegment.Edge edge : segment.edges) {
      if (!isLost(edge)) {
        open.or(segment.fringe(edge));
      }
    }
    open.andNot(stops);
    missed = segment.cutOffFrom(BitSets.union(target.states, open), avoided.states);
    reached = segment.after(start.states(), stops);
    BitSet possible = BitSets.difference(reached, stops);
    for (int round = 0; round < segment.edges.size(); round++) {
      cross(possible);
      possible = segment.after(segment.entries(crossed).stream().toArray(), stops);
      possible.andNot(stops);
    }
  }

  private void cross(BitSet possible) {
    for (LineSegment.Edge edge : segment.edges) {
      boolean stopped = target.on(edge) == Share.ALL || avoided.on(edge) == Share.ALL;
      if (!stopped
          && !crossed.contains(edge)
          && (leaps() || possible.intersects(segment.fringe(edge)))) {
        crossed.add(edge);
      }
    }
  }

  /** Whether the chain may jump from beyond one edge to beyond the other. */
  private boolean leaps() {
    return crossed.stream().anyMatch(edge -> Double.isInfinite(edge.side().tail().longestFall()));
  }

  private boolean isLost(LineSegment.Edge edge) {
    return edge.side().kind() == RecurrenceClass.TRANSIENT && target.on(edge) == Share.NONE;
  }

  /** The probability of arriving, or else of never arriving. */
  public TruncatedValue chance(boolean arriving) {
    TruncatedValue contrary = outcome(!arriving);
    return contrary.value().isZero() && contrary.cutOff() == 0
        ? TruncatedValue.of(Rational.ONE)
        : outcome(arriving);
  }

  private TruncatedValue outcome(boolean arriving) {
    double returnLaw = 0;
    for (LineSegment.Edge edge : crossed) {
      if (isLost(edge) && edge.side().tail().longestFall() > 0) {
        returnLaw += edge.side().escape().chanceBack(edge.last(), edge.core());
      }
    }
    Real inside = ending(start, arriving);
    if (!reached.intersects(open)) {
      return new TruncatedValue(inside, returnLaw);
    }
    Real leaving = leaving();
    Real later = later(arriving);
    return new TruncatedValue(
        inside.plus(leaving.times(Rational.of(later.value()))),
        returnLaw + TruncatedValue.times(leaving.upper(), later.bound()));
  }

  private Real leaving() {
    return analysis.reach(start, open, BitSets.union(target.states, missed));
  }

  /** The chance of an outcome before the open fringe. */
  private Real ending(InitialLaw from, boolean arriving) {
    return arriving
        ? analysis.reach(from, target.states, BitSets.union(missed, open))
        : analysis.reach(from, missed, BitSets.union(target.states, open));
  }

  /**
   * The chance of an outcome from the open fringe. A chain that is sure to come back tries again
   * from some entry, so this lies between the least and the greatest share of that outcome there.
   */
  private Real later(boolean arriving) {
    List<LineSegment.Edge> returning = new ArrayList<>(crossed);
    returning.removeIf(edge -> isLost(edge) && !leaps());
    for (LineSegment.Edge edge : returning) {
      if (!edge.side().kind().returns()
          || target.on(edge) != Share.NONE
          || avoided.on(edge) != Share.NONE) {
        return Real.within(0.5, 0.5);
      }
    }
    double low = 1;
    double high = 0;
    for (int entry : segment.entries(returning).stream().toArray()) {
      Real share = share(InitialLaw.at(entry), arriving);
      low = Math.min(low, Math.max(0, share.lower()));
      high = Math.max(high, Math.min(1, share.upper()));
    }
    return low == high
        ? Rational.of(low)
        : Real.within((low + high) / 2, (high - low) / 2 + Math.ulp(high));
  }

  private Real share(InitialLaw entry, boolean arriving) {
    Real own = ending(entry, arriving);
    Real other = ending(entry, !arriving);
    if (own.isZero() && other.isZero()) {
      // If no try ever ends, the chain never arrives.
      return arriving ? Rational.ZERO : Rational.ONE;
    }
    if (own.isZero() || other.isZero()) {
      return own.isZero() ? Rational.ZERO : Rational.ONE;
    }
    Real both = own.plus(other);
    return both.hasSign() ? own.dividedBy(both) : Real.within(0.5, 0.5);
  }

  /** The mean of the time of arrival, or else its variance. No state may be avoided. */
  public TruncatedValue moment(boolean variance) {
    if (reached.intersects(missed) || crossed.stream().anyMatch(this::takesForever)) {
      return TruncatedValue.of(Real.infinity());
    }
    TimeLaw inside = analysis.passage(start, BitSets.union(target.states, open));
    Real value = variance ? inside.variance() : inside.mean();
    if (!reached.intersects(open)) {
      return TruncatedValue.of(value);
    }
    LineSegment.Detour detour = detour();
    double leaving = leaving().upper();
    double rest = segment.sum(detour, crossed, GrowthBound.UNIT);
    double more = TruncatedValue.times(leaving, rest);
    if (!variance || Double.isInfinite(rest)) {
      return new TruncatedValue(value, more);
    }
    // The mean square of a time is at most twice the mean sum, along the way, of the time to come.
    LyapunovFunction lyapunov =
        ClassifiedTail.lyapunov(crossed.stream().map(LineSegment.Edge::side).toList(), 0);
    var toCome = new GrowthBound(longestInside() + rest + 2 * lyapunov.scale(), lyapunov.power());
    double square = TruncatedValue.times(leaving, 2 * segment.sum(detour, crossed, toCome));
    double root = Math.sqrt(value.upper()) + inside.mean().upper();
    return new TruncatedValue(value, 2 * root * (Math.sqrt(square) + more) + square + more * more);
  }

  /**
   * A sum of rewards until the arrival, from its mean on the segment. There, too, a step onto the
   * fringe starts a detour, so the two differ by at most twice its bound.
   */
  public TruncatedValue total(Supplier<Real> onSegment, Supplier<GrowthBound> reward) {
    if (reached.intersects(missed)) {
      throw new Undecided("it may never get there");
    }
    if (!reached.intersects(open)) {
      return TruncatedValue.of(onSegment.get());
    }
    LineSegment.Detour detour = detour();
    double rest =
        segment.sum(
            new LineSegment.Detour(detour.inside() + detour.crossings(), detour.crossings()),
            crossed,
            reward.get());
    return new TruncatedValue(
        Double.isFinite(rest) ? onSegment.get() : Rational.ZERO,
        TruncatedValue.times(leaving().upper(), 2 * rest));
  }

  private LineSegment.Detour detour() {
    if (crossed.isEmpty()
        || crossed.stream().anyMatch(edge -> edge.side().kind() != RecurrenceClass.POSITIVE)) {
      throw new Undecided("the time that it spends far out is not bounded");
    }
    return segment.detour(crossed, target.states);
  }

  private boolean takesForever(LineSegment.Edge edge) {
    return edge.side().kind() == RecurrenceClass.NULL
        && target.on(edge) == Share.NONE
        && reached.intersects(segment.fringe(edge));
  }

  /** The longest mean time to the target or the fringe, from where a detour can lead. */
  private double longestInside() {
    BitSet ends = BitSets.union(target.states, segment.fringe);
    BitSet visited = segment.after(segment.entries(crossed).stream().toArray(), ends);
    return visited.stream()
        .mapToDouble(state -> analysis.passage(InitialLaw.at(state), ends).mean().upper())
        .max()
        .orElse(0);
  }
}
