package dev.mkv.engine.listed;

import dev.mkv.analysis.Earnings;
import dev.mkv.model.Explored;
import dev.mkv.model.Memo;
import dev.mkv.model.Numbered;
import dev.mkv.query.Grouping;
import dev.mkv.query.LawSupport;
import dev.mkv.query.Quantity;
import dev.mkv.query.StateCondition;
import dev.mkv.sparse.Vector;
import java.util.BitSet;

/** The states of a built chain, which are the same at all times. */
public final class ListedSupport implements LawSupport {
  private final Numbered states;
  private final Memo<Grouping> groupings = new Memo<>(1);

  public ListedSupport(Numbered states) {
    this.states = states;
  }

  @Override
  public Numbered states() {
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
  public Earnings earnings(Quantity reward) {
    return ListedTotal.earnings((Explored) states, reward, new BitSet());
  }
}
