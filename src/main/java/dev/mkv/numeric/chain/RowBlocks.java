package dev.mkv.numeric.chain;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.RectangularMoves;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** The rows of a chain while threads write them, block by block. */
final class RowBlocks {

  private record Block(int[] targets, double[] weights, double error, double stayError) {}

  private final StateSet states;
  private final TimeKind time;
  private final int blockSize;
  private final int words;
  private final Block[] blocks;
  private final int[] start;
  private final double[] stays;
  private final AtomicLong written = new AtomicLong();

  RowBlocks(StateSet states, TimeKind time, int blockSize) {
    this.states = states;
    this.time = time;
    this.blockSize = blockSize;
    words = states.packing().words();
    blocks = new Block[(states.size() + blockSize - 1) / blockSize];
    start = new int[states.size() + 1];
    stays = new double[time == TimeKind.DISCRETE ? states.size() : 0];
  }

  int blocks() {
    return blocks.length;
  }

  Writer writer(Successors successors) {
    return new Writer(successors);
  }

  FiniteChain join(IntFunction<String> names) {
    for (int state = 0; state < states.size(); state++) {
      start[state + 1] += start[state];
    }
    int[] targets = new int[start[states.size()]];
    double[] weights = new double[targets.length];
    double error = 0;
    double stayError = 0;
    for (int k = 0; k < blocks.length; k++) {
      Block block = blocks[k];
      System.arraycopy(block.targets, 0, targets, start[k * blockSize], block.targets.length);
      System.arraycopy(block.weights, 0, weights, start[k * blockSize], block.weights.length);
      error = Math.max(error, block.error);
      stayError = Math.max(stayError, block.stayError);
    }
    return new FiniteChain(
        time,
        new Moves(start, targets, weights, error),
        RectangularMoves.weights(stays, stays.length, stayError),
        names);
  }

  /** One thread's work: it numbers each row's targets, sorts them and merges the repeated ones. */
  final class Writer implements StateSet.Visitor {
    private final Successors successors;
    private final RowBuffer row = new RowBuffer(states.packing());
    private int[] targets = new int[64];
    private double[] weights = new double[64];

    /** For each move of the row, its target in the high half and its place in the low. */
    private long[] order = new long[16];

    private int size;
    private double error;
    private double stayError;

    private Writer(Successors successors) {
      this.successors = successors;
    }

    /** Writes a block, and gives the number of moves that all threads have written. */
    long write(int block) {
      size = 0;
      error = 0;
      stayError = 0;
      states.visit(block * blockSize, Math.min(states.size(), (block + 1) * blockSize), this);
      blocks[block] =
          new Block(Arrays.copyOf(targets, size), Arrays.copyOf(weights, size), error, stayError);
      return written.addAndGet(size);
    }

    @Override
    public void visit(int state, long[] valuation) {
      int first = size;
      row.clear();
      if (!successors.quickly(valuation, row) || !append()) {
        size = first;
        row.clear();
        successors.carefully(valuation, row);

        if (!append()) {
          throw new IllegalStateException("a move left the listed states");
        }
      }
      start[state + 1] = size - first;
      if (time == TimeKind.DISCRETE) {
        stays[state] = row.stayProbability();
        stayError = row.stayError() > stayError ? row.stayError() : stayError;
      }
    }

    /** Appends the row, unless it needs more care. */
    private boolean append() {
      int count = row.size();
      makeRoom(count);
      long[] codes = row.targets();
      boolean rising = true;
      for (int k = 0, previous = -1; k < count; k++) {
        int target = states.indexOf(codes, k * words);
        if (target < 0) {
          return false;
        }
        rising &= target > previous;
        previous = target;
        targets[size + k] = target;
      }
      if (!rising) {
        return appendSorted(count);
      }
      System.arraycopy(row.weights(), 0, weights, size, count);
      size += count;
      error = row.moveError() > error ? row.moveError() : error;
      return true;
    }

    private boolean appendSorted(int count) {
      for (int k = 0; k < count; k++) {
        order[k] = (long) targets[size + k] << Integer.SIZE | k;
      }
      sort(count);
      double[] given = row.weights();
      int merged = 0;
      int mostMerged = 0;
      for (int k = 0; k < count; k++) {
        int target = (int) (order[k] >> Integer.SIZE);
        if (k > 0 && target == targets[size - 1]) {
          weights[size - 1] += given[(int) order[k]];
          mostMerged = Math.max(mostMerged, ++merged);
          if (weights[size - 1] < RowEdits.CLEAR) {
            return false;
          }
        } else {
          merged = 0;
          targets[size] = target;
          weights[size++] = given[(int) order[k]];
        }
      }
      double total = row.moveError() + 1.01 * mostMerged * Real.ROUNDOFF;
      error = total > error ? total : error;
      return true;
    }

    /** Most rows are a few moves, for which the library's sort is all overhead. */
    private void sort(int count) {
      if (count > 32) {
        Arrays.sort(order, 0, count);
        return;
      }
      for (int k = 1; k < count; k++) {
        long key = order[k];
        int at = k;
        for (; at > 0 && order[at - 1] > key; at--) {
          order[at] = order[at - 1];
        }
        order[at] = key;
      }
    }

    private void makeRoom(int count) {
      if (size + count > targets.length) {
        targets = Arrays.copyOf(targets, 2 * (size + count));
        weights = Arrays.copyOf(weights, targets.length);
      }
      if (count > order.length) {
        order = new long[2 * count];
      }
    }
  }
}
