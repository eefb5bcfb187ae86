package dev.mkv.model;

import dev.mkv.chain.Row;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Lists;
import java.util.ArrayList;
import java.util.List;

/** One state's row, as exactly as it is known: its moves to other states, and its stay. */
public record Transitions(SparseDistribution moves, Real stay) {
  public static final Transitions ABSORBING =
      new Transitions(new SparseDistribution(List.of(), List.of()), Rational.ONE);

  /** The weights of its moves, and then its stay, in a new list. */
  public List<Real> weights() {
    List<Real> weights = new ArrayList<>(moves.weights());
    weights.add(stay);
    return weights;
  }

  /** This row as a listing must be given it in some arithmetic. */
  public Transitions in(NumberSystem numbers) {
    if (!numbers.isExact()) {
      return this;
    }
    List<Real> weights = Lists.mapped(moves.weights(), numbers::lifted);
    return new Transitions(new SparseDistribution(moves.states(), weights), numbers.lifted(stay));
  }

  void writeTo(Row row) {
    for (int k = 0; k < moves.size(); k++) {
      row.add(moves.states().get(k), moves.weights().get(k));
    }
    row.stay(stay);
  }
}
