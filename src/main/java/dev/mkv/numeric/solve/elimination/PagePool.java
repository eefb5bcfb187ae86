package dev.mkv.numeric.solve.elimination;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A pool of arrays of one size, which hold the borders of fronts until their parents need them, and
 * are then reused.
 */
final class PagePool {
  private static final int LEAST_LENGTH = 1 << 15;
  private static final double[] GIVEN_BACK = {};

  private final int length;
  private final List<double[]> free = new ArrayList<>();

  PagePool(int longestRow) {
    length = Math.max(LEAST_LENGTH, 4 * longestRow);
  }

  /** Arrays that together hold so many rows, if each takes as many whole rows as it can. */
  double[][] take(int rows, int rowLength) {
    int perPage = length / rowLength;
    if (rows < perPage) {
      return new double[1][rows * rowLength];
    }
    var pages = new double[(rows + perPage - 1) / perPage][];
    for (int k = reuse(pages); k < pages.length; k++) {
      pages[k] = new double[length];
    }
    return pages;
  }

  private synchronized int reuse(double[][] pages) {
    int count = Math.min(pages.length, free.size());
    for (int k = 0; k < count; k++) {
      pages[k] = free.remove(free.size() - 1);
    }
    return count;
  }

  synchronized void giveBack(double[][] pages) {
    for (double[] page : pages) {
      if (page.length == length) {
        free.add(page);
      }
    }
    Arrays.fill(pages, GIVEN_BACK);
  }
}
