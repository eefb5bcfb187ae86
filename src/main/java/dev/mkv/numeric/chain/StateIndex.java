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

  /**
   * Each slot holds 0, or one more than the number of its state. In a hash table, the bits that no
   * number needs hold some of the state's hash, which tells most other states from it at once.
   */
  private int[] slots = new int[16];

  private int numberMask = slots.length - 1;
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
    int slot = direct ? (int) from[offset] : slotOf(hash(from, offset, words), from, offset);
    return (slots[slot] & numberMask) - 1;
  }

  /**
   * As {@link #find}, for the first codes of an array. The first loop has no test of what it loads,
   * so the processor waits for many slots at once.
   */
  void findAll(long[] from, int count, int[] numbers) {
    for (int k = 0; k < count; k++) {
      numbers[k] = slots[direct ? (int) from[k] : home(hash(from, k * words, words))];
    }
    for (int k = 0; k < count; k++) {
      numbers[k] = direct || numbers[k] == 0 ? numbers[k] - 1 : find(from, k * words);
    }
  }

  /** Adds a state, and says whether it was new. */
  public boolean add(long[] from, int offset) {
    int before = size;
    return number(from, offset) == before;
  }

  /** The number of a state, which is added if it is new. */
  int number(long[] from, int offset) {
    long hash = direct ? 0 : hash(from, offset, words);
    int slot = direct ? (int) from[offset] : slotOf(hash, from, offset);
    if (slots[slot] != 0) {
      return (slots[slot] & numberMask) - 1;
    }
    if (size * words == codes.length) {
      StateSet.checkSize(2.0 * size, words, "more than " + Words.grouped(size));
      codes = Arrays.copyOf(codes, 2 * codes.length);
    }
    StatePacking.copy(from, offset, codes, size * words, words);
    slots[slot] = tag(hash) | ++size;
    if (!direct && 2 * size > slots.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    direct = packing.boxSize() <= Math.min(16.0 * slots.length, StateSet.MAX_STATES);
    slots = new int[direct ? (int) packing.boxSize() : 2 * slots.length];
    numberMask = direct ? -1 : slots.length - 1;
    for (int k = 0; k < size; k++) {
      long hash = direct ? 0 : hash(codes, k * words, words);
      int slot = direct ? (int) codes[k] : home(hash);
      while (slots[slot] != 0) {
        slot = (slot + 1) & numberMask;
      }
      slots[slot] = tag(hash) | (k + 1);
    }
  }

  /** Numbers the states anew, in their own order, and gives the new number of each. */
  public int[] sort() {
    if (direct) {
      int[] numbers = new int[size];
      for (int code = 0, next = 0; code < slots.length; code++) {
        if (slots[code] != 0) {
          numbers[slots[code] - 1] = next;
          codes[next] = code;
          slots[code] = ++next;
        }
      }
      return numbers;
    }
    int[] numbers = CodeOrder.sort(codes, words, size);
    for (int slot = 0; size > 0 && slot < slots.length; slot++) {
      // Half of the slots or more are empty, at random, so a branch would often be mispredicted.
      int old = slots[slot] & numberMask;
      int taken = -old >> (Integer.SIZE - 1);
      slots[slot] += (numbers[(old - 1) & taken] + 1 - old) & taken;
    }
    return numbers;
  }

  /** The slot of a hash table that holds a state, or the empty one where it belongs. */
  private int slotOf(long hash, long[] from, int offset) {
    int tag = tag(hash);
    int slot = home(hash);
    for (int held = slots[slot]; held != 0; held = slots[slot]) {
      if ((held & ~numberMask) == tag
          && StatePacking.same(codes, ((held & numberMask) - 1) * words, from, offset, words)) {
        break;
      }
      slot = (slot + 1) & numberMask;
    }
    return slot;
  }

  private int home(long hash) {
    return (int) (hash >>> Integer.SIZE) & numberMask;
  }

  private int tag(long hash) {
    return (int) hash & ~numberMask;
  }

  static long hash(long[] from, int offset, int words) {
    long hash = from[offset] * 0x9E3779B97F4A7C15L;
    for (int word = 1; word < words; word++) {
      hash = ((hash ^ hash >>> 29) + from[offset + word]) * 0x9E3779B97F4A7C15L;
    }
    return (hash ^ hash >>> 29) * 0xBF58476D1CE4E5B9L;
  }
}
