package dev.mkv.numeric.simulation;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Ranking;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;

/** Draws from a normal law in several dimensions, through Cholesky's factor of its covariance. */
public final class CorrelatedNormal {
  /** A pivot that may be 0 is taken as 0 only if its bound is below this share of its variance. */
  private static final double NEGLIGIBLE = 1e-6;

  private final double[] means;
  private final double[][] factor;

  /**
   * Fails unless the covariance is square, symmetric and positive semidefinite within its bounds.
   */
  public CorrelatedNormal(List<Real> means, List<List<Real>> covariance, Monitor monitor) {
    requireSymmetric(means.size(), covariance);
    this.means = means.stream().mapToDouble(Real::value).toArray();
    int size = means.size();
    factor = new double[size][size];
    Real[][] left = new Real[size][];
    Arrays.setAll(left, i -> covariance.get(i).subList(0, i + 1).toArray(Real[]::new));
    for (int k = 0; k < size; k++) {
      monitor.progress("factoring a covariance", (double) k / size);
      eliminate(left, k, covariance.get(k).get(k));
    }
  }

  private static void requireSymmetric(int size, List<List<Real>> covariance) {
    if (size == 0
        || covariance.size() != size
        || covariance.stream().anyMatch(row -> row.size() != size)) {
      throw new Failure(
          "there "
              + (size == 1 ? "is " : "are ")
              + Words.count(size, "mean")
              + ", and the covariance is not a square of that size",
          "give at least one mean, and a row and a column for each");
    }
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        Real entry = covariance.get(i).get(j);
        Real mirror = covariance.get(j).get(i);
        if (entry.isInfinite()) {
          throw new Failure("a covariance cannot be infinite", "give finite numbers");
        }
        if (Ranking.compare(entry, mirror) != 0) {
          throw new Failure(
              "the covariance is not symmetric: entry ["
                  + i
                  + "]["
                  + j
                  + "] is "
                  + CorrectDigits.of(entry)
                  + ", and entry ["
                  + j
                  + "]["
                  + i
                  + "] is "
                  + CorrectDigits.of(mirror),
              "give the whole matrix, and not a triangle or a Cholesky factor");
        }
      }
    }
  }

  /** One step of the factorisation L D L', on the lower triangle of what is left. */
  private void eliminate(Real[][] left, int k, Real variance) {
    Real pivot = left[k][k];
    if (pivot.hasSign() && pivot.signum() < 0) {
      throw indefinite(k);
    }
    if (pivot.isZero() || !pivot.hasSign()) {
      if (pivot.bound() > NEGLIGIBLE * Math.abs(variance.value())) {
        throw new Failure(
            "the covariance is so near to singular that its bounds hide whether it is valid",
            "leave out a variable that the others nearly determine");
      }
      for (int i = k + 1; i < left.length; i++) {
        if (left[i][k].hasSign() && !left[i][k].isZero()) {
          throw indefinite(i);
        }
      }
      return;
    }
    double root = Math.sqrt(pivot.value());
    factor[k][k] = root;
    for (int i = k + 1; i < left.length; i++) {
      factor[i][k] = left[i][k].value() / root;
      Real multiple = left[i][k].dividedBy(pivot);
      for (int j = k + 1; j <= i; j++) {
        left[i][j] = left[i][j].minus(multiple.times(left[j][k]));
      }
    }
  }

  private static Failure indefinite(int row) {
    return new Failure(
        "the covariance is not positive semidefinite: its rows up to row "
            + row
            + " give some combination of the variables a negative variance",
        "check that no variance is negative, and that the correlations lie from -1 to 1 and can all"
            + " hold at once; a matrix that was rounded may need more digits");
  }

  public double[] draw(UniformRandomProvider random) {
    ZigguratSampler.NormalizedGaussian standard = ZigguratSampler.NormalizedGaussian.of(random);
    double[] drawn = means.clone();
    for (int k = 0; k < drawn.length; k++) {
      double shock = standard.sample();
      for (int i = k; i < drawn.length; i++) {
        drawn[i] += factor[i][k] * shock;
      }
    }
    return drawn;
  }
}
