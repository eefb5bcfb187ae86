package dev.mkv.numeric.optimise;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/**
 * Makes a sum of squares small, roughly, by Marquardt's damped Gauss-Newton steps.
 *
 * <p>It stands beside {@link Bfgs} because it needs no scale, and meets a linear residual in one
 * step however far off it starts. With BFGS in its place, the starts of hidden chains were too poor
 * for all six trial fits to data of size 1e-9 or 1e6, which this method gets right.
 */
public final class LevenbergMarquardt {
  private static final int MAX_STEPS = 100;
  private static final double MIN_DAMPING = 1e-9;
  private static final double MAX_DAMPING = 1e15;
  private static final double SMALL_GAIN = 1e-4;

  /** A step may take a parameter this share of the way to an end of its range. */
  private static final double BOLDEST = 0.95;

  /** Numbers that should all be 0, each scaled so that 1 is a miss that matters. */
  public interface Residuals {
    /** Gives null at a point that is not allowed. */
    double @Nullable [] at(double[] values);

    /**
     * The derivatives at an allowed point with these residuals, by residual and then by parameter.
     */
    double[][] jacobian(double[] values, double[] residuals);

    /** The most by which a parameter may change in one step. */
    default double maxStep(double[] values, int k) {
      return Double.POSITIVE_INFINITY;
    }
  }

  private final List<Parameter> parameters;
  private final Residuals function;
  private double[] values;
  private double damping = MIN_DAMPING;

  private LevenbergMarquardt(List<Parameter> parameters, Residuals function, double[] start) {
    this.parameters = parameters;
    this.function = function;
    values = start;
  }

  /** The best point found, which lies strictly inside the ranges if the start does. */
  public static double[] minimise(List<Parameter> parameters, Residuals function, double[] start) {
    var search = new LevenbergMarquardt(parameters, function, start);
    double[] residuals = function.at(start);
    for (int steps = 0; steps < MAX_STEPS && residuals != null; steps++) {
      residuals = search.step(residuals);
    }
    return search.values;
  }

  /** For each parameter, the change that moves the residuals by 1 in all, or 0 if none does. */
  public static double[] units(double[][] jacobian, int parameters) {
    double[] squares = new double[parameters];
    for (double[] slopes : jacobian) {
      Arrays.setAll(squares, k -> squares[k] + slopes[k] * slopes[k]);
    }
    Arrays.setAll(squares, k -> squares[k] > 0 ? 1 / Math.sqrt(squares[k]) : 0);
    return squares;
  }

  /**
   * Takes a step if one helps. Gives the new residuals, or null if little or nothing was gained.
   */
  private double @Nullable [] step(double[] residuals) {
    double[][] jacobian = function.jacobian(values, residuals);
    int count = values.length;
    double[] units = units(jacobian, count);
    var normal = new DMatrixRMaj(count, count);
    var descent = new DMatrixRMaj(count, 1);
    for (int row = 0; row < residuals.length; row++) {
      for (int a = 0; a < count; a++) {
        double slope = jacobian[row][a] * units[a];
        descent.add(a, 0, -slope * residuals[row]);
        for (int b = 0; b < count && slope != 0; b++) {
          normal.add(a, b, slope * jacobian[row][b] * units[b]);
        }
      }
    }
    for (; damping < MAX_DAMPING; damping *= 10) {
      double[] moved = moved(normal, descent, units);
      double[] there = function.at(moved);
      double gain = there == null ? 0 : gain(residuals, there);
      if (gain > 0) {
        values = moved;
        damping = Math.max(MIN_DAMPING, damping / 100);
        return gain > SMALL_GAIN ? there : null;
      }
    }
    return null;
  }

  /**
   * The fall in the sum of squares. It is taken term by term, so that a large residual that cannot
   * be reduced hides no other.
   */
  private static double gain(double[] before, double[] after) {
    double gain = 0;
    for (int k = 0; k < before.length; k++) {
      gain += (before[k] - after[k]) * (before[k] + after[k]);
    }
    return gain;
  }

  private double[] moved(DMatrixRMaj normal, DMatrixRMaj descent, double[] units) {
    DMatrixRMaj damped = normal.copy();
    for (int a = 0; a < units.length; a++) {
      damped.set(a, a, 1 + damping);
    }
    var step = new DMatrixRMaj(units.length, 1);
    double[] moved = values.clone();
    if (CommonOps_DDRM.solveSPD(damped, descent.copy(), step)) {
      for (int a = 0; a < units.length; a++) {
        Parameter.Range range = parameters.get(a).range();
        double most = function.maxStep(values, a);
        double down = Math.max(-most, BOLDEST * (range.low() - values[a]));
        double up = Math.min(most, BOLDEST * (range.high() - values[a]));
        moved[a] += Math.max(down, Math.min(up, step.get(a) * units[a]));
      }
    }
    return moved;
  }
}
