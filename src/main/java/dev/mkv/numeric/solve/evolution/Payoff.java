package dev.mkv.numeric.solve.evolution;

import java.util.BitSet;
import java.util.Optional;

/** A nonnegative function of the state, whose mean is wanted. Equal payoffs share work. */
public interface Payoff {
  double at(int state);

  /** A positive number that no value exceeds. */
  double top();

  default boolean vanishesOn(BitSet states) {
    for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
      if (at(state) > 0) {
        return false;
      }
    }
    return true;
  }

  /** The payoff that is 1 at one state, whose mass can be looked up. */
  record Single(int only) implements Payoff {
    @Override
    public double at(int state) {
      return state == only ? 1 : 0;
    }

    @Override
    public double top() {
      return 1;
    }

    @Override
    public boolean vanishesOn(BitSet states) {
      return !states.get(only);
    }
  }

  /**
   * The payoff that is 1 on the states of a set, which nobody changes, if {@code inside}; or else
   * on the others.
   */
  record Indicator(BitSet states, boolean inside) implements Payoff {
    @Override
    public double at(int state) {
      return states.get(state) == inside ? 1 : 0;
    }

    @Override
    public double top() {
      return 1;
    }
  }

  /** The positive part of {@code sign} times the values. */
  record Part(double[] values, int sign, double top) implements Payoff {
    /** Empty if the part is 0 everywhere. */
    public static Optional<Payoff> of(double[] values, int sign) {
      double top = 0;
      for (double value : values) {
        top = sign * value > top ? sign * value : top;
      }
      return top == 0 ? Optional.empty() : Optional.of(new Part(values, sign, top));
    }

    @Override
    public double at(int state) {
      return Math.max(0, sign * values[state]);
    }
  }
}
