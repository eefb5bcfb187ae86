package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.ZMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * An eigenvector's real and imaginary parts.
 *
 * <p>With one entry held at 1, the others and the eigenvalue solve Ax = λx. A small ball that
 * Newton's map takes into itself holds a solution.
 */
public record Eigenvector(Vector re, Vector im) {
  private static final int MAX_STATES = 1000;

  /** The vector of one of all the eigenvalues, with 1 as its largest entry. */
  public static Eigenvector of(
      Submatrix whole, List<Eigenvalue> all, int index, boolean left, ComputeSettings settings) {
    if (!isAlone(all, index, all.get(index))) {
      throw new Failure(
          "this eigenvalue is repeated, or too near another to tell, so it has no one eigenvector",
          "ask for the eigenvalues alone, as in `spectrum.modulus`, or for `matrix after n`");
    }
    if (whole.size() > MAX_STATES) {
      throw new Failure(
          "eigenvectors are verified for up to "
              + Words.count(MAX_STATES, "state")
              + ", and this chain has "
              + Words.grouped(whole.size()),
          "use a smaller chain, or `lump` this one");
    }
    DenseEnclosure matrix = left ? whole.dense().transposed() : whole.dense();
    Monitor monitor = settings.monitor();
    monitor.progress(DenseEnclosure.STAGE, Double.NaN);
    Eigenvector vector = enclose(matrix, new int[whole.size()], all, index);
    if (vector == null || vector.error() > settings.tolerance() / 1000) {
      Eigenvector other = enclose(matrix, matrix.balance(monitor), all, index);
      vector = vector == null || (other != null && other.error() < vector.error()) ? other : vector;
    }
    if (vector == null || !(vector.error() <= settings.tolerance())) {
      throw new Failure(
          "this eigenvector is too ill-conditioned to be given within the tolerance",
          "ask for the eigenvalues alone, as in `spectrum.modulus`, or use a smaller chain");
    }
    return vector;
  }

  /** Whether a disc meets that of no eigenvalue but one. */
  public static boolean isAlone(List<Eigenvalue> all, int index, Eigenvalue disc) {
    for (int k = 0; k < all.size(); k++) {
      if (k != index && all.get(k).meets(disc)) {
        return false;
      }
    }
    return true;
  }

  private double error() {
    double error = 0;
    for (int i = 0; i < re.size(); i++) {
      error = Math.max(error, re.bound(i));
    }
    return error;
  }

  private static @Nullable Eigenvector enclose(
      DenseEnclosure given, int[] exponents, List<Eigenvalue> all, int index) {
    int size = given.size();
    double unit = Math.scalb(1.0, given.magnitude());
    DenseEnclosure matrix = given.scaled(exponents, given.magnitude());
    Eigenvalue value = all.get(index).scaled(1 / unit);
    var hessenberg = new Hessenberg(matrix);
    ComplexVector x = ComplexVector.random(size, new SplittableRandom(1));
    for (int step = 0; step < 2; step++) {
      x = hessenberg.iterate(value.re(), value.im(), x);
    }
    x = hessenberg.restored(x);
    int pin = x.peak(exponents);
    x.pinned(pin);
    InverseBound inverse = inverseJacobian(matrix, value, x, pin);
    double[] residual = new double[size];
    matrix.addResidual(value, x, residual);
    double radius = 2 * Vectors.largest(inverse.bound(residual));
    // The only term that is not linear is the product of the changes in λ and in x.
    Arrays.setAll(residual, i -> residual[i] + radius * radius);
    double[] bounds = inverse.bound(residual);
    if (!(Double.isFinite(radius) && Vectors.largest(bounds) <= radius)
        || !isAlone(all, index, all.get(index).withRadius(bounds[pin] * unit))) {
      return null;
    }
    for (int i = 0; i < size; i++) {
      int power = exponents[i] - exponents[pin];
      x.re()[i] = Math.scalb(x.re()[i], power);
      x.im()[i] = Math.scalb(x.im()[i], power);
      bounds[i] = i == pin ? 0 : Math.scalb(bounds[i], power) + Double.MIN_NORMAL;
    }
    return new Eigenvector(
        new Vector(x.re(), 0, bounds),
        value.isReal() ? new Vector(new double[size], 0) : new Vector(x.im(), 0, bounds));
  }

  /** The Jacobian is A - λ, with -x for the column of the entry that is held. */
  private static InverseBound inverseJacobian(
      DenseEnclosure matrix, Eigenvalue value, ComplexVector x, int pin) {
    int size = matrix.size();
    var jacobian = new ZMatrixRMaj(size, size);
    double[] absoluteErrors = new double[size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        jacobian.set(i, j, matrix.centres()[i][j], 0);
        absoluteErrors[i] += matrix.radii()[i][j];
      }
      double own = matrix.centres()[i][i] - value.re();
      absoluteErrors[i] += ROUNDOFF * Math.abs(own);
      jacobian.set(i, i, own, -value.im());
      jacobian.set(i, pin, -x.re()[i], -x.im()[i]);
    }
    return new InverseBound(jacobian, absoluteErrors);
  }
}
