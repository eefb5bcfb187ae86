package dev.mkv.numeric.chain;

import java.util.Arrays;

/**
 * Packs a state's valuation, in which each cell's ordinal is below that cell's radix, into as few
 * longs as hold it. The result is the state's <em>code</em>.
 *
 * <p>The last cell varies fastest, so codes compare word by word as the states are ordered. With
 * one word, a code is the state's position in the <em>box</em>, which is the set of all valuations.
 */
public final class StatePacking {
  private static final double WORD_CAPACITY = 0x1p62;

  private final long[] radices;
  private final int[] wordOf;
  private final long[] strides;
  private final double boxSize;

  public StatePacking(long[] radices) {
    this.radices = radices;
    wordOf = new int[radices.length];
    strides = new long[radices.length];
    double box = 1;
    double filled = 1;
    int word = 0;
    for (int cell = 0; cell < radices.length; cell++) {
      box *= radices[cell];
      filled *= radices[cell];
      if (filled > WORD_CAPACITY && cell > 0) {
        word++;
        filled = (double) radices[cell];
      }
      wordOf[cell] = word;
    }
    boxSize = box;
    for (int cell = radices.length - 1; cell >= 0; cell--) {
      boolean last = cell + 1 == radices.length || wordOf[cell + 1] != wordOf[cell];
      strides[cell] = last ? 1 : strides[cell + 1] * radices[cell + 1];
    }
  }

  public int cells() {
    return radices.length;
  }

  /** The number of values that a cell can have. */
  public long radix(int cell) {
    return radices[cell];
  }

  public int words() {
    return radices.length == 0 ? 1 : wordOf[radices.length - 1] + 1;
  }

  /** The number of all valuations. */
  public double boxSize() {
    return boxSize;
  }

  public long[] pack(long[] valuation) {
    long[] code = new long[words()];
    pack(valuation, code, 0);
    return code;
  }

  public void pack(long[] valuation, long[] codes, int offset) {
    Arrays.fill(codes, offset, offset + words(), 0);
    for (int cell = 0; cell < radices.length; cell++) {
      codes[offset + wordOf[cell]] += valuation[cell] * strides[cell];
    }
  }

  /** The code of a state that takes one word. */
  public long code(long[] valuation) {
    long code = 0;
    for (int cell = 0; cell < strides.length; cell++) {
      code += valuation[cell] * strides[cell];
    }
    return code;
  }

  /** Changes the ordinal of one cell of a packed code by {@code change}. */
  public void shift(long[] codes, int offset, int cell, long change) {
    codes[offset + wordOf[cell]] += change * strides[cell];
  }

  public void unpack(long[] codes, int offset, long[] valuation) {
    long left = 0;
    for (int cell = 0; cell < valuation.length; cell++) {
      left = cell == 0 || wordOf[cell] != wordOf[cell - 1] ? codes[offset + wordOf[cell]] : left;
      valuation[cell] = left / strides[cell];
      left -= valuation[cell] * strides[cell];
    }
  }

  /** Steps to the next valuation in the box. */
  void advance(long[] valuation) {
    for (int cell = valuation.length - 1; cell >= 0 && ++valuation[cell] == radices[cell]; cell--) {
      valuation[cell] = 0;
    }
  }
}
