package dev.mkv.model;

import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;

/**
 * One state's row, as exactly as it is known: its moves to other states, and its <em>stay</em>,
 * which is the probability of remaining in the state.
 */
public record ExactRow(SparseDistribution moves, Real stay) {
  public static final ExactRow ABSORBING =
      new ExactRow(new SparseDistribution(List.of(), List.of()), Rational.ONE);

  /** The weights of its moves, and then its stay, in a new list. */
  public List<Real> weights() {
    List<Real> weights = new ArrayList<>(moves.weights());
    weights.add(stay);
    return weights;
  }

  /**
   * This row with its weights converted to a number system, as a listing in that system needs them.
   */
  public ExactRow in(NumberSystem numbers) {
    if (!numbers.isExact()) {
      return this;
    }
    List<Real> weights = Lists.mapped(moves.weights(), numbers::lifted);
    return new ExactRow(new SparseDistribution(moves.states(), weights), numbers.lifted(stay));
  }

  /** Adds its moves to a buffer, and sets its stay. */
  public void writeTo(RowBuffer row) {
    for (int k = 0; k < moves.size(); k++) {
      row.add(moves.states().get(k), moves.weights().get(k));
    }
    row.stay(stay);
  }
}
