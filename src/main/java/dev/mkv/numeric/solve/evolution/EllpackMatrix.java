package dev.mkv.numeric.solve.evolution;

import dev.mkv.base.Parallel;
import dev.mkv.numeric.real.Ball;

/**
 * A sparse nonnegative matrix laid out for repeated products with a vector.
 *
 * <p>The first few entries of every row lie in layers, which a loop with no branch runs through.
 * What a long row has beyond them is summed with compensation, so that rounding does not grow with
 * its length. Rows are independent, so threads do not change the result.
 */
final class EllpackMatrix {
  private static final int MAX_LAYERS = 16;
  private static final int CHUNK = 2048;
  private static final int BLOCK = 16;
  private static final int WORTH_THREADS = 200_000;

  private final double[] diagonal;
  private final int[][] columns;
  private final double[][] weights;
  private final int[] filled;

  /** For each chunk, where its rows begin in {@link #longRows}. */
  private final int[] firstLong;

  private final int[] longRows;
  private final int[] extraStart;
  private final int[] extraColumns;
  private final double[] extraWeights;

  /** Work on the finished rows {@code from} to {@code to - 1} of a product, on any thread. */
  interface ChunkAction {
    void accept(int chunk, int from, int to);
  }

  /** Makes room for {@code lengths[i]} entries in row i, besides the diagonal. */
  EllpackMatrix(double[] diagonal, int[] lengths) {
    this.diagonal = diagonal;
    int size = diagonal.length;
    int[] atLeast = new int[MAX_LAYERS + 2];
    for (int length : lengths) {
      atLeast[Math.min(length, MAX_LAYERS + 1)]++;
    }
    for (int length = MAX_LAYERS; length >= 0; length--) {
      atLeast[length] += atLeast[length + 1];
    }
    int layers = 2;
    while (layers < MAX_LAYERS && atLeast[layers + 1] > size / 4) {
      layers += 2;
    }
    columns = new int[layers][size];
    weights = new double[layers][size];
    filled = new int[size];
    firstLong = new int[(size + CHUNK - 1) / CHUNK + 1];
    longRows = new int[atLeast[layers + 1]];
    extraStart = new int[size + 1];
    int count = 0;
    for (int row = 0; row < size; row++) {
      extraStart[row + 1] = extraStart[row] + Math.max(0, lengths[row] - layers);
      if (lengths[row] > layers) {
        longRows[count++] = row;
      }
      firstLong[row / CHUNK + 1] = count;
    }
    extraColumns = new int[extraStart[size]];
    extraWeights = new double[extraStart[size]];
  }

  void put(int row, int column, double weight) {
    int layer = filled[row]++;
    if (layer < columns.length) {
      columns[layer][row] = column;
      weights[layer][row] = weight;
    } else {
      int at = extraStart[row] + layer - columns.length;
      extraColumns[at] = column;
      extraWeights[at] = weight;
    }
  }

  /** The multiplications in one product. */
  double work() {
    return (columns.length + 1.0) * diagonal.length + extraColumns.length;
  }

  /** The most roundings that any term of a product goes through. */
  int roundings() {
    return longRows.length == 0 ? columns.length / 2 + 2 : BLOCK + 3;
  }

  /** Sets {@code out} to this matrix times {@code in}. */
  void multiply(double[] in, double[] out) {
    multiply(diagonal, in, out, (chunk, from, to) -> {});
  }

  /** Multiplies with the given diagonal, and hands on each chunk of rows while it is in cache. */
  void multiply(double[] factors, double[] in, double[] out, ChunkAction then) {
    int chunks = chunks();
    if (work() >= WORTH_THREADS && chunks > 1) {
      Parallel.forEach(chunks, chunk -> multiply(chunk, factors, in, out, then));
    } else {
      for (int chunk = 0; chunk < chunks; chunk++) {
        multiply(chunk, factors, in, out, then);
      }
    }
  }

  int chunks() {
    return firstLong.length - 1;
  }

  private void multiply(int chunk, double[] factors, double[] in, double[] out, ChunkAction then) {
    int from = chunk * CHUNK;
    int to = Math.min(from + CHUNK, diagonal.length);
    firstLayers(factors, in, out, from, to);
    for (int layer = 2; layer < columns.length; layer += 2) {
      addLayers(layer, in, out, from, to);
    }
    for (int k = firstLong[chunk]; k < firstLong[chunk + 1]; k++) {
      out[longRows[k]] += extra(longRows[k], in);
    }
    then.accept(chunk, from, to);
  }

  private void firstLayers(double[] factors, double[] in, double[] out, int from, int to) {
    int[] left = columns[0];
    int[] right = columns[1];
    double[] leftWeights = weights[0];
    double[] rightWeights = weights[1];
    for (int row = from; row < to; row++) {
      double moved = leftWeights[row] * in[left[row]] + rightWeights[row] * in[right[row]];
      out[row] = factors[row] * in[row] + moved;
    }
  }

  private void addLayers(int layer, double[] in, double[] out, int from, int to) {
    int[] left = columns[layer];
    int[] right = columns[layer + 1];
    double[] leftWeights = weights[layer];
    double[] rightWeights = weights[layer + 1];
    for (int row = from; row < to; row++) {
      out[row] += leftWeights[row] * in[left[row]] + rightWeights[row] * in[right[row]];
    }
  }

  private double extra(int row, double[] in) {
    double sum = 0;
    double rest = 0;
    int end = extraStart[row + 1];
    for (int from = extraStart[row]; from < end; from += BLOCK) {
      double block = 0;
      for (int at = from, to = Math.min(end, from + BLOCK); at < to; at++) {
        block += extraWeights[at] * in[extraColumns[at]];
      }
      double next = sum + block;
      rest += Ball.sumError(sum, block, next);
      sum = next;
    }
    return sum + rest;
  }
}
