package dev.mkv.numeric.solve.evolution;

import dev.mkv.numeric.real.Rational;
import java.util.Arrays;

/**
 * Splits the moving states of a region into cells that no mass changes in {@link #period} steps.
 *
 * <p>States that moves connect, in either direction, form a piece. Each gets a phase that every
 * move raises by 1 modulo the piece's period, and a cell is one phase of one piece.
 */
final class CyclicCells {
  private static final int LONGEST = 4096;

  /** The cell of each place, or -1 for one that does not move. */
  final int[] cell;

  final int count;
  final int period;

  /** A union-find forest, with each place's phase less its parent's, and each root's period. */
  private final int[] parent;

  private final int[] phase;
  private final int[] periods;

  CyclicCells(StoppedMoves kernel, LocalRegion region) {
    cell = new int[region.size()];
    parent = new int[region.inner()];
    phase = new int[parent.length];
    periods = new int[parent.length];
    Arrays.fill(cell, -1);
    for (int place = 0; place < parent.length; place++) {
      parent[place] = place;
      periods[place] = kernel.canStay(region.states()[place]) ? 1 : 0;
      cell[place] = kernel.exit(region.states()[place]) > 0 ? 0 : -1;
    }
    for (int place = 0; place < parent.length; place++) {
      for (int at = region.start()[place]; at < region.start()[place + 1]; at++) {
        if (cell[region.target()[at]] == 0) {
          join(place, region.target()[at]);
        }
      }
    }
    int cells = 0;
    long common = 1;
    int[] firstCell = new int[parent.length];
    for (int place = 0; place < parent.length; place++) {
      if (cell[place] == 0) {
        int root = find(place);
        if (root == place) {
          long longer = common * periods[root] / Rational.gcd(common, periods[root]);
          if (longer == 0 || longer > LONGEST) {
            periods[root] = 1;
          } else {
            common = longer;
          }
          firstCell[root] = cells;
          cells += periods[root];
        }
        cell[place] = firstCell[root] + Math.floorMod(phase[place], periods[root]);
      }
    }
    count = cells;
    period = (int) common;
  }

  /** Records a move. The root of a piece is always its first place. */
  private void join(int from, int to) {
    int left = find(from);
    int right = find(to);
    int gap = phase[from] + 1 - phase[to];
    int root = Math.min(left, right);
    if (left != right) {
      parent[Math.max(left, right)] = root;
      phase[Math.max(left, right)] = root == left ? gap : -gap;
      periods[root] = (int) Rational.gcd(periods[left], periods[right]);
    } else if (periods[root] != 1) {
      periods[root] = (int) Rational.gcd(periods[root], Math.abs(gap));
    }
  }

  /** The root of a place, which becomes its parent. */
  private int find(int place) {
    int root = place;
    int total = 0;
    while (parent[root] != root) {
      total += phase[root];
      root = parent[root];
    }
    for (int at = place; at != root; ) {
      int next = parent[at];
      int own = phase[at];
      parent[at] = root;
      phase[at] = total;
      total -= own;
      at = next;
    }
    return root;
  }
}
