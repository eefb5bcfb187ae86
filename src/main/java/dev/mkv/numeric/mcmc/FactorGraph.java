package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.chain.StatePacking;
import java.util.Arrays;
import java.util.BitSet;

/** Which cells each factor of a weight reads, and which factors read each cell. */
public final class FactorGraph {
  final StatePacking packing;
  final int[][] cellsOf;
  final int[][] factorsOf;

  /** Factors of one shape are the same function of the cells that they read, in order. */
  final int[] shapes;

  public FactorGraph(StatePacking packing, int[][] cellsOf, int[] shapes) {
    this.packing = packing;
    this.cellsOf = cellsOf;
    this.shapes = shapes;
    factorsOf = inverted(cellsOf, packing.cells());
  }

  /** For each cell, the indices of the lists that contain it, in rising order and each once. */
  static int[][] inverted(int[][] lists, int cells) {
    int[] counts = new int[cells];
    for (int[] list : lists) {
      for (int cell : list) {
        counts[cell]++;
      }
    }
    int[][] owners = new int[cells][];
    Arrays.setAll(owners, cell -> new int[counts[cell]]);
    Arrays.fill(counts, 0);
    for (int k = 0; k < lists.length; k++) {
      for (int cell : lists[k]) {
        if (counts[cell] == 0 || owners[cell][counts[cell] - 1] != k) {
          owners[cell][counts[cell]++] = k;
        }
      }
    }
    Arrays.setAll(owners, cell -> Arrays.copyOf(owners[cell], counts[cell]));
    return owners;
  }

  /** The factors that read a cell in which two states differ. */
  public int[] between(long[] one, long[] other) {
    var touched = new BitSet();
    for (int cell = 0; cell < one.length; cell++) {
      if (one[cell] != other[cell]) {
        for (int factor : factorsOf[cell]) {
          touched.set(factor);
        }
      }
    }
    int[] factors = new int[touched.cardinality()];
    for (int k = 0; k < factors.length; k++) {
      factors[k] = touched.nextSetBit(k == 0 ? 0 : factors[k - 1] + 1);
    }
    return factors;
  }
}
