package dev.mkv.library.queries;

import dev.mkv.lang.syntax.Span;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The reward of a total under the half-cycle correction or Simpson's rule.
 *
 * <p>Simpson's weights 1/3, 4/3, 2/3, ..., 4/3, 1/3 are those of the half-cycle correction, 1/2, 1,
 * ..., 1, 1/2, times 2/3 at even steps and 4/3 at odd ones. So engines know only the latter.
 */
final class CycleCorrection {
  static final String SIMPSON = "simpson";

  /** One-off rewards are looked for up to this step. */
  private static final int MAX_CHECKED = 2000;

  private CycleCorrection() {}

  /** The argument X of a call, weighted as its {@code timing} needs. */
  static Quantity reward(Invocation call) {
    Quantity reward = call.quantity("X");
    String timing = call.optionalText("timing");
    boolean simpson = SIMPSON.equals(timing);
    if (!simpson && !"middle".equals(timing)) {
      return reward;
    }
    List<Long> horizons = new ArrayList<>();
    if (call.has("within")) {
      new Horizons(call, "within").times().forEach(time -> horizons.add(Reals.floor(time)));
    }
    if (simpson) {
      requireEven(call, horizons);
    }
    if (reward.usesStep()) {
      refuseOneOff(call, reward, simpson, horizons);
    }
    return simpson ? reward.alternating(Rational.of(2, 3), Rational.of(4, 3)) : reward;
  }

  private static void requireEven(Invocation call, List<Long> horizons) {
    if (!call.has("within")) {
      throw call.error(
          "timing",
          "Simpson's rule needs a horizon",
          "add `within n` for an even n, or write `timing \"middle\"`");
    }
    for (long horizon : horizons) {
      if (horizon % 2 != 0) {
        throw call.error(
            "within",
            "Simpson's rule takes the steps in pairs, and " + horizon + " is odd",
            "give an even number of steps, or write `timing \"middle\"`");
      }
    }
  }

  /** Refuses a reward that singles out a step whose weight is not 1. */
  private static void refuseOneOff(
      Invocation call, Quantity reward, boolean simpson, List<Long> horizons) {
    NavigableSet<Long> steps = new TreeSet<>(horizons);
    steps.add(0L);
    for (long step = 1; simpson && step < Math.min(steps.last(), MAX_CHECKED); step++) {
      steps.add(step);
    }
    var conditions = new StepConditions(call.workspace().evaluator(), reward.stepFunction());
    for (long step : steps) {
      Span condition = conditions.singlingOut(step);
      if (condition != null) {
        throw call.error(
            "X",
            condition.quoted()
                + " marks a one-off amount at step "
                + step
                + ", which "
                + (simpson
                    ? "Simpson's rule would not count in full"
                    : "the half-cycle correction would halve"),
            "add it outside, as in `500 + (total(running) within 10 timing \"middle\")`, or give it"
                + " a `total` of its own with no `timing`; if it is a rate for that cycle, read it"
                + " from a list, as in `rates[min(step, 1)]`");
      }
    }
  }
}
