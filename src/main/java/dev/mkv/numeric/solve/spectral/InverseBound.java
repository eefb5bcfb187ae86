package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import org.ejml.data.ZMatrixRMaj;
import org.ejml.dense.row.CommonOps_ZDRM;

/** Bounds the inverse of a complex matrix X by a computed one Y, as (YX)^-1 Y. */
final class InverseBound {
  private final ZMatrixRMaj guess;

  /** The sum of the sizes in each row of I - YX. */
  private final double[] defects;

  /** Takes X, and for each of its rows a bound on the sum of the errors in that row. */
  InverseBound(ZMatrixRMaj matrix, double[] absoluteErrors) {
    int size = matrix.numRows;
    guess = new ZMatrixRMaj(size, size);
    if (!CommonOps_ZDRM.invert(matrix.copy(), guess)) {
      guess.zero();
    }
    var product = new ZMatrixRMaj(size, size);
    CommonOps_ZDRM.mult(guess, matrix, product);
    double[] ones = new double[size];
    Arrays.fill(ones, 1);
    double[] slack = times(matrix, ones);
    for (int i = 0; i < size; i++) {
      product.setReal(i, i, product.getReal(i, i) - 1);
      slack[i] = (size + 4) * ROUNDOFF * slack[i] + absoluteErrors[i];
    }
    defects = times(guess, slack);
    double[] seen = times(product, ones);
    for (int i = 0; i < size; i++) {
      defects[i] += seen[i];
    }
  }

  /** At least the size of each entry of X^-1 b, if these bound those of b. They may be infinite. */
  double[] bound(double[] sizes) {
    double[] bounds = times(guess, sizes);
    double defect = Vectors.largest(defects);
    double most = Vectors.largest(bounds) / (1 - defect);
    for (int i = 0; i < bounds.length; i++) {
      bounds[i] =
          defect < 0.9 && Double.isFinite(most)
              ? 1.001 * (bounds[i] + defects[i] * most)
              : Double.POSITIVE_INFINITY;
    }
    return bounds;
  }

  /** The sizes of a matrix's entries times a vector, rounded up. */
  private static double[] times(ZMatrixRMaj matrix, double[] vector) {
    double[] sums = new double[vector.length];
    for (int i = 0; i < sums.length; i++) {
      for (int j = 0; j < sums.length; j++) {
        sums[i] += (Math.abs(matrix.getReal(i, j)) + Math.abs(matrix.getImag(i, j))) * vector[j];
      }
      sums[i] *= 1.001;
    }
    return sums;
  }
}
