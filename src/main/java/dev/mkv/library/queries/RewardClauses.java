package dev.mkv.library.queries;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Notation;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.RewardWeights;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Reads the clauses {@code discount} and {@code timing}, and catches the usual mistakes in them.
 */
final class RewardClauses {
  private static final Rational HALF = Rational.of(1, 2);
  private static final List<String> TIMINGS = List.of("start", "middle", "end");

  /** A number or a name with no arithmetic or parentheses, which may be a factor by mistake. */
  private static final Pattern BARE = Pattern.compile("[\\p{L}\\w.]+|[\\d_.]+[eE][-+]\\d+");

  private RewardClauses() {}

  static RewardWeights weights(Invocation call) {
    return new RewardWeights(
        call.has("discount")
            ? call.blaming(
                "discount",
                () ->
                    rate(
                        call.real("discount"),
                        call.argument("discount").span(),
                        call.model().time()))
            : call.has("factor")
                ? call.blaming(
                    "factor", () -> rateOfFactor(call.real("factor"), call.model().time()))
                : Rational.ZERO,
        call.has("timing")
            ? call.blaming("timing", () -> shareAtEnd(call.value("timing").asText()))
            : Rational.ZERO);
  }

  /** Checks the clauses that are written as constants, before anything runs. */
  static void check(CallSite site) {
    if (site.has("discount") && site.has("factor")) {
      throw site.error(
          "factor",
          "`discount` and `factor` are two ways to say the same thing, and both are given",
          "remove one of them");
    }
    site.checkConstant("factor", value -> rateOfFactor(value.asReal(), site.chain().time()));
    site.checkConstant(
        "discount", value -> rate(value.asReal(), site.span("discount"), site.chain().time()));
    site.checkConstant("timing", value -> shareAtEnd(value.asText()));
  }

  /**
   * The rate of discounting under which a step, or a unit of time, multiplies a reward by a factor.
   */
  private static Real rateOfFactor(Real factor, TimeKind time) {
    Real loss = Rational.ONE.minus(factor);
    if (loss.plain().isZero() && !loss.isZero()) {
      throw new Failure(
          "there is no derivative at a factor of 1, since the factor cannot rise above it",
          "ask at a factor a little below 1");
    }
    if (factor.isInfinite()
        || factor.signum() <= 0
        || factor.mayVanish()
        || loss.signum() < 0
        || (loss.mayVanish() && !loss.isZero())) {
      throw new Failure(
          "a discount factor cannot be " + Notation.of(factor),
          "give a factor above 0 and at most 1, such as 0.95; for a rate such as 5%, write"
              + " `discount 0.05`");
    }
    return time == TimeKind.DISCRETE || loss.isZero()
        ? loss.dividedBy(factor)
        : Reals.log(factor).negate();
  }

  private static Real rate(Real given, Span written, TimeKind time) {
    if (given.plain().isZero() && !given.isZero()) {
      throw new Failure(
          "there is no derivative at a discount rate of 0, since the rate cannot fall below it",
          "ask at a small positive rate");
    }
    if (given.isInfinite() || given.signum() < 0 || !(given.isZero() || !given.mayVanish())) {
      throw new Failure(
          "a discount rate cannot be " + Notation.of(given),
          "give a rate of at least 0, such as 0.035 for 3.5%; put growth in the reward, as in `cost"
              + " * 1.02^step`");
    }
    if (time == TimeKind.DISCRETE
        && !ExactReal.isFormula(given)
        && Reals.compareGuesses(given, HALF) >= 0
        && BARE.matcher(written.text()).matches()) {
      throw tooLarge(given.plain(), written.text());
    }
    return given;
  }

  /**
   * The error for a discount rate that looks like a factor or a percentage. Each remedy is in
   * parentheses, which {@link #BARE} does not match, so it is accepted whatever its value.
   */
  private static Failure tooLarge(Real given, String written) {
    String text = Notation.of(given);
    String reason = "`discount` takes a rate, such as 0.035 for 3.5%, and " + text + " looks like ";
    String others =
        "for "
            + text
            + "%, write `discount ("
            + written
            + " / 100)`; if it is the rate, write `discount ("
            + written
            + ")`";
    if (given.value() < 1) {
      return new Failure(
          reason + "a discount factor",
          "to weight step k by " + text + "^k, write `factor " + written + "`; " + others);
    }
    if (given.value() < 1.25) {
      return new Failure(
          reason + "a factor or a percentage",
          "to divide by " + text + " each step, write `discount (" + written + " - 1)`; " + others);
    }
    return new Failure(reason + "a percentage", others);
  }

  private static Real shareAtEnd(String timing) {
    if (timing.equals(CycleCorrection.SIMPSON)) {
      return HALF;
    }
    if (TIMINGS.contains(timing)) {
      return Rational.of(TIMINGS.indexOf(timing), 2);
    }
    String lower = timing.toLowerCase(Locale.ROOT);
    boolean halved =
        lower.contains("half")
            || lower.contains("life")
            || lower.contains("trapez")
            || lower.startsWith("mid")
            || lower.equals("hcc");
    String choices =
        "write \"start\" for steps 0 to n - 1, \"end\" for steps 1 to n, \"middle\" for their mean,"
            + " or \"simpson\" for Simpson's rule";
    throw new Failure(
        "there is no timing \"" + timing + "\"",
        halved
            ? "the half-cycle correction is `timing \"middle\"`"
            : Words.suggest(
                lower, List.of("start", "middle", "end", CycleCorrection.SIMPSON), choices));
  }
}
