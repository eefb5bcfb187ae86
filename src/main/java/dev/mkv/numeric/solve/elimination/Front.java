package dev.mkv.numeric.solve.elimination;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import java.util.Arrays;

/**
 * Work space for one dense front at a time. Entry (i, j) is the weight from slot i to slot j. The
 * diagonal gathers the weight of staying put, and is never used.
 *
 * <p>Rows are separate arrays, since only then are the loops over them vectorised.
 */
abstract class Front {
  /** The rows that one thread takes at a time. */
  static final int CHUNK = 32;

  /** From this size on, a front is worth sharing among threads. */
  static final int LEAST_SHARED = 384;

  /** The rows and columns of zeros that follow the last slot, for the kernels. */
  private static final int PADDING = 2;

  /** The doubles that make one number. */
  final int width;

  double[][] rows = new double[0][];
  int size;

  Front(int width) {
    this.width = width;
  }

  /** Makes room for fronts of up to so many slots, and looks ahead to the widest of all. */
  final void reserve(int slots, int widest) {
    if (rows.length >= slots + PADDING) {
      return;
    }
    int count = Math.min(widest, slots + slots / 2) + PADDING;
    // With its header a row fills an odd number of cache lines, so rows do not evict one another.
    int length = (width * count + 9) / 16 * 16 + 6;
    rows = new double[count][];
    if (count >= LEAST_SHARED) {
      Parallel.forEach(count, i -> rows[i] = new double[length]);
    } else {
      for (int i = 0; i < count; i++) {
        rows[i] = new double[length];
      }
    }
    size = 0;
  }

  /** Starts a front of zeros. */
  final void open(int slots) {
    boolean fresh = size == 0;
    size = slots;
    for (int i = 0; i < slots + PADDING && !fresh; i++) {
      Arrays.fill(rows[i], 0, width * (slots + PADDING), 0);
    }
  }

  /** Copies the first {@code border} entries of each row in a range, one row after another. */
  final void save(int from, int to, int border, double[] saved, int at) {
    int length = width * border;
    for (int i = from; i < to; i++) {
      System.arraycopy(rows[i], 0, saved, at + (i - from) * length, length);
    }
  }

  /** Adds a weight of the given state to an entry. */
  abstract void add(int row, int column, double weight, int state);

  /** Adds a row that was saved, whose entry j belongs in column {@code slots[j]}. */
  abstract void addRow(int row, double[] saved, int at, int[] slots, int count);

  /**
   * Eliminates the slots from the last down to {@code border}, and writes each one's run of the
   * {@link TriangularFactor}s.
   *
   * @param at the number of the entry with which the first run starts
   * @param upper empty if that triangle is not kept
   * @return false if a pivot was too small for these numbers
   */
  abstract boolean eliminate(int border, double[] lower, double[] upper, int at, Monitor monitor);

  /** Whether an entry so far may have been lost to underflow. */
  abstract boolean lossy();

  /** Where the run of a slot starts, if that of the last slot starts at {@code at}. */
  final int run(int slot, int at) {
    return at + (int) ((size - slot - 1) * (size + slot + 2L) / 2);
  }

  /** Reports how far a large front is. */
  final void report(int slot, int border, Monitor monitor) {
    double left = Math.pow(slot, 3) - Math.pow(border, 3);
    monitor.progress(Elimination.STAGE, 1 - left / (Math.pow(size, 3) - Math.pow(border, 3)));
  }
}
