package dev.mkv.data;

import dev.mkv.base.MemoryLimit;
import java.util.Arrays;

/** Positive sums by key, in an open-addressed table where a sum of zero marks a free slot. */
public final class SumTable {
  /** A table below this size is kept sparse, since each collision is a mispredicted branch. */
  private static final int SPARSE_SLOTS = 1 << 14;

  private long[] keys = new long[64];
  private double[] sums = new double[64];
  private int size;

  public void add(long key, double amount) {
    int slot = slot(key);
    if (sums[slot] > 0) {
      sums[slot] += amount;
    } else if (amount > 0) {
      keys[slot] = key;
      sums[slot] = amount;
      if (++size > keys.length / (keys.length < SPARSE_SLOTS ? 16 : 2)) {
        grow();
      }
    }
  }

  public double get(long key) {
    return sums[slot(key)];
  }

  public long[] sortedKeys() {
    long[] used = new long[size];
    int next = 0;
    for (int slot = 0; slot < keys.length; slot++) {
      if (sums[slot] > 0) {
        used[next++] = keys[slot];
      }
    }
    Arrays.sort(used);
    return used;
  }

  private int slot(long key) {
    int mask = keys.length - 1;
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (sums[slot] > 0 && keys[slot] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    MemoryLimit.require(48.0 * keys.length, "counting so many different moves", "use fewer states");
    long[] oldKeys = keys;
    double[] oldSums = sums;
    keys = new long[2 * oldKeys.length];
    sums = new double[keys.length];
    for (int old = 0; old < oldKeys.length; old++) {
      if (oldSums[old] > 0) {
        int slot = slot(oldKeys[old]);
        keys[slot] = oldKeys[old];
        sums[slot] = oldSums[old];
      }
    }
  }
}
