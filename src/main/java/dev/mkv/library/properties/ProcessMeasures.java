package dev.mkv.library.properties;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.prism.PathMeasure;
import dev.mkv.lang.prism.PropertyOperator;
import dev.mkv.lang.prism.RewardStructure;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.model.decision.ChoiceFunction;
import dev.mkv.model.decision.NumberedProcess;
import dev.mkv.numeric.decision.Criterion;
import dev.mkv.numeric.decision.DecisionSolver;
import dev.mkv.numeric.decision.Direction;
import dev.mkv.numeric.decision.Optimum;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Function;

/** Works out the least or the greatest value that P, S, R and T measure in a decision process. */
final class ProcessMeasures {
  private final BoundModel model;
  private final Span span;
  private final PathMeasure measure;
  private final Direction direction;
  private final Function<Term, BitSet> conditions;
  private final NumberedProcess process;
  private final ProcessProbabilities probabilities;

  /** Takes a function that gives the states in which a condition holds. */
  ProcessMeasures(
      BoundModel model,
      PropertyOperator.Measurement measurement,
      Function<Term, BitSet> conditions) {
    this.model = model;
    this.conditions = conditions;
    span = measurement.span();
    measure = measurement.measure();
    direction =
        measurement.optimum() == PropertyOperator.Optimum.MIN
            ? Direction.MINIMUM
            : Direction.MAXIMUM;
    process = model.process();
    probabilities = new ProcessProbabilities(process, direction);
  }

  /** The measure by the start, which will be read only at the wanted states. */
  StartValues of(BitSet wanted) {
    if (measure instanceof PathMeasure.Until until) {
      return new LimitedUntil(model, span, until)
          .byStart(
              conditions.apply(until.holding()),
              conditions.apply(until.goal()),
              wanted,
              (counted, holding, goal, window) ->
                  new ProcessProbabilities(counted.process(), direction)
                      .until(holding, goal, window, until.negated()));
    }
    if (measure instanceof PathMeasure.NextState next) {
      return probabilities.next(conditions.apply(next.goal()));
    }
    Optimum optimum =
        DecisionSolver.solve(process.listed(), criterion(), direction, process.states().settings());
    return new StartValues(optimum::value, null);
  }

  private Criterion criterion() {
    int size = process.listed().size();
    if (measure instanceof PathMeasure.LongRunShare share) {
      return new Criterion.LongRunMean(
          process.perChoice(Vector.indicator(conditions.apply(share.condition()), size)));
    }
    if (measure instanceof PathMeasure.RewardToGoal toGoal) {
      return new Criterion.TotalToTarget(
          ChainMeasures.notNegative(rewards(toGoal.reward()), this::stateOf),
          conditions.apply(toGoal.goal()));
    }
    if (measure instanceof PathMeasure.RewardAt at) {
      return probabilities.meanAt(
          steps(at.time()), model.measure(at.reward().inState(), span), new BitSet());
    }
    if (measure instanceof PathMeasure.RewardUpTo upTo) {
      Vector rewards = rewards(upTo.reward());
      Term.Argument time = upTo.time();
      return time == null
          ? new Criterion.Total(rewards, new BitSet(), Rational.ZERO)
          : new Criterion.Horizon(
              steps(time),
              step -> rewards,
              step -> Rational.ONE,
              new Vector(new double[size], 0),
              new BitSet());
    }
    return new Criterion.LongRunMean(rewards(((PathMeasure.LongRunReward) measure).reward()));
  }

  private int steps(Term.Argument time) {
    return ProcessProbabilities.steps(LimitedUntil.time(model, time));
  }

  private Vector rewards(RewardStructure reward) {
    return reward.onAction().isEmpty()
        ? process.perChoice(model.measure(reward.inState(), span))
        : new ChoiceFunction(process.process(), (step, next) -> reward.rate(), model.env, span)
            .onChoices(process, new BitSet(), 0);
  }

  private Value stateOf(int choice) {
    int found = Arrays.binarySearch(process.listed().firstChoice(), choice);
    return process.states().states().get(found >= 0 ? found : -found - 2);
  }
}
