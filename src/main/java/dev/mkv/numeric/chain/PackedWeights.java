package dev.mkv.numeric.chain;

import java.util.Arrays;

/**
 * Some weights that are kept for a while. Most models have few distinct weights, and then each
 * takes one byte.
 */
final class PackedWeights {
  private static final int MAX_DISTINCT = 256;
  private static final int SLOT_BITS = 10;

  /** The distinct weights, or all the weights if there are no {@link #positions}. */
  private final double[] values;

  private final byte[] positions;

  private PackedWeights(double[] values, byte[] positions) {
    this.values = values;
    this.positions = positions;
  }

  /** A copy of the first weights of an array. */
  static PackedWeights of(double[] weights, int count) {
    double[] distinct = new double[MAX_DISTINCT];
    short[] slots = new short[1 << SLOT_BITS];
    byte[] positions = new byte[count];
    short size = 0;
    for (int k = 0; k < count; k++) {
      long bits = Double.doubleToRawLongBits(weights[k]);
      int slot = (int) ((bits * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
      while (slots[slot] != 0 && distinct[slots[slot] - 1] != weights[k]) {
        slot = (slot + 1) % slots.length;
      }
      if (slots[slot] == 0) {
        if (size == MAX_DISTINCT) {
          return new PackedWeights(Arrays.copyOf(weights, count), new byte[0]);
        }
        distinct[size++] = weights[k];
        slots[slot] = size;
      }
      positions[k] = (byte) (slots[slot] - 1);
    }
    return new PackedWeights(Arrays.copyOf(distinct, size), positions);
  }

  double get(int index) {
    return values[positions.length == 0 ? index : Byte.toUnsignedInt(positions[index])];
  }

  /** Copies all the weights to a place in an array. */
  void copyTo(double[] weights, int offset) {
    if (positions.length == 0) {
      System.arraycopy(values, 0, weights, offset, values.length);
    }
    for (int k = 0; k < positions.length; k++) {
      weights[offset + k] = values[Byte.toUnsignedInt(positions[k])];
    }
  }
}
