package dev.mkv.engine.truncated;

import dev.mkv.base.Failure;
import dev.mkv.engine.listed.ListedEngine;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.infinite.LineChain;
import dev.mkv.model.infinite.Recurrence;
import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.AbsorptionAnswer;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Engine;
import dev.mkv.query.LawReading;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.Refusals;
import dev.mkv.query.StartingPoint;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TimeDistribution;
import dev.mkv.query.TotalAnswer;
import java.util.Optional;
import java.util.function.Function;

/**
 * Answers questions about an infinite chain. For a vast chain, which is finite but very large, it
 * answers those that the states near the start may settle, and leaves the others to the engine that
 * lists it.
 */
public final class TruncationEngine implements Engine {
  /** Answers a question about one finite part. */
  private final Planner finite = Planner.solving(new ListedEngine());

  @Override
  public boolean appliesTo(Question<?> question) {
    return !question.readsStep();
  }

  private static boolean isInfiniteOrVast(Model model, StartingPoint start) {
    return model.isInfinite() || FarStates.of(model).isVast(start::find);
  }

  @Override
  public Optional<Function<Real, Value>> atTime(Question.AtTime question) {
    Model model = question.model();
    boolean wholeLaw =
        question.reading().subject() instanceof LawReading.Law && !model.isInfinite();
    boolean discrete = model.time() == TimeKind.DISCRETE;
    // In continuous time every state has some mass, and all are given if they can be listed.
    if ((wholeLaw && !discrete && model.space().packing().boxSize() <= StateSet.MAX_STATES)
        || !isInfiniteOrVast(model, question.start())) {
      return Optional.empty();
    }
    SparseDistribution from = question.start().require();
    if (wholeLaw && discrete) {
      Model part = new FiniteHorizon(model, from, question.latest()).occupied().model();
      return Optional.of(
          finite.answer(
              new Question.AtTime(part, question.start(), question.reading(), question.latest())));
    }
    return Optional.of(
        time -> read(TruncatedLaw.at(model, question.reading(), from, time, question.latest())));
  }

  static Value read(TruncatedLaw law) {
    LawReading reading = law.reading;
    if (reading.subject() instanceof LawReading.Law whole) {
      return new TruncatedDistribution(law, whole.observable());
    }
    return Value.of(
        law.mean(
            (support, part) -> reading.subjectFrom(support, part).asReal(),
            reading.subject() instanceof LawReading.Mean mean
                ? Integrand.of(law.model, mean.quantity())
                : Integrand.indicator(((LawReading.Probability) reading.subject()).event())));
  }

  @Override
  public Optional<Value> longRun(Question.LongRun question) {
    Model model = question.model();
    if (!model.isInfinite()) {
      return VastSegments.longRun(question).map(TruncationEngine::read);
    }
    Optional<SparseDistribution> start = question.start().find();
    TruncatedLaw law;
    try {
      law = TruncatedLaw.stationary(model, question.reading());
    } catch (Undecided open) {
      Optional<TruncatedLaw> reached = start.flatMap(from -> longRunFrom(question, from));
      if (reached.isPresent()) {
        return reached.map(TruncationEngine::read);
      }
      Optional<Real> ended = start.flatMap(from -> limitByEnding(question, from));
      if (ended.isPresent()) {
        return ended.map(Value::of);
      }
      RecurrenceVerdict verdict = FarStates.of(model).recurrence().verdict();
      if (verdict.kind() == RecurrenceClass.NULL || verdict.kind() == RecurrenceClass.TRANSIENT) {
        throw new Failure(
            model.title() + " has no stationary law: it " + verdict.describe(), open.remedy());
      }
      SparseDistribution from = start.orElseThrow(() -> Refusals.unproved(model, open));
      Model part = Refinement.enclosure(model, from, open).model();
      return Optional.of(
          finite.answer(new Question.LongRun(part, question.start().copy(), question.reading())));
    }
    question.start().markImmaterial();
    return Optional.of(read(law));
  }

  /** The long-run probability of an event, in a chain that is absorbed unless it escapes. */
  private static Optional<Real> limitByEnding(Question.LongRun question, SparseDistribution from) {
    LawReading reading = question.reading();
    return reading.subject() instanceof LawReading.Probability asked && reading.given().isAbsent()
        ? TruncatedAbsorption.limit(question.model(), from, asked.event())
        : Optional.empty();
  }

  /** The long run of a chain whose start avoids the phases that have none, if it is proved. */
  private static Optional<TruncatedLaw> longRunFrom(
      Question.LongRun question, SparseDistribution from) {
    Model model = question.model();
    if (model.space().axes().size() == 1
        || model.reachableOnly()
        || model.workspace.numbers().isExact()) {
      return Optional.empty();
    }
    try {
      LineChain line = TruncatedHitting.classified(FarStates.of(model).levelsFrom(from.states()));
      return Optional.of(TruncatedLaw.stationary(model, line, question.reading()));
    } catch (Undecided open) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<ArrivalTime> arrival(Question.Arrival question) {
    Model model = question.model();
    if (question.kind() == Question.Arrival.Kind.PASSAGE) {
      return isInfiniteOrVast(model, question.start())
          ? Optional.of(new TruncatedArrival(question, question.start().require(), finite))
          : Optional.empty();
    }
    if (!model.isInfinite() && !VastSegments.takesReturn(question)) {
      return Optional.empty();
    }
    return Optional.of(
        question.kind() == Question.Arrival.Kind.RETURN
            ? returnTime(question)
            : new TruncatedArrival(
                question, question.startAtHome().orElseGet(() -> entrance(question)), finite));
  }

  private ArrivalTime returnTime(Question.Arrival question) {
    Model model = question.model();
    StateCondition target = question.target();
    if (target.onlyState(model).isEmpty()
        && (!question.start().isGiven() || model.time() == TimeKind.CONTINUOUS)) {
      throw target.error(
          "in an infinite chain a return is counted to one state, or in discrete time `from` a"
              + " start in the set",
          "name a single state, as in `return to 0`");
    }
    SparseDistribution from = question.startAtHome().orElseThrow();
    if (neverMoves(model, from)) {
      return finite.answer(
          new Question.Arrival(
              near(model, from), question.start(), target, question.avoided(), question.kind()));
    }
    var law = new TimeDistribution(TruncatedPassage.returnLaw(model, from, target), model.time());
    return () -> law;
  }

  private static SparseDistribution entrance(Question.Arrival exit) {
    Optional<long[]> state = TailMembership.onlyEntrance(exit.model(), exit.home());
    if (state.isEmpty()) {
      throw exit.home()
          .error(
              "in an infinite chain a stay needs a start, unless the set is known to be entered at"
                  + " just one state",
              "add `from`, with the state at which the stay begins");
    }
    return SparseDistribution.at(state.get());
  }

  /** The part that holds a start and the states one move from it. */
  private static Model near(Model model, SparseDistribution from) {
    return FarStates.of(model).around(from.states(), 1).chain().model();
  }

  private static boolean neverMoves(Model model, SparseDistribution from) {
    return from.states().stream().allMatch(state -> model.row(state).moves().size() == 0);
  }

  @Override
  public Optional<TotalAnswer> accumulation(Question.Accumulation question) {
    return isInfiniteOrVast(question.model(), question.start())
        ? Optional.of(new TruncatedTotal(question, finite))
        : Optional.empty();
  }

  @Override
  public Optional<AbsorptionAnswer> absorption(Question.Absorption question) {
    Model model = question.model();
    if (!model.isInfinite()) {
      return Optional.empty();
    }
    SparseDistribution from = question.start().require();
    try {
      return Optional.of(TruncatedAbsorption.of(model, from));
    } catch (Undecided open) {
      Model part = Refinement.enclosure(model, from, open).model();
      return Optional.of(finite.answer(new Question.Absorption(part, question.start())));
    }
  }

  @Override
  public Optional<Value> visits(Question.Visits question) {
    Model model = question.model();
    if (!model.isInfinite()) {
      return Optional.empty();
    }
    SparseDistribution from = question.start().require();
    Function<Model, Value> on =
        part -> finite.answer(new Question.Visits(part, question.start(), question.perCycle()));
    if (question.perCycle()) {
      return Optional.of(
          from.size() > 1 || neverMoves(model, from)
              ? on.apply(near(model, from))
              : TruncatedVisits.between(model, question.start(), from.states().get(0)));
    }
    try {
      TruncatedHitting.classified(TruncatedHitting.line(model, from));
    } catch (Undecided open) {
      return Optional.of(on.apply(Refinement.enclosure(model, from, open).model()));
    }
    Truncation first = FarStates.of(model).around(from.states(), Long.MAX_VALUE);
    return Optional.of(
        first.fringe().isEmpty() && !model.hasUnboundedDraws()
            ? on.apply(first.chain().model())
            : TruncatedVisits.ever(model, from));
  }

  @Override
  public Optional<RecurrenceVerdict> recurrence(Question.Recurrence question) {
    Model model = question.model();
    if (!model.isInfinite()) {
      return Optional.empty();
    }
    Recurrence recurrence = FarStates.of(model).recurrence();
    if (recurrence.closed() != null) {
      throw new Failure(
          model.title() + " " + recurrence.describe(),
          "ask `absorb` or `reach` whether it ends there");
    }
    return Optional.of(recurrence.verdict());
  }

  @Override
  public Optional<Real> correlation(Question.Correlation question) {
    return Optional.of(question.model())
        .filter(Model::isInfinite)
        .map(model -> new TruncatedRegime(model, question.quantity()).correlation(question.lag()));
  }

  @Override
  public Optional<Real> longRunVariance(Question.LongRunVariance question) {
    return Optional.of(question.model())
        .filter(Model::isInfinite)
        .map(model -> new TruncatedRegime(model, question.quantity()).asymptoticVariance());
  }
}
