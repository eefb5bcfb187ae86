package dev.mkv.numeric.infinite;

import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.ExpectedReward;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sums rewards over a tail with constant weights, from a segment that holds little of its mass.
 *
 * <p>Adding the drift of a {@link TailPotential} to a reward changes neither its long-run mean nor
 * its total until a target, and makes it 0 beyond the core: the reward is <em>folded</em> into the
 * core. What the segment then leaves out is only the phase in which an excursion comes back. So the
 * error falls as fast as the phases forget their past, however near the load is to 1.
 */
public final class FoldedRewards {
  /** A reward at the segment's states, and its formulas on the tail. */
  public record Reward(Vector listed, PhaseFormulas far) {}

  /** A reward counts as rounding error if it is nowhere this many times its largest bound. */
  private static final double NOISE_SCALE = 1e10;

  private final LineSegment segment;
  private final ChainAnalysis analysis;
  private final LineSegment.Edge edge;
  private final long fall;
  private final int[] entries;

  private FoldedRewards(LineSegment segment) {
    this.segment = segment;
    analysis = segment.analysis;
    edge = segment.edges.get(0);
    fall = (long) edge.side().tail().longestFall();
    entries = segment.entries(segment.edges).stream().toArray();
  }

  /** The method for a segment, if it has one tail, and that has a {@link TailPotential}. */
  public static Optional<FoldedRewards> of(LineSegment segment) {
    ClassifiedTail side = segment.edges.get(0).side();
    TailMoves tail = side.tail();
    boolean applies =
        segment.edges.size() == 1
            && !segment.isAugmented()
            && side.kind() == RecurrenceClass.POSITIVE
            && tail.isLocal()
            && !tail.isHeld()
            && Double.isFinite(tail.longestFall())
            && side.drift.classes().size() == 1
            && tail.moves().stream().allMatch(move -> move.weight().constant() != null);
    return applies ? Optional.of(new FoldedRewards(segment)) : Optional.empty();
  }

  /** The stationary mean of a reward, if this segment gives a bound on it. */
  public Optional<TruncatedValue> longRun(Reward reward) {
    StateLaw law = analysis.stationary();
    double crossings = law.probability(segment.fringe).upper();
    if (crossings == 0 || !isFoldable(reward.far)) {
      return Optional.empty();
    }
    // A home at the top of the core keeps the totals until it small, and so their rounding errors.
    BitSet apart = BitSets.complement(segment.beyond(edge, edge.core() - fall), segment.size());
    apart.or(segment.beyond(edge, edge.core()));
    BitSet home = segment.likeliest(apart);
    if (law.probability(home).isZero() || !endsSurely(home)) {
      return Optional.empty();
    }
    var time = new Folded(time(), home, edge.core());
    long cut = Math.max(edge.core(), reward.far.from());
    // With a guess at the mean taken off, the potential is small, and so are the rounding errors.
    double ratio = new Folded(reward, home, cut).mean().value() / time.mean().value();
    Real guess = Rational.of(Double.isFinite(ratio) ? ratio : 0);
    var centred =
        new Reward(
            Pointwise.minus(reward.listed, guess),
            reward.far.with(
                PhaseFormulas.constant(guess, edge.side().tail().phases()), TailFunction::minus));
    TruncatedValue excess = new Folded(centred, home, cut).overCycle(crossings);
    TruncatedValue length = time.overCycle(crossings);
    double least = length.value().lower() - length.cutOff();
    if (least <= 0) {
      return Optional.empty();
    }
    Real rest = excess.value().dividedBy(length.value());
    double cutOff = (excess.cutOff() + length.cutOff() * rest.abs().upper()) / least;
    return Optional.of(new TruncatedValue(guess.plus(rest), cutOff));
  }

  /** The direction of the tail. */
  public int direction() {
    return edge.direction();
  }

  /** The reward of 1 in each step or unit of time. */
  private Reward time() {
    return new Reward(
        Pointwise.constant(Rational.ONE, segment.size()),
        PhaseFormulas.constant(Rational.ONE, edge.side().tail().phases()));
  }

  /**
   * The total of a reward until a target, if this segment gives a bound on it. The start and the
   * target lie in the core, and the start cannot miss the target short of the fringe.
   */
  Optional<TruncatedValue> total(InitialLaw start, BitSet target, Reward reward) {
    if (!isFoldable(reward.far) || !endsSurely(target)) {
      return Optional.empty();
    }
    return Optional.of(
        new Folded(reward, target, Math.max(edge.core(), reward.far.from())).from(start));
  }

  /**
   * The variance of the time until a target, on the same terms. Its mean square is the total of
   * twice the mean time to come, less 1 in discrete time. Beyond the middle of the segment, that
   * mean is taken to be the potential plus a constant, and the error in this is bounded.
   */
  Optional<TruncatedValue> variance(InitialLaw start, BitSet target) {
    long middle = (edge.core() + edge.reentry()) / 2;
    if (middle - fall <= edge.core() + fall
        || middle + fall > edge.reentry()
        || !endsSurely(target)) {
      return Optional.empty();
    }
    var first = new Folded(time(), target, edge.core());
    int[] sources =
        IntStream.concat(Arrays.stream(start.states()), Arrays.stream(entries)).toArray();
    BitSet visited = BitSets.difference(segment.after(sources, target), target);
    // An excursion beyond the middle ends at one of these, so their bracket holds beyond it.
    List<LongPredicate> entering = edge.side().tail().entries(middle);
    List<Real> ends = new ArrayList<>();
    Real[] toCome = Vectors.zeros(segment.size());
    for (int state : visited.stream().toArray()) {
      long t = segment.distance(edge, state);
      if (t <= middle + fall) {
        Real rest = first.from(InitialLaw.at(state)).value();
        toCome[state] = rest.plus(first.potential(state));
        if (t > middle - fall && entering.get(segment.phase(edge, state)).test(t)) {
          ends.add(rest);
        }
      }
    }
    if (ends.isEmpty()) {
      return Optional.empty();
    }
    TruncatedValue beyond = bracket(ends);
    for (int state : visited.stream().toArray()) {
      if (segment.distance(edge, state) > middle) {
        toCome[state] = beyond.value().plus(first.potential(state));
      }
    }
    TailFunction constant = TailFunction.of(beyond.value());
    List<TailFunction> formulas =
        IntStream.range(0, entering.size())
            .mapToObj(phase -> first.potential.formula(phase).plus(constant))
            .toList();
    var reward = new Reward(Vector.of(toCome), new PhaseFormulas(formulas, middle));
    TruncatedValue half = new Folded(reward, target, middle).from(start);
    TruncatedValue mean = first.from(start);
    Real square = half.value().times(Real.of(2));
    square = analysis.chain().time() == TimeKind.DISCRETE ? square.minus(mean.value()) : square;
    double longest = mean.value().upper() + mean.cutOff();
    double slack = beyond.cutOff() + first.fromFringe().cutOff();
    return Optional.of(
        new TruncatedValue(
            square
                .minus(mean.value().times(mean.value()))
                .plus(Real.within(0, 2 * longest * beyond.value().bound())),
            2 * half.cutOff() + 2 * longest * slack + (2 * longest + 1) * mean.cutOff()));
  }

  private boolean isFoldable(PhaseFormulas far) {
    return Math.max(edge.core(), far.from()) + fall <= edge.reentry()
        && far.formulas().stream()
            .allMatch(f -> f.isPolynomial() && f.degree() <= TailPotential.HIGHEST_DEGREE);
  }

  /** Whether each entry may meet a target before the fringe, and is sure to meet one of them. */
  private boolean endsSurely(BitSet target) {
    return edge.core() + fall <= edge.reentry()
        && Double.isFinite(segment.detour(segment.edges, target).crossings());
  }

  /**
   * A number that lies between the least and the greatest of some. Their disagreement is the
   * cut-off, and their own errors are the value's.
   */
  private static TruncatedValue bracket(List<Real> numbers) {
    double low = numbers.stream().mapToDouble(Real::lower).min().orElseThrow();
    double high = numbers.stream().mapToDouble(Real::upper).max().orElseThrow();
    double apart =
        numbers.stream().mapToDouble(Real::lower).max().orElseThrow()
            - numbers.stream().mapToDouble(Real::upper).min().orElseThrow();
    double cutOff = Math.max(0, apart / 2);
    double rounding = 4 * Math.ulp(Math.max(Math.abs(low), Math.abs(high)));
    return new TruncatedValue(
        Real.within((low + high) / 2, (high - low) / 2 - cutOff + rounding), cutOff);
  }

  /** A reward that is folded into the states whose t is at most {@code cut} plus a fall. */
  private final class Folded {
    final TailPotential potential;
    final Vector rewards;
    private final BitSet target;
    private final long cut;
    private final ExpectedReward inside;
    private @Nullable TruncatedValue fromFringe;

    Folded(Reward reward, BitSet target, long cut) {
      this.target = target;
      this.cut = cut;
      potential = new TailPotential(edge.side().drift, reward.far.formulas(), cut);
      rewards = Vector.of(segment.size(), state -> fold(reward.listed, state));
      BitSet stops = BitSets.union(target, segment.fringe);
      Vector earned = Pointwise.on(BitSets.complement(stops, segment.size()), rewards);
      inside = new ExpectedReward(analysis, rates(earned, stops), stops, Rational.ZERO);
    }

    /**
     * A reward that is constant is all rounding error once its mean is taken off, so no solver
     * could vouch for its total. The same amount is then added to its gains and to its losses,
     * which gives its errors a scale and leaves its total alone.
     */
    private RewardRates rates(Vector earned, BitSet stops) {
      RewardRates rates = RewardRates.of(earned);
      double scale =
          NOISE_SCALE
              * IntStream.range(0, earned.size()).mapToDouble(earned::bound).max().orElse(0);
      if (scale == 0
          || !Double.isFinite(scale)
          || Arrays.stream(earned.values()).anyMatch(value -> Math.abs(value) > scale)) {
        return rates;
      }
      Vector floor =
          Pointwise.on(
              BitSets.complement(stops, segment.size()),
              Pointwise.constant(Rational.of(scale), segment.size()));
      return new RewardRates(
          Vectors.combine(Rational.ONE, rates.gains(), Rational.ONE, floor),
          Vectors.combine(Rational.ONE, rates.losses(), Rational.ONE, floor));
    }

    /** The potential beyond the cut, and 0 at the other states. */
    Real potential(int state) {
      long t = segment.distance(edge, state);
      return t > cut ? potential.at(segment.phase(edge, state), t) : Rational.ZERO;
    }

    /**
     * A state's reward plus the drift of {@link #potential}. Beyond the cut these cancel, but for
     * the moves that fall to where the potential is taken to be 0.
     */
    private Real fold(Vector listed, int state) {
      long here = segment.distance(edge, state);
      if (here > cut + fall) {
        return Rational.ZERO;
      }
      Moves moves = analysis.chain().moves();
      Real sum = here > cut ? Rational.ZERO : listed.get(state);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int next = moves.target()[move];
        long there = segment.distance(edge, next);
        if ((here > cut) != (there > cut)) {
          Real across = moves.at(move).times(potential.at(segment.phase(edge, next), there));
          sum = here > cut ? sum.minus(across) : sum.plus(across);
        }
      }
      return sum;
    }

    /**
     * The total from any state of the fringe. The chain comes back to an entry and tries again, so
     * this lies between the entries' totals in a try, each over the chance that the try is the
     * last.
     */
    TruncatedValue fromFringe() {
      if (fromFringe == null) {
        List<Real> totals = new ArrayList<>();
        for (int state : entries) {
          InitialLaw entry = InitialLaw.at(state);
          totals.add(
              inside.forever(entry).dividedBy(analysis.reach(entry, target, segment.fringe)));
        }
        fromFringe = bracket(totals);
      }
      return fromFringe;
    }

    /** The mean of the folded reward in the segment's long run. */
    Real mean() {
      return analysis.stationary().probabilities().dot(rewards);
    }

    /**
     * The true chain's total over a cycle from the target, on the scale of {@link #mean}. The two
     * differ by the fringe's share times the width of the bracket, which one entry leaves at 0.
     */
    TruncatedValue overCycle(double crossings) {
      if (entries.length == 1) {
        return TruncatedValue.of(mean());
      }
      return new TruncatedValue(
          mean().plus(Real.within(0, 2 * crossings * fromFringe().value().bound())),
          TruncatedValue.times(crossings, 2 * fromFringe().cutOff()));
    }

    /** The total of the folded reward from a start. */
    TruncatedValue from(InitialLaw start) {
      Real leaving = analysis.reach(start, segment.fringe, target);
      return new TruncatedValue(
          inside.forever(start).plus(leaving.times(fromFringe().value())),
          TruncatedValue.times(leaving.upper(), fromFringe().cutOff()));
    }
  }
}
