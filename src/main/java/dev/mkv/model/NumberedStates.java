package dev.mkv.model;

import dev.mkv.base.ComputeSettings;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Some of a chain's states, numbered in their order. */
public sealed class NumberedStates permits ListedChain {
  static final int REMEMBERED = 4;

  public final TermCache<BitSet> selections = new TermCache<>(REMEMBERED);
  public final TermCache<Vector> measures = new TermCache<>(REMEMBERED);

  final Model model;
  private final StateSet states;

  public NumberedStates(Model model, StateSet states) {
    this.model = model;
    this.states = states;
  }

  public Model model() {
    return model;
  }

  public ComputeSettings settings() {
    return model.workspace.settings();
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
    return states.indexOf(model.valuationOf(state));
  }

  boolean holds(List<long[]> starts) {
    for (long[] start : starts) {
      if (states.indexOf(start) < 0) {
        return false;
      }
    }
    return true;
  }

  public InitialLaw start(SparseDistribution distribution) {
    long[] order = new long[distribution.size()];
    for (int k = 0; k < order.length; k++) {
      int index = states.indexOf(distribution.states().get(k));
      if (index < 0) {
        throw model.unreachable(model.space().state(distribution.states().get(k)));
      }
      order[k] = (long) index << Integer.SIZE | k;
    }
    Arrays.sort(order);
    int[] indices = new int[order.length];
    Arrays.setAll(indices, k -> (int) (order[k] >> Integer.SIZE));
    return new InitialLaw(
        indices,
        Lists.lazy(
            order.length, k -> numbers().lifted(distribution.weights().get((int) order[k]))));
  }

  /** The members of a collection of states. A range may run past the states, if it meets them. */
  public BitSet members(Value collection) {
    var members = new BitSet();
    if (collection.items() instanceof IntRange range && !range.isEmpty()) {
      List<Value> all = states();
      for (int index = 0; index < all.size(); index++) {
        members.set(index, range.positionOf(all.get(index).asLong()) >= 0);
      }
      if (members.isEmpty() && model.space().valuation(Value.of(range.last())) == null) {
        model.valuationOf(range.get(0));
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

  /** The index of each of these states in another numbering, which must contain them all. */
  public int[] placesIn(NumberedStates others) {
    int[] places = new int[size()];
    Arrays.setAll(places, index -> others.states.indexOf(states.valuation(index)));
    return places;
  }
}
