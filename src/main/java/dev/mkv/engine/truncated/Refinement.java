package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Words;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.NumberSystem;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Refusals;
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
    var forecast = new BoundForecast();
    while (true) {
      TruncatedValue estimate = question.apply(truncation);
      Real value = estimate.value();
      double cutOff = estimate.cutOff();
      if (cutOff == 0) {
        return value;
      }
      double size = Math.abs(value.plain().value());
      double own = value.plain().bound();
      if (isSettled(model, estimate)) {
        return estimate.real();
      }
      forecast.add(truncation, cutOff);
      // The answer is at most size + cutOff, so a bound that stays far above its share of that is
      // of no use.
      boolean hopeless =
          model.isInfinite() && !settings.accepts(forecast.lastBound() / 10, size + cutOff);
      Truncation wider = hopeless ? null : widen.apply(truncation);
      if (wider == null && settings.accepts(own + cutOff, size)) {
        return estimate.real();
      }
      if (wider == null) {
        throw new Undecided(
            "with "
                + Words.count(truncation.chain().size(), "state")
                + " listed, what lies beyond them "
                + (cutOff < Math.max(1, size)
                    ? "may still change it by " + CorrectDigits.of(cutOff)
                    : "has no bound yet"));
      }
      truncation = wider;
    }
  }

  /** Whether a wider part would change no digit that is shown. */
  static boolean isSettled(Model model, TruncatedValue estimate) {
    ComputeSettings settings = model.workspace.settings();
    double cutOff = estimate.cutOff();
    if (cutOff == 0) {
      return true;
    }
    Real value = estimate.value().plain();
    return cutOff <= SHARE * Math.max(settings.tolerance() * Math.abs(value.value()), value.bound())
        || settings.accepts(value.bound() + cutOff, 0);
  }

  /** Runs some work, and turns a proof that fails in it into a refusal for the user. */
  static <T> T worded(Model model, Supplier<T> work) {
    try {
      return work.get();
    } catch (Undecided undecided) {
      throw Refusals.unbounded(model, undecided);
    }
  }

  /** The same for a question that has a horizon. */
  static <T> T wordedAtHorizon(Model model, Supplier<T> work) {
    try {
      return work.get();
    } catch (Undecided undecided) {
      throw Refusals.unbounded(model, undecided.atHorizon());
    }
  }

  /**
   * The finite part that the chain cannot leave from a start. If there is none, it fails with what
   * is known of the chain, and why the question was left open.
   */
  static ListedChain enclosure(Model model, SparseDistribution from, Undecided why) {
    return new Enclosure(model, from, Stops.NONE).require(why);
  }
}
