package dev.mkv.numeric.solve;

import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.VectorBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The solution of a {@link LinearSystem}, worked out only for the components that the states asked
 * for can reach, and for each of those once.
 */
public final class Solution {
  private final LinearSystem system;
  private final RightHandSide reward;
  private final BitSet ones;
  private final VectorBuilder entries;
  private final BitSet solved = new BitSet();

  /** The whole solution, if it is augmented. */
  private Real @Nullable [] augmented;

  /** Outside the unknown states, the solution is 1 on {@code ones} and 0 elsewhere. */
  Solution(LinearSystem system, RightHandSide reward, BitSet ones) {
    this.system = system;
    this.reward = reward;
    this.ones = ones;
    entries = new VectorBuilder(system.moves.size());
  }

  /** The sum of the solution at {@code states}, times these weights. */
  public Real average(int[] states, List<Real> weights) {
    if (!isAugmented()) {
      cover(states);
    }
    if (!isAugmented()
        && Augmented.among(weights) == null
        && (states.length > 1 || system.unknown.get(states[0]))) {
      Vector masses = Vector.of(weights);
      var sum = new BoundedSum();
      for (int k = 0; k < states.length; k++) {
        sum.addProduct(masses.values()[k], masses.bound(k), value(states[k]), bound(states[k]));
      }
      if (system.worthTurning(sum.value(), sum.bound())) {
        BoundedSum turned = fromTheLeft(states, masses);
        if (turned.bound() < sum.bound() || Double.isNaN(sum.bound())) {
          return turned.real();
        }
      }
    }
    Real total = Rational.ZERO;
    for (int k = 0; k < states.length; k++) {
      total = total.plus(weights.get(k).times(at(states[k])));
    }
    return total;
  }

  boolean isAugmented() {
    return system.isAugmented()
        || (reward instanceof RightHandSide.InReals given && given.isAugmented());
  }

  /**
   * The value at a state, which for ordinary numbers must have been solved for by {@link #cover}.
   */
  Real at(int state) {
    if (!isAugmented()) {
      return Bounds.real(value(state), bound(state));
    }
    if (augmented == null) {
      augmented = system.augmented().totals(reward, ones);
    }
    return augmented[state];
  }

  /** This solution as a reward, for a start that it has been asked about. */
  public RightHandSide asReward() {
    return new Earned();
  }

  /** Solves for all that {@code starts} can reach. */
  void cover(int[] starts) {
    IntList pending = system.downstream(starts, solved);
    var sum = new BoundedSum();
    int done = 0;
    int alone = 0;
    try {
      for (; done < pending.size(); done++) {
        system.report(done, pending.size());
        int component = pending.get(done);
        if (system.components.size(component) == 1) {
          int state = system.components.firstState(component);
          gather(state, sum);
          system.divideByLeaving(sum, state);
          set(state, sum.value(), sum.bound());
          alone++;
        } else {
          solve(system.components.states(component), sum);
        }
      }
    } finally {
      for (; done < pending.size(); done++) {
        solved.clear(pending.get(done));
      }
    }
    system.substituted(alone);
  }

  /**
   * The same average, from the time that the chain spends in each state. That problem stays well
   * conditioned when the way out is rare, but serves only one start.
   */
  private BoundedSum fromTheLeft(int[] starts, Vector masses) {
    Vector occupation = system.occupation(starts, masses);
    int[] inside = system.unknown.stream().filter(i -> !occupation.isZero(i)).toArray();
    BoundedSum total =
        reward instanceof Earned earned
            ? earned.source().fromTheLeft(inside, occupation.select(inside))
            : earnings(inside, occupation);
    for (int state = ones.nextSetBit(0); state >= 0; state = ones.nextSetBit(state + 1)) {
      total.add(occupation.values()[state], occupation.bound(state));
    }
    return total;
  }

  private BoundedSum earnings(int[] states, Vector occupation) {
    var total = new BoundedSum();
    var rate = new BoundedSum();
    for (int state : states) {
      rate.clear();
      reward.addTo(rate, state);
      total.addProduct(
          occupation.values()[state], occupation.bound(state), rate.value(), rate.bound());
    }
    return total;
  }

  /** The value at a state that has been covered. */
  double value(int state) {
    return !system.unknown.get(state) && ones.get(state) ? 1 : entries.values[state];
  }

  double bound(int state) {
    return entries.bounds[state];
  }

  /** A chance that could not be bounded still lies in [0, 1], which may be all that is needed. */
  private void set(int state, double value, double bound) {
    boolean vague = !ones.isEmpty() && !(value - bound >= 0 || value + bound <= 1);
    entries.set(state, vague ? 0.5 : value, vague ? 0.5 : bound);
  }

  private void solve(int[] states, BoundedSum sum) {
    var side = new VectorBuilder(states.length);
    if (reward instanceof RightHandSide.Constant constant) {
      Arrays.fill(side.values, constant.rate());
    } else {
      for (int k = 0; k < states.length; k++) {
        sum.clear();
        reward.addTo(sum, states[k]);
        side.set(k, sum);
      }
    }
    for (int k : system.components.border(system.components.of(states[0]))) {
      gather(states[k], sum);
      side.set(k, sum);
    }
    if (!Bounds.allZero(side.values) || !Bounds.allZero(side.bounds)) {
      Vector part = system.solve(states, side.vector());
      double[] values = part.values();
      for (int k = 0; k < states.length; k++) {
        set(states[k], values[k], part.bound(k));
      }
    }
  }

  private final class Earned implements RightHandSide.InReals {
    Solution source() {
      return Solution.this;
    }

    @Override
    public boolean isAugmented() {
      return Solution.this.isAugmented();
    }

    @Override
    public Real at(int state) {
      return Solution.this.at(state);
    }

    @Override
    public void addTo(BoundedSum sum, int state) {
      sum.add(value(state), bound(state));
    }
  }

  /** The state's reward, plus what its moves to other components are worth. */
  private void gather(int state, BoundedSum sum) {
    Moves moves = system.moves;
    int component = system.components.of(state);
    sum.clear();
    reward.addTo(sum, state);
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      int next = moves.target()[move];
      if (system.components.of(next) != component) {
        sum.addProduct(moves.weight()[move], moves.bound(move), value(next), bound(next));
      }
    }
  }
}
