package dev.mkv.numeric.optimise;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.eig.SymmetricQRAlgorithmDecomposition_DDRM;

/** How sharply an objective bends along one unit direction: an eigenpair of a {@link Hessian}. */
@SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
public record Eigenpair(double value, double[] direction) {
  /**
   * The eigenpairs of the symmetric part of a matrix. They are all NaN if it has no value
   * somewhere.
   */
  public static List<Eigenpair> of(double[][] hessian) {
    int size = hessian.length;
    var matrix = new DMatrixRMaj(size, size);
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        matrix.set(i, j, (hessian[i][j] + hessian[j][i]) / 2);
      }
    }
    var eigen = new SymmetricQRAlgorithmDecomposition_DDRM(true);
    if (size == 0
        || !Double.isFinite(Coordinates.largest(matrix.data))
        || !eigen.decompose(matrix)) {
      return Collections.nCopies(size, new Eigenpair(Double.NaN, Coordinates.unknown(size)));
    }
    List<Eigenpair> all = new ArrayList<>();
    for (int k = 0; k < size; k++) {
      all.add(new Eigenpair(eigen.getEigenvalue(k).real, eigen.getEigenVector(k).data));
    }
    return all;
  }
}
