package dev.mkv.engine.listed;

import dev.mkv.model.ListedChain;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.TermCache;
import dev.mkv.numeric.analysis.RewardRates;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.Grouping;
import dev.mkv.query.LawSupport;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import java.util.BitSet;

/** The states of a listed chain, which are the same at all times. */
public final class ListedSupport implements LawSupport {
  private final NumberedStates states;
  private final TermCache<Grouping> groupings = new TermCache<>(1);

  public ListedSupport(NumberedStates states) {
    this.states = states;
  }

  @Override
  public NumberedStates states() {
    return states;
  }

  @Override
  public BitSet select(StateCondition condition) {
    return condition.in(states);
  }

  @Override
  public Vector measure(Quantity quantity) {
    return quantity.on(states);
  }

  @Override
  public Grouping group(Quantity observable) {
    return groupings.get(observable.key(), () -> Grouping.of(observable.function().values(states)));
  }

  /** The states must be those of a chain whose moves are listed. */
  @Override
  public RewardRates earnings(Quantity reward) {
    return ListedTotal.earnings((ListedChain) states, reward, new BitSet());
  }
}
