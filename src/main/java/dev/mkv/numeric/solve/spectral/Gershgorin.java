package dev.mkv.numeric.solve.spectral;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.ZMatrixRMaj;

/**
 * Encloses the eigenvalues of any real matrix A. For guessed eigenvalues L and eigenvectors X, it
 * is similar to L + X^-1 (AX - XL), and k of that matrix's Gershgorin discs that meet no others
 * hold exactly k eigenvalues.
 */
final class Gershgorin {
  static final int MAX_STATES = 1000;

  /** A shift this far off brings out all eigenvectors of a repeated eigenvalue alike. */
  private static final double OFFSET = 1e-13;

  /** How far rounding would split a Jordan block of two. */
  private static final double SPLIT = 1e-8;

  private final DenseEnclosure matrix;
  private final Hessenberg hessenberg;
  private final Monitor monitor;
  private final SplittableRandom random = new SplittableRandom(1);

  private Gershgorin(DenseEnclosure matrix, Monitor monitor) {
    this.matrix = matrix;
    this.monitor = monitor;
    hessenberg = new Hessenberg(matrix);
  }

  static List<Eigenvalue> eigenvalues(DenseEnclosure matrix, Monitor monitor) {
    if (matrix.size() == 1) {
      return new ArrayList<>(
          List.of(Eigenvalue.real(matrix.centres()[0][0], matrix.radii()[0][0])));
    }
    monitor.used("verified dense eigenvalues", matrix.size());
    int magnitude = matrix.magnitude();
    List<Eigenvalue> values =
        new Gershgorin(matrix.scaled(matrix.balance(monitor), magnitude), monitor).solve();
    values.replaceAll(value -> value.scaled(Math.scalb(1.0, magnitude)));
    return values;
  }

  /** Discs that say nothing. */
  static List<Eigenvalue> unknown(int size) {
    var plane = new Eigenvalue(0, 0, Double.POSITIVE_INFINITY, Eigenvalue.Locus.PLANE);
    return new ArrayList<>(Collections.nCopies(size, plane));
  }

  private List<Eigenvalue> solve() {
    List<Eigenvalue> guesses = hessenberg.guesses();
    if (guesses.isEmpty()) {
      return unknown(matrix.size());
    }
    List<Eigenvalue> values = verify(guesses, OFFSET);
    if (Eigenvalue.widest(values) < SPLIT) {
      return values;
    }
    // Equal guesses at a defective eigenvalue would give parallel vectors.
    List<Eigenvalue> apart = new ArrayList<>();
    for (Eigenvalue guess : guesses) {
      Eigenvalue value = guess;
      for (Eigenvalue earlier : apart) {
        if (earlier.distance(value) < SPLIT / 2) {
          value = new Eigenvalue(earlier.re() + SPLIT, value.im(), 0, value.locus());
        }
      }
      apart.add(value);
    }
    List<Eigenvalue> other = verify(apart, 0);
    return Eigenvalue.widest(other) < Eigenvalue.widest(values) ? other : values;
  }

  private List<Eigenvalue> verify(List<Eigenvalue> guesses, double offset) {
    int size = matrix.size();
    var vectors = new ZMatrixRMaj(size, size);
    double[] residuals = new double[size];
    for (int k = 0; k < size; k++) {
      monitor.progress(DenseEnclosure.STAGE, (double) k / size);
      ComplexVector x = vector(guesses.get(k), offset);
      matrix.addResidual(guesses.get(k), x, residuals);
      for (int i = 0; i < size; i++) {
        vectors.set(i, k, x.re()[i], x.im()[i]);
      }
    }
    double[] radii = new InverseBound(vectors, new double[size]).bound(residuals);
    List<Eigenvalue> discs = new ArrayList<>();
    for (int k = 0; k < size; k++) {
      discs.add(guesses.get(k).withRadius(radii[k]));
    }
    return clustered(discs);
  }

  /** A second step of inverse iteration helps a sound eigenvalue, and harms a defective one. */
  private ComplexVector vector(Eigenvalue guess, double offset) {
    ComplexVector step = ComplexVector.random(matrix.size(), random);
    ComplexVector best = step;
    double least = Double.POSITIVE_INFINITY;
    for (int count = 0; count < 2; count++) {
      step = hessenberg.iterate(guess.re() + offset, guess.im(), step);
      ComplexVector x = hessenberg.restored(step);
      double[] residual = new double[matrix.size()];
      matrix.addResidual(guess, x, residual);
      if (Vectors.largest(residual) < least) {
        least = Vectors.largest(residual);
        best = x;
      }
    }
    return best;
  }

  /** Widens each disc to cover all that it is connected with. */
  private static List<Eigenvalue> clustered(List<Eigenvalue> discs) {
    List<Eigenvalue> values = new ArrayList<>();
    boolean[] taken = new boolean[discs.size()];
    for (int first = 0; first < taken.length; first++) {
      if (!taken[first]) {
        List<Eigenvalue> cluster = cluster(discs, first, taken);
        for (Eigenvalue disc : cluster) {
          double radius = 0;
          for (Eigenvalue other : cluster) {
            radius = Math.max(radius, 1.001 * (disc.distance(other) + other.radius()));
          }
          // An eigenvalue that is not real would have its conjugate in the same disc.
          boolean real = cluster.size() == 1 && disc.im() == 0;
          values.add(real ? Eigenvalue.real(disc.re(), radius) : disc.withRadius(radius));
        }
      }
    }
    return values;
  }

  private static List<Eigenvalue> cluster(List<Eigenvalue> discs, int first, boolean[] taken) {
    List<Eigenvalue> cluster = new ArrayList<>(List.of(discs.get(first)));
    taken[first] = true;
    for (int head = 0; head < cluster.size(); head++) {
      for (int k = first; k < taken.length; k++) {
        if (!taken[k] && discs.get(k).meets(cluster.get(head))) {
          taken[k] = true;
          cluster.add(discs.get(k));
        }
      }
    }
    return cluster;
  }
}
