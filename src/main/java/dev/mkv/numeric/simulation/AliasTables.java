package dev.mkv.numeric.simulation;

import java.util.Arrays;

/**
 * Many finite laws in one array, each drawn from in constant time by Walker's alias method, with
 * Vose's construction. A law is cut into equal columns, and each column holds at most two outcomes.
 */
final class AliasTables {
  /** For each column, its first outcome's share of 2^63, and then both outcomes. */
  private long[] columns = new long[64];

  private int size;

  /** The number of columns in all. */
  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  /** Adds the law of the first {@code count} outcomes, and gives a handle that is never 0. */
  long add(int[] outcomes, double[] weights, int count) {
    if (2 * (size + count) > columns.length) {
      columns = Arrays.copyOf(columns, 4 * (size + count));
    }
    double total = 0;
    for (int k = 0; k < count; k++) {
      total += weights[k];
    }
    double[] heights = new double[count];
    // The short columns fill this from the front, and the tall ones from the back.
    int[] waiting = new int[count];
    int shorts = 0;
    int talls = count;
    for (int k = 0; k < count; k++) {
      heights[k] = weights[k] / total * count;
      waiting[heights[k] < 1 ? shorts++ : --talls] = k;
      set(k, 1, outcomes[k], outcomes[k]);
    }
    while (shorts > 0 && talls < count) {
      int low = waiting[--shorts];
      int high = waiting[talls];
      set(low, heights[low], outcomes[low], outcomes[high]);
      heights[high] = heights[high] + heights[low] - 1;
      if (heights[high] < 1) {
        talls++;
        waiting[shorts++] = high;
      }
    }
    long handle = (long) size << Integer.SIZE | count;
    size += count;
    return handle;
  }

  private void set(int column, double share, int first, int second) {
    columns[2 * (size + column)] = (long) (share * 0x1p63);
    columns[2 * (size + column) + 1] = (long) first << Integer.SIZE | second;
  }

  /** The outcome of a law for 64 random bits. */
  int draw(long law, long bits) {
    // The whole part of count * u picks the column, and its fraction the outcome.
    long twice = 2L * (int) law;
    int at = 2 * (int) ((law >>> Integer.SIZE) + Math.multiplyHigh(bits >>> 1, twice));
    long fraction = ((bits >>> 1) * twice) >>> 1;
    // A branch here would be mispredicted half of the time.
    long shift = ((fraction - columns[at]) >> 63) & Integer.SIZE;
    return (int) (columns[at + 1] >>> shift);
  }
}
