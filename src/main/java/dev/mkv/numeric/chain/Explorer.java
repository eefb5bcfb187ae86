package dev.mkv.numeric.chain;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.base.Words;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Finds the states that a chain can reach, and lists its moves as sparse rows. */
public final class Explorer {
  private static final String STAGE = "building the chain";

  /** The rows that are tried to foresee the size of a large chain. */
  private static final int SAMPLES = 256;

  /** About how many moves make one block of a thread's work. */
  private static final int MOVES_PER_BLOCK = 1 << 16;

  /** A search that may find only this many states is often given up, and cheap to repeat. */
  private static final int MIN_KEPT = 1 << 16;

  private static final double MAX_MOVES = Integer.MAX_VALUE - 16;

  final StatePacking packing;
  private final Supplier<Successors> rules;
  private final boolean parallel;
  final Monitor monitor;

  /** {@code rules} is asked once for each thread, and for several only if {@code parallel}. */
  public Explorer(
      StatePacking packing, Supplier<Successors> rules, boolean parallel, Monitor monitor) {
    this.packing = packing;
    this.rules = rules;
    this.parallel = parallel;
    this.monitor = monitor;
  }

  /** An explorer of the same box by other rules, which are made from one thread's own. */
  public Explorer rewritten(UnaryOperator<Successors> rewrite, boolean threadSafe) {
    return new Explorer(packing, () -> rewrite.apply(rules.get()), parallel && threadSafe, monitor);
  }

  /** Whether several threads may each use their own {@link #successors} at once. */
  public boolean isParallel() {
    return parallel;
  }

  /** One thread's rules. */
  public Successors successors() {
    return rules.get();
  }

  /**
   * The states that can be reached, or nothing as soon as they prove to be more than {@code most}.
   */
  public Optional<StateSet> reachable(List<long[]> starts, double most) {
    return search(starts, most, false).map(ReachedStates::states);
  }

  /** As {@link #reachable}, for states that are going to be listed by the same rules. */
  public Optional<ReachedStates<Successors>> explore(List<long[]> starts, double most) {
    return search(starts, most, most > MIN_KEPT && !rules.get().isAugmented());
  }

  private Optional<ReachedStates<Successors>> search(
      List<long[]> starts, double most, boolean keepRows) {
    Supplier<ReachableSearch.Rules<Successors>> own =
        () -> {
          Successors successors = rules.get();
          return new ReachableSearch.Rules<>(new OnlyChoice(successors), successors::allows);
        };
    return new ReachableSearch<>(packing, own, parallel, false, monitor)
        .from(starts, most, keepRows);
  }

  /**
   * The states that are fewest moves from some starts: all that are fewer than {@code depth} moves
   * away, or else the first {@code most} of them, or as many as have {@code mostMoves} moves.
   */
  public StateSet nearest(List<long[]> starts, long depth, int most, long mostMoves) {
    var search = new Search(starts);
    StateIndex found = search.found;
    var taken = new StateIndex(packing);
    long moves = 0;
    long level = 0;
    int levelEnd = found.size();
    for (int next = 0; next < Math.min(found.size(), most) && moves < mostMoves; next++) {
      if (next == levelEnd) {
        levelEnd = found.size();
        level++;
      }
      if (level == depth) {
        break;
      }
      if (next % 64 == 0) {
        monitor.progress("finding the nearest states", (double) next / most);
      }
      taken.add(found.codes(), next * packing.words());
      moves += search.expand(next);
    }
    return StateSet.of(packing, taken);
  }

  /** The chain on a set of states that no move leaves. */
  public FiniteChain list(StateSet states, TimeKind time, IntFunction<String> names) {
    return list(ReachedStates.of(states), time, names);
  }

  /** The chain on the states that a search found, from the rows that it kept if there are any. */
  public FiniteChain list(
      ReachedStates<Successors> reached, TimeKind time, IntFunction<String> names) {
    StateSet states = reached.states();
    int size = states.size();
    monitor.listing(size);
    StateSet.checkSize(size, packing.words(), Words.grouped(size));
    if (rules.get().isAugmented()) {
      return new AugmentedListing(states, rules.get()).list(time, names);
    }
    double perRow = movesPerRow(states);
    // Half the estimate, so that an unlucky sample refuses nothing that would fit.
    checkMoves(size, perRow * size / 2, perRow * size);
    monitor.spending(Monitor.COST_OF_MOVE * size * (1 + perRow));
    FoundRows<Successors> kept = reached.takeRows().orElse(null);
    if (kept != null) {
      ChoiceExplorer.Listing<Successors> rows = kept.list(time, monitor, STAGE);
      return new FiniteChain(time, rows.moves(), rows.stays(), names);
    }
    int block = (int) Math.max(1, Math.min(MOVES_PER_BLOCK / (1 + perRow), size / 16.0 + 64));
    var listing = new RowBlocks(states, time, block);
    Parallel.withWorkers(
        listing.blocks(),
        parallel,
        () -> {
          RowBlocks.Writer writer = listing.writer(rules.get());
          return k -> {
            monitor.progress(STAGE, (double) k / listing.blocks());
            long moves = writer.write(k);
            checkMoves(size, (double) moves, Math.max((double) moves, perRow * size));
          };
        });
    return listing.join(names);
  }

  private double movesPerRow(StateSet states) {
    if (states.size() < 4 * SAMPLES) {
      return 1;
    }
    Successors successors = rules.get();
    var row = new RowBuffer(packing);
    var random = new SplittableRandom(1);
    double moves = 0;
    for (int k = 0; k < SAMPLES; k++) {
      monitor.progress(STAGE, 0);
      row.clear();
      moves +=
          successors.quickly(states.valuation(random.nextInt(states.size())), row)
              ? Math.min(row.size(), states.size())
              : 0;
      if (moves >= MOVES_PER_BLOCK) {
        return moves / (k + 1);
      }
    }
    return moves / SAMPLES;
  }

  static void checkMoves(int states, double moves, double expected) {
    double bytes = 40.0 * states + 24 * moves;
    if (moves > MAX_MOVES || bytes > MemoryLimit.limit()) {
      String what =
          "a chain of "
              + Words.count(states, "state")
              + " and about "
              + Words.count(Math.round(expected), "move");
      MemoryLimit.require(40.0 * states + 24 * expected, what, StateSet.TOO_LARGE);
      throw new Failure(
          what + " is past the limit of " + Words.count((long) MAX_MOVES, "move"),
          StateSet.TOO_LARGE);
    }
  }

  /** A chain as a process whose one choice in each state is to follow the rules. */
  private static final class OnlyChoice implements Choices<Successors> {
    private final Successors successors;
    private final List<Successors> only;
    private long[] state = new long[0];

    OnlyChoice(Successors successors) {
      this.successors = successors;
      only = List.of(successors);
    }

    @Override
    public List<Successors> open(long[] valuation) {
      state = valuation;
      return only;
    }

    @Override
    public boolean quickly(int position, RowBuffer row) {
      return successors.quickly(state, row);
    }

    @Override
    public void carefully(int position, RowBuffer row) {
      successors.carefully(state, row);
    }
  }

  /** A breadth-first search, whose queue is the states in the order in which they were found. */
  private final class Search {
    final StateIndex found = new StateIndex(packing);
    private final Successors successors = rules.get();
    private final RowBuffer row = new RowBuffer(packing);
    private final long[] valuation = new long[packing.cells()];
    private final long[] target = new long[packing.cells()];

    Search(List<long[]> starts) {
      for (long[] start : starts) {
        found.add(packing.pack(start), 0);
      }
    }

    /** Adds the targets of a state that was found, and gives the number of its moves. */
    int expand(int state) {
      packing.unpack(found.codes(), state * packing.words(), valuation);
      successors.write(valuation, row);
      monitor.spending((Monitor.COST_OF_MOVE + valuation.length) * (1 + row.size()));
      for (int k = 0; k < row.size(); k++) {
        if (found.add(row.targets(), k * packing.words())) {
          packing.unpack(row.targets(), k * packing.words(), target);
          successors.check(valuation, target, packing);
        }
      }
      return row.size();
    }
  }
}
