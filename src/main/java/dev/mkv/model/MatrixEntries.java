package dev.mkv.model;

import dev.mkv.chain.StateSet;
import dev.mkv.chain.Time;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.solve.spectral.ExactMatrix;
import java.util.HashMap;
import java.util.Map;

/** The entries of a chain's matrix as the rules give them, a row at a time. */
public final class MatrixEntries implements ExactMatrix.Entries {
  private final Model model;
  private final StateSet states;
  private final Map<Integer, Real> entries = new HashMap<>();
  private int held = -1;

  public MatrixEntries(Model model) {
    this.model = model;
    this.states = model.states();
  }

  @Override
  public Real get(int row, int column) {
    if (row != held) {
      Transitions transitions = model.row(states.digits(row));
      SparseDistribution moves = transitions.moves();
      entries.clear();
      entries.put(row, model.time() == Time.DISCRETE ? transitions.stay() : moves.sum().negate());
      for (int k = 0; k < moves.size(); k++) {
        entries.put(states.indexOf(moves.states().get(k)), moves.weights().get(k));
      }
      held = row;
    }
    return entries.getOrDefault(column, Rational.ZERO);
  }
}
