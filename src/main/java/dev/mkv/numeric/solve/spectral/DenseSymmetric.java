package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.InterruptibleCall;
import dev.mkv.base.Monitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;

/**
 * Encloses the eigenvalues of a symmetric matrix S. By Kahan's theorem guesses L with vectors V
 * are, in order, within sqrt(2) |SV - VL| / (the least singular value of V) of the true ones.
 */
final class DenseSymmetric {
  static final int MAX_STATES = 2048;

  private DenseSymmetric() {}

  /**
   * Encloses the eigenvalues. The radii include {@code error}, which the eigenvalues have already.
   */
  static List<Eigenvalue> eigenvalues(Submatrix matrix, double error, Monitor monitor) {
    return InterruptibleCall.run(monitor, DenseEnclosure.STAGE, own -> enclose(matrix, error, own));
  }

  private static List<Eigenvalue> enclose(Submatrix matrix, double error, Monitor monitor) {
    int size = matrix.size();
    monitor.used("verified symmetric eigenvalues", size);
    double unit = Math.scalb(1.0, Math.getExponent(matrix.norm()));
    var dense = new DMatrixRMaj(matrix.dense().centres());
    CommonOps_DDRM.divide(dense, unit);
    var solver = DecompositionFactory_DDRM.eig(size, true, true);
    if (!solver.decompose(dense)) {
      return Gershgorin.unknown(size);
    }
    var vectors = new DMatrixRMaj(size, size);
    double[] product = new double[size];
    double squares = 0;
    for (int k = 0; k < size; k++) {
      monitor.progress(DenseEnclosure.STAGE, (double) k / size);
      double[] vector = Objects.requireNonNull(solver.getEigenVector(k)).data;
      System.arraycopy(vector, 0, vectors.data, k * size, size);
      matrix.times(vector, product);
      for (int i = 0; i < size; i++) {
        double residual = product[i] / unit - solver.getEigenvalue(k).real * vector[i];
        squares += residual * residual;
      }
    }
    var overlaps = new DMatrixRMaj(size, size);
    CommonOps_DDRM.multOuter(vectors, overlaps);
    CommonOps_DDRM.subtractEquals(overlaps, CommonOps_DDRM.identity(size));
    if (!(NormOps_DDRM.fastNormF(overlaps) < 0.01 && Double.isFinite(squares))) {
      return Gershgorin.unknown(size);
    }
    double rounding = (matrix.mostMoves() + 4) * ROUNDOFF * matrix.norm() * Math.sqrt(size);
    double radius = error + 1.5 * (unit * Math.sqrt(squares) + rounding);
    List<Eigenvalue> values = new ArrayList<>();
    for (int k = 0; k < size; k++) {
      values.add(Eigenvalue.real(unit * solver.getEigenvalue(k).real, radius));
    }
    return values;
  }
}
