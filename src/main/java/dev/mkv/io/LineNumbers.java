package dev.mkv.io;

import java.util.Arrays;

/** The line on which each row starts, kept only where the rows do not follow line by line. */
final class LineNumbers {
  // Row r is on line r + shifts[k], for the last k with rows[k] <= r.
  private int[] rows = new int[4];
  private long[] shifts = new long[4];
  private int size;
  private long shift = Long.MIN_VALUE;

  /** Takes the rows in rising order. */
  void put(int row, long line) {
    if (line - row != shift) {
      if (size == rows.length) {
        rows = Arrays.copyOf(rows, 2 * size);
        shifts = Arrays.copyOf(shifts, 2 * size);
      }
      shift = line - row;
      rows[size] = row;
      shifts[size++] = shift;
    }
  }

  /** Appends those of a part of the file that has this many rows and lines before it. */
  void append(LineNumbers part, int rowsBefore, long linesBefore) {
    for (int k = 0; k < part.size; k++) {
      put(rowsBefore + part.rows[k], linesBefore + part.rows[k] + part.shifts[k]);
    }
  }

  long get(int row) {
    int at = Arrays.binarySearch(rows, 0, size, row);
    return row + shifts[at < 0 ? -at - 2 : at];
  }
}
