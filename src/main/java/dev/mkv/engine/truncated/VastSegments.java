package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.model.infinite.VastLine;
import dev.mkv.model.infinite.VastLine.Segment;
import dev.mkv.model.infinite.VastSide;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.query.LawReading;
import dev.mkv.query.Question;
import dev.mkv.query.StateCondition;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions with no horizon from the segments of a {@link VastLine}. The chain and a
 * segment move alike until the fringe is met. What comes after that is bounded very roughly, by a
 * power of the number of states, since the chance of meeting the fringe falls geometrically as it
 * moves out.
 */
record VastSegments(Model model, VastLine line) {
  /** A segment of this many states that is still mostly left is not widened. */
  private static final int HOPELESS = 1 << 16;

  /** A question about the way to a target. */
  interface Reading {
    TruncatedValue of(Way way);
  }

  static Optional<VastSegments> of(Model model) {
    return VastLine.of(model).map(line -> new VastSegments(model, line));
  }

  /** Answers from the first segment that bounds the rest well enough, if one does. */
  Optional<Real> answer(
      SparseDistribution from, StateCondition target, StateCondition avoided, Reading reading) {
    try {
      for (Segment segment = line.first(from.states());
          segment != null;
          segment = line.wider(segment)) {
        var way = new Way(this, segment, from, target, avoided);
        TruncatedValue estimate = reading.of(way);
        if (Refinement.isSettled(model, estimate)) {
          return Optional.of(estimate.real());
        }
        double leaving = way.leaving();
        if (leaving < ComputeSettings.SMALLEST
            || (leaving > 0.999 && segment.margin() > HOPELESS)) {
          break;
        }
      }
    } catch (Undecided unbounded) {
      return Optional.empty();
    }
    return Optional.empty();
  }

  /**
   * Bounds the mean time from the fringe to some stops, in the chain and in the segment alike. Each
   * return from outside gives a new try, so the number of tries is at most geometric.
   *
   * @param inZone gives the stops of an end zone
   */
  private double timeFromFringe(
      Segment segment, BitSet stops, Function<ListedChain, BitSet> inZone) {
    ListedChain chain = segment.truncation().chain();
    BitSet exits = segment.truncation().exits(stops);
    double outside = 1;
    for (VastSide side : line.sides()) {
      outside = Math.max(outside, side.timeBack(inZone.apply(side.zone().chain())));
    }
    double inside = VastLine.longestTime(chain, segment.entries(), BitSets.union(stops, exits));
    double chance = 1;
    for (int entry : segment.entries().stream().toArray()) {
      if (Double.isInfinite(outside + inside) || chance <= 0) {
        return Double.POSITIVE_INFINITY;
      }
      chance = Math.min(chance, chain.analysis().reach(InitialLaw.at(entry), stops, exits).lower());
    }
    return chance <= 0 ? Double.POSITIVE_INFINITY : 2 * (outside + inside) / chance;
  }

  /** The way from a start to a target, as one segment shows it. */
  record Way(
      VastSegments owner,
      Segment segment,
      SparseDistribution from,
      StateCondition target,
      StateCondition avoided) {
    private ListedChain chain() {
      return segment.truncation().chain();
    }

    private BitSet stops() {
      return Stops.of(target, avoided).in(chain());
    }

    private BitSet exits() {
      return segment.truncation().exits(stops());
    }

    /** Bounds the chance of meeting the fringe before a stop. */
    double leaving() {
      Real chance = chain().analysis().reach(chain().start(from), exits(), stops());
      return chance.isZero() ? 0 : Math.max(chance.upper(), Double.MIN_VALUE);
    }

    /** Bounds the mean time from the fringe to the target. No state may be avoided. */
    private double detour() {
      return owner.timeFromFringe(segment, stops(), target::in);
    }

    /** The time until the target or the fringe. */
    private TimeLaw inside() {
      return chain().analysis().passage(chain().start(from), BitSets.union(stops(), exits()));
    }

    /** The probability of arriving, or else of never arriving. */
    TruncatedValue chance(boolean arriving) {
      ChainAnalysis analysis = chain().analysis();
      InitialLaw start = chain().start(from);
      BitSet goal = target.in(chain());
      if (avoided.isAbsent() && (leaving() == 0 || Double.isFinite(detour()))) {
        // From the fringe the chain is sure to arrive.
        Real never = inside().never();
        return TruncatedValue.of(
            arriving ? analysis.reach(start, BitSets.union(goal, exits()), new BitSet()) : never);
      }
      Real value =
          arriving
              ? analysis.reach(start, goal, BitSets.union(avoided.in(chain()), exits()))
              : inside().never();
      return new TruncatedValue(value, leaving());
    }

    /** The mean of the time of arrival, or else its variance. */
    TruncatedValue moment(boolean variance) {
      TimeLaw inside = inside();
      Real value = variance ? inside.variance() : inside.mean();
      double leaving = leaving();
      if (value.isInfinite() || leaving == 0) {
        return TruncatedValue.of(value);
      }
      if (owner.line.sides().stream().anyMatch(this::mayStayAtEnd)) {
        return TruncatedValue.of(Real.infinity());
      }
      double detour = detour();
      double more = TruncatedValue.times(leaving, detour);
      if (!variance || Double.isInfinite(detour)) {
        return new TruncatedValue(value, more);
      }
      // The mean square of a time is at most twice the square of its longest mean from any state.
      Moves moves = chain().chain().moves();
      BitSet ends = BitSets.union(stops(), exits());
      BitSet visited =
          Reachability.from(moves, segment.entries().stream().toArray(), ends, Long.MAX_VALUE);
      double longest = detour + VastLine.longestTime(chain(), visited, ends);
      double square = TruncatedValue.times(leaving, 2 * longest * longest);
      double root = Math.sqrt(value.upper()) + inside.mean().upper();
      return new TruncatedValue(
          value, 2 * root * (Math.sqrt(square) + more) + square + more * more);
    }

    /** Whether the chain can pass the fringe on a side, and be caught in its end zone. */
    private boolean mayStayAtEnd(VastSide side) {
      long edge = segment.edge(side.direction);
      List<Value> states = chain().states();
      BitSet beyond =
          BitSets.of(
              exits().stream()
                  .filter(index -> side.direction * (states.get(index).asLong() - edge) > 0)
                  .filter(
                      index ->
                          side.direction * (states.get(index).asLong() - side.beforeZone()) <= 0)
                  .toArray());
      return side.traps(target.in(side.zone().chain()))
          && Stops.of(target).noneBetween(owner.model, edge + side.direction, side.beforeZone())
          && !chain()
              .analysis()
              .reach(
                  chain().start(from),
                  beyond,
                  BitSets.union(stops(), BitSets.difference(exits(), beyond)))
              .isZero();
    }

    /** A sum of rewards until the arrival, given how a finite chain works it out. */
    TruncatedValue total(Function<ListedChain, Real> sum, Supplier<GrowthBound> reward) {
      double leaving = leaving();
      double rest = leaving == 0 ? 0 : TruncatedValue.times(detour(), 4 * reward.get().size());
      return new TruncatedValue(
          Double.isFinite(rest) ? sum.apply(chain()) : Rational.ZERO,
          TruncatedValue.times(leaving, rest));
    }
  }

  /** Whether a question is the return to one state of a vast line that cannot be listed. */
  static boolean takesReturn(Question.Arrival question) {
    Model model = question.model();
    return question.kind() == Question.Arrival.Kind.RETURN
        && model.space().packing().boxSize() > StateSet.MAX_STATES
        && question.target().onlyState(model).isPresent()
        && of(model).isPresent();
  }

  /** The long run of a finite chain, if it is a vast line. A whole law is listed if it can be. */
  static Optional<TruncatedLaw> longRun(Question.LongRun question) {
    Model model = question.model();
    boolean listed =
        question.reading().subject() instanceof LawReading.Law
            && model.space().packing().boxSize() <= Enclosure.capacity();
    Optional<TruncatedLaw> law =
        listed ? Optional.empty() : of(model).flatMap(vast -> vast.stationary(question.reading()));
    if (law.isPresent()) {
      // A start that is no state is still an error.
      question.start().find();
      question.start().markImmaterial();
    }
    return law;
  }

  /** The stationary law, if it is proved to be the only one. */
  private Optional<TruncatedLaw> stationary(LawReading reading) {
    try {
      Segment first = line.first(List.of());
      return first == null || Double.isInfinite(cycle(first))
          ? Optional.empty()
          : Optional.of(new Stationary(reading, first));
    } catch (Undecided unbounded) {
      return Optional.empty();
    }
  }

  /**
   * Bounds the mean time from the fringe to the likeliest state of the segment's one closed class.
   */
  private double cycle(Segment segment) {
    ChainAnalysis analysis = segment.truncation().chain().analysis();
    if (analysis.structure().closedClasses().length > 1) {
      return Double.POSITIVE_INFINITY;
    }
    double[] law = analysis.stationary().probabilities().values();
    BitSet fringe = segment.truncation().fringe();
    int likeliest = fringe.nextClearBit(0);
    for (int state = likeliest; state < law.length; state++) {
      likeliest = !fringe.get(state) && law[state] > law[likeliest] ? state : likeliest;
    }
    return timeFromFringe(segment, BitSets.of(likeliest), zone -> new BitSet());
  }

  /** Over a cycle from one state, the chain and a segment differ only after the fringe is met. */
  private final class Stationary extends TruncatedLaw {
    private final Map<Truncation, Segment> segments = new HashMap<>();
    private final Map<Truncation, Double> cycles = new HashMap<>();

    Stationary(LawReading reading, Segment first) {
      super(VastSegments.this.model, reading, first.truncation());
      segments.put(first.truncation(), first);
    }

    @Override
    StateLaw on(Truncation truncation) {
      return truncation.chain().analysis().stationary();
    }

    private Real outside(Truncation truncation) {
      return on(truncation).probability(truncation.fringe());
    }

    @Override
    TruncatedValue judge(Truncation truncation, Real mean, Supplier<GrowthBound> function) {
      Segment segment = segments.get(truncation);
      if (segment == null) {
        return TruncatedValue.of(mean);
      }
      double cycle = cycles.computeIfAbsent(truncation, any -> cycle(segment));
      Real outside = outside(truncation);
      double share =
          outside.isZero() && Double.isFinite(cycle)
              ? 0
              : 2 * Math.max(outside.upper(), Double.MIN_VALUE) * cycle;
      if (share > 0.5) {
        return new TruncatedValue(mean, Double.POSITIVE_INFINITY);
      }
      return new TruncatedValue(mean, TruncatedValue.times(share, 4 * sizeOf(function)));
    }

    private static double sizeOf(Supplier<GrowthBound> function) {
      try {
        return function.get().size();
      } catch (Undecided unbounded) {
        return Double.POSITIVE_INFINITY;
      }
    }

    /** After the last segment that can help comes the whole chain, which may be too large. */
    @Override
    @Nullable Truncation wider(Truncation truncation) {
      Segment segment = segments.get(truncation);
      if (segment == null) {
        return null;
      }
      Segment wider =
          outside(truncation).upper() < ComputeSettings.SMALLEST ? null : line.wider(segment);
      if (wider == null) {
        return line.whole();
      }
      segments.put(wider.truncation(), wider);
      return wider.truncation();
    }
  }
}
