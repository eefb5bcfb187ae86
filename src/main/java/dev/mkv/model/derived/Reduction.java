package dev.mkv.model.derived;

import dev.mkv.base.Monitor;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.SparseDistribution;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Eliminates a few states without subtracting (Grassmann, Taksar and Heyman), in {@link Real}
 * arithmetic, so that exact weights give exact answers.
 */
final class Reduction {
  /** The most states for which this is quick. */
  static final int MAX_STATES = 128;

  private final FractionBudget budget = new FractionBudget();
  private final Monitor monitor;
  private final int size;

  /** The states that have rows, and after them the ways out. */
  private final List<long[]> states;

  /** Row k, once eliminated, holds the chances of where it moves among the later states. */
  private final Real[][] weights;

  private final Real[] leaving;

  /** {@code moves} are those of {@code inner}. Any other state that they name is a way out. */
  Reduction(List<long[]> inner, List<SparseDistribution> moves, Monitor monitor) {
    this.monitor = monitor;
    size = inner.size();
    states = new ArrayList<>(inner);
    Map<long[], Integer> places = new TreeMap<>(Arrays::compare);
    inner.forEach(state -> places.put(state, places.size()));
    for (SparseDistribution row : moves) {
      for (long[] target : row.states()) {
        if (places.putIfAbsent(target, states.size()) == null) {
          states.add(target);
        }
      }
    }
    weights = new Real[size][states.size()];
    leaving = new Real[size];
    for (int i = 0; i < size; i++) {
      Arrays.fill(weights[i], Rational.ZERO);
      SparseDistribution row = moves.get(i);
      for (int k = 0; k < row.size(); k++) {
        weights[i][Objects.requireNonNull(places.get(row.states().get(k)))] = row.weights().get(k);
      }
    }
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
      for (int j = firstColumn; j < states.size(); j++) {
        if (!weights[through][j].isZero()) {
          weights[i][j] = budget.keep(weights[i][j].plus(factor.times(weights[through][j])));
        }
      }
    }
  }

  /** A state from which there is no way out, if there is one. */
  Optional<long[]> trap() {
    for (int k = 0; k < size; k++) {
      if (leaving[k].isZero()) {
        return Optional.of(states.get(k));
      }
    }
    return Optional.empty();
  }

  /** For each state, the law of the way out that it takes. There must be no {@link #trap}. */
  List<SparseDistribution> exits() {
    SparseDistribution[] exits = new SparseDistribution[size];
    for (int i = size - 1; i >= 0; i--) {
      for (int later = i + 1; later < size; later++) {
        addMultiple(i, later, size);
      }
      var law = new DistributionBuilder();
      for (int j = size; j < states.size(); j++) {
        law.add(states.get(j), weights[i][j]);
      }
      SparseDistribution exit = law.spread();
      exits[i] = exit.size() == 1 ? SparseDistribution.at(exit.states().get(0)) : exit;
    }
    return List.of(exits);
  }

  /** Masses in proportion to the stationary law, if the states are one closed class. */
  List<Real> masses() {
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
