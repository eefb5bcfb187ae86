package dev.mkv.agreement;

import dev.mkv.Mkv;
import dev.mkv.MkvException;
import dev.mkv.Result;
import dev.mkv.Session;
import dev.mkv.numeric.real.Rational;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;

/** Puts random questions about one random model to each method, and judges the answers. */
final class Trial {
  private static final BigDecimal ORACLE_ERROR = new BigDecimal("1e-45");

  /** The step of a central difference, whose error is about its square. */
  private static final String STEP = "1e-30";

  /** Listing this first makes the session compile the rules of any chain of 24 states. */
  private static final String BALLAST =
      "chain Ballast { states 0..399; birth 0.5; death 0.5 }; let ballast = irreducible\n";

  /** What a simulation says when its runs cannot support an answer. */
  private static final List<String> UNSUPPORTED =
      List.of(
          "was never seen",
          "a run was absorbed",
          "has not mixed",
          "cannot be judged",
          "rare and costly",
          "is not known to be bounded");

  /** What is said of a kink in p, or of a comparison with a p that is unknown. */
  private static final List<String> NOT_SMOOTH =
      List.of(
          "may depend on the unknown",
          "there may be no derivative",
          "whose terms cancel",
          "needs every state",
          "is not known to be bounded");

  /** What is said of a mean on an infinite chain, if the growth of a term cannot be read. */
  private static final List<String> UNBOUNDED = List.of("is not known to be bounded");

  private final long seed;
  private final Dice dice;
  private final RandomModel model;
  private final Tally tally;
  private final Session session = Mkv.create().session();

  Trial(long seed, int size, Tally tally) {
    this.seed = seed;
    this.tally = tally;
    dice = new Dice(seed);
    model = new RandomModel(dice, size);
  }

  void run() {
    int size = model.space.states().size();
    tally.count("models");
    if (!ask((dice.oneIn(3) ? "" : BALLAST) + model.text() + "1", List.of(), one -> {})) {
      return;
    }
    Subject subject = Subject.plain(model);
    while (size <= 40 && !model.timed && model.space.isFinite() && dice.oneIn(3)) {
      subject = subject.derived(dice, model);
    }
    for (int k = 0; k < 4; k++) {
      Question question;
      BigDecimal truth;
      // Most random queries have an answer of 0 or 1, so look for a better one.
      int tries = size > 100 ? 2 : dice.between(1, 8);
      do {
        var questions = new Questions(dice, model, subject);
        question = size > 1000 ? questions.withHorizon() : questions.any();
        truth = question.truth().apply(subject.chain());
      } while (--tries > 0 && truth.doubleValue() == Math.rint(truth.doubleValue()));
      floating(question, truth);
      if (question.rational() && size <= 1000) {
        exact(question, truth);
      }
      if (!question.settings().isEmpty() && dice.oneIn(2)) {
        estimate(question, truth.doubleValue());
      }
      if (size <= 100 && !Question.isInfinite(truth) && dice.oneIn(3)) {
        derivative(question, subject);
      }
    }
  }

  private void floating(Question question, BigDecimal truth) {
    ask(
        question.text(),
        UNBOUNDED,
        answer -> judge("floating", question.text(), truth, answer, ORACLE_ERROR));
  }

  private void exact(Question question, BigDecimal truth) {
    String text = "exact(" + question.text() + ")";
    ask(text, UNBOUNDED, answer -> judge("exact", text, truth, answer, ORACLE_ERROR));
  }

  private void estimate(Question question, double truth) {
    String text = "estimate(" + question.text() + ") " + question.settings() + " seed " + seed;
    ask(
        text,
        UNSUPPORTED,
        answer -> {
          double low = answer.field("low").asDouble();
          double high = answer.field("high").asDouble();
          double rounding = 1e-12 * Math.abs(truth);
          double miss = Math.max(low - truth, truth - high) - rounding;
          tally.count("estimates");
          if (miss > 0) {
            tally.count("intervals that miss");
          }
          // An interval is some four standard errors wide, so this is eight from the estimate.
          if (miss > 1.5 * (high - low)) {
            fault(text, answer + " is far from " + truth);
          }
        });
  }

  private void derivative(Question question, Subject subject) {
    String text = "derivative(" + question.text() + ", \"p\")";
    ask(
        text,
        NOT_SMOOTH,
        answer -> {
          Rational step = Rational.of(new BigDecimal(STEP));
          BigDecimal above = question.truth().apply(subject.derive().apply(model.chain(step)));
          BigDecimal below =
              question.truth().apply(subject.derive().apply(model.chain(step.negate())));
          BigDecimal slope = Decimals.over(above.subtract(below), Decimals.of(step.add(step)));
          BigDecimal slack = new BigDecimal("1e-24").multiply(above.abs().add(BigDecimal.ONE));
          judge("derivatives", text, slope, answer, slack);
          if (question.rational() && model.space.states().size() <= 9) {
            formula(question, slope, slack);
          }
        });
  }

  /** Reads the formula in p back as a function, and takes its difference quotient. */
  private void formula(Question question, BigDecimal slope, BigDecimal slack) {
    String text = "exact(" + question.text().replaceAll("\\bM\\b", "M(p = ?)") + ")";
    ask(
        text,
        NOT_SMOOTH,
        formula ->
            ask(
                "fn f(p: real) = %1$s; exact((f(%2$s + %3$s) - f(%2$s - %3$s)) / (2 * %3$s))"
                    .formatted(formula, model.p, STEP),
                List.of(),
                answer -> judge("formulas", text, slope, answer, slack)));
  }

  private void judge(
      String method, String text, BigDecimal truth, Result answer, BigDecimal slack) {
    tally.count(method);
    boolean agrees;
    if (Question.isInfinite(truth) || "inf".equals(answer.toString())) {
      agrees = Question.isInfinite(truth) && "inf".equals(answer.toString());
    } else {
      BigDecimal value =
          answer.isExact()
              ? Decimals.of(Rational.of(answer.numerator(), answer.denominator()))
              : new BigDecimal(answer.asDouble());
      BigDecimal allowed =
          slack.multiply(truth.abs().add(BigDecimal.ONE)).add(new BigDecimal(answer.bound()));
      agrees = truth.subtract(value).abs().compareTo(allowed) <= 0;
    }
    if (!agrees) {
      fault(text, answer + " ± " + answer.bound() + " is not " + truth.doubleValue());
    }
  }

  /** Whether there was an answer. An error is a fault unless it has one of the excuses. */
  private boolean ask(String text, List<String> excuses, Consumer<Result> check) {
    try {
      check.accept(session.eval(text).get(0).value());
      return true;
    } catch (MkvException refusal) {
      if (excuses.stream().anyMatch(refusal.problems().get(0).cause()::contains)) {
        tally.count("refusals");
      } else {
        fault(text, refusal.problems().get(0).cause() + "\n" + refusal.getMessage());
      }
      return false;
    }
  }

  private void fault(String text, String what) {
    tally.faults.add("seed " + seed + ": " + what + "\n" + model.text() + text + "\n");
  }
}
