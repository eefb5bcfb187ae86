package dev.mkv.numeric.solve.spectral;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A small matrix of fractions, for what rounded arithmetic cannot decide. */
public final class ExactMatrix {
  private static final int MAX_STATES = 1024;

  /** Operations, each counted by the square of its length in words. About a second's worth. */
  private static final double MAX_WORK = 3e6;

  private static final BigInteger MAX_DENOMINATOR = BigInteger.valueOf(1_000_000);
  private static final int MAX_CANDIDATES = 32;

  /** The entries of a chain's matrix as its rules give them. Asking row by row is fastest. */
  public interface Entries {
    Real get(int row, int column);
  }

  private final Monitor monitor;
  private Rational[][] rows;
  private double work;

  private ExactMatrix(Rational[][] rows, Monitor monitor) {
    this.rows = rows;
    this.monitor = monitor;
  }

  /** The rows and columns of some states, if they are few and all their entries are exact. */
  public static Optional<ExactMatrix> of(Entries entries, int[] states, Monitor monitor) {
    if (states.length > MAX_STATES) {
      return Optional.empty();
    }
    var rows = new Rational[states.length][states.length];
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows.length; j++) {
        if (!(entries.get(states[i], states[j]) instanceof Rational entry)) {
          return Optional.empty();
        }
        rows[i][j] = entry;
      }
    }
    return Optional.of(new ExactMatrix(rows, monitor));
  }

  /** Whether the work ran out, so that the last result is not to be used. */
  public boolean isSpent() {
    return work > MAX_WORK;
  }

  /** A row vector times this matrix. */
  public Rational[] after(Rational[] vector) {
    return combination(vector, rows);
  }

  /** The entries off the diagonal, as the exact solvers take them. */
  public Moves moves() {
    int[] start = new int[rows.length + 1];
    var target = new IntList();
    List<Real> weights = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows.length; j++) {
        if (i != j && !rows[i][j].isZero()) {
          target.add(j);
          weights.add(ExactReal.of(rows[i][j]));
        }
      }
      start[i + 1] = weights.size();
    }
    return Moves.of(start, target.toArray(), weights.toArray(new Real[0]));
  }

  /**
   * Takes out the eigenvalues that are among some likely fractions, as often as they are repeated.
   * Gives those, and leaves a smaller matrix with the others.
   */
  List<Eigenvalue> deflate(List<Eigenvalue> doubtful) {
    List<Eigenvalue> found = new ArrayList<>();
    for (Rational value : candidates(doubtful)) {
      if (rows.length == 0 || isSpent()) {
        break;
      }
      shift(value.negate());
      int size = rows.length;
      for (int before = size + 1; rows.length < before; shrink()) {
        before = rows.length;
      }
      shift(value);
      for (int k = rows.length; k < size; k++) {
        found.add(Eigenvalue.real(value.value(), value.bound()));
      }
    }
    return found;
  }

  /**
   * Shift registers repeat 0, and their lazy forms the least entry of the diagonal. Any rational
   * eigenvalue is a whole number over the entries' common denominator.
   */
  private Set<Rational> candidates(List<Eigenvalue> doubtful) {
    Rational least = rows[0][0];
    BigInteger common = BigInteger.ONE;
    for (int i = 0; i < rows.length; i++) {
      least = rows[i][i].compareTo(least) < 0 ? rows[i][i] : least;
      for (int j = 0; j < rows.length && common.compareTo(MAX_DENOMINATOR) <= 0; j++) {
        BigInteger own = rows[i][j].denominator();
        common = common.divide(common.gcd(own)).multiply(own);
      }
    }
    Set<Rational> candidates = new LinkedHashSet<>(List.of(least, Rational.ZERO));
    for (Eigenvalue guess : doubtful) {
      if (common.compareTo(MAX_DENOMINATOR) <= 0 && candidates.size() < MAX_CANDIDATES) {
        long denominator = common.longValue();
        candidates.add(Rational.of(Math.round(guess.re() * denominator), denominator));
      }
    }
    return candidates;
  }

  private void shift(Rational amount) {
    for (int i = 0; i < rows.length; i++) {
      rows[i][i] = rows[i][i].add(amount);
    }
  }

  /** Factors the matrix as CR by its rank. Then RC has the same eigenvalues, less some zeros. */
  private void shrink() {
    var reduced = new Rational[rows.length][];
    Arrays.setAll(reduced, i -> rows[i].clone());
    int[] pivots = reduce(reduced);
    if (pivots.length == rows.length || isSpent()) {
      return;
    }
    var columns = new Rational[rows.length][pivots.length];
    for (int i = 0; i < rows.length; i++) {
      for (int k = 0; k < pivots.length; k++) {
        columns[i][k] = rows[i][pivots[k]];
      }
    }
    var product = new Rational[pivots.length][];
    Arrays.setAll(product, k -> combination(reduced[k], columns));
    rows = isSpent() ? rows : product;
  }

  private Rational[] combination(Rational[] factors, Rational[][] terms) {
    var sum = new Rational[terms[0].length];
    Arrays.fill(sum, Rational.ZERO);
    for (int i = 0; i < factors.length; i++) {
      addMultiple(factors[i], terms[i], sum);
    }
    return sum;
  }

  /** Brings rows to reduced echelon form, and gives the columns of the pivots. */
  private int[] reduce(Rational[][] matrix) {
    int[] pivots = new int[matrix.length];
    int rank = 0;
    for (int column = 0; column < matrix.length && !isSpent(); column++) {
      int at = rank;
      while (at < matrix.length && matrix[at][column].isZero()) {
        at++;
      }
      if (at < matrix.length) {
        Rational[] pivot =
            combination(
                new Rational[] {matrix[at][column].reciprocal()}, new Rational[][] {matrix[at]});
        matrix[at] = matrix[rank];
        matrix[rank] = pivot;
        for (int i = 0; i < matrix.length; i++) {
          if (i != rank && !matrix[i][column].isZero()) {
            addMultiple(matrix[i][column].negate(), pivot, matrix[i]);
          }
        }
        pivots[rank++] = column;
      }
    }
    return Arrays.copyOf(pivots, rank);
  }

  private void addMultiple(Rational factor, Rational[] row, Rational[] into) {
    if (factor.isZero() || isSpent()) {
      return;
    }
    monitor.progress("working in exact fractions", work / MAX_WORK);
    for (int j = 0; j < row.length; j++) {
      if (!row[j].isZero()) {
        into[j] = into[j].add(factor.multiply(row[j]));
        double words = 1 + into[j].bits() / 64.0;
        work += words * words;
      }
    }
  }

  DenseEnclosure dense() {
    var dense = new DenseEnclosure(rows.length);
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows.length; j++) {
        dense.set(i, j, rows[i][j].value(), rows[i][j].bound());
      }
    }
    return dense;
  }
}
