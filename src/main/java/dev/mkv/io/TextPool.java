package dev.mkv.io;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers the different texts of a column in order of appearance, without making a String of any.
 * Texts that differ only in how their accents are encoded share a code.
 */
final class TextPool {
  /** The code of the empty text. */
  static final int EMPTY = 0;

  /** A text of up to this many Latin-1 characters is its own key, and needs no comparison. */
  private static final int PACKED = 7;

  private static final int SPARSE_SLOTS = 1024;
  private static final int FIRST_COMBINING = 0x300;
  private static final int MAX_CHARACTERS = 1_000_000_000;

  private final StringBuilder pool = new StringBuilder();
  private int[] ends = new int[8];
  private int size = 1;
  private long[] keys = new long[8];
  private int[] codes = new int[8];
  private int mostMatched = Integer.MAX_VALUE;

  /** Lets equal texts have different codes once there are many, which is faster for times. */
  void allowRepeats() {
    mostMatched = 1 << 16;
  }

  /** An empty pool that treats repeats as this one does. */
  TextPool emptyCopy() {
    var copy = new TextPool();
    copy.mostMatched = mostMatched;
    return copy;
  }

  /** Adds the texts of another, and returns the code here for each code there. */
  int[] addAll(TextPool other) {
    int[] mapped = new int[other.size];
    char[] text = new char[0];
    for (int code = 1; code < other.size; code++) {
      int length = other.ends[code] - other.ends[code - 1];
      text = length > text.length ? new char[2 * length] : text;
      other.pool.getChars(other.ends[code - 1], other.ends[code], text, 0);
      mapped[code] = code(text, 0, length);
    }
    return mapped;
  }

  int size() {
    return size;
  }

  /** All the texts, by code. */
  List<String> all() {
    return IntStream.range(0, size).mapToObj(this::get).toList();
  }

  /** Whether any of the texts has this in it. */
  boolean anyContains(String part) {
    return pool.indexOf(part) >= 0;
  }

  String get(int code) {
    return code == EMPTY ? "" : pool.substring(ends[code - 1], ends[code]);
  }

  int code(char[] text, int from, int to) {
    long key = (long) to - from;
    int bits = 0;
    if (to - from <= PACKED) {
      for (int at = from; at < to; at++) {
        bits |= text[at];
        key = key << Byte.SIZE | text[at];
      }
    }
    return to - from > PACKED || bits > 0xFF
        ? hashed(text, from, to, true)
        : find(key, text, from, to);
  }

  private int hashed(char[] text, int from, int to, boolean compose) {
    long hash = 0;
    int bits = 0;
    for (int at = from; at < to; at++) {
      bits |= text[at];
      hash = hash * 1_000_003 + text[at];
    }
    if (compose && bits >= FIRST_COMBINING) {
      char[] composed = Spelling.composed(new String(text, from, to - from)).toCharArray();
      return Arrays.equals(composed, 0, composed.length, text, from, to)
          ? hashed(text, from, to, false)
          : code(composed, 0, composed.length);
    }
    return find(hash | Long.MIN_VALUE, text, from, to);
  }

  private int find(long key, char[] text, int from, int to) {
    if (from == to) {
      return EMPTY;
    }
    int slot = home(key);
    for (; keys[slot] != 0; slot = (slot + 1) & (keys.length - 1)) {
      if (keys[slot] == key && (key > 0 || holds(codes[slot], text, from, to))) {
        return codes[slot];
      }
    }
    return append(slot, key, text, from, to);
  }

  private int home(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(keys.length - 1L));
  }

  private boolean holds(int code, char[] text, int from, int to) {
    int start = ends[code - 1];
    if (ends[code] - start != to - from) {
      return false;
    }
    for (int at = from; at < to; at++) {
      if (pool.charAt(start++) != text[at]) {
        return false;
      }
    }
    return true;
  }

  private int append(int slot, long key, char[] text, int from, int to) {
    if (pool.length() > MAX_CHARACTERS) {
      throw new Failure(
          "a column holds over a billion characters of different texts", Sheet.SMALLER);
    }
    if (size == ends.length) {
      MemoryLimit.require(
          32.0 * size + 2.0 * pool.length(), "a column of this file", Sheet.SMALLER);
      ends = Arrays.copyOf(ends, 2 * size);
    }
    ends[size] = pool.append(text, from, to - from).length();
    if (size < mostMatched) {
      keys[slot] = key;
      codes[slot] = size;
      // A small table is kept sparse, since each collision is a mispredicted branch.
      if ((keys.length < SPARSE_SLOTS ? 16 : 2) * size >= keys.length) {
        rehash();
      }
    }
    return size++;
  }

  private void rehash() {
    long[] oldKeys = keys;
    int[] oldCodes = codes;
    keys = new long[(oldKeys.length < 1 << 20 ? 4 : 2) * oldKeys.length];
    codes = new int[keys.length];
    for (int old = 0; old < oldKeys.length; old++) {
      if (oldKeys[old] != 0) {
        int slot = home(oldKeys[old]);
        while (keys[slot] != 0) {
          slot = (slot + 1) & (keys.length - 1);
        }
        keys[slot] = oldKeys[old];
        codes[slot] = oldCodes[old];
      }
    }
  }
}
