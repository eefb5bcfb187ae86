package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import java.util.Arrays;

/**
 * A symmetric tridiagonal matrix, whose eigenvalues are found by bisection on Sturm counts. A
 * rounded count is exact for a matrix whose entries differ by a few roundings.
 */
final class Tridiagonal {
  private static final int HALVINGS = 56;

  private final double[] diagonal;

  /** The square of the entry that joins each place to the one before. */
  private final double[] squares;

  /** A power of two that exceeds every eigenvalue's size. The entries are stored divided by it. */
  private final double unit;

  /** Takes the first entries of the diagonal, and those that join each place to the next. */
  Tridiagonal(double[] own, double[] beside, int size) {
    double most = Double.MIN_NORMAL;
    for (int i = 0; i < size; i++) {
      double joined = (i > 0 ? beside[i - 1] : 0) + (i + 1 < size ? beside[i] : 0);
      most = Math.max(most, Math.abs(own[i]) + joined);
    }
    unit = Math.scalb(2.0, Math.getExponent(1.001 * most));
    diagonal = new double[size];
    squares = new double[size];
    for (int i = 0; i < size; i++) {
      diagonal[i] = own[i] / unit;
      double entry = i == 0 ? 0 : beside[i - 1] / unit;
      // Never 0, so that a pivot of 0 gives an infinity and no NaN.
      squares[i] = i == 0 ? 0 : Math.max(entry * entry, Double.MIN_NORMAL);
    }
  }

  /** How far each of the {@link #eigenvalues} can be from the truth. */
  double error() {
    return 8 * ROUNDOFF * unit;
  }

  /** The eigenvalues with these ranks, counted from 0 at the lowest. All are bisected at once. */
  double[] eigenvalues(int[] ranks, Monitor monitor) {
    double[] shifts = new double[ranks.length];
    double[] pivots = new double[ranks.length];
    long[] below = new long[ranks.length];
    for (int halving = 1; halving <= HALVINGS; halving++) {
      monitor.progress(DenseEnclosure.STAGE, (double) halving / HALVINGS);
      Arrays.fill(pivots, 1);
      Arrays.fill(below, 0);
      for (int i = 0; i < diagonal.length; i++) {
        advance(diagonal[i], squares[i], shifts, pivots, below);
      }
      for (int k = 0; k < ranks.length; k++) {
        shifts[k] += Math.scalb(below[k] > ranks[k] ? -1.0 : 1.0, -halving);
      }
    }
    for (int k = 0; k < ranks.length; k++) {
      shifts[k] *= unit;
    }
    return shifts;
  }

  private static void advance(
      double own, double square, double[] shifts, double[] pivots, long[] below) {
    for (int k = 0; k < shifts.length; k++) {
      pivots[k] = (own - shifts[k]) - square / pivots[k];
    }
    for (int k = 0; k < shifts.length; k++) {
      below[k] += Double.doubleToRawLongBits(pivots[k]) >>> 63;
    }
  }
}
