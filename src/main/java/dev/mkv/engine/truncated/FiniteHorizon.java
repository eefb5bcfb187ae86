package dev.mkv.engine.truncated;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.analysis.HittingTime;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.Reachability;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Analyses an infinite or a vast chain from a start up to a finite time. The chain moves exactly as
 * a {@link Truncation} of it does until it steps onto the fringe.
 */
final class FiniteHorizon {
  /** The most multiplications that the next part may be forecast to take. */
  private static final double MAX_WORK = 1e11;

  /** The same, where the rates grow faster than the number of states. */
  private static final double MAX_RUNAWAY_WORK = 1e9;

  private static final int FEW_STATES = 4096;

  private final Model model;
  private final SparseDistribution from;
  private final Real time;
  private final boolean discrete;

  FiniteHorizon(Model model, SparseDistribution from, Real time) {
    this.model = model;
    this.from = from;
    this.time = time;

    discrete = model.time() == TimeKind.DISCRETE;
  }

  /** The first part, which serves any time up to {@code latest}. */
  Truncation first(Real latest) {
    return FarStates.of(model)
        .around(from.states(), discrete ? Math.max(1, Reals.floor(latest)) : Long.MAX_VALUE);
  }

  /** The first part of a finite chain that it cannot leave in time. */
  ListedChain occupied() {
    Truncation truncation = first(time);
    while (mayEscape(truncation, new BitSet())) {
      truncation = Objects.requireNonNull(truncation.wider());
    }
    return truncation.chain();
  }

  Real settle(Function<Truncation, TruncatedValue> question) {
    return Refinement.worded(
        model, () -> Refinement.settle(model, first(time), this::wider, question));
  }

  private boolean mayEscape(Truncation truncation, BitSet stops) {
    BitSet exits = truncation.exits(stops);
    if (time.isZero() || exits.isEmpty()) {
      return false;
    }
    ListedChain chain = truncation.chain();
    long steps = discrete ? Reals.floor(time) - 1 : Long.MAX_VALUE;
    return Reachability.from(chain.chain().moves(), chain.start(from).states(), stops, steps)
        .intersects(exits);
  }

  /** Bounds the chance of needing a row of the fringe in time, and before any of the stops. */
  double escape(Truncation truncation, BitSet stops) {
    if (!mayEscape(truncation, stops)) {
      return 0;
    }
    ListedChain chain = truncation.chain();
    InitialLaw start = chain.start(from);
    BitSet exits = truncation.exits(stops);
    if (Refinement.isAugmented(model)) {
      if (model.isInfinite() && (!discrete || chain.size() > FEW_STATES * 8)) {
        throw new Undecided(
            "an exact answer or a derivative needs every state that can be reached in time",
            Undecided.RESTRICT);
      }
      return Double.POSITIVE_INFINITY;
    }
    return stops.isEmpty()
        ? chain.evolution().atMost(start, time, exits)
        : new HittingTime(chain.chain(), start, exits, stops, chain.settings())
            .within(time)
            .upper();
  }

  /**
   * Bounds how much a probability of reaching the fringe can change the mean of a function at any
   * one time.
   */
  double loss(Truncation truncation, double escape, Supplier<GrowthBound> function) {
    boolean endless = model.isInfinite() && model.hasUnboundedDraws();
    boolean listable = !model.isInfinite() || (discrete && !endless);
    if (escape == 0 && !endless) {
      return 0;
    }
    try {
      GrowthBound growth = function.get();
      double size =
          growth.degree() == 0
              ? growth.size()
              : FarStates.of(model)
                  .momentBounds()
                  .bound(growth, truncation.farthest(), time.plain().upper());
      return TruncatedValue.times(escape, 4 * size);
    } catch (Undecided unbounded) {
      // The chain can occupy only finitely many states in time, and a wider part will hold them
      // all.
      if (listable) {
        return Double.POSITIVE_INFINITY;
      }
      requireNoExplosion(truncation);
      throw unbounded;
    }
  }

  /** The next part, or null if it would take too long. */
  @Nullable Truncation wider(Truncation truncation) {
    if (!model.isInfinite()) {
      return truncation.wider();
    }
    requireNoExplosion(truncation);
    Truncation wider;
    try {
      wider = truncation.wider();
    } catch (ScriptError error) {
      throw !discrete && work(truncation) > MAX_RUNAWAY_WORK && error.reason().contains("overflow")
          ? runaway(truncation)
          : error;
    }
    if (wider == null) {
      return null;
    }
    double swelling = (double) wider.chain().size() / truncation.chain().size();
    if (!discrete
        && pace(wider) > 1.5 * swelling * pace(truncation)
        && work(wider) > MAX_RUNAWAY_WORK
        && isLeaking(truncation, wider)) {
      throw runaway(truncation);
    }
    return wider.chain().size() > FEW_STATES && work(wider) > MAX_WORK ? null : wider;
  }

  /** Whether much mass still escapes, or the parts are no longer small. */
  private boolean isLeaking(Truncation truncation, Truncation wider) {
    return escape(truncation, new BitSet()) > 1e-3 || wider.chain().size() > FEW_STATES;
  }

  private double pace(Truncation truncation) {
    return discrete ? 1 : truncation.chain().chain().moves().fastest();
  }

  private double work(Truncation truncation) {
    return truncation.chain().chain().moves().count() * pace(truncation) * time.plain().value();
  }

  private Failure runaway(Truncation truncation) {
    return new Failure(
        model.title()
            + " may explode, and make infinitely many jumps in a finite time: its rates grow fast,"
            + " and it leaves the nearest "
            + Words.count(truncation.chain().size(), "state")
            + " by then with probability "
            + CorrectDigits.of(escape(truncation, new BitSet())),
        "ask about a shorter time, or about a finite part with `restrict`");
  }

  private void requireNoExplosion(Truncation truncation) {
    ClassifiedTail side = discrete ? null : FarStates.of(model).explosive();
    if (side != null && truncation.farthest() > 2.0 * side.tail().from()) {
      throw new Failure(
          model.title()
              + " explodes: its rates grow so fast that it can make infinitely many jumps in a"
              + " finite time",
          "slow the rates down, or ask about a finite part with `restrict`");
    }
  }
}
