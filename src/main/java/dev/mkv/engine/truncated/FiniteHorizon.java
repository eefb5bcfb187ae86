package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.TermCache;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.LikelyParts;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.HittingTime;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.LikelyStates;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Analyses an infinite or a vast chain from a start up to a finite time. The chain moves exactly as
 * a {@link Truncation} of it does until it steps onto the fringe.
 *
 * <p>The first part holds the nearest states, and the later ones are {@link LikelyParts}, which
 * follow the mass. The parts grow by distance instead where no state may be left out.
 */
final class FiniteHorizon {
  /** In discrete time, parts grow by distance while they take less work, and may then be exact. */
  private static final double LIGHT_WORK = 2e6;

  /** The most multiplications that a part which grows by distance may be forecast to take. */
  private static final double MAX_WORK = 1e11;

  /** The same for a quantile on a line, where the mass often holds few of a part's states. */
  private static final double MAX_LINE_WORK = 1e13;

  static final int FEW_STATES = 4096;

  /** With a smaller chance of escape than this, a part is taken to hold the target. */
  private static final double ARRIVING = 0.9;

  /** The most states of a part that must leave out none, under `exact` or `derivative`. */
  private static final int MAX_AUGMENTED = 1 << 15;

  /** The share of the tolerance that the chance of an escape is first meant to stay below. */
  private static final double FIRST_AIM = 1e-8;

  private final Model model;
  private final SparseDistribution from;
  private final Real time;
  private final Stops stops;
  private final boolean discrete;

  /** The latest time that the parts serve. */
  private Real latest;

  private @Nullable LikelyParts likely;

  /** How much more than at the edge of a part the function may be worth after an escape. */
  private double amplification = 1;

  /** Whether the function has no bound, so that the part must hold all that can be reached. */
  private boolean needsAll;

  /** The parts that were last made for one chain. */
  private record Made(TermCache<LikelyParts> parts) {}

  FiniteHorizon(Model model, SparseDistribution from, Real time) {
    this(model, from, time, Stops.NONE);
  }

  /** Takes the stops after which the question does not follow the chain. */
  FiniteHorizon(Model model, SparseDistribution from, Real time, Stops stops) {
    this.model = model;
    this.from = from;
    this.time = time;
    this.stops = stops;
    latest = time;
    discrete = model.time() == TimeKind.DISCRETE;
  }

  /** The first part. It and those that follow serve any time up to {@code last}. */
  Truncation first(Real last) {
    latest = last;
    return FarStates.of(model)
        .around(from.states(), discrete ? Math.max(1, Reals.floor(last)) : Long.MAX_VALUE);
  }

  /** The first part of a finite chain that it cannot leave in time. */
  ListedChain occupied() {
    Truncation truncation = first(time);
    while (mayEscape(truncation)) {
      truncation = Objects.requireNonNull(truncation.wider());
    }
    return truncation.chain();
  }

  Real settle(Function<Truncation, TruncatedValue> question) {
    return Refinement.wordedAtHorizon(
        model, () -> Refinement.settle(model, first(time), this::wider, question));
  }

  private boolean mayEscape(Truncation truncation) {
    ListedChain chain = truncation.chain();
    BitSet ends = stops.in(chain);
    BitSet exits = truncation.exits(ends);
    if (time.isZero() || exits.isEmpty()) {
      return false;
    }
    long steps = discrete ? Reals.floor(time) - 1 : Long.MAX_VALUE;
    return Reachability.from(chain.chain().moves(), chain.start(from).states(), ends, steps)
        .intersects(exits);
  }

  /** Bounds the chance of needing a row of the fringe in time, and before any of the stops. */
  double escape(Truncation truncation) {
    if (!mayEscape(truncation)) {
      return 0;
    }
    if (Refinement.isAugmented(model)) {
      return Double.POSITIVE_INFINITY;
    }
    Optional<LikelyParts.Part> part =
        Optional.ofNullable(likely).flatMap(all -> all.find(truncation));
    if (part.isPresent() && part.get().escape() <= part.get().aim()) {
      return part.get().escape();
    }
    double slack = part.map(LikelyParts.Part::aim).orElse(0.0);
    ListedChain chain = truncation.chain();
    InitialLaw start = chain.start(from);
    BitSet ends = stops.in(chain);
    BitSet exits = truncation.exits(ends);
    return ends.isEmpty()
        ? chain.evolution().atMost(start, time, exits, slack)
        : new HittingTime(chain.chain(), start, exits, ends, chain.settings()).atMost(time, slack);
  }

  /**
   * Bounds how much a probability of reaching the fringe can change the mean of a function at any
   * one time.
   */
  double loss(Truncation truncation, double escape, Supplier<GrowthBound> function) {
    boolean endless = model.isInfinite() && model.hasUnboundedDraws();
    needsAll = false;
    if (escape == 0 && !endless) {
      return 0;
    }
    try {
      GrowthBound growth = function.get();
      double size =
          growth.degree() == 0
              ? growth.size()
              : FarStates.of(model)
                  .meanGrowth()
                  .upTo(growth, truncation.farthest(), time.plain().upper());
      if (escape > 0 && !(size < 1 / ComputeSettings.SMALLEST)) {
        throw new Undecided(
            "no bound below 1e300 is proved on how large this can grow by then", Undecided.SHORTER);
      }
      amplification =
          growth.degree() == 0 ? 1 : Math.max(1, size / growth.upTo(truncation.farthest()));
      return TruncatedValue.times(escape, 4 * size);
    } catch (Undecided unbounded) {
      // If the chain can occupy only finitely many states in time, a wider part will hold them all.
      needsAll = !model.isInfinite() || (!endless && (discrete || enclosure().isPresent()));
      if (needsAll) {
        return Double.POSITIVE_INFINITY;
      }
      Explosion.requireUnproved(model);
      throw unbounded;
    }
  }

  private Optional<Truncation> enclosure() {
    return new Enclosure(model, from, stops).find();
  }

  /** The next part, or null if it would take too long. */
  @Nullable Truncation wider(Truncation truncation) {
    if (needsAll || Refinement.isAugmented(model)) {
      return towardsAll(truncation);
    }
    boolean following = likely != null && likely.find(truncation).isPresent();
    if (!following && discrete && work(truncation) < LIGHT_WORK) {
      return truncation.wider();
    }
    LikelyParts parts = following ? Objects.requireNonNull(likely) : likelyParts();
    likely = parts;
    if (!model.isInfinite()
        && (model.listings.holds(from.states()) || isSpent(parts, truncation))) {
      return byDistance(truncation);
    }
    LikelyParts.Part part = Explosion.watching(model, () -> parts.after(truncation));
    LikelyParts.Overrun overrun = parts.overrun();
    if (part == null && !following && overrun != null) {
      throw tooFar(overrun);
    }
    if (part != null && stops.sets().isEmpty() && part.escape() > part.aim()) {
      // The escape needs a finer pass than most answers, and that pass then serves the answer too.
      escape(part.truncation());
    }
    return part == null ? null : part.truncation();
  }

  private static boolean isSpent(LikelyParts parts, Truncation truncation) {
    return parts.overrun() != null || parts.after(truncation) == null;
  }

  private LikelyParts likelyParts() {
    double horizon = discrete ? (double) Reals.floor(latest) : latest.plain().upper();
    // Rounding lets functions that grow alike share their parts.
    double smaller = Math.pow(1e3, Math.floor(Math.log10(amplification) / 3));
    double aim = FIRST_AIM * model.workspace.settings().tolerance() / smaller;
    List<Value> key = new ArrayList<>(Lists.mapped(from.states(), model.space()::state));
    from.weights().forEach(weight -> key.add(Value.of(weight)));
    key.addAll(List.of(Value.of(Rational.of(horizon)), Value.of(Rational.of(aim))));
    return model
        .attachment(Made.class, () -> new Made(new TermCache<>(2)))
        .parts
        .get(
            new TermCache.Key(List.of(), key).and(stops.key()),
            () -> new LikelyParts(model, from, stops.test(model), stops::in, horizon, aim));
  }

  /**
   * The next part by distance for a quantile of the time to some stops, whose horizon is not known.
   * It fails if too much mass leaves this part for the quantile to lie before that, and the time
   * that the mass takes to do so is already too long to follow.
   */
  static @Nullable Truncation widerForQuantile(
      Model model,
      SparseDistribution from,
      Stops stops,
      Truncation truncation,
      Real level,
      BoundForecast escapes) {
    ListedChain chain = truncation.chain();
    if (model.isInfinite() && !Refinement.isAugmented(model) && chain.size() > FEW_STATES) {
      BitSet ends = stops.in(chain);
      BitSet exits = truncation.exits(ends);
      double escape = chain.analysis().reach(chain.start(from), exits, ends).value();
      if (escape > 1 - level.value()) {
        Real mean = chain.analysis().passage(chain.start(from), BitSets.union(ends, exits)).mean();
        Moves moves = chain.chain().moves();
        double pace = model.time() == TimeKind.DISCRETE ? 1 : moves.fastest();
        double most = model.space().packing().cells() > 1 ? MAX_WORK : MAX_LINE_WORK;
        escapes.add(truncation, escape);
        // On a line a far target may yet lower the escape, since parts there can grow very long.
        boolean stalled =
            dimensions(model) > 1 && escape < ARRIVING && escapes.lastBound() > 1 - level.value();
        if (stalled
            || (!mean.isInfinite() && moves.count() * pace * mean.value() / escape > most)) {
          throw new Undecided(
              "too much of the mass leaves the nearest "
                  + Words.count(chain.size(), "state")
                  + " before it arrives, and it would take too long to follow it further",
              "ask for a lower level");
        }
      }
    }
    return Explosion.watching(model, truncation::wider);
  }

  static int dimensions(Model model) {
    return model.space().axes().stream()
        .filter(axis -> axis.domain().isEndless())
        .mapToInt(StateSpace.Axis::cells)
        .sum();
  }

  /** The next part on the way to one that the chain cannot leave in time. */
  private @Nullable Truncation towardsAll(Truncation truncation) {
    boolean augmented = Refinement.isAugmented(model);
    boolean small = truncation.chain().size() <= (augmented ? MAX_AUGMENTED : Integer.MAX_VALUE);
    if (discrete && small && (!model.isInfinite() || work(truncation) < MAX_WORK / 4)) {
      return byDistance(truncation);
    }
    Optional<Truncation> all = enclosure().filter(found -> !found.equals(truncation));
    if (all.isPresent() || !model.isInfinite()) {
      return all.orElseGet(() -> byDistance(truncation));
    }
    if (augmented) {
      throw new Undecided(
          "an exact answer or a derivative needs every state that can be reached in time",
          Undecided.RESTRICT);
    }
    return null;
  }

  /** The first part by distance that is larger than this one, or else the last, if that is new. */
  private @Nullable Truncation byDistance(Truncation truncation) {
    Truncation part = first(latest);
    while (part.chain().size() <= truncation.chain().size() && !part.fringe().isEmpty()) {
      Truncation wider = part.wider();
      if (wider == null) {
        break;
      }
      boolean next = part.equals(truncation);
      part = wider;
      if (next) {
        break;
      }
    }
    return part.equals(truncation) ? null : part;
  }

  private double work(Truncation truncation) {
    return truncation.chain().chain().moves().count() * time.plain().value();
  }

  private Failure tooFar(LikelyParts.Overrun overrun) {
    Explosion.requireUnproved(model);
    LikelyStates.Progress progress = overrun.progress();
    String spread =
        "by "
            + (discrete
                ? "step " + Words.grouped((long) progress.ticks())
                : "about time " + CorrectDigits.of(Rational.of(progress.elapsed()), 2))
            + " its mass has spread over "
            + Words.count(progress.states(), "state");
    double work = overrun.forecast().work();
    if (Double.isInfinite(work) && !discrete && Explosion.whyNot(model).isEmpty()) {
      return Explosion.suspected(model, spread + ", whose rates grow ever faster");
    }
    String cost =
        work > MAX_WORK
            ? "take "
                + (work < 1e30 ? "about 10^" + Math.round(Math.log10(work)) : "over 10^30")
                + " operations"
            : "take more states and moves than can be listed";
    return new Failure(
        model.title()
            + " cannot be followed so far ahead: "
            + spread
            + ", and going on is forecast to "
            + cost
            + Explosion.whyNot(model).map(why -> ". It does not explode, since " + why).orElse(""),
        "ask about a shorter time, or simulate it with `estimate`");
  }
}
