package dev.mkv.numeric.infinite;

import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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

  /**
   * A set of states: those of the segment, and its share of each phase on the side in each
   * direction.
   */
  public record Place(BitSet states, IntFunction<List<Share>> beyond) {
    /** Its share of all the phases together. */
    private Share on(LineSegment.Edge edge) {
      List<Share> shares = beyond.apply(edge.direction());
      return shares.stream().allMatch(shares.get(0)::equals) ? shares.get(0) : Share.UNKNOWN;
    }

    /** The phases of which it has this share. */
    BitSet phases(LineSegment.Edge edge, Share share) {
      List<Share> shares = beyond.apply(edge.direction());
      return BitSets.of(
          IntStream.range(0, shares.size()).filter(k -> shares.get(k) == share).toArray());
    }
  }

  /** How often the bounds of two sides are made from each other. */
  private static final int ROUNDS = 4;

  private final LineSegment segment;

  /** Gives the answers from the start, which may have derivatives. */
  private final ChainAnalysis analysis;

  private final InitialLaw start;
  private final Place target;
  private final Place avoided;

  /** The segment's edges, each with its tail as this question sees it. */
  private final List<LineSegment.Edge> edges;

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
    analysis = segment.solved;
    BitSet stops = BitSets.union(target.states, avoided.states);
    edges = segment.edges.stream().map(this::stopping).toList();
    for (LineSegment.Edge edge : edges) {
      BitSet lost = lostPhases(edge);
      open.or(segment.fringe(edge, phase -> !lost.get(phase)));
    }
    open.andNot(stops);
    missed = segment.cutOffFrom(BitSets.union(target.states, open), avoided.states);
    reached = segment.after(start.states(), stops);
    BitSet possible = BitSets.difference(reached, stops);
    for (int round = 0; round < edges.size(); round++) {
      cross(possible);
      possible = segment.after(segment.entries(crossed).stream().toArray(), stops);
      possible.andNot(stops);
    }
  }

  /** The phases in which the question is over, or else the chain never moves again. */
  private BitSet finalPhases(LineSegment.Edge edge) {
    BitSet phases = BitSets.union(target.phases(edge, Share.ALL), avoided.phases(edge, Share.ALL));
    phases.or(edge.side().tail().absorbing());
    return phases;
  }

  /**
   * An edge whose tail ends in the {@link #finalPhases}, if that shows an excursion to be short
   * where the tail alone does not. Fails as {@link Undecided} if neither has a recurrence class.
   */
  private LineSegment.Edge stopping(LineSegment.Edge edge) {
    ClassifiedTail side = edge.side();
    if (side.tail().phases() > 1 && side.kind() != RecurrenceClass.POSITIVE) {
      BitSet phases = finalPhases(edge);
      boolean apart = segment.edges.size() == 1 && !phases.isEmpty();
      if (apart && side.stoppedIn(phases).kind() == RecurrenceClass.POSITIVE) {
        ClassifiedTail stopped = side.stoppedIn(phases);
        return new LineSegment.Edge(stopped, Math.max(edge.core(), stopped.core()), edge.last());
      }
    }
    if (side.kind() == RecurrenceClass.UNKNOWN) {
      throw new Undecided(side.verdict().reason());
    }
    return edge;
  }

  /** The phases from which the chain, far out, can arrive only by coming back against the drift. */
  private BitSet lostPhases(LineSegment.Edge edge) {
    BitSet lost = beyondTarget(edge);
    lost.stream()
        .filter(phase -> !edge.side().escapesIn(phase))
        .boxed()
        .toList()
        .forEach(lost::clear);
    return lost;
  }

  /** The phases from which the chain cannot arrive without coming back. */
  private BitSet beyondTarget(LineSegment.Edge edge) {
    int phases = edge.side().tail().phases();
    BitSet touched = BitSets.complement(target.phases(edge, Share.NONE), phases);
    return BitSets.complement(edge.side().drift.paths.leadingTo(touched), phases);
  }

  private void cross(BitSet possible) {
    for (LineSegment.Edge edge : edges) {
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
    return lostPhases(edge).cardinality() == edge.side().tail().phases();
  }

  /** The probability of arriving, or else of never arriving. */
  public TruncatedValue chance(boolean arriving) {
    TruncatedValue contrary = outcome(!arriving);
    return contrary.value().isZero() && contrary.cutOff() == 0
        ? TruncatedValue.of(Rational.ONE)
        : outcome(arriving);
  }

  private TruncatedValue outcome(boolean arriving) {
    TruncatedValue chance = bracketed(arriving);
    return isVaried() && chance.cutOff() > 0 ? withSlope(chance, arriving) : chance;
  }

  /** Whether the weights or the start have derivatives. */
  private boolean isVaried() {
    return segment.isAugmented() || Augmented.among(start.masses()) != null;
  }

  private SlopeBounds slopeBounds() {
    var bounds = new SlopeBounds(segment);
    start.masses().forEach(bounds::include);
    return bounds;
  }

  /** A chance, with a bound on what the segment leaves out of its derivative. */
  private TruncatedValue withSlope(TruncatedValue chance, boolean arriving) {
    SlopeBounds bounds = slopeBounds();
    List<LineSegment.Edge> returning = returning();
    double retried = 0;
    if (!returning.isEmpty() && later(returning, arriving).bound() > 0) {
      requirePositive(returning);
      LineSegment.Detour detour = segment.detour(returning, BitSets.union(target.states, missed));
      retried = segment.sum(detour, returning, bounds.drift(returning, GrowthBound.UNIT));
    }
    double error = TruncatedValue.times(bounds.ofChances(), chance.cutOff());
    for (LineSegment.Edge edge : crossed) {
      if (isLost(edge) && edge.side().tail().longestFall() > 0) {
        error += 2 * bounds.ofReturn(edge, bounds.ofChances() + retried);
      }
    }
    return bounds.widened(chance, error + TruncatedValue.times(leaving().plain().upper(), retried));
  }

  /** The crossed edges beyond which the question may stay open. */
  private List<LineSegment.Edge> returning() {
    return crossed.stream().filter(edge -> !isLost(edge) || leaps()).toList();
  }

  private TruncatedValue bracketed(boolean arriving) {
    double returnLaw = 0;
    for (LineSegment.Edge edge : crossed) {
      if (!lostPhases(edge).isEmpty() && edge.side().tail().longestFall() > 0) {
        returnLaw += edge.side().escape().chanceBack(edge.last(), edge.core());
      }
    }
    Real inside = ending(start, arriving);
    if (!reached.intersects(open)) {
      return new TruncatedValue(inside, returnLaw);
    }
    List<LineSegment.Edge> returning = returning();
    Real later = later(returning, arriving);
    if (returning.size() == 2 && !leaps() && returning.stream().allMatch(this::isRetried)) {
      return onBothSides(inside, later, arriving);
    }
    return withFringe(new TruncatedValue(inside, returnLaw), leaving(), later);
  }

  /** A chance, plus that of meeting some of the fringe times that of the outcome from there. */
  private static TruncatedValue withFringe(TruncatedValue chance, Real leaving, Real later) {
    return new TruncatedValue(
        chance.value().plus(leaving.times(Rational.of(later.value()))),
        chance.cutOff() + TruncatedValue.times(leaving.plain().upper(), later.bound()));
  }

  /** Whether an excursion beyond an edge is sure to come back with the question still open. */
  private boolean isRetried(LineSegment.Edge edge) {
    return edge.side().kind().returns()
        && target.on(edge) == Share.NONE
        && avoided.on(edge) == Share.NONE;
  }

  /**
   * The chance of an outcome where the chain comes back from either side. Each side has its own
   * bounds: a try from one of its entries ends in an outcome or on the other side's fringe.
   */
  private TruncatedValue onBothSides(Real inside, Real either, boolean arriving) {
    Real[] later = {either, either};
    for (int round = 0; round < 2 * ROUNDS && either.bound() > 0; round++) {
      LineSegment.Edge edge = crossed.get(round % 2);
      List<Real> shares = new ArrayList<>();
      for (int state : segment.entries(List.of(edge)).stream().toArray()) {
        InitialLaw entry = InitialLaw.at(state);
        Real own = ending(entry, arriving).plain();
        Real across = leaving(entry, crossed.get(1 - round % 2)).plain();
        Real all = own.plus(across).plus(ending(entry, !arriving).plain());
        shares.add(
            all.lower() > 0 ? own.plus(across.times(later[1 - round % 2])).dividedBy(all) : either);
      }
      later[round % 2] = hull(shares);
    }
    TruncatedValue chance = TruncatedValue.of(inside);
    for (int k = 0; k < later.length; k++) {
      chance = withFringe(chance, leaving(start, crossed.get(k)), later[k]);
    }
    return chance;
  }

  /** A probability that lies between the least and the greatest of some. */
  private static Real hull(List<Real> chances) {
    double low = Math.max(0, chances.stream().mapToDouble(Real::lower).min().orElse(0));
    double high = Math.min(1, chances.stream().mapToDouble(Real::upper).max().orElse(1));
    return low == high && (low == 0 || low == 1)
        ? Rational.of(low)
        : Real.within((low + high) / 2, (high - low) / 2 + Math.ulp(high));
  }

  /** The chance that the question is still open at the fringe, and that it is this edge's. */
  private Real leaving(InitialLaw from, LineSegment.Edge edge) {
    BitSet others = BitSets.difference(open, segment.fringe(edge));
    others.or(BitSets.union(target.states, missed));
    return analysis.reach(from, BitSets.intersection(open, segment.fringe(edge)), others);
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
  private Real later(List<LineSegment.Edge> returning, boolean arriving) {
    List<Real> shares = new ArrayList<>();
    for (LineSegment.Edge edge : returning) {
      if (!edge.side().kind().returns() || edge.core() > edge.last()) {
        return Real.within(0.5, 0.5);
      }
      // The question may also be settled out there, either way.
      if (target.on(edge) != Share.NONE) {
        shares.add(Real.of(arriving ? 1 : 0));
      }
      if (avoided.on(edge) != Share.NONE || maySettleElsewhere(edge)) {
        shares.add(Real.of(arriving ? 0 : 1));
      }
    }
    for (int entry : segment.entries(returning).stream().toArray()) {
      shares.add(share(InitialLaw.at(entry), arriving));
    }
    return hull(shares);
  }

  /** Whether the chain may be absorbed beyond an edge, outside the target. */
  private boolean maySettleElsewhere(LineSegment.Edge edge) {
    TailMoves own = segment.edges.get(edges.indexOf(edge)).side().tail();
    return !BitSets.difference(own.absorbing(), target.phases(edge, Share.ALL)).isEmpty();
  }

  private Real share(InitialLaw entry, boolean arriving) {
    Real own = ending(entry, arriving).plain();
    Real other = ending(entry, !arriving).plain();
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
    double leaving = leaving().plain().upper();
    double rest = segment.sum(detour, crossed, GrowthBound.UNIT);
    double more = TruncatedValue.times(leaving, rest);
    if (Double.isInfinite(rest)) {
      return new TruncatedValue(value, more);
    }
    if (!variance) {
      return withSlope(new TruncatedValue(value, more), detour, GrowthBound.UNIT, null);
    }
    if (isVaried()) {
      throw new Undecided(
          "the derivative of a variance is not bounded far out", Undecided.RESTRICT);
    }
    // The mean square of a time is at most twice the mean sum, along the way, of the time to come.
    GrowthBound toCome = segment.toCome(detour, crossed, target.states, GrowthBound.UNIT);
    double square = TruncatedValue.times(leaving, 2 * segment.sum(detour, crossed, toCome));
    double root = Math.sqrt(value.upper()) + inside.mean().upper();
    return new TruncatedValue(value, 2 * root * (Math.sqrt(square) + more) + square + more * more);
  }

  /**
   * A sum of rewards until the arrival, from its mean on the segment. There, too, a step onto the
   * fringe starts a detour, so the two differ by at most twice its bound.
   */
  public TruncatedValue total(
      Supplier<Real> onSegment,
      Supplier<GrowthBound> reward,
      Supplier<SlopeBounds.@Nullable RewardSlope> slope) {
    if (reached.intersects(missed)) {
      throw new Undecided("it may never get there");
    }
    if (!reached.intersects(open)) {
      return TruncatedValue.of(onSegment.get());
    }
    LineSegment.Detour one = detour();
    var detour = new LineSegment.Detour(one.inside() + one.crossings(), one.crossings());
    double rest = segment.sum(detour, crossed, reward.get());
    if (Double.isInfinite(rest)) {
      return new TruncatedValue(Rational.ZERO, rest);
    }
    double cutOff = TruncatedValue.times(leaving().plain().upper(), 2 * rest);
    return withSlope(
        new TruncatedValue(onSegment.get(), cutOff), detour, reward.get(), slope.get());
  }

  /** A total, with a bound on what the segment leaves out of its derivative, if it has one. */
  private TruncatedValue withSlope(
      TruncatedValue total,
      LineSegment.Detour detour,
      GrowthBound reward,
      SlopeBounds.@Nullable RewardSlope slope) {
    if (!isVaried() && slope == null) {
      return total;
    }
    SlopeBounds bounds = slopeBounds();
    double later = bounds.ofTotal(detour, crossed, target.states, reward, bounds.of(slope));
    return bounds.widened(
        total,
        TruncatedValue.times(bounds.ofChances(), total.cutOff())
            + TruncatedValue.times(leaving().plain().upper(), 2 * later));
  }

  /** A total by {@link FoldedRewards}, where its bound above is finite but too wide. */
  public Optional<TruncatedValue> foldedTotal(FoldedRewards folded, FoldedRewards.Reward reward) {
    return isFoldable() ? folded.total(start, target.states, reward) : Optional.empty();
  }

  /** The same for the variance of the time. */
  public Optional<TruncatedValue> foldedVariance(FoldedRewards folded) {
    return isFoldable() ? folded.variance(start, target.states) : Optional.empty();
  }

  private boolean isFoldable() {
    return target.on(edges.get(0)) == Share.NONE && !reached.intersects(missed);
  }

  private LineSegment.Detour detour() {
    requirePositive(crossed);
    if (crossed.isEmpty() || crossed.stream().anyMatch(this::maySettleElsewhere)) {
      throw unboundedTime();
    }
    return segment.detour(crossed, target.states);
  }

  private static void requirePositive(List<LineSegment.Edge> some) {
    if (some.stream().anyMatch(edge -> edge.side().kind() != RecurrenceClass.POSITIVE)) {
      throw unboundedTime();
    }
  }

  private static Undecided unboundedTime() {
    return new Undecided("the time that it spends far out is not bounded");
  }

  private boolean takesForever(LineSegment.Edge edge) {
    BitSet apart = beyondTarget(edge);
    return reached.intersects(
        segment.fringe(edge, phase -> apart.get(phase) && edge.side().lingersIn(phase)));
  }
}
