package dev.mkv.numeric.decision;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.Moves;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** Turns choices of a part into rows of {@link Moves}, whose targets rise and are not repeated. */
final class RowMerger {
  private final Subprocess part;
  private final int[] start;
  private final int[] target;
  private final double[] weight;
  private int rows;

  /** The most additions that went into the weights of one row. */
  private int mostAdded;

  /** Makes room for so many rows and moves. The last row is that of the outside. */
  RowMerger(Subprocess part, int rows, int mostMoves) {
    this.part = part;
    start = new int[rows + 1];
    target = new int[mostMoves];
    weight = new double[mostMoves];
  }

  int count() {
    return rows;
  }

  /** Adds a choice's row, with its targets renamed, and without any move to its own state. */
  void add(int choice, IntUnaryOperator renamed, int own, int outside) {
    int from = start[rows];
    int count = from;
    boolean rising = true;
    for (int move = part.start[choice]; move < part.start[choice + 1]; move++) {
      int next = renamed.applyAsInt(part.target[move]);
      if (next != own) {
        rising &= count == from || target[count - 1] < next;
        target[count] = next;
        weight[count++] = part.weight[move];
      }
    }
    count = rising ? count : merge(from, count);
    if (part.exit[choice] > 0) {
      target[count] = outside;
      weight[count++] = part.exit[choice];
    }
    start[++rows] = count;
  }

  /** The rows, and an empty one for the outside. */
  Moves withOutside() {
    start[rows + 1] = start[rows];
    return new Moves(
        start, target, weight, Roundoff.compound(part.error, 2 * mostAdded * Real.ROUNDOFF));
  }

  /** Sorts a row, adds up its repeated targets, and gives its new end. */
  private int merge(int from, int to) {
    SortedMap<Integer, Double> row = new TreeMap<>();
    for (int move = from; move < to; move++) {
      row.merge(target[move], weight[move], Double::sum);
    }
    int count = from;
    for (Map.Entry<Integer, Double> entry : row.entrySet()) {
      target[count] = entry.getKey();
      weight[count++] = entry.getValue();
    }
    mostAdded = Math.max(mostAdded, to - count);
    return count;
  }
}
