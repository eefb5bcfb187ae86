package dev.mkv.library.properties;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.prism.PathMeasure;
import dev.mkv.lang.prism.PropertyOperator;
import dev.mkv.lang.prism.RewardStructure;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.model.TermCache;
import dev.mkv.numeric.analysis.Tolerance;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.LawReading;
import dev.mkv.query.Quantity;
import dev.mkv.query.Question;
import dev.mkv.query.RewardWeights;
import dev.mkv.query.StartingPoint;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TotalAnswer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers the properties of a chain whose unbounded variables reach too many states to list. Each
 * operator becomes a {@link Question} about the initial state, as a query of a script does, so the
 * engines for infinite chains bound what they leave out. What needs a value in every state, such as
 * a filter or a nested operator, is refused.
 */
final class UnlistedProperties {
  private final BoundModel model;
  private final Map<Variable, PropertyOperator> operators;

  UnlistedProperties(BoundModel model, Map<Variable, PropertyOperator> operators) {
    this.model = model;
    this.operators = operators;
  }

  /** The value of a property in the initial state, of which such a model has only one. */
  Value answer(Term property) {
    Env env = model.model.space().bind(start().require().states().get(0), model.env);
    for (Variable variable : Terms.free(property)) {
      PropertyOperator operator = operators.get(variable);
      if (operator != null) {
        env = env.with(variable, ScriptError.placing(operator.span(), () -> value(operator)));
      }
    }
    return model.evaluate(property, env);
  }

  private Value value(PropertyOperator operator) {
    if (operator instanceof PropertyOperator.Measurement measurement) {
      return Value.of(measure(measurement));
    }
    if (!(operator instanceof PropertyOperator.Threshold threshold)) {
      throw model.tooManyFor("a filter");
    }
    Real level = model.constant(threshold.level());
    PathMeasure measure = threshold.measurement().measure();
    if (measure instanceof PathMeasure.Until || measure instanceof PathMeasure.LongRunShare) {
      PropertyEvaluator.requireProbability(level);
    }
    Real number = measure(threshold.measurement());
    try {
      return Value.of(threshold.accepts(Reals.compare(number, level)));
    } catch (Failure tie) {
      throw PropertyEvaluator.tie(threshold, "the initial state", number);
    }
  }

  private Real measure(PropertyOperator.Measurement measurement) {
    PathMeasure measure = measurement.measure();
    Span span = measurement.span();
    if (measure.terms().stream().anyMatch(term -> Terms.anyFree(term, operators::containsKey))) {
      throw model.tooManyFor("a nested operator");
    }
    if (measure instanceof PathMeasure.Until until) {
      return probability(until, span);
    }
    if (measure instanceof PathMeasure.LongRunShare share) {
      return longRun(new LawReading.Probability(states(share.condition(), span)));
    }
    if (measure instanceof PathMeasure.LongRunReward mean) {
      return longRun(new LawReading.Mean(quantity(mean.reward().rate(), span)));
    }
    if (measure instanceof PathMeasure.RewardAt at) {
      Real time = LimitedUntil.time(model, at.time());
      var reading =
          new LawReading(
              new LawReading.Mean(quantity(at.reward().inState(), span)), StateCondition.NONE);
      return model
          .ask(new Question.AtTime(model.model, start(), reading, time))
          .apply(time)
          .asReal();
    }
    if (measure instanceof PathMeasure.RewardUpTo upTo) {
      TotalAnswer total = total(upTo.reward(), StateCondition.NONE, span);
      Term.Argument time = upTo.time();
      return time == null ? total.forever() : total.within(LimitedUntil.time(model, time));
    }
    if (measure instanceof PathMeasure.RewardToGoal toGoal) {
      return rewardToGoal(toGoal, span);
    }
    throw model.tooManyFor("`X`");
  }

  private Real probability(PathMeasure.Until until, Span span) {
    Optional<Real> deadline = new LimitedUntil(model, span, until).deadline();
    Term lost =
        Term.Primitive.of(span, Type.BOOL, Operator.NOT, Term.or(until.holding(), until.goal()));
    ArrivalTime arrival =
        arrival(
            states(until.goal(), span),
            Terms.isTrue(until.holding()) ? StateCondition.NONE : states(lost, span));
    Real chance = deadline.map(arrival::within).orElseGet(arrival::ever);
    return until.negated()
        ? Tolerance.keep(model.model.workspace.settings(), Rational.ONE.minus(chance))
        : chance;
  }

  /** The reward until a goal, which is infinite if the goal may be missed. */
  private Real rewardToGoal(PathMeasure.RewardToGoal toGoal, Span span) {
    StateCondition goal = states(toGoal.goal(), span);
    Real missed = Rational.ONE.minus(arrival(goal, StateCondition.NONE).ever());
    if (missed.isZero()) {
      return total(toGoal.reward(), goal, span).forever();
    }
    if (missed.hasSign()) {
      return Real.infinity();
    }
    throw model.tooManyFor("proving that this goal is sure");
  }

  private ArrivalTime arrival(StateCondition goal, StateCondition avoided) {
    return model.ask(
        new Question.Arrival(model.model, start(), goal, avoided, Question.Arrival.Kind.PASSAGE));
  }

  private TotalAnswer total(RewardStructure reward, StateCondition stops, Span span) {
    var plain = new RewardWeights(Rational.ZERO, Rational.ZERO);
    return model.ask(
        new Question.Accumulation(
            model.model, start(), quantity(reward.rate(), span), stops, plain));
  }

  private Real longRun(LawReading.Subject subject) {
    var reading = new LawReading(subject, StateCondition.NONE);
    return model.ask(new Question.LongRun(model.model, start(), reading)).asReal();
  }

  private StartingPoint start() {
    return StartingPoint.own(model.model);
  }

  private StateCondition states(Term condition, Span span) {
    return StateCondition.where(quantity(condition, span));
  }

  private Quantity quantity(Term term, Span span) {
    return new Quantity(
        model.model,
        new Term.Argument(span, term),
        List.of(),
        model.env,
        false,
        () -> TermCache.Key.UNREPEATABLE);
  }
}
