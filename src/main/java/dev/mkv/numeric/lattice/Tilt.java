package dev.mkv.numeric.lattice;

import dev.mkv.numeric.real.Real;
import java.util.stream.IntStream;

/**
 * A walk whose rate of each step s is multiplied by exp(α·s). If Λ is the sum of the changes in the
 * rates, the true chance of being at x at time t is exp(t Λ − α·x) times that of the tilted walk
 * (Cramér). This holds for any α, so α need not be found accurately.
 */
final class Tilt {
  private static final int MAX_ITERATIONS = 100;

  /** Newton's method stops when it would gain less than this in the exponent. */
  private static final double NEAR = 0.01;

  final PairedSteps jumps;
  final double[] alpha;

  /** For each direction, the sum and the difference of its two tilted rates. */
  final double[] both;

  final double[] net;

  /** Λ, and a bound on its error. */
  final double growth;

  final double growthError;

  /** The relative error of the tilted rates, and of any short computation with them. */
  final double error;

  Tilt(PairedSteps jumps, double[] alpha) {
    this.jumps = jumps;
    this.alpha = alpha;
    both = new double[jumps.forward().length];
    net = new double[both.length];
    // The linear part is taken from the drift, so that a small drift is not lost by cancellation.
    double sum = 0;
    double size = 0;
    double doubt = 0;
    for (int axis = 0; axis < alpha.length; axis++) {
      Real drift = jumps.drift().get(axis);
      sum += drift.value() * alpha[axis];
      size += Math.abs(drift.value() * alpha[axis]);
      doubt += drift.bound() * Math.abs(alpha[axis]);
    }
    double steepest = 0;
    for (int k = 0; k < both.length; k++) {
      double rise = jumps.directions().get(k).dot(alpha);
      double reach = jumps.directions().get(k).absoluteDot(alpha);
      double forward = jumps.forward()[k];
      double backward = jumps.backward()[k];
      double up = forward * Math.exp(rise);
      double down = backward == 0 ? 0 : backward * Math.exp(-rise);
      both[k] = up + down;
      net[k] = up - down;
      sum += forward * curvature(rise) + (backward == 0 ? 0 : backward * curvature(-rise));
      size += Math.min(reach * reach, 2 + reach) * (forward + backward + both[k]);
      steepest = Math.max(steepest, reach);
    }
    error = jumps.error() * (1 + steepest);
    growth = sum;
    growthError = doubt + error * size;
  }

  /** The value of exp(y) − 1 − y, which keeps its digits near 0. */
  private static double curvature(double y) {
    if (Math.abs(y) > 0.1) {
      return Math.expm1(y) - y;
    }
    double sum = 0;
    for (int n = 12; n >= 2; n--) {
      sum = (sum + 1) * y / n;
    }
    return sum * y;
  }

  /** Nearly the tilt under which the walk is expected at a point at a time, by Newton's method. */
  static Tilt toward(PairedSteps jumps, LatticePoint point, double time) {
    var tilt = new Tilt(jumps, new double[jumps.dimension()]);
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      double[] gap = new double[jumps.dimension()];
      for (int axis = 0; axis < gap.length; axis++) {
        gap[axis] = (double) point.get(axis) / time - tilt.drift(axis);
      }
      double[] move = tilt.solveCovariance(gap);
      double gain = time * IntStream.range(0, gap.length).mapToDouble(k -> gap[k] * move[k]).sum();
      Tilt next = gain > NEAR ? tilt.lowered(move, point, time) : tilt;
      if (next.equals(tilt)) {
        break;
      }
      tilt = next;
    }
    return tilt;
  }

  /** A tilt part of the way along a move with a lower {@link #exponent}, or else this one. */
  private Tilt lowered(double[] move, LatticePoint point, double time) {
    double longest =
        jumps.directions().stream().mapToDouble(step -> Math.abs(step.dot(move))).max().orElse(0);
    double share = Math.min(1, 2 / longest);
    for (int halvings = 0; halvings < 8; halvings++) {
      double[] moved = new double[alpha.length];
      for (int axis = 0; axis < moved.length; axis++) {
        moved[axis] = alpha[axis] + Math.scalb(share, -halvings) * move[axis];
      }
      var next = new Tilt(jumps, moved);
      if (next.exponent(point, time) < exponent(point, time)) {
        return next;
      }
    }
    return this;
  }

  /** Solves a system with the matrix of the tilted steps' second moments. */
  private double[] solveCovariance(double[] right) {
    int size = right.length;
    double[][] matrix = new double[size][size + 1];
    for (int k = 0; k < both.length; k++) {
      LatticePoint step = jumps.directions().get(k);
      for (int row = 0; row < size; row++) {
        for (int column = 0; column < size && step.get(row) != 0; column++) {
          matrix[row][column] += both[k] * (double) step.get(row) * (double) step.get(column);
        }
      }
    }
    for (int row = 0; row < size; row++) {
      // A little more on the diagonal keeps a tilt that has starved some steps from stalling.
      matrix[row][row] *= 1 + 1e-13;
      matrix[row][size] = right[row];
    }
    return GaussJordan.solve(matrix);
  }

  /** The tilt whose α is further along one axis. */
  Tilt further(int axis, double amount) {
    double[] moved = alpha.clone();
    moved[axis] += amount;
    return new Tilt(jumps, moved);
  }

  /** The tilt of one coordinate of a walk along the axes. */
  Tilt along(int axis) {
    return new Tilt(jumps.along(axis), new double[] {alpha[axis]});
  }

  /** The value of t Λ − α·x. */
  double exponent(LatticePoint point, double time) {
    return time * growth - point.dot(alpha);
  }

  /** The tilted walk's mean step along an axis. */
  double drift(int axis) {
    double sum = jumps.drift().get(axis).value();
    for (int k = 0; k < both.length; k++) {
      LatticePoint step = jumps.directions().get(k);
      if (step.get(axis) != 0) {
        double rise = step.dot(alpha);
        double backward = jumps.backward()[k] == 0 ? 0 : jumps.backward()[k] * Math.expm1(-rise);
        sum += (double) step.get(axis) * (jumps.forward()[k] * Math.expm1(rise) - backward);
      }
    }
    return sum;
  }

  /** A bound on the error of {@link #drift}. */
  double driftError(int axis) {
    double size = Math.abs(jumps.drift().get(axis).value());
    for (int k = 0; k < both.length; k++) {
      LatticePoint step = jumps.directions().get(k);
      size +=
          Math.abs((double) step.get(axis))
              * Math.min(1, step.absoluteDot(alpha))
              * (jumps.forward()[k] + jumps.backward()[k] + both[k]);
    }
    return jumps.drift().get(axis).bound() + error * size;
  }

  /** The tilted walk's mean squared step along an axis. */
  double variance(int axis) {
    double sum = 0;
    for (int k = 0; k < both.length; k++) {
      double along = (double) jumps.directions().get(k).get(axis);
      sum += both[k] * along * along;
    }
    return sum;
  }

  /**
   * The logarithm of a bound on the tilted walk's chance of being at any one point, at a time or
   * later. Each direction of a basis, with a total rate w, gives a factor of √(π / 8 w t).
   */
  double logPeak(int[] basis, double time) {
    double sum = 0;
    for (int k : basis) {
      sum += Math.min(0, Math.log(Math.PI / (8 * both[k] * time)) / 2);
    }
    return sum;
  }
}
