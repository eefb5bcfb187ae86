package dev.mkv.model;

import dev.mkv.analysis.Start;
import dev.mkv.base.Effort;
import dev.mkv.chain.StateSet;
import dev.mkv.sparse.Vector;
import dev.mkv.value.IntRange;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Some of a chain's states, numbered in their order. */
public sealed class Numbered permits Explored {
  static final int REMEMBERED = 4;

  public final Memo<BitSet> selections = new Memo<>(REMEMBERED);
  public final Memo<Vector> measures = new Memo<>(REMEMBERED);

  final Model model;
  private final StateSet states;

  public Numbered(Model model, StateSet states) {
    this.model = model;
    this.states = states;
  }

  public Model model() {
    return model;
  }

  public Effort effort() {
    return model.workspace.effort();
  }

  public NumberSystem numbers() {
    return model.workspace.numbers();
  }

  public int size() {
    return states.size();
  }

  public StateSet stateSet() {
    return states;
  }

  public List<Value> states() {
    return model.valuesOf(states);
  }

  /** Some of its states, as a list. */
  public Value states(int[] indices) {
    List<Value> all = states();
    return Value.of(Lists.lazy(indices.length, k -> all.get(indices[k])));
  }

  /** The number of a declared state, or -1 if it is outside this part. */
  public int indexOf(Value state) {
    return states.indexOf(model.digitsOf(state));
  }

  boolean holds(List<long[]> starts) {
    for (long[] start : starts) {
      if (states.indexOf(start) < 0) {
        return false;
      }
    }
    return true;
  }

  public Start start(SparseDistribution spread) {
    long[] order = new long[spread.size()];
    for (int k = 0; k < order.length; k++) {
      int index = states.indexOf(spread.states().get(k));
      if (index < 0) {
        throw model.unreachable(model.space().state(spread.states().get(k)));
      }
      order[k] = (long) index << Integer.SIZE | k;
    }
    Arrays.sort(order);
    int[] indices = new int[order.length];
    Arrays.setAll(indices, k -> (int) (order[k] >> Integer.SIZE));
    return new Start(
        indices,
        Lists.lazy(order.length, k -> numbers().lifted(spread.weights().get((int) order[k]))));
  }

  /** The members of a collection of states. A range may run past the states, if it meets them. */
  public BitSet members(Value collection) {
    var members = new BitSet();
    if (collection.items() instanceof IntRange range && !range.isEmpty()) {
      List<Value> all = states();
      for (int index = 0; index < all.size(); index++) {
        members.set(index, range.positionOf(all.get(index).asLong()) >= 0);
      }
      if (members.isEmpty() && model.space().digits(Value.of(range.last())) == null) {
        model.digitsOf(range.get(0));
      }
      return members;
    }
    for (Value state : collection.items()) {
      int index = indexOf(state);
      if (index >= 0) {
        members.set(index);
      }
    }
    return members;
  }

  /** The number of each of these states among others that hold them. */
  public int[] placesIn(Numbered others) {
    int[] places = new int[size()];
    Arrays.setAll(places, index -> others.states.indexOf(states.digits(index)));
    return places;
  }
}
