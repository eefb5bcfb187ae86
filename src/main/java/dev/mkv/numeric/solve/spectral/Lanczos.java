package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The largest modulus of a large reversible class in discrete time, apart from an eigenvalue 1.
 *
 * <p>A Rayleigh quotient bounds it from below. From above, the rounded recurrence SV = VT + βve' +
 * F shows that the start's component along any eigenvector beyond t is at most β y[k] + |F| sum(y),
 * where y = (t - T)^-1 e1. A random start is unlikely to have so small a component.
 */
final class Lanczos {
  /** The bound fails only if every run's start is unlucky, which has a chance of 1e-12. */
  private static final int RUNS = 3;

  private static final double UNLUCKY = 1e-4;

  /** The multiplications that one run may take. */
  private static final double MAX_WORK = 4e10;

  /** A gap g below 1 takes about this many steps over sqrt(g). */
  private static final double STEPS_A_GAP = 8;

  private static final int MAX_STEPS = 60_000;

  private final Submatrix matrix;
  private final ComputeSettings settings;

  /** The unit eigenvector of the eigenvalue 1, which is taken out of the matrix; or else 0. */
  private final double[] top;

  /** Bounds the length of a step's rounding error, and that of solving with T. */
  private final double rounding;

  private final int mostSteps;

  private Lanczos(Submatrix matrix, double[] top, ComputeSettings settings) {
    this.matrix = matrix;
    this.top = top;
    this.settings = settings;
    rounding = (matrix.mostMoves() + 32) * ROUNDOFF;
    mostSteps =
        (int) Math.min(MAX_STEPS, MAX_WORK / (matrix.moves().count() + 8.0 * matrix.size()));
  }

  /** The modulus, with a radius that is large if the work ran out. */
  static Eigenvalue modulus(Symmetrisation form, boolean closed, ComputeSettings settings) {
    Submatrix matrix = form.matrix();
    settings.monitor().used("Lanczos from random starts", matrix.size());
    double[] top = closed ? form.roots().clone() : new double[matrix.size()];
    double error = form.error();
    if (closed) {
      divide(top, Math.sqrt(dot(top, top)));
    }
    var lanczos = new Lanczos(matrix, top, settings);
    double[] residual = new double[top.length];
    lanczos.apply(top, residual);
    error += 3 * (Math.sqrt(dot(residual, residual)) + lanczos.rounding);
    double[] uppers = new double[RUNS];
    double[] lower = new double[1];
    Parallel.forEach(
        RUNS,
        seed -> {
          Iteration run = lanczos.new Iteration(seed);
          uppers[seed] = run.upperBound();
          if (seed == 0 && uppers[seed] - run.ritz <= 2 * settings.tolerance()) {
            lower[0] = run.lowerBound();
          }
        });
    double upper = Vectors.largest(uppers);
    return Eigenvalue.real(lower[0], Math.abs(upper - lower[0]) + error);
  }

  private void apply(double[] vector, double[] into) {
    matrix.times(vector, into);
    double along = dot(top, vector);
    for (int i = 0; i < into.length; i++) {
      into[i] -= along * top[i];
    }
  }

  /** Within three roundings of the product of the lengths. */
  private static double dot(double[] a, double[] b) {
    double sum = 0;
    double rest = 0;
    for (int i = 0; i < a.length; i++) {
      double term = a[i] * b[i];
      double next = sum + term;
      rest += Ball.sumError(sum, term, next);
      sum = next;
    }
    return sum + rest;
  }

  private static void divide(double[] vector, double divisor) {
    double factor = 1 / divisor;
    for (int i = 0; i < vector.length; i++) {
      vector[i] *= factor;
    }
  }

  /** The recurrence from one start. It keeps three vectors, and no orthogonality is relied on. */
  private final class Iteration {
    private final int seed;
    private final double[] alphas = new double[mostSteps + 1];
    private final double[] betas = new double[mostSteps + 1];
    private double[] previous = new double[top.length];
    private double[] current = new double[top.length];
    private double[] next = new double[top.length];
    private int steps;

    /** The largest size of an eigenvalue of T, and that eigenvalue's sign. */
    private double ritz;

    private int side;

    Iteration(int seed) {
      this.seed = seed;
    }

    private void restart() {
      var random = new SplittableRandom(seed);
      Arrays.setAll(current, i -> random.nextGaussian());
      divide(current, Math.sqrt(dot(current, current)));
      steps = 0;
    }

    private void step() {
      settings.monitor().progress(DenseEnclosure.STAGE, Double.NaN);
      apply(current, next);
      double before = steps == 0 ? 0 : betas[steps - 1];
      double alpha = 0;
      for (int i = 0; i < next.length; i++) {
        next[i] -= before * previous[i];
        alpha += next[i] * current[i];
      }
      double square = 0;
      for (int i = 0; i < next.length; i++) {
        next[i] -= alpha * current[i];
        square += next[i] * next[i];
      }
      alphas[steps] = alpha;
      betas[steps] = Math.max(Math.sqrt(square), 1e-100);
      divide(next, betas[steps++]);
      double[] spare = previous;
      previous = current;
      current = next;
      next = spare;
    }

    double upperBound() {
      restart();
      double aim = settings.tolerance() / 100;
      double lastGap = Double.POSITIVE_INFINITY;
      while (true) {
        for (int count = steps / 16; count >= 0 && steps <= mostSteps; count--) {
          step();
        }
        double[] ends =
            new Tridiagonal(alphas, betas, steps)
                .eigenvalues(new int[] {0, steps - 1}, Monitor.NONE);
        side = -ends[0] > ends[1] ? -1 : 1;
        ritz = Math.max(-ends[0], ends[1]);
        double gap = 1e-14;
        while (ritz + gap < 1 && !(excludes(ritz + gap, 1) && excludes(ritz + gap, -1))) {
          gap *= 1.5;
        }
        double upper = Math.min(1, ritz + gap);
        boolean stalled = gap <= settings.tolerance() / 2 && gap >= lastGap && gap < 1e9 * rounding;
        boolean hopeless =
            STEPS_A_GAP / Math.sqrt(Math.max(1 - ritz, settings.tolerance() / 16)) > mostSteps;
        if (upper - ritz <= aim || stalled || hopeless || steps > mostSteps) {
          return upper;
        }
        lastGap = gap;
      }
    }

    /** Whether only an unlucky start could have missed an eigenvalue beyond sign * limit. */
    private boolean excludes(double limit, int sign) {
      double[] y = resolvent(limit, sign);
      if (y.length == 0) {
        return false;
      }
      double component = betas[steps - 1] * y[steps - 1];
      for (double entry : y) {
        component += rounding * entry;
      }
      return 1.01 * component * Math.sqrt(top.length) <= UNLUCKY;
    }

    /** Solves (limit - T) y = e1 with T's diagonal times the sign; none if that is indefinite. */
    private double[] resolvent(double limit, int sign) {
      double[] y = new double[steps];
      for (int j = steps - 1; j >= 0; j--) {
        double fill = j + 1 < steps ? betas[j] * betas[j] / y[j + 1] : 0;
        y[j] = (limit - sign * alphas[j]) - fill;
        if (!(y[j] > 0)) {
          return new double[0];
        }
      }
      for (int j = 0; j < steps; j++) {
        y[j] = (j == 0 ? 1 : betas[j - 1] * y[j - 1]) / y[j];
      }
      return y;
    }

    /** The Rayleigh quotient of the Ritz vector, which a second pass puts together. */
    double lowerBound() {
      double[] weights = resolvent(ritz + 1e-13, side);
      double[] vector = new double[top.length];
      restart();
      for (int j = 0; j < weights.length; j++) {
        double weight = j % 2 == 0 ? weights[j] : side * weights[j];
        for (int i = 0; i < vector.length; i++) {
          vector[i] += weight * current[i];
        }
        step();
      }
      apply(vector, next);
      return weights.length == 0 ? 0 : Math.abs(dot(vector, next)) / dot(vector, vector);
    }
  }
}
