package dev.mkv.numeric.chain;

import dev.mkv.numeric.real.Real;
import java.util.Arrays;

/**
 * Collects rows one after another. It numbers each row's targets, sorts them and merges the
 * repeated ones.
 */
final class RowAppender {
  private final StateSet states;
  private final int words;
  private int[] targets = new int[64];
  private double[] weights = new double[64];

  /** For each move of the row, its target in the high half and its place in the low. */
  private long[] order = new long[16];

  /** The number of moves so far. Lowering it drops the last ones. */
  int size;

  /** The largest relative error of any weight. */
  double error;

  RowAppender(StateSet states) {
    this.states = states;
    words = states.packing().words();
  }

  int[] targets() {
    return Arrays.copyOf(targets, size);
  }

  double[] weights() {
    return Arrays.copyOf(weights, size);
  }

  PackedWeights packedWeights() {
    return PackedWeights.of(weights, size);
  }

  /** Appends the row, unless it needs more care. */
  boolean append(RowBuffer row) {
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
      return appendSorted(row);
    }
    System.arraycopy(row.weights(), 0, weights, size, count);
    size += count;
    error = row.moveError() > error ? row.moveError() : error;
    return true;
  }

  private boolean appendSorted(RowBuffer row) {
    int count = row.size();
    for (int k = 0; k < count; k++) {
      order[k] = (long) targets[size + k] << Integer.SIZE | k;
    }
    sort(order, 0, count);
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
  static void sort(long[] order, int from, int to) {
    if (to - from > 32) {
      Arrays.sort(order, from, to);
      return;
    }
    for (int k = from + 1; k < to; k++) {
      long key = order[k];
      int at = k;
      for (; at > from && order[at - 1] > key; at--) {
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
