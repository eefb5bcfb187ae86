package dev.mkv.numeric.solve;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.FractionBudget;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Eliminates a few states without subtracting (Grassmann, Taksar and Heyman), in {@link Real}
 * arithmetic, so that fractions give fractions. The main elimination works in doubles.
 */
public final class SmallElimination {
  private final FractionBudget budget = new FractionBudget();
  private final Monitor monitor;
  private final int size;

  /** Row k, once eliminated, holds the chances of where it moves among the later states. */
  private final Real[][] weights;

  private final Real[] leaving;

  /**
   * Takes over the weights of the moves, with a row for each state to eliminate. The columns are
   * those states and then the ways out. The diagonal is ignored.
   */
  public SmallElimination(Real[][] weights, Monitor monitor) {
    this.weights = weights;
    this.monitor = monitor;
    size = weights.length;
    leaving = new Real[size];
    for (int k = 0; k < size; k++) {
      eliminate(k);
    }
  }

  private void eliminate(int pivot) {
    Real[] row = weights[pivot];
    Real sum = Rational.ZERO;
    int ways = 0;
    for (int j = pivot + 1; j < row.length; j++) {
      ways += row[j].isZero() ? 0 : 1;
      sum = budget.keep(sum.plus(row[j]));
    }
    leaving[pivot] = sum;
    for (int j = pivot + 1; j < row.length; j++) {
      if (!row[j].isZero()) {
        row[j] = ways == 1 ? Rational.ONE : budget.keep(row[j].dividedBy(sum));
      }
    }
    for (int i = pivot + 1; i < size; i++) {
      addMultiple(i, pivot, pivot + 1);
    }
  }

  /** Sends row i's weight on a state onward as that state's row does, from a column on. */
  private void addMultiple(int i, int through, int firstColumn) {
    Real factor = weights[i][through];
    if (!factor.isZero()) {
      monitor.progress("eliminating states", Double.NaN);
      for (int j = firstColumn; j < weights[i].length; j++) {
        if (!weights[through][j].isZero()) {
          weights[i][j] = budget.keep(weights[i][j].plus(factor.times(weights[through][j])));
        }
      }
    }
  }

  /** A state from which there is no way out, if there is one. */
  public OptionalInt trap() {
    return IntStream.range(0, size).filter(k -> leaving[k].isZero()).findFirst();
  }

  /** For each state, the chance of each way out. Call it once, and only without a {@link #trap}. */
  public Real[][] exits() {
    Real[][] exits = new Real[size][];
    for (int i = size - 1; i >= 0; i--) {
      for (int later = i + 1; later < size; later++) {
        addMultiple(i, later, size);
      }
      exits[i] = Arrays.copyOfRange(weights[i], size, weights[i].length);
    }
    return exits;
  }

  /** Masses in proportion to the stationary law, if the states are one closed class. */
  public List<Real> masses() {
    Real[] masses = new Real[size];
    masses[size - 1] = Rational.ONE;
    for (int k = size - 2; k >= 0; k--) {
      Real inflow = Rational.ZERO;
      for (int i = k + 1; i < size; i++) {
        inflow = budget.keep(inflow.plus(masses[i].times(weights[i][k])));
      }
      masses[k] = budget.keep(inflow.dividedBy(leaving[k]));
    }
    return List.of(masses);
  }
}
