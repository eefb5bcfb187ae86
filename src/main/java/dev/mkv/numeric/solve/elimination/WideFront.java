package dev.mkv.numeric.solve.elimination;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;

/** A front whose rows are {@link WideArray}s: slower than doubles, but nothing is ever lost. */
final class WideFront extends Front {
  private static final int LEAST_SHARED_ROWS = 4 * CHUNK;

  WideFront() {
    super(2);
  }

  @Override
  void add(int row, int column, double weight, int state) {
    new WideArray(rows[row]).addWeighted(column, weight, 1, 0);
  }

  @Override
  void addRow(int row, double[] saved, int at, int[] slots, int count) {
    var to = new WideArray(rows[row]);
    for (int j = 0; j < count; j++) {
      to.addProduct(slots[j], saved[at + 2 * j], 1, saved[at + 2 * j + 1]);
    }
  }

  @Override
  boolean lossy() {
    return false;
  }

  @Override
  boolean eliminate(int border, double[] lower, double[] upper, int at, Monitor monitor) {
    var columns = new WideArray(lower);
    for (int k = size - 1; k >= border; k--) {
      int pivot = k;
      int run = run(k, at);
      var row = new WideArray(rows[k]);
      row.sum(k, k);
      columns.set(run + k, row, k);
      if (upper.length > 0) {
        System.arraycopy(rows[k], 0, upper, 2 * run, 2 * (k + 1));
      }
      for (int j = 0; j < k; j++) {
        row.divide(j, row.mantissa(k), row.exponent(k));
      }
      if (k >= LEAST_SHARED_ROWS) {
        report(k, border, monitor);
        Parallel.forEach(k, i -> update(i, pivot, columns, run));
      } else {
        for (int i = 0; i < k; i++) {
          update(i, k, columns, run);
        }
      }
    }
    return true;
  }

  private void update(int i, int pivot, WideArray columns, int run) {
    var row = new WideArray(rows[i]);
    var onward = new WideArray(rows[pivot]);
    columns.set(run + i, row, pivot);
    double mantissa = columns.mantissa(run + i);
    double exponent = columns.exponent(run + i);
    for (int j = 0; j < pivot && mantissa != 0; j++) {
      row.addProduct(j, mantissa, onward.mantissa(j), exponent + onward.exponent(j));
    }
  }
}
