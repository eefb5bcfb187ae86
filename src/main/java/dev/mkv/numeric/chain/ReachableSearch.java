package dev.mkv.numeric.chain;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.base.Stopped;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A breadth-first search for the states that a chain or a decision process reaches.
 *
 * <p>The threads read the rows of a batch of found states, and only read the table of states
 * meanwhile. One thread then adds the new targets in the order of their sources. So the states, and
 * the first error, are those of a search that takes one state at a time.
 */
final class ReachableSearch<A> {
  private static final String STAGE = "finding the reachable states";
  private static final int MAX_TASKS = 32;
  private static final int MAX_STATES_PER_TASK = 256;

  /** A task is planned to have this many moves, and ends early at {@link #MAX_MOVES_PER_TASK}. */
  private static final int MOVES_PER_TASK = 1 << 12;

  private static final int MAX_MOVES_PER_TASK = 1 << 16;

  /** How many states and moves come between two looks at the limits. */
  private static final int WORK_PER_CHECK = 1 << 14;

  /** One thread's rules, and its test of which valuations are states. */
  record Rules<A>(Choices<A> choices, Predicate<long[]> allowed) {}

  private final StatePacking packing;
  private final int words;
  private final Supplier<Rules<A>> rules;
  private final boolean parallel;
  private final boolean ofProcess;
  private final Monitor monitor;
  private final StateIndex found;
  private final List<Task> tasks = new ArrayList<>();
  private final Queue<Reader> idle = new ConcurrentLinkedQueue<>();
  private final double spareBytes = MemoryLimit.limit() / 2;
  private @Nullable FoundRows<A> kept;
  private int starts;

  /** The first state whose targets have not been added. */
  private int next;

  private long work;
  private long allMoves;
  private int statesPerTask = 1;

  /** Only the rows of a process have names, and only a chain's count as work for the monitor. */
  ReachableSearch(
      StatePacking packing,
      Supplier<Rules<A>> rules,
      boolean parallel,
      boolean ofProcess,
      Monitor monitor) {
    this.packing = packing;
    this.words = packing.words();
    this.rules = rules;
    this.parallel = parallel;
    this.ofProcess = ofProcess;
    this.monitor = monitor;
    found = new StateIndex(packing);
  }

  /**
   * The states that can be reached, or nothing as soon as they prove to be more than {@code most}.
   * If {@code keepRows}, their rows come with them, as long as memory is plentiful.
   */
  Optional<ReachedStates<A>> from(List<long[]> valuations, double most, boolean keepRows) {
    valuations.forEach(start -> found.add(packing.pack(start), 0));
    starts = found.size();
    // Nothing is left to find if the chain may start anywhere.
    if (starts == packing.boxSize() || starts == 0) {
      return Optional.of(ReachedStates.of(StateSet.of(packing, found)));
    }
    kept = keepRows ? new FoundRows<>() : null;
    var reader = new Reader();
    while (next < found.size()) {
      int count = readBatch(reader);
      for (int k = 0; k < count && tasks.get(k).from == next; k++) {
        Task task = tasks.get(k);
        if (!addTargets(task.run, most)) {
          reader.failOnForbiddenTarget();
          return Optional.empty();
        }
        if (task.failure != null) {
          reader.failOnForbiddenTarget();
          reader.checkTargets(next);
          throw task.failure;
        }
        keep(task.run);
      }
    }
    int[] numbers = found.sort();
    if (kept != null) {
      kept.finish(numbers);
    }
    return Optional.of(new ReachedStates<>(StateSet.ofSorted(packing, found), kept));
  }

  /** Reads the rows of the next states into the first tasks, and gives the number of those. */
  private int readBatch(Reader own) {
    int count = Math.min(parallel ? MAX_TASKS : 1, (found.size() - next - 1) / statesPerTask + 1);
    while (tasks.size() < count) {
      tasks.add(new Task());
    }
    if (count == 1) {
      own.read(tasks.get(0), next, false);
    } else {
      // A new target is looked up again when it is added, so a first look pays only if most are
      // old.
      boolean lookUp = allMoves > 3L * found.size();
      Parallel.forEach(
          count,
          k -> {
            monitor.progress(STAGE, Double.NaN);
            Reader reader = Objects.requireNonNullElseGet(idle.poll(), Reader::new);
            reader.read(tasks.get(k), next + k * statesPerTask, lookUp);
            idle.add(reader);
          });
    }
    long states = 0;
    long moves = 1;
    for (int k = 0; k < count; k++) {
      states += tasks.get(k).run.states;
      moves += tasks.get(k).run.moves;
    }
    long fitting = Math.min(MOVES_PER_TASK * states / moves, 2L * statesPerTask);
    statesPerTask = (int) Math.max(1, Math.min(MAX_STATES_PER_TASK, fitting));
    return count;
  }

  /** Numbers the new targets of a run, unless the states prove to be more than {@code most}. */
  private boolean addTargets(RowRun<A> run, double most) {
    found.prefetch(run.codes, run.moves, run.targets);
    allMoves += run.moves;
    long before = work;
    for (int state = 0, move = 0; state < run.states; state++, next++) {
      if (work > WORK_PER_CHECK) {
        spend(work - before);
        if (found.size() > most) {
          return false;
        }
        work = 0;
        before = 0;
        monitor.listing(found.size());
        monitor.progress(STAGE, Double.NaN);
      }
      work += 1 + run.given[state];
      for (int end = run.firstMove[run.firstRow[state + 1]]; move < end; move++) {
        if (run.targets[move] < 0) {
          run.targets[move] = found.number(run.codes, move * words);
        }
      }
    }
    spend(work - before);
    return true;
  }

  private void spend(long statesAndMoves) {
    if (!ofProcess) {
      monitor.spending((Monitor.COST_OF_MOVE + packing.cells()) * statesAndMoves);
    }
  }

  private void keep(RowRun<A> run) {
    if (kept != null) {
      kept.add(run);
      double bytes = (64.0 + 16 * words) * found.size() + 24.0 * (kept.rows() + kept.moves());
      boolean fits = kept.rows() + kept.moves() < Integer.MAX_VALUE / 2 && bytes < spareBytes;
      kept = fits && !run.rough ? kept : null;
    }
  }

  /** The rows of some states from a given one on, and the failure of the state after them. */
  private final class Task {
    final RowRun<A> run = new RowRun<>(words);
    int from;
    @Nullable RuntimeException failure;
  }

  /** One thread's reading of rows. */
  private final class Reader {
    private final Rules<A> own = rules.get();
    private final RowBuffer row = new RowBuffer(packing);
    private final long[] valuation = new long[packing.cells()];

    void read(Task task, int from, boolean lookUp) {
      RowRun<A> run = task.run;
      run.clear();
      task.from = from;
      task.failure = null;
      int to = Math.min(found.size(), from + statesPerTask);
      try {
        for (int state = from; state < to && run.moves < MAX_MOVES_PER_TASK; state++) {
          readState(state, run);
        }
      } catch (Stopped stopped) {
        throw stopped;
      } catch (RuntimeException failure) {
        task.failure = failure;
      }
      if (lookUp) {
        found.findAll(run.codes, run.moves, run.targets);
      } else {
        Arrays.fill(run.targets, 0, run.moves, -1);
      }
    }

    /** A target is tested only here, where it is unpacked anyway. */
    private void readState(int state, RowRun<A> run) {
      if (!allows(state)) {
        throw new IllegalStateException("a move left the states unnoticed");
      }
      List<A> names = own.choices.open(valuation);
      int given = 0;
      for (int position = 0; position < names.size(); position++) {
        write(position);
        given += row.size();
        run.add(row, kept != null);
        if (ofProcess) {
          run.names.add(names.get(position));
        }
      }
      run.endState(given);
    }

    /** Unpacks a found state, and says whether it may be one. */
    private boolean allows(int state) {
      packing.unpack(found.codes(), state * words, valuation);
      return state < starts || own.allowed.test(valuation);
    }

    private void write(int position) {
      row.clear();
      if (!own.choices.quickly(position, row)) {
        row.clear();
        own.choices.carefully(position, row);
      }
    }

    /** Fails with the reason if any move so far has led to what is not a state. */
    void failOnForbiddenTarget() {
      if (!allowsAllWaiting()) {
        for (int state = 0; state < next; state++) {
          monitor.progress(STAGE, Double.NaN);
          checkTargets(state);
        }
      }
    }

    private boolean allowsAllWaiting() {
      try {
        int state = next;
        while (state < found.size() && allows(state)) {
          state++;
        }
        return state == found.size();
      } catch (Stopped stopped) {
        throw stopped;
      } catch (RuntimeException reportedAtItsSource) {
        return false;
      }
    }

    /** Fails with the reason if a state's rows are faulty, or lead to what is not a state. */
    void checkTargets(int state) {
      packing.unpack(found.codes(), state * words, valuation);
      long[] target = new long[valuation.length];
      int count = own.choices.open(valuation).size();
      for (int position = 0; position < count; position++) {
        write(position);
        for (int at = 0; at < row.size() * words; at += words) {
          int number = found.find(row.targets(), at);
          packing.unpack(row.targets(), at, target);
          if ((number < 0 || number >= Math.max(next, starts)) && !own.allowed.test(target)) {
            own.choices.carefully(position, new RowBuffer(packing));
            throw new IllegalStateException("a move left the states unnoticed");
          }
        }
      }
    }
  }
}
