package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Words;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.NumberSystem;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.query.Refusals;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks a question of ever larger truncations of a chain, until the bound on what they leave out is
 * small enough.
 */
final class Refinement {
  /**
   * The share of the tolerance that the truncation error should take, so that all printed digits
   * hold.
   */
  static final double SHARE = 1e-4;

  /** A start is searched this far for an end to what it reaches. */
  private static final int MAX_ENCLOSED = 8000;

  private static final int MAX_ENCLOSED_MOVES = 200_000;

  private Refinement() {}

  /**
   * Whether the question is part of a derivative or an exact answer, where no bound can stand in.
   */
  static boolean isAugmented(Model model) {
    return !model.workspace.numbers().equals(NumberSystem.USUAL);
  }

  static Real settle(
      Model model,
      Truncation first,
      Function<Truncation, @Nullable Truncation> widen,
      Function<Truncation, TruncatedValue> question) {
    ComputeSettings settings = model.workspace.settings();
    Truncation truncation = first;
    while (true) {
      TruncatedValue estimate = question.apply(truncation);
      Real value = estimate.value();
      double cutOff = estimate.cutOff();
      if (cutOff == 0) {
        return value;
      }
      double size = Math.abs(value.plain().value());
      double own = value.plain().bound();
      if (cutOff <= SHARE * Math.max(settings.tolerance() * size, own)
          || settings.accepts(own + cutOff, 0)) {
        return estimate.real();
      }
      Truncation wider = widen.apply(truncation);
      if (wider == null && settings.accepts(own + cutOff, size)) {
        return estimate.real();
      }
      if (wider == null) {
        throw new Undecided(
            "with "
                + Words.count(truncation.chain().size(), "state")
                + " listed, what lies beyond them "
                + (Double.isFinite(cutOff)
                    ? "may still change it by " + CorrectDigits.of(cutOff)
                    : "has no bound yet"));
      }
      truncation = wider;
    }
  }

  /** Runs some work, and turns a proof that fails in it into a refusal for the user. */
  static <T> T worded(Model model, Supplier<T> work) {
    try {
      return work.get();
    } catch (Undecided undecided) {
      throw Refusals.unbounded(model, undecided);
    }
  }

  /**
   * A small part that the chain cannot leave from a start before some stops. If there is none, it
   * fails with what is known of the chain, and why the question was left open.
   */
  static Truncation enclosure(
      Model model, SparseDistribution from, Function<ListedChain, BitSet> stops, Undecided why) {
    try {
      Truncation truncation = FarStates.of(model).around(from.states(), Long.MAX_VALUE);
      while (truncation != null) {
        if (encloses(truncation, from, stops)) {
          return truncation.withAllWaysOut();
        }
        ListedChain chain = truncation.chain();
        boolean small =
            chain.size() < MAX_ENCLOSED && chain.chain().moves().count() < MAX_ENCLOSED_MOVES;
        truncation = small ? truncation.wider() : null;
      }
    } catch (ScriptError | Undecided farOut) {
      // What goes wrong far out does not change that the question is open.
      throw Refusals.unproved(model, why);
    }
    throw Refusals.unproved(model, why);
  }

  /** The same with no stops. */
  static ListedChain enclosure(Model model, SparseDistribution from, Undecided why) {
    return enclosure(model, from, chain -> new BitSet(), why).chain();
  }

  /** The first part of a finite chain that it cannot leave from a start before some stops. */
  static ListedChain nearest(
      Model model, SparseDistribution from, Function<ListedChain, BitSet> stops) {
    Truncation truncation = FarStates.of(model).around(from.states(), Long.MAX_VALUE);
    while (!encloses(truncation, from, stops)) {
      truncation = Objects.requireNonNull(truncation.wider());
    }
    try {
      return truncation.withAllWaysOut().chain();
    } catch (Undecided faint) {
      return model.from(from.states());
    }
  }

  private static boolean encloses(
      Truncation truncation, SparseDistribution from, Function<ListedChain, BitSet> stops) {
    if (truncation.fringe().isEmpty()) {
      return true;
    }
    ListedChain chain = truncation.chain();
    BitSet ends = stops.apply(chain);
    BitSet reached =
        Reachability.from(chain.chain().moves(), chain.start(from).states(), ends, Long.MAX_VALUE);
    reached.andNot(ends);
    return !reached.intersects(truncation.fringe());
  }
}
