package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.real.Roundoff;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A dense matrix whose true rows each sum to exactly 1, with a radius for every entry. All is
 * stored times {@link MassVector#UNIT}, and rows may be shared.
 *
 * <p>If A is off by E and B by F, their product C is off by EB + (A + E)F. Bounding this term by
 * term doubles the error at each squaring. But a row of E sums to a known s near 0, so for any c
 *
 * <pre>(EB)[i][j] = sum over k of E[i][k] (B[k][j] - c) + s c.</pre>
 *
 * With c = C[i][j] the terms vanish for the states k that have mixed with each other, or that have
 * hardly moved, and the error stops growing. Each entry takes the better of that bound and c = 0.
 *
 * @param lost bounds the sum of the errors in any one row that the radii do not cover
 */
record IntervalMatrix(double[][] centres, double[][] radii, double lost) {
  static final String STAGE = "squaring the matrix";

  private static final int ROWS_PER_TASK = 16;

  /** The entries of the right factor that a task's rows share in the cache. */
  private static final int TILE = 1 << 14;

  private static final int WORTH_THREADS = 64;

  IntervalMatrix times(IntervalMatrix right, Monitor monitor, double fraction) {
    int rows = centres.length;
    int size = right.centres.length;
    monitor.spending((double) rows * size * size);
    double both = lost + right.lost * (1 + lost * MassVector.PER_UNIT) + size * MassVector.FINEST;
    var product =
        new IntervalMatrix(new double[rows][size], new double[rows][size], both * (1 + 1e-9));
    if (rows < WORTH_THREADS) {
      monitor.progress(STAGE, fraction);
      multiply(0, rows, right, product);
    } else {
      Parallel.forEach(
          (rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK,
          task -> {
            monitor.progress(STAGE, fraction);
            int from = task * ROWS_PER_TASK;
            multiply(from, Math.min(rows, from + ROWS_PER_TASK), right, product);
          });
    }
    return product;
  }

  private void multiply(int from, int to, IntervalMatrix right, IntervalMatrix product) {
    int size = right.centres.length;
    int tile = Math.max(4, TILE / size & -4);
    for (int k = 0; k < size; k += tile) {
      for (int i = from; i < to; i++) {
        addRows(centres[i], right.centres, k, Math.min(size, k + tile), product.centres[i]);
      }
    }
    for (int i = from; i < to; i++) {
      scale(product.centres[i]);
    }
    double[][] plain = new double[to - from][size];
    double[][] centred = new double[to - from][size];
    double[] upper = new double[size];
    for (int k = 0; k < size; k += tile) {
      int end = Math.min(size, k + tile);
      for (int i = from; i < to; i++) {
        for (int at = k; at < end; at++) {
          upper[at] = centres[i][at] + radii[i][at];
        }
        addRows(upper, right.radii, k, end, product.radii[i]);
        addRows(radii[i], right.centres, k, end, plain[i - from]);
        addDistances(radii[i], right.centres, k, end, product.centres[i], centred[i - from]);
      }
    }
    for (int i = from; i < to; i++) {
      finish(centres[i], plain[i - from], centred[i - from], product.centres[i], product.radii[i]);
      normalise(product.centres[i], product.radii[i], product.lost);
    }
  }

  /**
   * Turns the error carried over from the right factor into the whole radius of a product's row.
   */
  private void finish(
      double[] left, double[] plain, double[] centred, double[] row, double[] radius) {
    int terms = 0;
    for (double entry : left) {
      terms += entry > 0 ? 1 : 0;
    }
    double rounding = Math.min(terms, left.length / 4 + 7) * 1.01 * ROUNDOFF;
    double imbalance = shortfall(left) + lost;
    double outward = 1 + (left.length + 16) * 2 * ROUNDOFF;
    for (int j = 0; j < row.length; j++) {
      double own = Math.min(plain[j], centred[j] + imbalance * row[j]);
      radius[j] = ((own + radius[j]) * MassVector.PER_UNIT + rounding * row[j]) * outward;
    }
  }

  private static void scale(double[] row) {
    for (int j = 0; j < row.length; j++) {
      row[j] *= MassVector.PER_UNIT;
    }
  }

  /** Adds a range of the rows, each times its factor, four at a time. */
  private static void addRows(double[] factors, double[][] rows, int from, int to, double[] into) {
    int k = from;
    for (; k + 4 <= to; k += 4) {
      if (factors[k] + factors[k + 1] + factors[k + 2] + factors[k + 3] > 0) {
        addFour(factors, rows, k, into);
      }
    }
    for (; k < to; k++) {
      double factor = factors[k];
      double[] row = rows[k];
      for (int j = 0; j < into.length; j++) {
        into[j] += factor * row[j];
      }
    }
  }

  private static void addFour(double[] factors, double[][] rows, int k, double[] into) {
    double a0 = factors[k];
    double a1 = factors[k + 1];
    double a2 = factors[k + 2];
    double a3 = factors[k + 3];
    double[] b0 = rows[k];
    double[] b1 = rows[k + 1];
    double[] b2 = rows[k + 2];
    double[] b3 = rows[k + 3];
    for (int j = 0; j < into.length; j++) {
      into[j] += (a0 * b0[j] + a1 * b1[j]) + (a2 * b2[j] + a3 * b3[j]);
    }
  }

  /** Adds each row's distance from the centre, entry by entry and times its factor. */
  private static void addDistances(
      double[] factors, double[][] rows, int from, int to, double[] centre, double[] into) {
    for (int k = from; k < to; k += 2) {
      int next = Math.min(k + 1, to - 1);
      double a0 = factors[k];
      double a1 = next > k ? factors[next] : 0;
      if (a0 + a1 > 0) {
        addTwoDistances(a0, rows[k], a1, rows[next], centre, into);
      }
    }
  }

  private static void addTwoDistances(
      double a0, double[] b0, double a1, double[] b1, double[] centre, double[] into) {
    for (int j = 0; j < into.length; j++) {
      double c = centre[j];
      into[j] += a0 * Math.abs(b0[j] - c) + a1 * Math.abs(b1[j] - c);
    }
  }

  /** At least the distance of a row's sum from 1. */
  private static double shortfall(double[] row) {
    return Math.abs(Roundoff.sum(row) - MassVector.UNIT) + 2 * ROUNDOFF * MassVector.UNIT;
  }

  /**
   * Scales a row to sum to 1, and bounds its largest entry's error by those of the others and what
   * is {@code lost}. An entry that is certainly below {@link MassVector#FINEST} becomes 0, and the
   * caller counts that as lost.
   */
  static void normalise(double[] row, double[] radius, double lost) {
    double factor = MassVector.UNIT / Roundoff.sum(row);
    int largest = 0;
    for (int j = 0; j < row.length; j++) {
      boolean kept = row[j] + radius[j] >= MassVector.FINEST / 2;
      double scaled = kept ? row[j] * factor : 0;
      double widened = (radius[j] + Math.abs(scaled - row[j])) * (1 + 4 * ROUNDOFF);
      radius[j] = kept ? Math.min(MassVector.UNIT * (1 + 1e-9), widened) : 0;
      row[j] = scaled;
      largest = scaled > row[largest] ? j : largest;
    }
    double own = radius[largest];
    radius[largest] = shortfall(row) + lost;
    radius[largest] = Math.min(own, Roundoff.sum(radius) * (1 + 4 * ROUNDOFF));
  }

  /**
   * A matrix that encloses this one times any stochastic matrix on its left, and so all its powers,
   * if its rows already agree about as well as they are known.
   */
  @Nullable IntervalMatrix limit() {
    int size = centres.length;
    double[] row = centres[0];
    double[] radius = radii[0].clone();
    for (int i = 1; i < size; i++) {
      for (int j = 0; j < size; j++) {
        double gap = Math.abs(centres[i][j] - row[j]);
        if (gap > radii[i][j] + radii[0][j]) {
          return null;
        }
        radius[j] = Math.max(radius[j], (gap + radii[i][j]) * (1 + 4 * ROUNDOFF));
      }
    }
    var limit = new IntervalMatrix(new double[size][], new double[size][], lost);
    Arrays.fill(limit.centres, row);
    Arrays.fill(limit.radii, radius);
    return limit;
  }
}
