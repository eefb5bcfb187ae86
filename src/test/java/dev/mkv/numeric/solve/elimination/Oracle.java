package dev.mkv.numeric.solve.elimination;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;

/** Textbook Gaussian elimination, with enough digits that its subtractions do no harm. */
final class Oracle {
  private static final MathContext SHORT = new MathContext(30);
  private static final BigDecimal LARGEST = new BigDecimal(Double.MAX_VALUE).round(SHORT);
  private static final BigDecimal SMALLEST_PROMISED = new BigDecimal("1e-300");

  private final BigDecimal[][] matrix;
  private final MathContext context;

  Oracle(Moves moves, double[] exit, int digits) {
    context = new MathContext(digits);
    matrix = new BigDecimal[exit.length][exit.length];
    for (int i = 0; i < exit.length; i++) {
      Arrays.fill(matrix[i], BigDecimal.ZERO);
      matrix[i][i] = new BigDecimal(exit[i]);
      for (int e = moves.start()[i]; e < moves.start()[i + 1]; e++) {
        var weight = new BigDecimal(moves.weight()[e]);
        matrix[i][moves.target()[e]] = weight.negate();
        matrix[i][i] = matrix[i][i].add(weight);
      }
    }
  }

  static BigDecimal[] stationary(Moves moves, int digits) {
    var first = new double[moves.size()];
    first[0] = 1;
    return normalised(new Oracle(moves, first, digits).solve(first, true));
  }

  static BigDecimal[] normalised(BigDecimal[] masses) {
    BigDecimal total = Arrays.stream(masses).reduce(BigDecimal.ZERO, (a, b) -> a.add(b, SHORT));
    return Arrays.stream(masses).map(mass -> mass.divide(total, SHORT)).toArray(BigDecimal[]::new);
  }

  static BigDecimal[] exactly(double[] values) {
    return Arrays.stream(values).mapToObj(BigDecimal::new).toArray(BigDecimal[]::new);
  }

  static BigDecimal power(double base, int exponent) {
    return new BigDecimal(base).pow(exponent, SHORT);
  }

  BigDecimal[] solve(double[] b, boolean left) {
    int size = b.length;
    var a = new BigDecimal[size][size + 1];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        a[i][j] = left ? matrix[j][i] : matrix[i][j];
      }
      a[i][size] = new BigDecimal(b[i]);
    }
    var x = new BigDecimal[size];
    for (int k = size - 1; k >= 0; k--) {
      for (int i = 0; i < k; i++) {
        if (a[i][k].signum() != 0) {
          subtract(a[i], a[i][k].divide(a[k][k], context), a[k]);
          a[i][k] = BigDecimal.ZERO;
        }
      }
    }
    for (int k = 0; k < size; k++) {
      BigDecimal sum = a[k][size];
      for (int j = 0; j < k; j++) {
        sum = sum.subtract(a[k][j].multiply(x[j]), context);
      }
      x[k] = sum.divide(a[k][k], context);
    }
    return x;
  }

  private void subtract(BigDecimal[] row, BigDecimal factor, BigDecimal[] other) {
    for (int j = 0; j < row.length; j++) {
      if (other[j].signum() != 0) {
        row[j] = row[j].subtract(factor.multiply(other[j]), context);
      }
    }
  }

  /** Holds every entry to its own bound. Only an entry that overflows may be NaN. */
  static void assertEncloses(BigDecimal[] truth, Vector answer, String label) {
    assertEquals(truth.length, answer.size(), label);
    for (int i = 0; i < truth.length; i++) {
      BigDecimal exact = truth[i].round(SHORT);
      double value = answer.values()[i];
      double bound = answer.bound(i);
      boolean right =
          exact.compareTo(LARGEST) > 0
              ? Double.isNaN(value)
              : decimal(value).subtract(exact, SHORT).abs().compareTo(decimal(bound)) <= 0;
      assertTrue(right, () -> label + ": " + value + " ± " + bound + " misses " + exact);
    }
  }

  /** Also holds the bounds to a relative size, or an absolute one for tiny entries, or to 0. */
  static void assertSharp(BigDecimal[] truth, Vector answer, double relative, String label) {
    assertEncloses(truth, answer, label);
    for (int i = 0; i < truth.length; i++) {
      double value = answer.values()[i];
      double bound = answer.bound(i);
      double allowed =
          truth[i].compareTo(SMALLEST_PROMISED) > 0
              ? relative * value
              : truth[i].signum() * (relative * value + 1e-320);
      assertTrue(
          Double.isNaN(value) || bound <= allowed, () -> label + ": " + value + " ± " + bound);
    }
  }

  private static BigDecimal decimal(double value) {
    return value == 0 ? BigDecimal.ZERO : new BigDecimal(value, SHORT);
  }
}
