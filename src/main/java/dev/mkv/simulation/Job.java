package dev.mkv.simulation;

import dev.mkv.base.Monitor;
import dev.mkv.chain.Packing;
import dev.mkv.chain.Time;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A chain to walk, where its runs start, and their random numbers.
 *
 * @param spareRows the rows for a walker that has none, if they are few
 * @param odds which of the starts a run takes
 * @param part sets its streams apart from those of other jobs with the same seed
 * @param names how a message writes a state
 * @param steps counts the steps that its runs needed, which is the same on any number of threads
 */
public record Job(
    Supplier<Walker> walkers,
    Supplier<Optional<Rows>> spareRows,
    Packing packing,
    Time time,
    List<long[]> starts,
    Lottery odds,
    Seed seed,
    long part,
    Function<long[], String> names,
    Monitor monitor,
    LongAdder steps) {
  boolean isDiscrete() {
    return time == Time.DISCRETE;
  }

  /** Whether the chain's rows never change, and cost about as much as a step. */
  public boolean hasRows() {
    return new Run(this).rows().isPresent();
  }

  /** Whether its starts are known to lead to at most so many states. */
  public boolean reachesAtMost(int states) {
    return new Run(this)
        .rows()
        .map(rows -> new Neighbourhood(packing, rows, starts, states, Probe.NEVER).isClosed())
        .orElse(false);
  }

  /** The same job from one state. */
  Job from(long[] start) {
    var sure = new Lottery(1);
    return new Job(
        walkers, spareRows, packing, time, List.of(start), sure, seed, part, names, monitor, steps);
  }
}
