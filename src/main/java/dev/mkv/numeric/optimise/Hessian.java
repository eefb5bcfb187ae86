package dev.mkv.numeric.optimise;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The matrix of second derivatives on a face, negated, by differences of the exact gradient.
 *
 * <p>Each coordinate is measured in a scale of its own: the change that lowers the function by 1/2,
 * or its span if that is less. For a log-likelihood this is the standard error were the others
 * known. So nothing depends on the user's units, and the diagonal is about 1 unless the function is
 * next to flat.
 */
public final class Hessian {
  /** A difference is taken over this share of a scale. */
  private static final double STEP = 1e-3;

  private static final int MAX_RESCALINGS = 12;
  private static final int MAX_SHORTENINGS = 8;

  private final ActiveSet face;
  private final ActiveSet.Point point;
  private final double[] scales;
  private final double[][] matrix;

  /**
   * Measures the matrix to about six digits.
   *
   * @param spans by parameter, a change that would be large whatever the function
   * @param guesses by parameter, the scales last used, which are brought up to date
   */
  Hessian(ActiveSet face, ActiveSet.Point point, double[] spans, double[] guesses) {
    this.face = face;
    this.point = point;
    int[] free = face.free();
    scales = new double[free.length];
    matrix = new double[free.length][];
    for (int a = 0; a < free.length; a++) {
      int k = free[a];
      for (int turn = 0; turn < MAX_RESCALINGS; turn++) {
        double tried = Math.min(guesses[k], spans[k]);
        matrix[a] = column(a, STEP * tried);
        double curvature = Math.abs(matrix[a][a]);
        guesses[k] =
            Double.isNaN(curvature) ? tried / 64 : Math.min(spans[k], 1 / Math.sqrt(curvature));
        if (guesses[k] > tried / 4 && guesses[k] < 4 * tried) {
          break;
        }
      }
      scales[a] = guesses[k];
    }
    rescale(matrix);
  }

  /**
   * Multiplies by the scales. That converts a step into the parameters' units, or a gradient out of
   * them.
   */
  public double[] unscaled(double[] scaled) {
    double[] plain = new double[scales.length];
    Arrays.setAll(plain, a -> scaled[a] * scales[a]);
    return plain;
  }

  double[][] matrix() {
    return matrix;
  }

  /**
   * Measures the matrix to near the rounding, by Richardson's rule on steps this many times the
   * usual.
   */
  public double[][] refined(double times) {
    double[][] refined = new double[scales.length][];
    for (int a = 0; a < scales.length; a++) {
      double step = times * STEP * scales[a];
      refined[a] = column(a, step);
      Coordinates.add(refined[a], 1.0 / 3, Coordinates.plus(refined[a], -1, column(a, 2 * step)));
    }
    rescale(refined);
    return refined;
  }

  private void rescale(double[][] entries) {
    for (int a = 0; a < scales.length; a++) {
      for (int b = 0; b < scales.length; b++) {
        entries[a][b] *= scales[a] * scales[b];
      }
    }
  }

  /**
   * A central difference, or one to the side that has a value. In a corner where neither has, the
   * step is shortened, and if that does not help it is NaN.
   */
  private double[] column(int coordinate, double step) {
    int[] free = face.free();
    int k = free[coordinate];
    ActiveSet.Point up = beside(k, step);
    ActiveSet.Point down = beside(k, -step);
    double shorter = step;
    for (int turn = 0; turn < MAX_SHORTENINGS && up == null && down == null; turn++) {
      shorter /= 8;
      up = beside(k, shorter);
      down = beside(k, -shorter);
    }
    ActiveSet.Point high = up == null ? point : up;
    ActiveSet.Point low = down == null ? point : down;
    double[] column = new double[free.length];
    for (int b = 0; b < free.length; b++) {
      column[b] =
          (low.gradient()[free[b]] - high.gradient()[free[b]])
              / (high.values()[k] - low.values()[k]);
    }
    return column;
  }

  private ActiveSet.@Nullable Point beside(int parameter, double step) {
    double[] values = point.values().clone();
    values[parameter] +=
        Math.copySign(Math.max(Math.abs(step), 4 * Math.ulp(values[parameter])), step);
    return face.at(values);
  }
}
