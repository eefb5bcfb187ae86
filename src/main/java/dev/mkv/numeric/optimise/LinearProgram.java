package dev.mkv.numeric.optimise;

import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A small linear program in exact fractions: the least sum of some variables, none negative, under
 * constraints a · x ≤ b. It is solved by the dual simplex method with Bland's rule, so it ends.
 */
public final class LinearProgram {
  private final int variables;

  /** Each row gives a basic variable as its last entry, less the others times the free ones. */
  private final List<Rational[]> rows = new ArrayList<>();

  public LinearProgram(int variables) {
    this.variables = variables;
  }

  public void require(Rational[] coefficients, Rational most) {
    Rational[] row = Arrays.copyOf(coefficients, variables + 1);
    row[variables] = most;
    rows.add(row);
  }

  /** A best point, or nothing if no point meets the constraints. It may be called once. */
  public Optional<Rational[]> solve() {
    int[] free = IntStream.range(0, variables).toArray();
    int[] basic = IntStream.range(variables, variables + rows.size()).toArray();
    var costs = new Rational[variables + 1];
    Arrays.fill(costs, Rational.ONE);
    for (int leaving = violated(basic); leaving >= 0; leaving = violated(basic)) {
      int entering = cheapest(rows.get(leaving), costs, free);
      if (entering < 0) {
        return Optional.empty();
      }
      pivot(leaving, entering, costs);
      int left = basic[leaving];
      basic[leaving] = free[entering];
      free[entering] = left;
    }
    var point = new Rational[variables];
    Arrays.fill(point, Rational.ZERO);
    for (int k = 0; k < basic.length; k++) {
      if (basic[k] < variables) {
        point[basic[k]] = rows.get(k)[variables];
      }
    }
    return Optional.of(point);
  }

  /** The row of the first variable that is negative, or -1. */
  private int violated(int[] basic) {
    int first = -1;
    for (int k = 0; k < basic.length; k++) {
      if (rows.get(k)[variables].signum() < 0 && (first < 0 || basic[k] < basic[first])) {
        first = k;
      }
    }
    return first;
  }

  /** The column that mends a row at the least cost, or -1. */
  private int cheapest(Rational[] row, Rational[] costs, int[] free) {
    return IntStream.range(0, variables)
        .filter(k -> row[k].signum() < 0)
        .boxed()
        .min(
            Comparator.<Integer, Rational>comparing(
                    k -> costs[k].multiply(row[k].negate().reciprocal()))
                .thenComparingInt(k -> free[k]))
        .orElse(-1);
  }

  private void pivot(int leaving, int entering, Rational[] costs) {
    Rational[] pivot = rows.get(leaving);
    Rational inverse = pivot[entering].reciprocal();
    Arrays.setAll(pivot, k -> k == entering ? inverse : pivot[k].multiply(inverse));
    for (int k = 0; k <= rows.size(); k++) {
      Rational[] row = k < rows.size() ? rows.get(k) : costs;
      Rational factor = row[entering];
      if (k != leaving && factor.signum() != 0) {
        row[entering] = Rational.ZERO;
        Arrays.setAll(row, column -> row[column].subtract(factor.multiply(pivot[column])));
      }
    }
  }
}
