package dev.mkv.numeric.solve;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.Vector;

/**
 * The right-hand side of a linear system: what a state earns, never negative, in a unit of time.
 */
public interface RightHandSide {
  RightHandSide NONE = new Constant(0);

  /** The reward whose total is the time taken. */
  RightHandSide TIME = new Constant(1);

  void addTo(BoundedSum sum, int state);

  /** A reward that can be augmented. */
  interface InReals extends RightHandSide {
    /** Whether the reward is augmented, so that only {@link #at} gives it. */
    boolean isAugmented();

    Real at(int state);
  }

  /** What a state earns, in whatever arithmetic. */
  static Real earned(RightHandSide reward, int state) {
    if (reward instanceof InReals given) {
      return given.at(state);
    }
    var sum = new BoundedSum();
    reward.addTo(sum, state);
    return sum.real();
  }

  /** A reward for each state. */
  record ByState(Vector rates) implements InReals {
    @Override
    public void addTo(BoundedSum sum, int state) {
      sum.add(rates.values()[state], rates.bound(state));
    }

    @Override
    public boolean isAugmented() {
      return rates.isAugmented();
    }

    @Override
    public Real at(int state) {
      return rates.get(state);
    }
  }

  /** The same exact reward in every state. */
  record Constant(double rate) implements RightHandSide {
    @Override
    public void addTo(BoundedSum sum, int state) {
      sum.add(rate, 0);
    }
  }
}
