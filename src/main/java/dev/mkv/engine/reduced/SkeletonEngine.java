package dev.mkv.engine.reduced;

import com.google.common.math.LongMath;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.derived.SkeletonModel;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.ChainStructure;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Answers questions about an infinite chain that is watched at even intervals from the chain
 * itself. If that is irreducible, and its period has no factor in common with the interval, then
 * the two have the same recurrence class and the same long run.
 */
public final class SkeletonEngine extends ReducingEngine {

  /** Takes the planner that it is part of. */
  public SkeletonEngine(Supplier<Planner> planner) {
    super(planner, SkeletonModel.class);
  }

  private static Model base(Question<?> question) {
    return ((SkeletonModel) question.model()).base;
  }

  /** The time of the base that some steps take. */
  private static Real span(Question<?> question, Real steps) {
    return steps.times(((SkeletonModel) question.model()).interval());
  }

  /** The number of classes into which the interval splits an irreducible base. */
  private long strands(Question<?> question) {
    int period = new BasicQuestions(planner(), base(question)).period();
    return period == 1 ? 1 : LongMath.gcd(period, Reals.floor(span(question, Rational.ONE)));
  }

  private boolean isIrreducible(Question<?> question) {
    return new BasicQuestions(planner(), base(question)).structure().irreducible()
        && strands(question) == 1;
  }

  private <A> Optional<A> ifIrreducible(Question<?> question, Question<A> ofBase) {
    return isIrreducible(question) ? Optional.of(planner().answer(ofBase)) : Optional.empty();
  }

  @Override
  public Optional<Function<Real, Value>> atTime(Question.AtTime question) {
    if (question.reading().readsMoves()) {
      return Optional.empty();
    }
    Function<Real, Value> law =
        planner()
            .answer(
                new Question.AtTime(
                    base(question),
                    question.start(),
                    question.reading(),
                    span(question, question.latest())));
    return Optional.of(steps -> law.apply(span(question, steps)));
  }

  @Override
  public Optional<Value> transitions(Question.Transitions question) {
    return matrixAt(new Question.MatrixAt(question.model(), Rational.ONE));
  }

  @Override
  public Optional<Value> matrixAt(Question.MatrixAt question) {
    return Optional.of(
        planner().answer(new Question.MatrixAt(base(question), span(question, question.time()))));
  }

  @Override
  public Optional<Value> longRun(Question.LongRun question) {
    return question.reading().readsMoves()
        ? Optional.empty()
        : ifIrreducible(
            question, new Question.LongRun(base(question), question.start(), question.reading()));
  }

  @Override
  public Optional<RecurrenceVerdict> recurrence(Question.Recurrence question) {
    return ifIrreducible(question, new Question.Recurrence(base(question)));
  }

  @Override
  public Optional<Real> correlation(Question.Correlation question) {
    return ifIrreducible(
        question,
        new Question.Correlation(
            base(question), question.quantity(), span(question, question.lag())));
  }

  @Override
  public Optional<ChainStructure> structure(Question.Structure question) {
    var base = new BasicQuestions(planner(), base(question));
    return Optional.of(
        new DerivedStructure(new BasicQuestions(planner(), question.model())) {
          @Override
          public boolean irreducible() {
            return isIrreducible(question);
          }

          @Override
          public List<Integer> periods(boolean closedOnly) {
            if (!base.isDiscrete()) {
              return List.of(1);
            }
            long steps = Reals.floor(span(question, Rational.ONE));
            return base.structure().periods(closedOnly).stream()
                .map(period -> period / (int) LongMath.gcd(period, steps))
                .distinct()
                .sorted()
                .toList();
          }

          @Override
          public boolean reversible() {
            if (base.structure().reversible()) {
              return true;
            }
            if (!base.isDiscrete()) {
              throw unproved("the reversibility");
            }
            return new LevelStructure(new BasicQuestions(planner(), question.model())).reversible();
          }

          @Override
          boolean inheritsDoubleStochasticity() {
            return base.isDiscrete() && base.structure().doublyStochastic();
          }
        });
  }
}
