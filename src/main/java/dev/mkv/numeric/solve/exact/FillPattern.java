package dev.mkv.numeric.solve.exact;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.solve.ordering.Ordering;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Where the factors L and U of a system have entries. Its unknowns are numbered in the order in
 * which they are eliminated.
 */
final class FillPattern {
  static final String STAGE = "eliminating states exactly";
  static final String REMEDY = "try a smaller chain, or leave `exact` out";
  private static final double MAX_FLOPS = 1e10;
  private static final double BYTES_AN_ENTRY = 40;

  /** The state of each unknown. */
  final int[] states;

  /** For each row, its columns before the diagonal, and those after it, rising. */
  final int[][] lower;

  final int[][] upper;

  /** The unknown of each state, or -1. */
  private final int[] places;

  FillPattern(Moves moves, BitSet unknown, Monitor monitor) {
    int size = unknown.cardinality();
    states = new int[size];
    places = new int[moves.size()];
    Arrays.fill(places, -1);
    int count = 0;
    for (int state = unknown.nextSetBit(0); state >= 0; state = unknown.nextSetBit(state + 1)) {
      places[state] = count;
      states[count++] = state;
    }
    Ordering ordering = Ordering.of(among(moves), MAX_FLOPS, monitor);
    if (ordering == null) {
      throw new Failure(
          "these "
              + Words.count(size, "state")
              + " are too closely linked to be eliminated exactly: it would take over 10^10"
              + " operations",
          REMEDY);
    }
    int[] rising = states.clone();
    int[] order = ordering.order();
    for (int k = 0; k < size; k++) {
      states[k] = rising[order[k]];
      places[states[k]] = k;
    }
    lower = new int[size][];
    upper = new int[size][];
    fill(moves, monitor);
  }

  int size() {
    return states.length;
  }

  /** The unknown of a state, or -1 if it has none. */
  int place(int state) {
    return places[state];
  }

  /** The moves between unknown states, without their weights. */
  private Moves among(Moves moves) {
    int[] start = new int[size() + 1];
    int[] target = new int[moves.count()];
    int count = 0;
    for (int k = 0; k < size(); k++) {
      for (int move = moves.start()[states[k]]; move < moves.start()[states[k] + 1]; move++) {
        if (places[moves.target()[move]] >= 0) {
          target[count++] = places[moves.target()[move]];
        }
      }
      start[k + 1] = count;
    }
    return new Moves(start, Arrays.copyOf(target, count), new double[count], 0);
  }

  private void fill(Moves moves, Monitor monitor) {
    var row = new BitSet();
    int[] columns = new int[size()];
    long entries = 0;
    for (int i = 0; i < size(); i++) {
      monitor.progress(STAGE, Double.NaN);
      int first = i;
      row.set(i);
      for (int move = moves.start()[states[i]]; move < moves.start()[states[i] + 1]; move++) {
        int column = places[moves.target()[move]];
        if (column >= 0) {
          row.set(column);
          first = Math.min(first, column);
        }
      }
      int count = 0;
      for (int k = first; k >= 0; k = row.nextSetBit(k + 1)) {
        columns[count++] = k;
        for (int at = 0; k < i && at < upper[k].length; at++) {
          row.set(upper[k][at]);
        }
      }
      row.clear();
      int diagonal = Arrays.binarySearch(columns, 0, count, i);
      lower[i] = Arrays.copyOf(columns, diagonal);
      upper[i] = Arrays.copyOfRange(columns, diagonal + 1, count);
      entries += count;
      MemoryLimit.require(BYTES_AN_ENTRY * entries, "exact elimination", REMEDY);
    }
  }
}
