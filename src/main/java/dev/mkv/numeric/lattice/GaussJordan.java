package dev.mkv.numeric.lattice;

import java.util.Arrays;

/** Solves a dense system roughly, in doubles, where no rows need to be exchanged. */
final class GaussJordan {
  private GaussJordan() {}

  /** Takes the rows, each with its right-hand side as a last entry, and changes them. */
  static double[] solve(double[][] rows) {
    int size = rows.length;
    for (int pivot = 0; pivot < size; pivot++) {
      for (int row = 0; row < size; row++) {
        double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
        for (int column = pivot; column <= size && factor != 0; column++) {
          rows[row][column] -= factor * rows[pivot][column];
        }
      }
    }
    double[] solution = new double[size];
    Arrays.setAll(solution, row -> rows[row][size] / rows[row][row]);
    return solution;
  }
}
