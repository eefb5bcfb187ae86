package dev.mkv.numeric.chain;

import dev.mkv.base.Words;
import java.util.Arrays;

/**
 * Numbers packed states in the order in which they are added.
 *
 * <p>It hashes with open addressing, until a slot for every state of the box would be no larger.
 */
public final class StateIndex {
  private final StatePacking packing;
  private final int words;
  private long[] codes;
  private int size;

  /** One more than the number of the state in each slot, or 0. */
  private int[] slots = new int[16];

  private boolean direct;

  public StateIndex(StatePacking packing) {
    this.packing = packing;
    this.words = packing.words();
    this.codes = new long[16 * words];
  }

  public int size() {
    return size;
  }

  /** The codes, one after another. The array is replaced as the table grows. */
  public long[] codes() {
    return codes;
  }

  /** The number of a state, or -1. */
  public int find(long[] from, int offset) {
    return slots[slotOf(from, offset)] - 1;
  }

  /** Adds a state, and says whether it was new. */
  public boolean add(long[] from, int offset) {
    int slot = slotOf(from, offset);
    if (slots[slot] != 0) {
      return false;
    }
    if (size * words == codes.length) {
      StateSet.checkSize(2.0 * size, words, "more than " + Words.grouped(size));
      codes = Arrays.copyOf(codes, 2 * codes.length);
    }
    System.arraycopy(from, offset, codes, size * words, words);
    slots[slot] = ++size;
    if (!direct && 2 * size > slots.length) {
      direct = packing.boxSize() <= Math.min(16.0 * slots.length, StateSet.MAX_STATES);
      slots = new int[direct ? (int) packing.boxSize() : 2 * slots.length];
      fillSlots();
    }
    return true;
  }

  /** Numbers the states anew, in their own order. */
  public void sort() {
    if (direct) {
      for (int code = 0, next = 0; code < slots.length; code++) {
        if (slots[code] != 0) {
          codes[next] = code;
          slots[code] = ++next;
        }
      }
      return;
    }
    if (words == 1) {
      Arrays.parallelSort(codes, 0, size);
    } else {
      long[][] rows = new long[size][];
      Arrays.setAll(rows, k -> Arrays.copyOfRange(codes, k * words, (k + 1) * words));
      Arrays.parallelSort(rows, Arrays::compare);
      for (int k = 0; k < size; k++) {
        System.arraycopy(rows[k], 0, codes, k * words, words);
      }
    }
    Arrays.fill(slots, 0);
    fillSlots();
  }

  private void fillSlots() {
    for (int k = 0; k < size; k++) {
      slots[slotOf(codes, k * words)] = k + 1;
    }
  }

  /** The slot that holds a state, or the empty one where it belongs. */
  private int slotOf(long[] from, int offset) {
    if (direct) {
      return (int) from[offset];
    }
    long hash = 0;
    for (int word = 0; word < words; word++) {
      hash = (hash + from[offset + word]) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    int mask = slots.length - 1;
    int slot = (int) ((hash * 0xBF58476D1CE4E5B9L) >>> 32) & mask;
    while (slots[slot] != 0 && !holds(slots[slot] - 1, from, offset)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean holds(int number, long[] from, int offset) {
    for (int word = 0; word < words; word++) {
      if (codes[number * words + word] != from[offset + word]) {
        return false;
      }
    }
    return true;
  }
}
