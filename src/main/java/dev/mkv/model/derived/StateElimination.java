package dev.mkv.model.derived;

import dev.mkv.base.Monitor;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.SmallElimination;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** A {@link SmallElimination} of some states of a model, which are known by their valuations. */
final class StateElimination {
  /** The most states for which this is quick. */
  static final int MAX_STATES = 128;

  private final int size;

  /** The states that have rows, followed by the exits. */
  private final List<long[]> states;

  private final SmallElimination elimination;

  /** {@code moves} are those of {@code inner}. Any other state that they name is an exit. */
  StateElimination(List<long[]> inner, List<SparseDistribution> moves, Monitor monitor) {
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
    Real[][] weights = new Real[size][states.size()];
    for (int i = 0; i < size; i++) {
      Arrays.fill(weights[i], Rational.ZERO);
      SparseDistribution row = moves.get(i);
      for (int k = 0; k < row.size(); k++) {
        weights[i][Objects.requireNonNull(places.get(row.states().get(k)))] = row.weights().get(k);
      }
    }
    elimination = new SmallElimination(weights, monitor);
  }

  /** A state from which no exit can be reached, if there is one. */
  Optional<long[]> trap() {
    return elimination.trap().stream().mapToObj(states::get).findFirst();
  }

  /** For each state, the law of the exit that it takes. There must be no {@link #trap}. */
  List<SparseDistribution> exits() {
    List<SparseDistribution> exits = new ArrayList<>();
    for (Real[] chances : elimination.exits()) {
      var law = new DistributionBuilder();
      for (int way = 0; way < chances.length; way++) {
        law.add(states.get(size + way), chances[way]);
      }
      SparseDistribution exit = law.build();
      exits.add(exit.size() == 1 ? SparseDistribution.at(exit.states().get(0)) : exit);
    }
    return exits;
  }

  /** Masses in proportion to the stationary law, if the states are one closed class. */
  List<Real> masses() {
    return elimination.masses();
  }
}
