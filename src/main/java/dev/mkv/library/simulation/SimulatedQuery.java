package dev.mkv.library.simulation;

import dev.mkv.base.Failure;
import dev.mkv.chain.Packing;
import dev.mkv.library.call.Invocation;
import dev.mkv.library.queries.Accounting;
import dev.mkv.library.queries.RewardQueries;
import dev.mkv.library.statistics.Fitting;
import dev.mkv.number.Digits;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.simulation.Job;
import dev.mkv.simulation.LongRunMean;
import dev.mkv.simulation.Probe;
import dev.mkv.simulation.Seed;
import dev.mkv.simulation.SimulatedMean;
import dev.mkv.simulation.Tariff;
import dev.mkv.simulation.Trials;
import dev.mkv.value.Distribution;
import dev.mkv.value.Sequence;
import dev.mkv.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One query, answered by simulation on the terms of an {@code estimate}. */
final class SimulatedQuery {
  static final List<String> QUERIES =
      List.of("reach", "probability", "expect", "total", "flow", "passage");

  private static final long USUAL_RUNS = 10_000;
  private static final long USUAL_STEPS = 1_000_000;

  /** How long a run with no horizon may go on, unless {@code steps} says. */
  private static final long MOST_STEPS = 10_000_000;

  /** A mean is held against its solution, at any cost, if the start reaches no more states. */
  private static final int ALWAYS_SOLVED = 1000;

  /** The same for all the states of a chain that changes with the step. */
  private static final int ALWAYS_SOLVED_STEPWISE = 256;

  /** What a simulated step costs, in the operations that {@link Allowance} counts. */
  private static final double COST_OF_STEP = 30;

  /** About what any simulation costs before its first step: some hundredths of a second. */
  private static final double COST_OF_SETTING_UP = 3e7;

  /** A simulation needs little memory, so its check lists at most this many words of states. */
  private static final long MOST_LISTED_WORDS = 1 << 22;

  private final Invocation estimate;
  private final Invocation query;
  private final Job job;

  /** {@code part} sets the query's random numbers apart from those of the others. */
  SimulatedQuery(Invocation estimate, Invocation query, Seed seed, long part) {
    this.estimate = estimate;
    this.query = query;
    job = Walks.job(query, seed, part);
  }

  /** The query's value, or for a passage its mean. {@code solved} answers it without simulation. */
  SimulatedMean answer(Supplier<Value> solved, Allowance allowance) {
    SimulatedMean found = simulated();
    if (!isShareOfRuns() && solution(solved, allowance).filter(found::rulesOut).isPresent()) {
      throw new Failure(
          "something rare and costly was missed: the simulation gives about "
              + Digits.of(Rational.of(found.estimate()), 3)
              + ", and the chain's own equations rule that out",
          "ask without `estimate`, as the chain is quickly solved");
    }
    return found;
  }

  /** The interval of a share of independent runs holds whatever they have missed. */
  private boolean isShareOfRuns() {
    String name = query.term().builtin().name();
    return name.equals("reach") || (name.equals("probability") && query.has("after"));
  }

  /** No run can tell what the runs have missed, so the query is solved if that costs no more. */
  private Optional<Real> solution(Supplier<Value> solved, Allowance allowance) {
    Packing packing = job.packing();
    double operations = COST_OF_SETTING_UP + COST_OF_STEP * (double) job.steps().sum();
    // A sampler's step is local, and a single one of its rows may cost more than the whole walk.
    if (!query.model().usesStep()
        && !job.hasRows()
        && packing.boxSize() * packing.cells() > operations) {
      return Optional.empty();
    }
    return allowance.attempt(
        isSmall(allowance) ? Double.POSITIVE_INFINITY : operations,
        MOST_LISTED_WORDS / Math.max(1, packing.words()),
        () -> {
          Value value = solved.get();
          return value instanceof Distribution time ? time.mean() : value.asReal();
        });
  }

  private boolean isSmall(Allowance allowance) {
    return query.model().usesStep()
        ? job.packing().boxSize() <= ALWAYS_SOLVED_STEPWISE
        : allowance
            .attempt(
                Double.POSITIVE_INFINITY, Long.MAX_VALUE, () -> job.reachesAtMost(ALWAYS_SOLVED))
            .orElse(false);
  }

  private SimulatedMean simulated() {
    return switch (query.term().builtin().name()) {
      case "reach" -> reach();
      case "probability" -> ofState("C").within(0, 1);
      case "expect" -> ofState("X");
      case "total" -> total(false);
      case "flow" -> total(true);
      default ->
          trials()
              .total(
                  () -> Probe.ALWAYS,
                  Walks.probes(query, "to"),
                  new Tariff(false, Double.POSITIVE_INFINITY, 0, 0))
              .within(0, Double.POSITIVE_INFINITY);
    };
  }

  private SimulatedMean reach() {
    if (!query.has("within")) {
      Walks.requireSteady(query, "to", "avoiding");
    }
    return trials()
        .reach(
            Walks.probes(query, "to"),
            Walks.probes(query, "avoiding", Probe.NEVER),
            Walks.horizon(query, "within"));
  }

  private SimulatedMean ofState(String name) {
    if (!query.has("after")) {
      return longRun(name, false);
    }
    if (query.value("after") instanceof Sequence) {
      throw query.error(
          "after",
          "`estimate` takes one time, and this is a list of them",
          "write `[estimate(... after n) for n in ...]`");
    }
    Supplier<Probe> quantity = Walks.probes(query, name);
    Supplier<Probe> given = Walks.probes(query, "given", Probe.ALWAYS);
    double time = Walks.horizon(query, "after");
    return name.equals("C")
        ? trials().probability(quantity, given, time)
        : trials().expectation(quantity, given, time);
  }

  private SimulatedMean total(boolean onMoves) {
    if (onMoves && RewardQueries.isRate(query::has)) {
      return longRun("X", true);
    }
    if (!query.has("within")) {
      Walks.requireSteady(query, "X", "until");
    }
    Accounting accounting = Accounting.of(query);
    var tariff =
        new Tariff(
            onMoves,
            Walks.horizon(query, "within"),
            accounting.discount().value(),
            accounting.atEnd().value());
    return trials()
        .total(Walks.probes(query, "X"), Walks.probes(query, "until", Probe.NEVER), tariff);
  }

  private Trials trials() {
    if (estimate.has("steps") && !estimate.has("runs")) {
      throw estimate.error(
          "steps",
          "`"
              + query.term().builtin().name()
              + "` here is estimated from many runs, and not from a long one",
          "give `runs n`; beside that, `steps` limits a run that has no horizon");
    }
    return new Trials(
        job, Walks.runs(estimate, USUAL_RUNS), steps(MOST_STEPS), Fitting.level(estimate));
  }

  private SimulatedMean longRun(String name, boolean onMoves) {
    if (estimate.has("runs") && !estimate.has("steps")) {
      throw estimate.error(
          "runs",
          "with no horizon this `"
              + query.term().builtin().name()
              + "` is about the long run, and has no `runs`",
          "give `steps n` in their place, or give the query a horizon");
    }
    Walks.requireSteady(query, name, "given");
    return LongRunMean.of(
        job,
        steps(USUAL_STEPS),
        Walks.probes(query, name),
        Walks.probes(query, "given", Probe.ALWAYS),
        onMoves,
        Fitting.level(estimate));
  }

  private long steps(long byDefault) {
    return estimate.has("steps") ? estimate.count("steps") : byDefault;
  }
}
