package dev.mkv.numeric.solve.elimination;

import static java.lang.Math.fma;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.real.Ball;
import org.jspecify.annotations.Nullable;

/**
 * A front of doubles, eliminated three pivots at a time.
 *
 * <p>To use the whole range of a double, each row is scaled to a sum just under 2^1000. An update
 * multiplies a weight, scaled down by 2^500, by a probability, scaled up by as much. So a weight is
 * lost only below 2^-1520 of its row.
 */
final class PlainFront extends Front {
  /** The triangles hold rows whose sums are under 2^HALF. */
  static final int HALF = 500;

  /** The product of two numbers no less than this cannot underflow. */
  static final double SAFE = 0x1p-500;

  private static final int GROUP = 3;
  private static final int PANEL = 16 * GROUP;
  private static final int TILE = 1024;

  private final int[] scale;
  private final @Nullable UpdateLoop vectorised;
  private double[] zeros = {};
  private boolean lossy;

  /** The weights of each state are multiplied by 2^scale twice. */
  PlainFront(int[] scale, @Nullable UpdateLoop vectorised) {
    super(1);
    this.vectorised = vectorised;
    this.scale = scale;
  }

  @Override
  void add(int row, int column, double weight, int state) {
    double factor = WideArray.power(scale[state]);
    rows[row][column] += weight * factor * factor;
  }

  @Override
  void addRow(int row, double[] saved, int at, int[] slots, int count) {
    double[] to = rows[row];
    for (int j = 0; j < count; j++) {
      to[slots[j]] += saved[at + j];
    }
  }

  @Override
  boolean lossy() {
    return lossy;
  }

  @Override
  boolean eliminate(int border, double[] lower, double[] upper, int at, Monitor monitor) {
    if (zeros.length < rows[0].length) {
      zeros = new double[rows[0].length];
    }
    // Rows and columns of zeros make the pivots up to whole groups.
    int padded = size + Math.floorMod(border - size, GROUP);
    for (int top = padded; top > border; top -= PANEL) {
      int low = Math.max(border, top - PANEL);
      for (int group = top; group > low; group -= GROUP) {
        if (group < top) {
          update(group - GROUP, group, group, top);
        }
        if (!eliminateGroup(group, lower, upper, at)) {
          return false;
        }
      }
      finishPanel(low, top, lower, at);
      if (size >= LEAST_SHARED) {
        report(low, border, monitor);
      }
    }
    return true;
  }

  /** Eliminates the three slots below {@code top} from one another's rows. */
  private boolean eliminateGroup(int top, double[] lower, double[] upper, int at) {
    for (int k = Math.min(top, size) - 1; k >= top - GROUP; k--) {
      double[] row = rows[k];
      double pivot = settleRow(row, k);
      if (pivot < SAFE) {
        return false;
      }
      int run = run(k, at);
      lower[run + k] = pivot;
      if (upper.length > 0) {
        System.arraycopy(row, 0, upper, run, k);
        upper[run + k] = pivot;
      }
      divide(row, k, pivot * SAFE);
      for (int i = top - GROUP; i < k; i++) {
        rows[i][k] = settle(rows[i][k]);
        addMultiple(rows[i], rows[i][k], row, k);
      }
    }
    return true;
  }

  /** Brings the rows below a panel up to date, and stores the panel's columns. */
  private void finishPanel(int low, int top, double[] lower, int at) {
    storeColumns(low, Math.min(top, size), low, top, lower, at);
    int chunks = (low + CHUNK - 1) / CHUNK;
    if (low >= LEAST_SHARED) {
      Parallel.forEach(chunks, chunk -> finishChunk(chunk, low, top, lower, at));
    } else {
      for (int chunk = 0; chunk < chunks; chunk++) {
        finishChunk(chunk, low, top, lower, at);
      }
    }
  }

  private void finishChunk(int chunk, int low, int top, double[] lower, int at) {
    int to = Math.min(low, (chunk + 1) * CHUNK);
    update(chunk * CHUNK, to, low, top);
    storeColumns(chunk * CHUNK, to, low, top, lower, at);
  }

  private void storeColumns(int from, int to, int low, int top, double[] lower, int at) {
    for (int k = Math.min(top, size) - 1; k >= low; k--) {
      int run = run(k, at);
      for (int i = from, end = Math.min(to, k); i < end; i++) {
        lower[run + i] = rows[i][k];
      }
    }
  }

  /** Eliminates the pivots from {@code low} to {@code top} from a range of rows, tile by tile. */
  private void update(int from, int to, int low, int top) {
    UpdateLoop loop = vectorised;
    if (loop == null || low + top < 2 * UpdateLoop.SHORTEST) {
      for (int i = from; i < to; i++) {
        updateShortRow(rows[i], low, top);
      }
      return;
    }
    int tiles = low / TILE + 1;
    int end = top;
    for (int tile = tiles - 1; tile >= 0; tile--) {
      int begin = (low / tiles * tile) & -8;
      for (int i = from; i < to; i += 2) {
        updatePair(loop, rows[i], i + 1 < to ? rows[i + 1] : zeros, low, top, begin, end);
      }
      end = begin;
    }
  }

  private void updateShortRow(double[] row, int low, int top) {
    for (int k = top - GROUP; k >= low; k -= GROUP) {
      if (settleGroup(row, k) > 0) {
        double a0 = row[k];
        double a1 = row[k + 1];
        double a2 = row[k + 2];
        double[] p0 = rows[k];
        double[] p1 = rows[k + 1];
        double[] p2 = rows[k + 2];
        for (int j = 0; j < k; j++) {
          row[j] = fma(a0, p0[j], fma(a1, p1[j], fma(a2, p2[j], row[j])));
        }
      }
    }
  }

  private void updatePair(
      UpdateLoop loop, double[] one, double[] two, int low, int top, int begin, int end) {
    for (int k = top - GROUP; k >= low; k -= GROUP) {
      if (end < top || settleGroup(one, k) + settleGroup(two, k) > 0) {
        loop.addGroup(rows, one, two, k, begin, Math.min(end, k));
      }
    }
  }

  /** Finds the final weights from a row into slots k + 2 down to k, and returns their sum. */
  private double settleGroup(double[] row, int k) {
    double[] last = rows[k + 2];
    double a2 = settle(row[k + 2]);
    double a1 = settle(fma(a2, last[k + 1], row[k + 1]));
    double a0 = settle(fma(a1, rows[k + 1][k], fma(a2, last[k], row[k])));
    row[k] = a0;
    row[k + 1] = a1;
    row[k + 2] = a2;
    return a0 + a1 + a2;
  }

  static void addMultiple(double[] to, double factor, double[] row, int count) {
    for (int j = 0; j < count; j++) {
      to[j] = fma(factor, row[j], to[j]);
    }
  }

  private static void divide(double[] row, int count, double divisor) {
    for (int j = 0; j < count; j++) {
      row[j] /= divisor;
    }
  }

  /** Settles the weights out of a pivot, and returns their compensated sum. */
  private double settleRow(double[] row, int count) {
    double sum = 0;
    double lost = 0;
    for (int j = 0; j < count; j++) {
      double weight = settle(row[j]);
      row[j] = weight;
      double next = sum + weight;
      lost += Ball.sumError(sum, weight, next);
      sum = next;
    }
    return sum + lost;
  }

  /** Scales a final weight down for the triangles, and drops it rather than make it subnormal. */
  private double settle(double weight) {
    // This is 0 < weight < 1 in a single branch, since zeros come at random.
    if (Double.doubleToRawLongBits(weight) + Long.MAX_VALUE
        < Double.doubleToRawLongBits(1.0) + Long.MAX_VALUE) {
      lossy = true;
      return weight < Double.MIN_NORMAL / SAFE ? 0 : weight * SAFE;
    }
    return weight * SAFE;
  }
}
