package dev.mkv.numeric.solve.exact;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vectors;

/**
 * The factors A = L U in rational functions, where U has 1 on its diagonal. Every entry is kept in
 * lowest terms, and so is no larger than a ratio of two minors of A.
 */
final class FormulaFactors {
  private final FillPattern pattern;
  private final Monitor monitor;
  private final Real[][] lower;
  private final Real[] pivots;
  private final Real[][] upper;

  FormulaFactors(FillPattern pattern, int[][] columns, Real[][] entries, Monitor monitor) {
    this.pattern = pattern;
    this.monitor = monitor;
    int size = pattern.size();
    lower = new Real[size][];
    pivots = new Real[size];
    upper = new Real[size][];
    Real[] row = Vectors.zeros(size);
    for (int i = 0; i < size; i++) {
      for (int at = 0; at < columns[i].length; at++) {
        row[columns[i][at]] = entries[i][at];
      }
      for (int k : pattern.lower[i]) {
        scatter(row[k], pattern.upper[k], upper[k], row);
      }
      if (row[i].isZero()) {
        throw new Failure(
            "no values of the unknowns make all the weights of this chain positive",
            "check the signs of the weights");
      }
      pivots[i] = row[i];
      row[i] = Rational.ZERO;
      lower[i] = taken(row, pattern.lower[i], Rational.ONE);
      upper[i] = taken(row, pattern.upper[i], pivots[i]);
    }
    monitor.used("exact elimination", size);
  }

  private static Real[] taken(Real[] row, int[] columns, Real divisor) {
    Real[] taken = new Real[columns.length];
    for (int at = 0; at < columns.length; at++) {
      Real entry = row[columns[at]];
      taken[at] = entry.isZero() ? entry : entry.dividedBy(divisor);
      row[columns[at]] = Rational.ZERO;
    }
    return taken;
  }

  /**
   * Solves A x = b, or x A = b from the left. The right-hand side is passed in x, and is
   * overwritten.
   */
  Real[] solve(Real[] x, boolean left) {
    for (int i = 0; i < x.length; i++) {
      if (left) {
        scatter(x[i], pattern.upper[i], upper[i], x);
      } else {
        x[i] = divided(gathered(x[i], pattern.lower[i], lower[i], x), i);
      }
    }
    for (int i = x.length - 1; i >= 0; i--) {
      if (left) {
        x[i] = divided(x[i], i);
        scatter(x[i], pattern.lower[i], lower[i], x);
      } else {
        x[i] = gathered(x[i], pattern.upper[i], upper[i], x);
      }
    }
    return x;
  }

  private Real divided(Real number, int pivot) {
    return number.isZero() ? number : number.dividedBy(pivots[pivot]);
  }

  /** Subtracts a multiple of a row from x. */
  private void scatter(Real factor, int[] columns, Real[] row, Real[] x) {
    for (int at = 0; at < columns.length; at++) {
      monitor.progress(FillPattern.STAGE, Double.NaN);
      x[columns[at]] = x[columns[at]].minus(factor.times(row[at]));
    }
  }

  /** A number less the product of a row and x. */
  private Real gathered(Real first, int[] columns, Real[] row, Real[] x) {
    Real rest = first;
    for (int at = 0; at < columns.length; at++) {
      monitor.progress(FillPattern.STAGE, Double.NaN);
      rest = rest.minus(row[at].times(x[columns[at]]));
    }
    return rest;
  }
}
