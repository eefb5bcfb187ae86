package dev.mkv.engine.series;

import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.infinite.SkipFreeChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.infinite.SkipFreeTail;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.AbsorptionAnswer;
import dev.mkv.query.ArrivalTime;
import dev.mkv.query.Engine;
import dev.mkv.query.LawReading;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import dev.mkv.query.StateCondition;
import dev.mkv.query.TotalAnswer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Answers questions with no horizon about a chain that rises or falls one step at a time far out,
 * by summing its tails as series. It takes those that a truncation cannot do well: exact answers,
 * derivatives, far starts, and tails that fall as a power or very slowly.
 */
public final class SeriesEngine implements Engine {
  private static final long FAR_START = 1_000_000;

  private final Supplier<Planner> planner;

  /** Takes the planner that holds this engine. */
  public SeriesEngine(Supplier<Planner> planner) {
    this.planner = planner;
  }

  @Override
  public boolean appliesTo(Question<?> question) {
    return question.model().isInfinite() && !question.readsStep();
  }

  /** The chain, if its arithmetic is augmented or one of its tails needs a series. */
  private Optional<LaterEngines> taken(Model model, Predicate<SkipFreeTail> needsSeries) {
    return SkipFreeChain.of(model)
        .filter(
            line ->
                model.workspace.isAugmented()
                    || line.sides().stream().anyMatch(side -> needsSeries.test(side.tail(0))))
        .map(line -> new LaterEngines(line, planner.get().after(this)));
  }

  private Optional<LaterEngines> taken(Model model) {
    return taken(model, SkipFreeTail::isSlow);
  }

  @Override
  public Optional<Value> longRun(Question.LongRun question) {
    return taken(question.model()).map(fallback -> longRun(question, fallback));
  }

  private static Value longRun(Question.LongRun question, LaterEngines fallback) {
    SkipFreeChain line = fallback.line();
    Supplier<Value> otherwise = fallback.answer(question);
    var law = new SeriesLongRun(line, question.start(), question.reading().given());
    LawReading.Subject subject = question.reading().subject();
    if (subject instanceof LawReading.Law whole) {
      return fallback.either(
          () -> {
            law.require();
            return new SeriesDistribution(law, whole.observable(), fallback, otherwise);
          },
          otherwise);
    }
    return Value.of(
        fallback.number(
            () ->
                subject instanceof LawReading.Mean mean
                    ? law.mean(StateReward.of(line, mean.quantity()))
                    : law.probability(
                        StateReward.of(line, ((LawReading.Probability) subject).event())),
            () -> otherwise.get().asReal()));
  }

  @Override
  public Optional<ArrivalTime> arrival(Question.Arrival question) {
    return taken(
            question.model(), tail -> tail.isSlow() || (tail.walksBack() && startsFar(question)))
        .flatMap(
            fallback ->
                start(question, fallback.line())
                    .map(from -> new SeriesArrival(question, from, fallback)));
  }

  /** Whether a passage starts so far out that a truncation could hardly list the way back. */
  private static boolean startsFar(Question.Arrival question) {
    SkipFreeChain line = SkipFreeChain.of(question.model()).orElseThrow();
    return question.kind() == Question.Arrival.Kind.PASSAGE
        && question.start().require().states().stream()
            .anyMatch(state -> Math.abs(line.level(state)) > FAR_START);
  }

  /** Where an arrival time begins, if that is at states which are known and have moves. */
  private static Optional<SparseDistribution> start(Question.Arrival question, SkipFreeChain line) {
    if (question.kind() == Question.Arrival.Kind.PASSAGE) {
      return Optional.of(question.start().require());
    }
    try {
      if (question.kind() == Question.Arrival.Kind.EXIT) {
        return question.startAtHome().or(() -> entrance(question.home(), line));
      }
      boolean counted =
          question.target().onlyState(line.model()).isPresent()
              || line.model().time() == TimeKind.DISCRETE;
      return counted ? question.startAtHome().filter(from -> moves(from, line)) : Optional.empty();
    } catch (Undecided open) {
      return Optional.empty();
    }
  }

  private static boolean moves(SparseDistribution from, SkipFreeChain line) {
    return from.states().stream().noneMatch(state -> line.row(state, false).isEmpty());
  }

  private static Optional<SparseDistribution> entrance(StateCondition set, SkipFreeChain line) {
    StateReward inside = StateReward.of(line, set);
    return CensoredChain.whole(line, new CensoredChain.Scope(List.of(), List.of(inside), false))
        .onlyEntrance(inside)
        .map(SparseDistribution::at);
  }

  @Override
  public Optional<TotalAnswer> accumulation(Question.Accumulation question) {
    if (!question.weights().discount().isZero() || !question.weights().atEnd().isZero()) {
      return Optional.empty();
    }
    return taken(question.model(), tail -> tail.isSlow() || tail.driftsOut())
        .map(
            fallback ->
                new Total(
                    question, question.start().require(), fallback, fallback.answer(question)));
  }

  /** A total, which the later engines give if it has a horizon. */
  private record Total(
      Question.Accumulation question,
      SparseDistribution from,
      LaterEngines fallback,
      Supplier<TotalAnswer> later)
      implements TotalAnswer {
    @Override
    public Real within(Real horizon) {
      return later.get().within(horizon);
    }

    @Override
    public Real forever() {
      SkipFreeChain line = fallback.line();
      return fallback.number(
          () -> {
            StateReward reward = StateReward.of(line, question.reward()).withSettledSigns();
            List<StateReward> stops = List.of(StateReward.of(line, question.stops()));
            var scope =
                new CensoredChain.Scope(stops, List.of(reward), question.stops().isAbsent());
            return new CensoredChain(line, scope, from, false).total(reward);
          },
          () -> later.get().forever());
    }
  }

  @Override
  public Optional<Value> visits(Question.Visits question) {
    return taken(question.model()).flatMap(fallback -> SeriesVisits.of(question, fallback));
  }

  @Override
  public Optional<AbsorptionAnswer> absorption(Question.Absorption question) {
    return taken(question.model())
        .map(
            fallback ->
                fallback.either(
                    () -> SeriesAbsorption.of(question, fallback), fallback.answer(question)));
  }
}
