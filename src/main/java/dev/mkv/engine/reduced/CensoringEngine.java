package dev.mkv.engine.reduced;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.derived.CensoredModel;
import dev.mkv.model.derived.Derivations;
import dev.mkv.model.derived.StateSubset;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.Engine;
import dev.mkv.query.LawReading;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.StateCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Answers questions about an infinite chain that is watched only in an infinite set of states. If
 * the chain itself is irreducible and positive recurrent then so is the censored one, whose
 * stationary law is that of the chain given the set.
 */
public final class CensoringEngine implements Engine {
  /**
   * The chain that is watched, and the set. It finds a return into a finite set by one passage for
   * each of its states.
   */
  private record Watched(BasicQuestions chain, StateCondition set) implements Derivations.Entrance {
    @Override
    public SparseDistribution from(long[] outside, List<Value> inside) {
      return entrance(chain, outside, inside);
    }

    boolean isStationary() {
      return chain.structure().irreducible() && chain.verdict().kind() == RecurrenceClass.POSITIVE;
    }
  }

  /**
   * The chain watched only while it is in a set, which is given in the forms of a model and of a
   * question.
   */
  public static Model censored(
      Planner planner, Model base, StateSubset subset, StateCondition set) {
    return Derivations.censor(base, subset, new Watched(new BasicQuestions(planner, base), set));
  }

  @Override
  public boolean appliesTo(Question<?> question) {
    return !question.readsStep()
        && question.model() instanceof CensoredModel
        && question.model().isInfinite();
  }

  private static Optional<Watched> stationary(Question<?> question) {
    return ((CensoredModel) question.model()).entrance instanceof Watched watched
            && watched.isStationary()
        ? Optional.of(watched)
        : Optional.empty();
  }

  @Override
  public Optional<Value> longRun(Question.LongRun question) {
    LawReading reading = question.reading();
    if (reading.readsMoves() || !reading.given().isAbsent()) {
      return Optional.empty();
    }
    return stationary(question)
        .map(
            watched ->
                watched
                    .chain
                    .planner()
                    .answer(
                        new Question.LongRun(
                            watched.chain.model(),
                            question.start(),
                            new LawReading(reading.subject(), watched.set))));
  }

  @Override
  public Optional<RecurrenceVerdict> recurrence(Question.Recurrence question) {
    return stationary(question)
        .map(
            watched ->
                new RecurrenceVerdict(
                    RecurrenceClass.POSITIVE,
                    watched.chain.model().title() + " is positive recurrent"));
  }

  private static SparseDistribution entrance(
      BasicQuestions chain, long[] outside, List<Value> inside) {
    Model model = chain.model();
    Value from = model.space().state(outside);
    Real back = chain.reach(from, inside, List.of());
    if (!back.minus(Rational.ONE).isZero()) {
      throw new Failure(
          "from "
              + Notation.of(from)
              + ", "
              + model.title()
              + " is not sure to come back to the states that are watched, so the censored chain"
              + " may have no next state",
          "use `restrict`");
    }
    var law = new DistributionBuilder();
    for (Value state : inside) {
      List<Value> others = new ArrayList<>(inside);
      others.remove(state);
      Real chance = chain.reach(from, List.of(state), others);
      if (!chance.isZero() && chance.mayVanish()) {
        throw new Failure(
            "from "
                + Notation.of(from)
                + ", the chance that "
                + model.title()
                + " comes back at "
                + Notation.of(state)
                + " cannot be told from 0",
            "watch fewer of the states, or `restrict` the chain first");
      }
      law.add(model.valuationOf(state), chance);
    }
    SparseDistribution found = law.build();
    return found.size() == 1 ? SparseDistribution.at(found.states().get(0)) : found;
  }
}
