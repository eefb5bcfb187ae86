package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Lazy;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The best probability of reaching a target within some steps, in doubles.
 *
 * <p>Nothing is subtracted, so one relative bound serves all states, and the loop carries only the
 * values. A block of states is worked out again only if a block that it moves to has changed, which
 * gives the very same doubles as working out all. For the first start that is asked about, a block
 * is also left out once the start is too far from it to get there in time. The graph says where the
 * answer is 0 or 1.
 */
final class DeadlineReach implements Optimum {
  private static final int BLOCK_BITS = 6;
  private static final int BLOCKS_A_TASK = 128;

  /** Smaller values are taken as 0, since arithmetic on subnormal numbers is slow. */
  private static final double NEGLIGIBLE = 1e-318;

  private final ListedProcess process;
  private final Criterion.ReachWithin reach;
  private final boolean maximises;
  private final ComputeSettings settings;

  /** The same question, asked of the general method, which gives the policy. */
  private final Optimum general;

  private final ChoiceGraph graph;
  private final BitSet stops;
  private final Supplier<BitSet> possible;
  private final Supplier<BitSet> sure;
  private final double relative;
  private final double absolute;

  /** The probabilities, which are right at the states that are covered. */
  private double[] values = {};

  private BitSet covered = new BitSet();

  DeadlineReach(
      ListedProcess process,
      Criterion.ReachWithin reach,
      Direction direction,
      Optimum general,
      ComputeSettings settings) {
    this.process = process;
    this.reach = reach;
    this.general = general;
    this.settings = settings;
    maximises = direction == Direction.MAXIMUM;
    graph = ChoiceGraph.of(process, settings.monitor());
    stops = BitSets.union(reach.target(), reach.avoided());
    possible = Lazy.of(() -> inTime(false));
    sure = Lazy.of(() -> inTime(true));
    int terms = 0;
    for (int choice = 0; choice < process.choices(); choice++) {
      terms = Math.max(terms, graph.start[choice + 1] - graph.start[choice] + 3);
    }
    // The bound covers the rounding here, and the rounding and the ties of the policy's own pass.
    double step = Math.max(process.moves().error(), process.stays().relative());
    step = 3 * (step + terms * Real.ROUNDOFF) + Estimates.tie(settings, reach.steps());
    relative = Roundoff.repeated(step / (1 - step), reach.steps());
    double[] unsure = process.stays().absolute();
    double lost = 2 * NEGLIGIBLE + Part.underflow(terms) + terms * faintest();
    lost += unsure == null ? 0 : Vectors.largest(unsure);
    absolute = 3 * lost * reach.steps() * (1 + relative);
  }

  private double faintest() {
    for (double weight : process.moves().weight()) {
      if (weight == Moves.FAINT) {
        return weight;
      }
    }
    return 0;
  }

  @Override
  public Real value(InitialLaw start) {
    if (!Arrays.stream(start.states()).allMatch(covered::get)) {
      BitSet wanted = covered.isEmpty() ? BitSets.of(start.states()) : graph.outside(new BitSet());
      values = iterate(blockDistances(wanted));
      covered = wanted;
    }
    boolean isSharp =
        Arrays.stream(start.states())
            .mapToObj(this::at)
            .allMatch(value -> settings.accepts(value.bound(), value.value()));
    return isSharp
        ? StartMean.of(start, this::at, state -> 0, false, settings)
        : general.value(start);
  }

  private Real at(int state) {
    double bound = relative * values[state] + absolute;
    if (values[state] + bound >= 1 && sure.get().get(state)) {
      return Rational.ONE;
    }
    return values[state] == 0 && !possible.get().get(state)
        ? Rational.ZERO
        : Real.within(values[state], bound);
  }

  /** For each block, the fewest steps from these states to it. */
  private int[] blockDistances(BitSet starts) {
    int[] distances = new int[(graph.size >> BLOCK_BITS) + 1];
    Arrays.fill(distances, Integer.MAX_VALUE);
    var seen = (BitSet) starts.clone();
    IntList queue = ChoiceGraph.listOf(starts);
    for (int head = 0, step = 0; head < queue.size(); step++) {
      for (int end = queue.size(); head < end; head++) {
        graph.report(head);
        int state = queue.get(head);
        distances[state >> BLOCK_BITS] = Math.min(distances[state >> BLOCK_BITS], step);
        int last = graph.start[graph.first[state + 1]];
        for (int move = graph.start[graph.first[state]]; move < last; move++) {
          if (!seen.get(graph.target[move])) {
            seen.set(graph.target[move]);
            queue.add(graph.target[move]);
          }
        }
      }
    }
    return distances;
  }

  @Override
  public int choice(int state, int step) {
    return general.choice(state, step);
  }

  /** The states from which the best policy may arrive in time, or surely does. */
  private BitSet inTime(boolean surely) {
    int[] movesLeft = new int[process.choices()];
    for (int choice = 0; choice < movesLeft.length; choice++) {
      int moves = graph.start[choice + 1] - graph.start[choice];
      movesLeft[choice] = surely ? moves + (process.stays().isZero(choice) ? 0 : 1) : 1;
    }
    int[] choicesLeft = new int[graph.size];
    Arrays.setAll(choicesLeft, s -> maximises ? 1 : graph.first[s + 1] - graph.first[s]);
    var found = (BitSet) reach.target().clone();
    IntList queue = ChoiceGraph.listOf(found);
    int head = 0;
    for (int step = 0; step < reach.steps() && head < queue.size(); step++) {
      for (int end = queue.size(); head < end; head++) {
        graph.report(head);
        int state = queue.get(head);
        for (int at = graph.firstEntering[state]; at < graph.firstEntering[state + 1]; at++) {
          int source = graph.owner[graph.entering[at]];
          if (--movesLeft[graph.entering[at]] == 0
              && --choicesLeft[source] == 0
              && !stops.get(source)) {
            found.set(source);
            queue.add(source);
          }
        }
      }
    }
    return found;
  }

  private double[] iterate(int[] distances) {
    settings.monitor().used("backward induction", graph.size);
    double[] later = Vector.indicator(reach.target(), graph.size).values();
    double[] now = later.clone();
    int blocks = distances.length;
    int[][] readers = readers(blocks);
    boolean[] changed = new boolean[blocks];
    int[] due = IntStream.range(0, blocks).toArray();
    for (int step = 0; step < reach.steps() && due.length > 0; step++) {
      settings.monitor().progress("choosing step by step", (double) step / reach.steps());
      settings.monitor().spending((double) process.moves().count() * due.length / blocks);
      update(due, later, now, changed);
      var next = new BitSet(blocks);
      for (int block : due) {
        for (int k = 0; changed[block] && k < readers[block].length; k++) {
          next.set(readers[block][k]);
        }
      }
      int farthest = reach.steps() - step - 2;
      due = next.stream().filter(block -> distances[block] <= farthest).toArray();
      double[] spare = later;
      later = now;
      now = spare;
    }
    return later;
  }

  /** For each block, itself and the blocks that have a move to it. */
  private int[][] readers(int blocks) {
    int[][] readers = new int[blocks][];
    int[] seenFor = new int[blocks];
    Arrays.fill(seenFor, -1);
    for (int block = 0; block < blocks; block++) {
      var list = new IntList();
      list.add(block);
      seenFor[block] = block;
      int end = graph.firstEntering[Math.min(graph.size, (block + 1) << BLOCK_BITS)];
      for (int at = graph.firstEntering[block << BLOCK_BITS]; at < end; at++) {
        int reader = graph.owner[graph.entering[at]] >> BLOCK_BITS;
        if (seenFor[reader] != block) {
          seenFor[reader] = block;
          list.add(reader);
        }
      }
      readers[block] = list.toArray();
    }
    return readers;
  }

  private void update(int[] due, double[] later, double[] now, boolean[] changed) {
    int tasks = (due.length + BLOCKS_A_TASK - 1) / BLOCKS_A_TASK;
    Parallel.withWorkers(
        tasks,
        tasks > 2,
        () ->
            task -> {
              int end = Math.min(due.length, (task + 1) * BLOCKS_A_TASK);
              for (int k = task * BLOCKS_A_TASK; k < end; k++) {
                changed[due[k]] = update(due[k], later, now);
              }
            });
  }

  private boolean update(int block, double[] later, double[] now) {
    int[] first = graph.first;
    int[] start = graph.start;
    int[] target = graph.target;
    double[] weight = process.moves().weight();
    double[] stay = process.stays().values();
    boolean changed = false;
    int end = Math.min(graph.size, (block + 1) << BLOCK_BITS);
    for (int state = block << BLOCK_BITS; state < end; state++) {
      if (stops.get(state)) {
        continue;
      }
      double own = later[state];
      double best = maximises ? 0 : 1;
      int move = start[first[state]];
      for (int choice = first[state]; choice < first[state + 1]; choice++) {
        double sum = stay[choice] * own;
        for (int last = start[choice + 1]; move < last; move++) {
          sum += weight[move] * later[target[move]];
        }
        best = (maximises ? sum > best : sum < best) ? sum : best;
      }
      now[state] = best < NEGLIGIBLE ? 0 : best < 1 ? best : 1;
      changed |= now[state] != own;
    }
    return changed;
  }
}
