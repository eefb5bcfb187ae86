package dev.mkv.numeric.chain;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds the states that a decision process can reach, and lists the moves of each choice. */
public final class ChoiceExplorer<A> {
  private static final int MAX_BLOCK = 1 << 12;

  private final Supplier<Choices<A>> rules;
  private final boolean parallel;
  private final Monitor monitor;

  /**
   * The choices of some numbered states, with a row of moves and a stay for each.
   *
   * @param firstChoice where each state's choices begin, and then the number of all choices
   */
  public record Listing<A>(int[] firstChoice, List<A> names, Moves moves, Vector stays) {}

  /** {@code rules} is asked once for each thread, and for several only if {@code parallel}. */
  public ChoiceExplorer(Supplier<Choices<A>> rules, boolean parallel, Monitor monitor) {
    this.rules = rules;
    this.parallel = parallel;
    this.monitor = monitor;
  }

  /**
   * The states that some policy reaches, or nothing as soon as they prove to be more than {@code
   * most}.
   *
   * @param allowed makes each thread's test of which valuations are states
   * @param keepRows whether the states are going to be listed by the same rules, in doubles
   */
  public Optional<ReachedStates<A>> explore(
      StatePacking packing,
      List<long[]> starts,
      Supplier<Predicate<long[]>> allowed,
      double most,
      boolean keepRows) {
    Supplier<ReachableSearch.Rules<A>> own =
        () -> new ReachableSearch.Rules<>(rules.get(), allowed.get());
    return new ReachableSearch<>(packing, own, parallel, true, monitor)
        .from(starts, most, keepRows)
        .filter(reached -> reached.states().size() <= most);
  }

  /** The choices that a search read on its way, if it kept them. */
  public static <A> Optional<Listing<A>> listKept(
      ReachedStates<A> reached, TimeKind time, Monitor monitor) {
    monitor.listing(reached.states().size());
    return reached.takeRows().map(rows -> rows.list(time, monitor, "building the process"));
  }

  private static void writeCarefully(Choices<?> choices, int position, RowBuffer row) {
    row.clear();
    choices.carefully(position, row);
  }

  /**
   * The choices of a set of states that no move leaves. If {@code augmented}, the weights are kept
   * as they are given.
   */
  public Listing<A> list(StateSet states, TimeKind time, boolean augmented) {
    monitor.listing(states.size());
    StateSet.checkSize(states.size(), states.packing().words(), Words.grouped(states.size()));
    return augmented ? listAsGiven(states, time) : listInDoubles(states, time);
  }

  private Listing<A> listAsGiven(StateSet states, TimeKind time) {
    Choices<A> choices = rules.get();
    var row = new RowBuffer(states.packing());
    int[] firstChoice = new int[states.size() + 1];
    List<A> names = new ArrayList<>();
    var start = new IntList();
    var targets = new IntList();
    List<Real> weights = new ArrayList<>();
    List<Real> stays = new ArrayList<>();

    start.add(0);
    for (int state = 0; state < states.size(); state++) {
      names.addAll(choices.open(states.valuation(state)));
      firstChoice[state + 1] = names.size();
      for (int position = 0; position < names.size() - firstChoice[state]; position++) {
        writeCarefully(choices, position, row);
        AugmentedListing.append(states, row, targets, weights);
        start.add(weights.size());
        if (time == TimeKind.DISCRETE) {
          stays.add(row.givenStay());
        }
      }
      MemoryLimit.require(
          AugmentedListing.BYTES_A_MOVE * weights.size(),
          "this process in this arithmetic",
          StateSet.TOO_LARGE);
    }
    Moves moves = Moves.of(start.toArray(), targets.toArray(), weights.toArray(new Real[0]));
    return new Listing<>(firstChoice, names, moves, Vector.of(stays));
  }

  private Listing<A> listInDoubles(StateSet states, TimeKind time) {
    int size = states.size();
    int length = Math.min(MAX_BLOCK, size / 64 + 1);
    int count = (size + length - 1) / length;
    int[] firstChoice = new int[size + 1];
    List<Block> blocks = new ArrayList<>();
    for (int k = 0; k < count; k++) {
      blocks.add(new Block(states, firstChoice));
    }

    var written = new AtomicLong();
    Parallel.withWorkers(
        count,
        parallel,
        () -> {
          Choices<A> choices = rules.get();
          return k -> {
            Block block = blocks.get(k);
            states.visit(
                k * length,
                Math.min(size, (k + 1) * length),
                (state, valuation) -> {
                  long added = block.append(choices, state, valuation);
                  if (added > MAX_BLOCK || state % 64 == 0) {
                    monitor.progress("building the process", (double) k / count);
                    double known = (double) written.get() + block.moves.size;
                    Explorer.checkMoves(size, known, known * count / (k + 1));
                  }
                });
            written.addAndGet((long) block.moves.size + block.names.size());
          };
        });
    Explorer.checkMoves(size, written.doubleValue(), written.doubleValue());
    Arrays.parallelPrefix(firstChoice, Integer::sum);
    return join(blocks, firstChoice, time);
  }

  private Listing<A> join(List<Block> blocks, int[] firstChoice, TimeKind time) {
    int choices = firstChoice[firstChoice.length - 1];
    List<A> names = new ArrayList<>(choices);
    int[] start = new int[choices + 1];
    double[] stays = new double[choices];
    int[] targets = new int[blocks.stream().mapToInt(block -> block.moves.size).sum()];
    double[] weights = new double[targets.length];
    double error = 0;
    double stayError = 0;

    for (Block block : blocks) {
      int first = names.size();
      int offset = start[first];
      int[] ends = block.ends.toArray();
      for (int k = 0; k < ends.length; k++) {
        start[first + k + 1] = offset + ends[k];
      }
      System.arraycopy(block.moves.targets(), 0, targets, offset, block.moves.size);
      System.arraycopy(block.moves.weights(), 0, weights, offset, block.moves.size);
      System.arraycopy(block.stays, 0, stays, first, ends.length);
      names.addAll(block.names);
      error = Math.max(error, block.moves.error);
      stayError = Math.max(stayError, block.stayError);
    }
    return new Listing<>(
        firstChoice,
        names,
        new Moves(start, targets, weights, error),
        RectangularMoves.weights(stays, time == TimeKind.DISCRETE ? choices : 0, stayError));
  }

  /** The choices of a run of states, which one thread writes. */
  private final class Block {
    private final int[] counts;
    private final RowBuffer row;
    private final RowAppender moves;
    private final List<A> names = new ArrayList<>();
    private final IntList ends = new IntList();
    private double[] stays = new double[0];
    private double stayError;

    /** The number of each state's choices goes into {@code counts}, one place after the state's. */
    Block(StateSet states, int[] counts) {
      this.counts = counts;
      row = new RowBuffer(states.packing());
      moves = new RowAppender(states);
    }

    /** Appends a state's choices, and gives the number of their moves. */
    int append(Choices<A> choices, int state, long[] valuation) {
      int before = moves.size;
      int first = names.size();
      for (A name : choices.open(valuation)) {
        names.add(name);
      }
      counts[state + 1] = names.size() - first;
      if (names.size() > stays.length) {
        stays = Arrays.copyOf(stays, 2 * names.size());
      }

      for (int choice = first; choice < names.size(); choice++) {
        int begin = moves.size;
        row.clear();
        if (!choices.quickly(choice - first, row) || !moves.append(row)) {
          moves.size = begin;
          writeCarefully(choices, choice - first, row);
          if (!moves.append(row)) {
            throw new IllegalStateException("a move left the listed states");
          }
        }
        ends.add(moves.size);
        stays[choice] = row.stayProbability();
        stayError = Math.max(stayError, row.stayError());
      }
      return moves.size - before;
    }
  }
}
