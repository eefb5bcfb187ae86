package dev.mkv.fit.likelihood;

import dev.mkv.base.Monitor;
import dev.mkv.data.Histories;
import dev.mkv.data.SuccessorCounts;
import dev.mkv.data.SumTable;
import dev.mkv.numeric.optimise.Coordinates;
import dev.mkv.numeric.sparse.BoundedSum;
import java.util.Arrays;
import java.util.List;

/**
 * The likelihood of Raftery's mixture transition model, in which the chance of j is the sum over
 * lags g of w(g) Q(the state g steps back, j).
 *
 * <p>Its entries are the weights w, and then row by row the cells of Q that were seen at some lag.
 * The weights are block 0 and row i is block i + 1, and each block sums to 1.
 */
final class MixtureLikelihood {
  private static final int MAX_ROUNDS = 300;
  private static final double SETTLED = 1e-6;

  private final int lags;
  private final int[] blocks;
  private final int states;

  /** By cell of Q that has an entry, its row times the states plus its column. */
  private final long[] keys;

  private final double[] counts;

  /** For each distinct observation and each lag, the entry that holds its cell of Q. */
  private final int[] cells;

  MixtureLikelihood(Histories seen) {
    lags = seen.order();
    states = seen.labels().size();
    List<SuccessorCounts> successorCounts = seen.successorCounts();
    counts =
        successorCounts.stream()
            .flatMapToDouble(successors -> Arrays.stream(successors.counts()))
            .toArray();
    long[] moves = new long[counts.length * lags];
    var distinct = new SumTable();
    int at = 0;
    for (SuccessorCounts successors : successorCounts) {
      for (int next : successors.next()) {
        for (int lag = 0; lag < lags; lag++) {
          moves[at] = (long) successors.history()[lags - 1 - lag] * states + next;
          distinct.add(moves[at++], 1);
        }
      }
    }
    keys = distinct.sortedKeys();
    cells = new int[moves.length];
    Arrays.setAll(cells, k -> lags + Arrays.binarySearch(keys, moves[k]));

    blocks = new int[states + 2];
    blocks[1] = lags;
    for (long key : keys) {
      blocks[(int) (key / states) + 2]++;
    }
    Arrays.parallelPrefix(blocks, Integer::sum);
  }

  int entries() {
    return lags + keys.length;
  }

  /** Where each block starts, and then the number of entries. Not to be changed. */
  int[] starts() {
    return blocks;
  }

  /** A block's entries run from this up to that of the next. */
  int start(int block) {
    return blocks[block];
  }

  /** The column of an entry of Q. */
  int target(int entry) {
    return (int) (keys[entry - lags] % states);
  }

  int source(int entry) {
    return (int) (keys[entry - lags] / states);
  }

  /** The log-likelihood. Its gradient by the entries is added to {@code gradient}. */
  double at(double[] entries, double[] gradient) {
    var sum = new BoundedSum();
    for (int k = 0; k < counts.length; k++) {
      double chance = 0;
      for (int lag = 0; lag < lags; lag++) {
        chance += entries[lag] * entries[cells[k * lags + lag]];
      }
      sum.add(counts[k] * Math.log(chance), 0);
      double pull = counts[k] / chance;
      for (int lag = 0; lag < lags; lag++) {
        int cell = cells[k * lags + lag];
        gradient[lag] += pull * entries[cell];
        gradient[cell] += pull * entries[lag];
      }
    }
    return sum.value();
  }

  /** How many observations each entry accounts for. */
  double[] expectedCounts(double[] entries) {
    double[] expected = new double[entries.length];
    at(entries, expected);
    Arrays.setAll(expected, entry -> expected[entry] * entries[entry]);
    return expected;
  }

  /** Scales each block to a sum of 1. */
  private double[] normalised(double[] entries) {
    double[] scaled = entries.clone();
    for (int block = 0; block + 1 < blocks.length; block++) {
      double sum = Arrays.stream(entries, start(block), start(block + 1)).sum();
      for (int entry = start(block); entry < start(block + 1); entry++) {
        scaled[entry] /= sum;
      }
    }
    return scaled;
  }

  /**
   * A point near the top. The likelihood may have a peak for each lag, so EM climbs from equal
   * weights and from weights that favour each lag in turn.
   */
  double[] nearTop(Monitor monitor) {
    double[] best = climb(-1, monitor);
    for (int favoured = 0; favoured < lags; favoured++) {
      double[] other = climb(favoured, monitor);
      best = height(other) > height(best) ? other : best;
    }
    return best;
  }

  private double height(double[] entries) {
    return at(entries, new double[entries.length]);
  }

  private double[] climb(int favoured, Monitor monitor) {
    double[] start = new double[entries()];
    Arrays.setAll(start, entry -> entry == favoured ? 10.0 * lags : 1);
    double[] entries = normalised(start);
    double moved = 1;
    for (int round = 0; round < MAX_ROUNDS && moved > SETTLED; round++) {
      monitor.progress("fitting a mixture", Double.NaN);
      double[] expected = expectedCounts(entries);
      // No entry may reach 0, which it could never leave.
      Arrays.setAll(expected, entry -> expected[entry] + 1e-9);
      double[] next = normalised(expected);
      moved = Coordinates.largest(Coordinates.plus(next, -1, entries));
      entries = next;
    }
    return entries;
  }
}
