package dev.mkv.numeric.lattice;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the mean of a value at the first pole that a walk meets, from its Green's function.
 *
 * <p>There is a row for each pole and a last one for the start. A row has the mean times at the
 * poles from its point, and then the value at that point, which for the start is 0.
 */
final class PoleSystem {
  private final Real[][] rows;
  private final int poles;

  private PoleSystem(Real[][] rows) {
    this.rows = rows;
    poles = rows.length - 1;
  }

  /** The mean, in which a walk that meets no pole counts as 0. It may change the rows. */
  static Real mean(Real[][] rows, WorkLimit work) {
    List<Real> entries = Arrays.stream(rows).flatMap(Arrays::stream).toList();
    boolean rounded =
        Augmented.among(entries) == null && entries.stream().anyMatch(Ball.class::isInstance);
    work.add((long) entries.size() * (rounded ? 20 + rows.length / 30 : 20L * rows.length));
    var system = new PoleSystem(rows);
    return rounded ? system.byResiduals() : system.byElimination();
  }

  /** Each pivot is the mean time at a pole before the earlier ones are met, so it is positive. */
  private Real byElimination() {
    for (int pivot = 0; pivot < poles; pivot++) {
      if (!rows[pivot][pivot].hasSign()) {
        throw GreenIntegral.outOfRange();
      }
      for (int row = pivot + 1; row <= poles; row++) {
        Real factor = rows[row][pivot].dividedBy(rows[pivot][pivot]);
        for (int column = pivot + 1; column <= poles; column++) {
          rows[row][column] = rows[row][column].minus(factor.times(rows[pivot][column]));
        }
      }
    }
    return rows[poles][poles].negate();
  }

  /**
   * Any sum of multiples of the columns is harmonic away from the poles. So its error at the start
   * is the mean of its errors at the poles, weighted by the chances of meeting each of them first.
   */
  private Real byResiduals() {
    List<Real> charges = roughCharges();
    double largest = 0;
    double weighted = 0;
    for (int pole = 0; pole < poles; pole++) {
      double residual = potential(pole, charges).minus(rows[pole][poles]).abs().upper();
      double leastTime = rows[pole][pole].lower();
      double chance = leastTime > 0 ? Math.min(1, rows[poles][pole].upper() / leastTime) : 1;
      largest = Math.max(largest, residual);
      weighted += chance * residual;
    }
    return potential(poles, charges).plus(TimeBlock.enclosing(0, Math.min(largest, weighted)));
  }

  private Real potential(int row, List<Real> charges) {
    Real sum = Rational.ZERO;
    for (int pole = 0; pole < poles; pole++) {
      sum = sum.plus(rows[row][pole].times(charges.get(pole))).rounded();
    }
    return sum;
  }

  /** The multiples of the columns that give the values at the poles, by elimination in doubles. */
  private List<Real> roughCharges() {
    double[][] matrix = new double[poles][];
    Arrays.setAll(matrix, row -> Arrays.stream(rows[row]).mapToDouble(Real::value).toArray());
    double[] charges = GaussJordan.solve(matrix);
    return Arrays.stream(charges).mapToObj(charge -> TimeBlock.enclosing(charge, 0)).toList();
  }
}
