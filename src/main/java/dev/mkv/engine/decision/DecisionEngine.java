package dev.mkv.engine.decision;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.PartialLaw;
import dev.mkv.lang.value.Value;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.decision.BestPolicy;
import dev.mkv.model.decision.ChoiceFunction;
import dev.mkv.model.decision.NumberedProcess;
import dev.mkv.model.decision.OptimalModel;
import dev.mkv.model.declared.DecisionProcess;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.decision.Criterion;
import dev.mkv.numeric.decision.Direction;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Engine;
import dev.mkv.query.LawReading;
import dev.mkv.query.Quantity;
import dev.mkv.query.Question;
import dev.mkv.query.Refusals;
import dev.mkv.query.RewardWeights;
import dev.mkv.query.StartingPoint;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TotalAnswer;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Answers one question about a decision process with the best value that any policy gives it, and
 * keeps that policy. It turns the question into a {@link Criterion} on the listed process.
 */
public final class DecisionEngine implements Engine {
  private final DecisionProcess process;
  private final Direction direction;
  private @Nullable Solved solved;

  /** A question's start and best policy, and whether it is about the long run. */
  private record Solved(StartingPoint start, BestPolicy policy, boolean longRun) {}

  public DecisionEngine(DecisionProcess process, Direction direction) {
    this.process = process;
    this.direction = direction;
  }

  /** The process under the policy that answered the question. */
  public OptimalModel chain(Span span) {
    Solved found = Objects.requireNonNull(solved);
    return new OptimalModel(found.policy, found.start.copy().find(), () -> value(found), span);
  }

  /** Whether it has found a policy, though there is no start from which to give its value. */
  public boolean lacksStart() {
    return solved != null && solved.start.find().isEmpty();
  }

  @Override
  public boolean appliesTo(Question<?> question) {
    return process.equals(question.model());
  }

  @Override
  public Optional<ArrivalTime> arrival(Question.Arrival question) {
    NumberedProcess listing = list(question.start());
    Function<Criterion, Real> answer = criterion -> forever(question.start(), listing, criterion);
    requireOfStates(question.target());
    requireOfStates(question.avoided());

    return Optional.of(
        new ArrivalTime() {
          @Override
          public Real ever() {
            requireSteady(question);
            return answer.apply(
                new Criterion.Reach(
                    question.target().in(listing.states()),
                    question.avoided().in(listing.states())));
          }

          @Override
          public Real within(Real time) {
            var horizon = new LimitedHorizon(listing, direction, steps(time));
            return keep(
                question.start(), horizon.reach(question.target(), question.avoided()), false);
          }

          @Override
          public Distribution law() {
            requireSteady(question);
            Real one = process.workspace.numbers().lifted(Rational.ONE);
            Vector time = listing.perChoice(Vector.of(listing.listed().size(), state -> one));
            return new MeanOnly(
                answer.apply(
                    new Criterion.TotalToTarget(time, question.target().in(listing.states()))));
          }
        });
  }

  @Override
  public Optional<TotalAnswer> accumulation(Question.Accumulation question) {
    NumberedProcess listing = list(question.start());
    requireOfStates(question.stops());
    ChoiceFunction reward = question.reward().choiceFunction(process);
    boolean onMoves = question.reward().onMoves();
    RewardWeights weights = question.weights();

    return Optional.of(
        new TotalAnswer() {
          @Override
          public Real within(Real time) {
            int steps = steps(time);
            boolean countsEnd = !weights.atEnd().isZero() && steps > 0;
            var horizon = new LimitedHorizon(listing, direction, countsEnd ? steps + 1 : steps);
            IntFunction<Real> weight =
                step ->
                    (step == 0 ? weights.atStart() : step == steps ? weights.atEnd() : Rational.ONE)
                        .times(Reals.power(weights.factor(), step));
            return keep(
                question.start(), horizon.total(reward, onMoves, question.stops(), weight), false);
          }

          @Override
          public Real forever() {
            requireSteady(question);
            if (!weights.atEnd().isZero()) {
              throw new Failure(
                  "with no horizon, `timing` would make the first step unlike the others, and the"
                      + " best policy with it",
                  "add `within n`, or remove `timing`");
            }
            BitSet stops = question.stops().in(listing.states());
            Vector rewards =
                onMoves ? reward.onMoves(listing, stops, 0) : reward.onChoices(listing, stops, 0);
            return DecisionEngine.this.forever(
                question.start(), listing, new Criterion.Total(rewards, stops, weights.discount()));
          }
        });
  }

  @Override
  public Optional<Value> longRun(Question.LongRun question) {
    requireSteady(question);
    NumberedProcess listing = list(question.start());
    Vector rewards = measure(question.reading(), listing, 0);
    return Optional.of(
        Value.of(forever(question.start(), listing, new Criterion.LongRunMean(rewards))));
  }

  @Override
  public Optional<Function<Real, Value>> atTime(Question.AtTime question) {
    NumberedProcess listing = list(question.start());
    LawReading reading = question.reading();
    boolean readsAction = question.quantities().stream().anyMatch(Quantity::readsAction);
    return Optional.of(
        time -> {
          int steps = steps(time);
          var horizon = new LimitedHorizon(listing, direction, readsAction ? steps + 1 : steps);
          return Value.of(
              keep(
                  question.start(),
                  horizon.atStep(steps, last -> measure(reading, last, steps)),
                  false));
        });
  }

  /** The value, for each choice, of what a reading takes the mean of. */
  private Vector measure(LawReading reading, NumberedProcess listing, int step) {
    if (!reading.given().isAbsent()) {
      throw reading
          .given()
          .error(
              "a conditional mean is a ratio, and the best policy for a ratio is not sought",
              "optimise without `given`, and then ask this of the chain that results");
    }

    if (reading.subject() instanceof LawReading.Probability probability
        && probability.event().test().isEmpty()) {
      return listing.perChoice(
          Vector.indicator(probability.event().in(listing.states()), listing.listed().size()));
    }
    Quantity quantity =
        reading.subject() instanceof LawReading.Mean mean
            ? mean.quantity()
            : ((LawReading.Probability) reading.subject()).event().test().orElseThrow();
    ChoiceFunction function = quantity.choiceFunction(process);
    return quantity.onMoves()
        ? function.onMoves(listing, new BitSet(), step)
        : function.onChoices(listing, new BitSet(), step);
  }

  private NumberedProcess list(StartingPoint start) {
    return NumberedProcess.of(
        process, start.find().map(SparseDistribution::states).orElse(List.of()));
  }

  private int steps(Real time) {
    if (process.time() == TimeKind.CONTINUOUS) {
      throw new Failure(
          "with a deadline in continuous time, the best action changes between moves, and such a"
              + " policy is not sought",
          "use `discount` in place of the horizon, or write the process in discrete steps");
    }
    long steps = Reals.floor(time);
    if (steps >= Integer.MAX_VALUE) {
      throw new Failure(
          "a policy for " + Words.count(steps, "step") + " is too long to hold",
          "leave the horizon out, or use a `factor`");
    }
    return (int) steps;
  }

  private static void requireSteady(Question<?> question) {
    if (question.readsStep()) {
      throw Refusals.needsHorizon(question);
    }
  }

  private static void requireOfStates(StateCondition condition) {
    if (condition.test().filter(Quantity::readsAction).isPresent()) {
      throw condition.error(
          "this must be a set of states, so it cannot read the action",
          "let the action lead to a state of its own, and name that state here");
    }
  }

  /** Solves a criterion that has no horizon. */
  private Real forever(StartingPoint start, NumberedProcess listing, Criterion criterion) {
    return keep(
        start,
        new UnlimitedHorizon(listing, direction).solve(criterion),
        criterion instanceof Criterion.LongRunMean);
  }

  private Real keep(StartingPoint start, BestPolicy policy, boolean longRun) {
    solved = new Solved(start, policy, longRun);
    return policy.optimum().value(start.in(policy.states()));
  }

  /**
   * The value from the start. With no start, the long run has one if it is the same from every
   * state.
   */
  private static Optional<Real> value(Solved found) {
    StartingPoint start = found.start.copy();
    BestPolicy policy = found.policy;
    if (start.find().isPresent()) {
      return Optional.of(policy.optimum().value(start.in(policy.states())));
    }
    return found.longRun ? UnlimitedHorizon.commonValue(policy) : Optional.empty();
  }

  /** The law of a time, of which only the best mean is known. */
  private record MeanOnly(@Override Real mean) implements PartialLaw {
    @Override
    public Failure refusal() {
      return new Failure("only the mean of a passage can be optimised", "ask for its `.mean`");
    }

    @Override
    public Real mass(Value outcome) {
      throw refusal();
    }

    @Override
    public String title() {
      return "the time of a passage";
    }
  }
}
