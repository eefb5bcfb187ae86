package dev.mkv.query;

import dev.mkv.analysis.Earnings;
import dev.mkv.analysis.StateLaw;
import dev.mkv.model.Numbered;
import dev.mkv.sparse.Vector;
import dev.mkv.value.ListedDistribution;
import java.util.BitSet;

/** The numbered states that a law lies on, and what conditions and quantities come to there. */
public interface LawSupport {
  Numbered states();

  /** The states that are in a set. Nobody may change the result. */
  BitSet select(StateCondition condition);

  Vector measure(Quantity quantity);

  Grouping group(Quantity observable);

  /** What each state earns of a reward, in a step or a unit of time. */
  Earnings earnings(Quantity reward);

  /** A law on these states, as a value. */
  default ListedDistribution distribution(StateLaw law) {
    return new StateDistribution(states(), law);
  }
}
