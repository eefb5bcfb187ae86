package dev.mkv.model.infinite;

import dev.mkv.base.Failure;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.analysis.ExpectedReward;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.LikelyStates;
import dev.mkv.numeric.chain.SpreadForecast;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ever larger parts of a chain that follow its mass up to a horizon. The first holds the {@link
 * LikelyStates}, and each later one those of a far smaller mass.
 *
 * <p>The mass is not followed to the end where listing more states is cheaper: on a line, or once
 * it has stopped spreading. The states found are then surrounded by others.
 */
public final class LikelyParts {
  /** The most multiplications that following the mass may be forecast to take. */
  private static final double MAX_WORK = 1e11;

  private static final double FIRST_WORK = 1 << 20;

  /** The work after which a forecast is trusted: on a line, and in more dimensions. */
  private static final double LINE_WORK = 1.5e7;

  private static final double FORECAST_WORK = 1e8;

  /** A mass whose states grew by less than this, while the work doubled, has stopped spreading. */
  private static final double SETTLED = 1.08;

  /** The most moves that are listed in the hope that a mass which is spreading will soon stop. */
  private static final int TRIAL_MOVES = 200_000;

  /** A part is meant to lose at most this many times the mass of a state that it leaves out. */
  private static final double SLACK = 1e4;

  private static final int FEW_STATES = 8192;

  private static final double LEAST_MASS = 1e-316;

  /** A cell with more values than this counts as a dimension. */
  private static final int LONG_CELL = 256;

  private final Model model;
  private final SparseDistribution from;
  private final Predicate<long[]> stops;
  private final Function<ListedChain, BitSet> stopsIn;
  private final double time;
  private final int dimensions;
  private final List<Part> parts = new ArrayList<>();
  private double least;
  private @Nullable Overrun overrun;

  /**
   * A part, and what is known of the chance of meeting its fringe before the horizon and the stops.
   *
   * @param aim the chance that the part was made to stay below
   * @param escape a proved bound on the chance, which may be 1
   */
  public record Part(Truncation truncation, double aim, double escape) {}

  /** How far the mass had spread when following it was forecast to be too much. */
  public record Overrun(LikelyStates.Progress progress, SpreadForecast forecast) {}

  /**
   * Takes the states that end the question, both as a test and as a set of any listed part.
   *
   * @param aim the chance of escape that the first part should stay below
   */
  public LikelyParts(
      Model model,
      SparseDistribution from,
      Predicate<long[]> stops,
      Function<ListedChain, BitSet> stopsIn,
      double time,
      double aim) {
    this.model = model;
    this.from = from;
    this.stops = stops;
    this.stopsIn = stopsIn;
    this.time = time;
    least = Math.max(LEAST_MASS, aim / SLACK);
    StatePacking packing = model.space().packing();
    long wide =
        IntStream.range(0, packing.cells()).filter(k -> packing.radix(k) > LONG_CELL).count();
    dimensions = wide == 0 ? packing.cells() : (int) wide;
  }

  /** The part that is this truncation, if one is. */
  public Optional<Part> find(Truncation truncation) {
    return parts.stream().filter(part -> part.truncation.equals(truncation)).findFirst();
  }

  /**
   * The part after a truncation, or the first if that is none of these. It is null at the limit.
   */
  public @Nullable Part after(Truncation truncation) {
    int index = find(truncation).map(parts::indexOf).orElse(-1) + 1;
    if (index == parts.size() && overrun == null) {
      grow();
    }
    return index < parts.size() ? parts.get(index) : null;
  }

  /** Why there is no further part, if that is for the work that it would take. */
  public @Nullable Overrun overrun() {
    return overrun;
  }

  private void grow() {
    int before = parts.isEmpty() ? 0 : parts.get(parts.size() - 1).truncation.chain().size();
    if (before > Truncation.MAX_STATES / 2) {
      return;
    }
    Explorer explorer = model.explorer(Math.max(before, 1024));
    var search =
        new LikelyStates(
            explorer,
            from.states(),
            from.weights().stream().mapToDouble(weight -> weight.plain().value()).toArray(),
            stops,
            new LikelyStates.Horizon(model.time(), time, least));
    Part part = follow(search, explorer, before);
    if (part != null) {
      parts.add(part);
      least = Math.max(LEAST_MASS, least * Math.max(1e-80, Math.min(1e-12, least)));
    }
  }

  /** Makes a part that is clearly larger than one of so many states, unless it is too much work. */
  private @Nullable Part follow(LikelyStates search, Explorer explorer, int before) {
    double trusted = dimensions == 1 ? LINE_WORK : FORECAST_WORK;
    search.follow(FIRST_WORK);
    for (double work = 2 * FIRST_WORK; ; work *= 2) {
      LikelyStates.Progress earlier = search.progress();
      if (search.follow(work)) {
        return surrounded(search, explorer, before + before / 4);
      }
      LikelyStates.Progress now = search.progress();
      SpreadForecast forecast = SpreadForecast.of(earlier, now, time);
      boolean settled = now.states() < SETTLED * earlier.states() && now.ticks() > 100;
      if (dimensions > 1 && settled && work >= LINE_WORK) {
        boolean far = dimensions == 2 && forecast.work() > FORECAST_WORK;
        Part part = far ? screened(search, explorer, before, 4.0 * now.moves()) : null;
        return part != null
            ? part
            : surrounded(search, explorer, 2 * Math.max(before, now.states()));
      }
      boolean line = dimensions == 1 && now.moves() < (long) LONG_CELL * now.states();
      if (work >= trusted && (!isFeasible(forecast) || (line && forecast.work() > 4 * work))) {
        return unfollowed(search, explorer, before, forecast);
      }
    }
  }

  private static boolean isFeasible(SpreadForecast forecast) {
    return forecast.work() <= MAX_WORK
        && forecast.states() <= Truncation.MAX_STATES
        && forecast.moves() <= Truncation.MAX_MOVES;
  }

  /** A part for a mass that is still spreading. Without one, the forecast is the last word. */
  private @Nullable Part unfollowed(
      LikelyStates search, Explorer explorer, int before, SpreadForecast forecast) {
    LikelyStates.Progress now = search.progress();
    double room = isFeasible(forecast) ? Math.min(16 * forecast.moves(), Truncation.MAX_MOVES) : 0;
    Part part =
        dimensions > 2 ? null : screened(search, explorer, before, Math.max(room, TRIAL_MOVES));
    if (part == null && isFeasible(forecast)) {
      return surrounded(search, explorer, 2 * before);
    }
    overrun = part == null ? new Overrun(now, forecast) : null;
    return part;
  }

  private Part surrounded(LikelyStates search, Explorer explorer, int states) {
    search.surround(Math.min(states, Truncation.MAX_STATES), Truncation.MAX_MOVES, speed());
    return new Part(FarStates.of(model).part(explorer, from.states(), search.states()), aim(), 1);
  }

  /** How much faster than any that held mass a state may be, and still be added to a part. */
  private double speed() {
    return Math.pow(1e4, 1.0 + parts.size());
  }

  private double aim() {
    return least * SLACK;
  }

  /** Surrounds the states until Chernoff's bound on an escape is small, within so many moves. */
  private @Nullable Part screened(
      LikelyStates search, Explorer explorer, int before, double mostMoves) {
    int states = Math.max(before, search.progress().states());
    while (search.progress().moves() < mostMoves && states < Truncation.MAX_STATES) {
      // A long horizon may cost the cube of a small part's size, so such a part grows slowly.
      states =
          Math.min(states + 1 + (states < FEW_STATES ? states / 4 : states), Truncation.MAX_STATES);
      search.surround(states, (long) mostMoves, speed());
      Truncation truncation = FarStates.of(model).part(explorer, from.states(), search.states());
      double escape = chernoff(truncation);
      if (escape <= Math.max(aim(), 1e-280)) {
        return new Part(truncation, aim(), escape);
      }
      if (search.progress().states() < states) {
        break;
      }
      // A part that nearly all the mass leaves is far too small.
      states = escape < 1 ? states : states + states / 2;
    }
    return null;
  }

  /**
   * Bounds the chance of meeting the fringe by the horizon t, by exp(θ t) E exp(-θ T) for the time
   * T of that meeting. The mean is θ times the discounted time in the fringe, which takes one
   * linear solve however long the horizon is.
   */
  private double chernoff(Truncation truncation) {
    ListedChain chain = truncation.chain();
    BitSet ends = stopsIn.apply(chain);
    BitSet exits = truncation.exits(ends);
    if (exits.isEmpty()) {
      return 0;
    }
    RewardRates outside = RewardRates.of(Vector.indicator(exits, chain.size()));
    double bound = 1;
    for (double exponent : new double[] {32, 1}) {
      double rate = exponent / time;
      double mean;
      try {
        mean =
            new ExpectedReward(chain.analysis(), outside, ends, Rational.of(rate))
                .forever(chain.start(from))
                .upper();
      } catch (Failure imprecise) {
        return bound;
      }
      bound = Math.min(bound, TruncatedValue.times(mean, 2 * rate * Math.exp(exponent)));
      // The mean is only greater at the smaller exponent.
      if (bound <= aim() || mean * rate > aim()) {
        break;
      }
    }
    return bound;
  }
}
