package dev.mkv.model;

import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.spectral.ExactMatrix;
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
      ExactRow exactRow = model.row(states.valuation(row));
      SparseDistribution moves = exactRow.moves();
      entries.clear();
      entries.put(row, model.time() == TimeKind.DISCRETE ? exactRow.stay() : moves.sum().negate());
      for (int k = 0; k < moves.size(); k++) {
        entries.put(states.indexOf(moves.states().get(k)), moves.weights().get(k));
      }
      held = row;
    }
    return entries.getOrDefault(column, Rational.ZERO);
  }
}
