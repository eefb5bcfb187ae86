package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A distribution at one time, on the states that hold it. Nobody writes to the arrays.
 *
 * @param held the mass of each listed state, times {@link #UNIT}
 * @param lost bounds the sum, over all states, of the errors that {@code held} does not cover; also
 *     times {@link #UNIT}
 */
record MassVector(Rational time, int[] states, Vector held, double lost) {
  /** The stored size of a probability of 1. The product of two still fits in a double. */
  static final double UNIT = 0x1p500;

  static final double PER_UNIT = 0x1p-500;

  /** The least cut-off, about 1e-361 as a probability. */
  static final double FINEST = 0x1p-700;

  /** Exceeds all that underflow can take from any feasible number of operations. */
  static final double UNDERFLOW = 0x1p-900;

  /** All the mass in one state, at time 0. */
  static MassVector at(int state) {
    return new MassVector(Rational.ZERO, new int[] {state}, new Vector(new double[] {UNIT}, 0), 0);
  }

  /** The mass at time 0, with each error made relative where it can be. */
  static MassVector initial(int[] states, Vector masses) {
    double[] values = new double[states.length];
    double relative = 0;
    double lost = 0;
    for (int k = 0; k < values.length; k++) {
      double mass = Math.max(0, masses.values()[k]);
      values[k] = mass * UNIT;
      // A mass near underflow has few digits, and must not pass its share on to all the others.
      double mostShare = masses.bound(k) < ComputeSettings.SMALLEST ? 1e-12 : 1e-6;
      if (masses.bound(k) < mostShare * mass) {
        relative = Math.max(relative, masses.bound(k) / mass * (1 + 4 * ROUNDOFF));
      } else {
        lost += 1.01 * masses.bound(k) * UNIT;
      }
    }
    return new MassVector(Rational.ZERO, states, new Vector(values, relative), lost);
  }

  /** A mass that encloses every one that lies, state by state, between these two. */
  static MassVector between(MassVector lower, MassVector upper, int size) {
    double[] least = lower.byState(size);
    double[] centres = new double[upper.states.length];
    double[] radii = new double[centres.length];
    for (int k = 0; k < centres.length; k++) {
      double low = least[upper.states[k]];
      centres[k] = (low + upper.held.values()[k]) / 2;
      radii[k] = Math.abs(upper.held.values()[k] - low) * 0.51;
    }
    double relative = 2 * (Math.max(lower.held.relative(), upper.held.relative()) + ROUNDOFF);
    var held = new Vector(centres, relative, radii);
    return new MassVector(upper.time, upper.states, held, 1.01 * (lower.lost + upper.lost));
  }

  /**
   * This mass, which has only relative errors, less the states that hold no more than a cut-off.
   */
  MassVector above(double cutoff) {
    int[] kept = new int[states.length];
    double[] values = new double[states.length];
    int count = 0;
    double dropped = 0;
    for (int k = 0; k < states.length; k++) {
      if (held.values()[k] > cutoff) {
        kept[count] = states[k];
        values[count++] = held.values()[k];
      } else {
        dropped += held.values()[k];
      }
    }
    var left = new Vector(Arrays.copyOf(values, count), held.relative());
    double more = (1.01 + held.relative()) * dropped;
    return new MassVector(time, Arrays.copyOf(kept, count), left, Math.nextUp(lost + more));
  }

  /** What each of {@code size} states holds, times {@link #UNIT}. */
  double[] byState(int size) {
    double[] values = new double[size];
    for (int k = 0; k < states.length; k++) {
      values[states[k]] = held.values()[k];
    }
    return values;
  }

  /** The sum over {@code size} states of the differences between two masses' values, not scaled. */
  double distance(MassVector other, int size) {
    double[] own = byState(size);
    double[] others = other.byState(size);
    double sum = 0;
    for (int state = 0; state < size; state++) {
      sum += Math.abs(own[state] - others[state]);
    }
    return sum * PER_UNIT;
  }

  /** The listed states that hold something. */
  BitSet holders() {
    var holders = new BitSet();
    for (int k = 0; k < states.length; k++) {
      holders.set(states[k], held.values()[k] > 0);
    }
    return holders;
  }

  /** This mass at a later time, when it no longer changes. */
  MassVector until(Rational later) {
    return new MassVector(later, states, held, lost);
  }

  /** The bound on {@link #lost} as a probability. */
  double loss() {
    return lost * PER_UNIT + Double.MIN_VALUE;
  }

  PayoffMean mean(Payoff payoff) {
    return mean(payoff, 0, states.length);
  }

  /** Takes the range of the list outside which the payoff is 0. */
  PayoffMean mean(Payoff payoff, int from, int to) {
    double[] values = held.values();
    var sum = new BoundedSum();
    for (int k = from; k < to; k++) {
      double pay = payoff.at(states[k]);
      if (pay > 0) {
        sum.add(values[k] * PER_UNIT * pay, held.bound(k) * PER_UNIT * pay);
      }
    }
    double underflow = (payoff.top() + 1) * Double.MIN_VALUE * (states.length + 1);
    double bound = sum.bound() + 2 * ROUNDOFF * sum.value() + loss() * payoff.top() + underflow;
    return new PayoffMean(Real.within(sum.value(), bound * (1 + 1e-6)), loss());
  }

  /** The probability of each of {@code size} states, exactly 0 for all but the possible ones. */
  Vector spread(int size, BitSet possible) {
    double[] values = new double[size];
    if (possible.cardinality() == 1) {
      values[possible.nextSetBit(0)] = 1;
      return new Vector(values, 0);
    }
    double[] absolute = new double[size];
    for (int state = possible.nextSetBit(0); state >= 0; state = possible.nextSetBit(state + 1)) {
      absolute[state] = loss() + 2 * Double.MIN_VALUE;
    }
    double[] own = held.absolute();
    for (int k = 0; k < states.length; k++) {
      if (possible.get(states[k])) {
        values[states[k]] = Math.min(1, held.values()[k] * PER_UNIT);
        absolute[states[k]] += own == null ? 0 : own[k] * PER_UNIT * (1 + 4 * ROUNDOFF);
      }
    }
    return new Vector(
        values, Roundoff.compound(held.relative(), held.relative() * held.relative()), absolute);
  }
}
