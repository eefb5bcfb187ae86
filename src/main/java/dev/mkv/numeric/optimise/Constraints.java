package dev.mkv.numeric.optimise;

/**
 * Functions of the parameters that must stay at least 0, such as 1 - p - q, at one point.
 *
 * @param gradients by constraint, and then by parameter
 */
@SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
public record Constraints(double[] slacks, double[][] gradients) {
  public static final Constraints NONE = new Constraints(new double[0], new double[0][]);

  /** The size of a constraint's terms at a point, against which its rounding is measured. */
  double terms(int constraint, double[] values) {
    double sum = 0;
    for (int k = 0; k < values.length; k++) {
      sum += Math.abs(gradients[constraint][k] * values[k]);
    }
    return sum;
  }

  /** Whether the point is strictly inside them all. */
  public boolean hold() {
    for (double height : slacks) {
      if (!(height > 0)) {
        return false;
      }
    }
    return true;
  }
}
