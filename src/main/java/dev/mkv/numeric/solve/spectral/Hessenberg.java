package dev.mkv.numeric.solve.spectral;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.decomposition.hessenberg.HessenbergSimilarDecomposition_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;

/** Guesses eigenvalues and eigenvectors from A = Q H Q', for a matrix with entries near 1. */
final class Hessenberg {
  /** Stands in for a pivot of 0. */
  private static final double LEAST_PIVOT = 1e-20;

  private final int size;
  private final DMatrixRMaj form;
  private final DMatrixRMaj basis;
  private final ComplexVector[] rows;

  Hessenberg(DenseEnclosure matrix) {
    size = matrix.size();
    var reduction = new HessenbergSimilarDecomposition_DDRM(size);
    reduction.decompose(new DMatrixRMaj(matrix.centres()));
    form = reduction.getH(null);
    basis = reduction.getQ(null);
    rows = new ComplexVector[size];
    for (int i = 0; i < size; i++) {
      rows[i] = new ComplexVector(size);
    }
  }

  /** The centres of the eigenvalues, or none if the QR iteration does not settle. */
  List<Eigenvalue> guesses() {
    List<Eigenvalue> guesses = new ArrayList<>();
    var solver = DecompositionFactory_DDRM.eig(size, false, false);
    if (solver.decompose(form.copy())) {
      for (int k = 0; k < size; k++) {
        var value = solver.getEigenvalue(k);
        guesses.add(new Eigenvalue(value.real, value.imaginary, 0, Eigenvalue.Locus.PLANE));
      }
    }
    return guesses;
  }

  /** One step of inverse iteration: the direction of (H - shift)^-1 times a vector. */
  ComplexVector iterate(double shiftRe, double shiftIm, ComplexVector from) {
    ComplexVector x = from.copy();
    for (int i = 0; i < size; i++) {
      System.arraycopy(form.data, i * size, rows[i].re(), 0, size);
      Arrays.fill(rows[i].im(), 0);
      rows[i].re()[i] -= shiftRe;
      rows[i].im()[i] = -shiftIm;
    }
    for (int i = 0; i < size; i++) {
      if (i + 1 < size && rows[i + 1].modulus(i) > rows[i].modulus(i)) {
        swap(i, x);
      }
      divideByPivot(i, x);
      if (i + 1 < size) {
        clearBelow(i, x);
      }
    }
    for (int i = size - 1; i >= 0; i--) {
      for (int j = i + 1; j < size; j++) {
        subtract(x, i, rows[i].re()[j], rows[i].im()[j], x, j);
      }
    }
    return x.normalised();
  }

  private void swap(int i, ComplexVector x) {
    ComplexVector row = rows[i];
    rows[i] = rows[i + 1];
    rows[i + 1] = row;
    for (double[] part : new double[][] {x.re(), x.im()}) {
      double entry = part[i];
      part[i] = part[i + 1];
      part[i + 1] = entry;
    }
  }

  private void divideByPivot(int i, ComplexVector x) {
    ComplexVector row = rows[i];
    double re = row.modulus(i) < LEAST_PIVOT ? LEAST_PIVOT : row.re()[i];
    double im = row.im()[i];
    double square = re * re + im * im;
    for (int j = i + 1; j < size; j++) {
      multiply(row, j, re / square, -im / square);
    }
    multiply(x, i, re / square, -im / square);
  }

  private void clearBelow(int i, ComplexVector x) {
    double re = rows[i + 1].re()[i];
    double im = rows[i + 1].im()[i];
    for (int j = i + 1; j < size; j++) {
      subtract(rows[i + 1], j, re, im, rows[i], j);
    }
    subtract(x, i + 1, re, im, x, i);
  }

  private static void multiply(ComplexVector x, int at, double re, double im) {
    double real = x.re()[at] * re - x.im()[at] * im;
    x.im()[at] = x.re()[at] * im + x.im()[at] * re;
    x.re()[at] = real;
  }

  /** Takes (re + i im) y[from] from x[at]. */
  private static void subtract(
      ComplexVector x, int at, double re, double im, ComplexVector y, int from) {
    x.re()[at] -= re * y.re()[from] - im * y.im()[from];
    x.im()[at] -= re * y.im()[from] + im * y.re()[from];
  }

  /** The vector of A that goes with one of H. */
  ComplexVector restored(ComplexVector x) {
    var vector = new ComplexVector(size);
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        vector.re()[i] += basis.data[i * size + j] * x.re()[j];
        vector.im()[i] += basis.data[i * size + j] * x.im()[j];
      }
    }
    return vector.normalised();
  }
}
