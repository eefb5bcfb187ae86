package dev.mkv.library.queries;

import dev.mkv.engine.family.FamilyEngine;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.Quantity;
import java.util.ArrayList;
import java.util.Collections;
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

  private static final String UNTIMED =
      "remove `timing` from this `flow`, so that each move counts once; to discount the moves from"
          + " the middle of their cycles, divide the answer by `sqrt(1 + rate)`";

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
    if (simpson && reward.onMoves()) {
      throw call.error(
          "timing",
          "Simpson's rule would count no move in full, as it is a rule for rates",
          UNTIMED);
    }
    if (simpson) {
      requireEven(call, horizons);
    }
    if (reward.usesStep()) {
      refuseOneOff(call, reward, simpson, horizons);
    }
    if (horizons.isEmpty() || Collections.max(horizons) > 0) {
      refuseOneOffAtStart(call, reward, simpson);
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

  /**
   * Refuses a reward on the first move, or one that marks out a state in which the chain begins.
   */
  private static void refuseOneOffAtStart(Invocation call, Quantity reward, boolean simpson) {
    // A compiled family settles the usual case without lowering the rules of each member.
    if (!reward.onMoves()
        && FamilyEngine.keepsItsStart(call.model(), call.start(), FirstCycle.REMAINING)) {
      return;
    }
    FirstCycle first = FirstCycle.of(call.model(), call.start(), reward).orElse(null);
    if (first == null) {
      return;
    }
    if (reward.onMoves()) {
      if (first.rewardsAMove()) {
        throw call.error(
            "timing", "the half-cycle correction would halve what the first move earns", UNTIMED);
      }
      return;
    }
    Value state = first.oneOffState().orElse(null);
    if (state != null) {
      throw call.error(
          "X",
          "the chain starts in "
              + Notation.of(state)
              + " and leaves at once, so the amount there looks like a one-off, "
              + (simpson
                  ? "of which Simpson's rule would count a third"
                  : "which the half-cycle correction would halve"),
          "leave it out of this reward and add it outside, as in `500 + (total(running) within 10"
              + " timing \"middle\")`; if half of it is meant, take the mean of the totals under"
              + " `timing \"start\"` and `timing \"end\"`");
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
