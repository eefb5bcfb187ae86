package dev.mkv.query;

import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.model.NumberedStates;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;

/**
 * The numbered states that a law lies on, with the means to evaluate conditions and quantities at
 * them.
 */
public interface LawSupport {
  NumberedStates states();

  /** The states that are in a set. Nobody may change the result. */
  BitSet select(StateCondition condition);

  Vector measure(Quantity quantity);

  Grouping group(Quantity observable);

  /** The reward that each state earns in a step or a unit of time. */
  RewardRates earnings(Quantity reward);

  /** A law on these states, as a value. */
  default ListedDistribution distribution(StateLaw law) {
    return new StateDistribution(states(), law);
  }
}
