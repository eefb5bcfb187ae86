package dev.mkv.numeric.decision;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * The steps of backward induction for a probability, on only the states that matter at each.
 *
 * <p>A state matters with k steps to go if it can arrive in k steps, and the start can get to it in
 * the others. The states are copied in the order of those two distances, so that the states of a
 * block matter at about the same steps. A block is worked out again only if a block that it moves
 * to has changed, which gives the very same doubles as working out all.
 */
final class DeadlineIteration {
  /** Smaller values are taken as 0, since arithmetic on subnormal numbers is slow. */
  static final double NEGLIGIBLE = 1e-318;

  private static final int BLOCK_BITS = 5;
  private static final int BLOCKS_A_TASK = 256;

  /** The place that stands for every target. Its block holds nothing else. */
  private static final int ARRIVED = 0;

  private static final int FIRST_PLACE = 1 << BLOCK_BITS;

  private final boolean maximises;
  private final int size;
  private final int blocks;

  /** The place of each state, or -1 if it never matters. */
  private final int[] place;

  /** The choices and moves by place, where a stay is a move like any other. */
  private final int[] first;

  private final int[] start;
  private final int[] target;
  private final double[] weight;

  /** For each block, the fewest steps from the start to it. */
  private final int[] nearest;

  /**
   * Copies the states that matter.
   *
   * @param states those that are not targets, by rising steps to go and then by steps from the
   *     start
   * @param fromStart for each state of the process, the fewest steps from the start
   */
  DeadlineIteration(
      ListedProcess process, BitSet targets, int[] states, int[] fromStart, boolean maximises) {
    this.maximises = maximises;
    size = FIRST_PLACE + states.length;
    blocks = ((size - 1) >> BLOCK_BITS) + 1;
    place = new int[process.size()];
    Arrays.setAll(place, state -> targets.get(state) ? ARRIVED : -1);
    nearest = new int[blocks];
    Arrays.fill(nearest, Integer.MAX_VALUE);
    first = new int[size + 1];
    int[] firstChoice = process.firstChoice();
    int[] rows = process.moves().start();
    int most = 0;
    for (int at = FIRST_PLACE; at < size; at++) {
      int state = states[at - FIRST_PLACE];
      int choices = firstChoice[state + 1] - firstChoice[state];
      place[state] = at;
      nearest[at >> BLOCK_BITS] = Math.min(nearest[at >> BLOCK_BITS], fromStart[state]);
      first[at + 1] = first[at] + choices;
      most += choices + rows[firstChoice[state + 1]] - rows[firstChoice[state]];
    }
    start = new int[first[size] + 1];
    target = new int[most];
    weight = new double[most];
    int row = 0;
    for (int state : states) {
      for (int choice = firstChoice[state]; choice < firstChoice[state + 1]; choice++) {
        copy(process, state, choice, row++);
      }
    }
  }

  private void copy(ListedProcess process, int state, int choice, int row) {
    Moves moves = process.moves();
    int count = start[row];
    for (int move = moves.start()[choice]; move < moves.start()[choice + 1]; move++) {
      if (place[moves.target()[move]] >= 0) {
        target[count] = place[moves.target()[move]];
        weight[count++] = moves.weight()[move];
      }
    }
    if (process.stays().values()[choice] > 0) {
      target[count] = place[state];
      weight[count++] = process.stays().values()[choice];
    }
    start[row + 1] = count;
  }

  /** The probability from each state of the process, which is right at those of the start. */
  double[] run(int steps, Monitor monitor) {
    double[] later = new double[size];
    later[ARRIVED] = 1;
    double[] now = later.clone();
    int[][] readers = readers();
    boolean[] changed = new boolean[blocks];
    int[] due = IntStream.range(1, blocks).toArray();
    for (int step = 0; step < steps && due.length > 0; step++) {
      monitor.progress("choosing step by step", (double) step / steps);
      monitor.spending((double) start[first[size]] * due.length / blocks);
      update(due, later, now, changed);
      var next = new BitSet(blocks);
      for (int block : due) {
        for (int k = 0; changed[block] && k < readers[block].length; k++) {
          next.set(readers[block][k]);
        }
      }
      int farthest = steps - step - 2;
      due = next.stream().filter(block -> nearest[block] <= farthest).toArray();
      double[] spare = later;
      later = now;
      now = spare;
    }
    double[] last = later;
    return Arrays.stream(place).mapToDouble(at -> at < 0 ? 0 : last[at]).toArray();
  }

  /** For each block, itself and the blocks that have a move to it. */
  private int[][] readers() {
    IntList[] lists = new IntList[blocks];
    Arrays.setAll(lists, block -> new IntList());
    int[] lastReader = new int[blocks];
    for (int block = 1; block < blocks; block++) {
      lists[block].add(block);
      lastReader[block] = block;
      int end = start[first[Math.min(size, (block + 1) << BLOCK_BITS)]];
      for (int move = start[first[block << BLOCK_BITS]]; move < end; move++) {
        int read = target[move] >> BLOCK_BITS;
        if (lastReader[read] != block) {
          lastReader[read] = block;
          lists[read].add(block);
        }
      }
    }
    return Arrays.stream(lists).map(IntList::toArray).toArray(int[][]::new);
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
    boolean changed = false;
    int end = Math.min(size, (block + 1) << BLOCK_BITS);
    int choice = first[block << BLOCK_BITS];
    int move = start[choice];
    for (int at = block << BLOCK_BITS; at < end; at++) {
      double best = maximises ? 0 : 1;
      for (int lastChoice = first[at + 1]; choice < lastChoice; choice++) {
        double sum = 0;
        int lastMove = start[choice + 1];
        if (lastMove == move + 1) {
          sum = weight[move] * later[target[move++]];
        }
        while (move < lastMove) {
          sum += weight[move] * later[target[move++]];
        }
        best = maximises ? Math.max(best, sum) : Math.min(best, sum);
      }
      now[at] = best < NEGLIGIBLE ? 0 : Math.min(best, 1);
      changed |= now[at] != later[at];
    }
    return changed;
  }
}
