package dev.mkv.numeric.lattice;

import dev.mkv.numeric.real.Rational;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether a point is a sum of nonnegative real multiples of some generators. It is the
 * first phase of the simplex method, in exact fractions and with Bland's rule.
 */
final class Cone {
  /** Each row has the generators, then the artificial variables, then the point. */
  private final Rational[][] rows;

  /** The reduced costs, in the same columns. */
  private final Rational[] costs;

  private final int[] basic;
  private final int generatorCount;
  private final int last;

  private Cone(List<LatticePoint> generators, LatticePoint point) {
    generatorCount = generators.size();
    last = generatorCount + point.dimension();
    rows = new Rational[point.dimension()][last + 1];
    basic = new int[rows.length];
    costs = new Rational[last + 1];
    Arrays.fill(costs, Rational.ZERO);
    for (int axis = 0; axis < rows.length; axis++) {
      Rational[] row = rows[axis];
      Arrays.fill(row, Rational.ZERO);
      for (int k = 0; k < generatorCount; k++) {
        row[k] = Rational.of(sign(point, axis) * generators.get(k).get(axis), 1);
      }
      row[last] = Rational.of(Math.abs(point.get(axis)), 1);
      subtract(costs, Rational.ONE, row);
      basic[axis] = generatorCount + axis;
      row[basic[axis]] = Rational.ONE;
    }
  }

  /**
   * A linear form that is negative at the point and at no generator. There is one unless the point
   * is in the cone (Farkas).
   */
  static Optional<LatticePoint> separating(List<LatticePoint> generators, LatticePoint point) {
    var cone = new Cone(generators, point);
    for (int column = cone.entering(); column < cone.last; column = cone.entering()) {
      cone.pivot(column);
    }
    return cone.costs[cone.last].isZero() ? Optional.empty() : Optional.of(cone.dualForm(point));
  }

  private static long sign(LatticePoint point, int axis) {
    return point.get(axis) < 0 ? -1 : 1;
  }

  private int entering() {
    int column = 0;
    while (column < last && costs[column].signum() >= 0) {
      column++;
    }
    return column;
  }

  private void pivot(int column) {
    int leaving = -1;
    Rational least = Rational.ZERO;
    for (int k = 0; k < rows.length; k++) {
      if (rows[k][column].signum() > 0) {
        Rational ratio = rows[k][last].multiply(rows[k][column].reciprocal());
        int order = leaving < 0 ? -1 : ratio.compareTo(least);
        if (order < 0 || (order == 0 && basic[k] < basic[leaving])) {
          leaving = k;
          least = ratio;
        }
      }
    }
    Rational[] row = rows[leaving];
    Rational scale = row[column].reciprocal();
    Arrays.setAll(row, k -> row[k].multiply(scale));
    for (int k = 0; k < rows.length; k++) {
      if (k != leaving) {
        subtract(rows[k], rows[k][column], row);
      }
    }
    subtract(costs, costs[column], row);
    basic[leaving] = column;
  }

  private static void subtract(Rational[] from, Rational factor, Rational[] row) {
    if (!factor.isZero()) {
      Arrays.setAll(from, k -> from[k].subtract(factor.multiply(row[k])));
    }
  }

  /** The solution of the dual problem, scaled to whole numbers. */
  private LatticePoint dualForm(LatticePoint point) {
    BigInteger common = BigInteger.ONE;
    for (int column = generatorCount; column < last; column++) {
      BigInteger denominator = costs[column].denominator();
      common = common.multiply(denominator.divide(common.gcd(denominator)));
    }
    Rational scale = Rational.of(common);
    return LatticePoint.of(
        rows.length,
        axis ->
            sign(point, axis)
                * costs[generatorCount + axis]
                    .subtract(Rational.ONE)
                    .multiply(scale)
                    .numerator()
                    .longValueExact());
  }
}
