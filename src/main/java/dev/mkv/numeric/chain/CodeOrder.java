package dev.mkv.numeric.chain;

import dev.mkv.base.Parallel;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts distinct packed states, and tells where each came from. It is a radix sort from the most
 * significant end, which skips the bits that all the states of a range share.
 */
final class CodeOrder {
  private static final int MAX_INSERTED = 40;
  private static final int MAX_DIGIT_BITS = 11;

  /** Fewer states than this are sorted by one thread. */
  private static final int MIN_SHARED = 1 << 15;

  /** Some positions whose states agree before a word, which is the one that their keys hold. */
  private record Range(int from, int to, int word) {}

  private final long[] codes;
  private final int words;
  private final long[] keys;
  private final int[] order;

  private CodeOrder(long[] codes, int words, int size) {
    this.codes = codes;
    this.words = words;
    keys = words == 1 ? codes : new long[size];
    order = new int[size];
    for (int k = 0; k < size; k++) {
      order[k] = k;
      keys[k] = codes[k * words];
    }
  }

  /** Sorts the first codes of an array, and gives the new position of each. */
  static int[] sort(long[] codes, int words, int size) {
    var sorting = new CodeOrder(codes, words, size);
    List<Range> ranges = new ArrayList<>();
    sorting.new Sorter(ranges, Math.max(MIN_SHARED, size / 8)).sort(0, size, 0);
    Parallel.withWorkers(
        ranges.size(),
        size > MIN_SHARED,
        () -> {
          Sorter sorter = sorting.new Sorter(List.of(), 0);
          return k -> sorter.sort(ranges.get(k).from, ranges.get(k).to, ranges.get(k).word);
        });
    return sorting.finish();
  }

  private int[] finish() {
    int[] positions = new int[order.length];
    for (int k = 0; k < order.length; k++) {
      positions[order[k]] = k;
    }
    for (int word = 0; words > 1 && word < words; word++) {
      loadKeys(0, order.length, word);
      for (int k = 0; k < order.length; k++) {
        codes[k * words + word] = keys[k];
      }
    }
    return positions;
  }

  private void loadKeys(int from, int to, int word) {
    for (int k = from; k < to; k++) {
      keys[k] = codes[order[k] * words + word];
    }
  }

  /** One thread's work. It leaves ranges of up to {@code longestLeft} states in a list. */
  private final class Sorter {
    private final List<Range> left;
    private final int longestLeft;
    private long[] spareKeys = new long[0];
    private int[] spareOrder = new int[0];

    Sorter(List<Range> left, int longestLeft) {
      this.left = left;
      this.longestLeft = longestLeft;
    }

    void sort(int from, int to, int firstWord) {
      if (to - from <= MAX_INSERTED) {
        insert(from, to, firstWord);
        return;
      }
      if (to - from <= longestLeft) {
        left.add(new Range(from, to, firstWord));
        return;
      }
      int word = firstWord;
      long differing = differingBits(from, to);
      while (differing == 0) {
        loadKeys(from, to, ++word);
        differing = differingBits(from, to);
      }
      int bits =
          Math.min(MAX_DIGIT_BITS, Integer.SIZE - 2 - Integer.numberOfLeadingZeros(to - from));
      int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(differing) - bits);
      int begin = from;
      for (int end : distribute(from, to, shift, (1 << bits) - 1)) {
        if (from + end > begin + 1) {
          sort(begin, from + end, word);
        }
        begin = from + end;
      }
    }

    private long differingBits(int from, int to) {
      long differing = 0;
      for (int k = from + 1; k < to; k++) {
        differing |= keys[k] ^ keys[from];
      }
      return differing;
    }

    /** Orders a range by one digit, and gives the end of each digit's states within the range. */
    private int[] distribute(int from, int to, int shift, int mask) {
      if (spareKeys.length < to - from) {
        spareKeys = new long[to - from];
        spareOrder = new int[to - from];
      }
      int[] next = new int[mask + 1];
      for (int k = from; k < to; k++) {
        next[(int) (keys[k] >>> shift) & mask]++;
      }
      for (int digit = 0, sum = 0; digit <= mask; digit++) {
        sum += next[digit];
        next[digit] = sum - next[digit];
      }
      for (int k = from; k < to; k++) {
        int at = next[(int) (keys[k] >>> shift) & mask]++;
        spareKeys[at] = keys[k];
        spareOrder[at] = order[k];
      }
      System.arraycopy(spareKeys, 0, keys, from, to - from);
      System.arraycopy(spareOrder, 0, order, from, to - from);
      return next;
    }

    private void insert(int from, int to, int word) {
      for (int k = from + 1; k < to; k++) {
        long key = keys[k];
        int state = order[k];
        int at = k;
        while (at > from
            && (keys[at - 1] > key || (keys[at - 1] == key && after(order[at - 1], state, word)))) {
          keys[at] = keys[at - 1];
          order[at] = order[at - 1];
          at--;
        }
        keys[at] = key;
        order[at] = state;
      }
    }

    /** Whether one state comes after another, with which it agrees up to and including a word. */
    private boolean after(int first, int second, int word) {
      int later = word + 1;
      while (codes[first * words + later] == codes[second * words + later]) {
        later++;
      }
      return codes[first * words + later] > codes[second * words + later];
    }
  }
}
