package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.real.Roundoff;

/**
 * Rows of probabilities with one absolute bound for them all. A product costs a quarter of that of
 * an {@link IntervalMatrix}, or less where the rows are narrow, but its error is the sum of its
 * factors'.
 *
 * @param first row i is 0 before {@code first[i]}, and from {@code end[i]} on
 * @param error bounds the sum of the errors in any one row
 */
record BandMatrix(double[][] rows, int[] first, int[] end, double error) {
  /** Smaller entries are dropped. */
  static final double NEGLIGIBLE = 1e-20;

  private static final int ROWS_PER_TASK = 16;

  /** Takes over the rows, and drops their negligible entries. */
  static BandMatrix of(double[][] rows, double error) {
    int[] first = new int[rows.length];
    int[] end = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      double[] row = rows[i];
      first[i] = row.length;
      for (int j = 0; j < row.length; j++) {
        if (row[j] < NEGLIGIBLE) {
          row[j] = 0;
        } else {
          first[i] = Math.min(first[i], j);
          end[i] = j + 1;
        }
      }
    }
    return new BandMatrix(rows, first, end, Math.nextUp(error + rows[0].length * NEGLIGIBLE));
  }

  /** The most entries from the first of a row to its last. */
  int width() {
    int width = 0;
    for (int i = 0; i < rows.length; i++) {
      width = Math.max(width, end[i] - first[i]);
    }
    return width;
  }

  /** The product with a square matrix. */
  BandMatrix times(BandMatrix right, Monitor monitor) {
    int width = width();
    monitor.spending((double) rows.length * width * right.width());
    double[][] product = new double[rows.length][right.rows.length];
    Parallel.forEach(
        (rows.length + ROWS_PER_TASK - 1) / ROWS_PER_TASK,
        task -> {
          monitor.progress(IntervalMatrix.STAGE, Double.NaN);
          int from = task * ROWS_PER_TASK;
          multiply(from, Math.min(rows.length, from + ROWS_PER_TASK), right, product);
        });
    double rounding = 1.01 * (width / 4 + 5) * ROUNDOFF;
    return of(product, Roundoff.compound(Roundoff.compound(error, right.error), rounding));
  }

  /** Adds the rows of the right factor four at a time, which a task's rows share in the cache. */
  private void multiply(int from, int to, BandMatrix right, double[][] product) {
    int size = right.rows.length;
    for (int k = 0; k < size; k += 4) {
      int low = size;
      int high = 0;
      for (int each = k; each < Math.min(size, k + 4); each++) {
        low = Math.min(low, right.first[each]);
        high = Math.max(high, right.end[each]);
      }
      for (int i = from; i < to; i++) {
        if (first[i] < k + 4 && k < end[i]) {
          addFour(rows[i], right.rows, k, product[i], low, high);
        }
      }
    }
  }

  private static void addFour(
      double[] factors, double[][] rows, int k, double[] into, int low, int high) {
    int last = rows.length - 1;
    double a0 = factors[k];
    double a1 = k + 1 <= last ? factors[k + 1] : 0;
    double a2 = k + 2 <= last ? factors[k + 2] : 0;
    double a3 = k + 3 <= last ? factors[k + 3] : 0;
    double[] b0 = rows[k];
    double[] b1 = rows[Math.min(last, k + 1)];
    double[] b2 = rows[Math.min(last, k + 2)];
    double[] b3 = rows[Math.min(last, k + 3)];
    for (int j = low; j < high; j++) {
      into[j] += (a0 * b0[j] + a1 * b1[j]) + (a2 * b2[j] + a3 * b3[j]);
    }
  }
}
