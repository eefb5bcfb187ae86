package dev.mkv.numeric.small;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The mass on each state of a small chain at each step, with running error bounds (Higham, Accuracy
 * and Stability of Numerical Algorithms, section 3.3). One pass can be read many times, and its
 * arrays serve the next pass too.
 *
 * <p>A mass m with the error e, carried by a weight w with the error d, brings its target the error
 * e (w + d) + m d, and a share of m w for rounding.
 */
public final class SmallPass {
  /** A smaller mass or discount factor could make a product underflow. */
  private static final double SMALLEST = 1e-200;

  /** Covers the terms of second order, and the rounding in the bounds themselves. */
  private static final double OUTWARD = 1.001;

  /** The most relative error of a discount factor at which its powers are bounded linearly. */
  private static final double MAX_FACTOR_ERROR = 1e-12;

  /** What becomes of the mass that is on a state at a step. */
  public enum Fate {
    MOVES_ON,
    ARRIVES,
    IS_LOST
  }

  /**
   * A sum, with a bound that is NaN if it is not known, and the sum of the sizes of its terms. The
   * bound is 0 only if all the terms are.
   */
  public record Sum(double value, double bound, double size) {
    static final Sum UNKNOWN = new Sum(Double.NaN, Double.NaN, Double.NaN);

    public Sum plus(Sum other) {
      double total = size + other.size;
      return new Sum(value + other.value, bound + other.bound + 2 * ROUNDOFF * total, total);
    }
  }

  private final SmallRows rows;
  private final int states;
  private double[] masses = new double[0];
  private double[] errors = new double[0];
  private Fate[] fates = new Fate[0];
  private boolean stops;

  /** What the step that is being read earns: its value, its error and its size. */
  private double earned;

  private double doubt;
  private double size;

  public SmallPass(SmallRows rows) {
    this.rows = rows;
    states = rows.states();
  }

  /**
   * Carries a law to the step {@code last}, and says whether all that it met was sure. Mass goes no
   * further than a state where a condition of {@code target} or else of {@code avoided} holds.
   */
  public boolean run(Vector law, int last, StepValues[] target, StepValues[] avoided) {
    int length = (last + 1) * states;
    if (masses.length < length) {
      masses = new double[length];
      errors = new double[length];
      fates = new Fate[length];
    }
    Arrays.fill(masses, 0, length, 0);
    Arrays.fill(errors, 0, length, 0);
    stops = false;
    for (int state = 0; state < states; state++) {
      stops |= !target[state].equals(StepValues.ZERO) || !avoided[state].equals(StepValues.ZERO);
      masses[state] = law.values()[state];
      errors[state] = law.bound(state);
    }
    for (int step = 0; step <= last; step++) {
      if (!take(step, step < last, target, avoided)) {
        return false;
      }
    }
    return true;
  }

  private boolean take(int step, boolean goesOn, StepValues[] target, StepValues[] avoided) {
    for (int state = 0, at = step * states; state < states; state++, at++) {
      if (masses[at] == 0 && errors[at] == 0) {
        continue;
      }
      Fate fate = stops ? fateOf(target[state], avoided[state], step) : Fate.MOVES_ON;
      if (fate == null || !(masses[at] > SMALLEST)) {
        return false;
      }
      fates[at] = fate;
      if (goesOn && fate == Fate.MOVES_ON && !carry(state, step, masses[at], errors[at])) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Fate fateOf(StepValues target, StepValues avoided, int step) {
    if (!target.isKnown(step) || !avoided.isKnown(step)) {
      return null;
    }
    return target.value(step) != 0
        ? Fate.ARRIVES
        : avoided.value(step) != 0 ? Fate.IS_LOST : Fate.MOVES_ON;
  }

  private boolean carry(int state, int step, double mass, double error) {
    if (!rows.isSure(state, step)) {
      return false;
    }
    int next = (step + 1) * states;
    int offset = rows.offset(step);
    for (int move = rows.start[state], end = rows.start[state + 1]; move < end; move++) {
      double weight = rows.values[offset + move];
      if (weight != 0) {
        double slack = rows.errors[offset + move];
        int to = next + rows.targets[move];
        masses[to] += mass * weight;
        errors[to] += error * (weight + slack) + mass * (slack + weight * rows.rounding);
      }
    }
    return true;
  }

  /** The mass on one state at a step. */
  public Sum massOn(int state, int step) {
    int at = step * states + state;
    return new Sum(masses[at], errors[at] * OUTWARD, masses[at]);
  }

  /** The mass that has a fate, over the steps from {@code first} to {@code last}. */
  public Sum massThat(Fate fate, int first, int last) {
    double sum = 0;
    double error = 0;
    for (int at = first * states; at < (last + 1) * states; at++) {
      if (masses[at] != 0 && fates[at] == fate) {
        sum += masses[at];
        error += errors[at] + sum * ROUNDOFF;
      }
    }
    return new Sum(sum, error * OUTWARD, sum);
  }

  /** The mass at a step on the states where a condition has this truth value. */
  public Sum massWhere(StepValues[] condition, boolean truth, int step) {
    earned = doubt = size = 0;
    for (int state = 0, at = step * states; state < states; state++, at++) {
      if (masses[at] != 0 && !condition[state].isKnown(step)) {
        return Sum.UNKNOWN;
      }
      if (masses[at] != 0 && (condition[state].value(step) != 0) == truth) {
        earn(masses[at], errors[at], StepValues.ONE, step);
      }
    }
    return new Sum(earned, doubt * OUTWARD, size);
  }

  /** The mean of a function of the state at a step. */
  public Sum mean(StepValues[] function, int step) {
    read(function, false, step);
    return new Sum(earned, doubt * OUTWARD, size);
  }

  /**
   * The discounted reward of the mass that moves on, over the steps from 0 to {@code last}.
   *
   * @param reward one for each state, or for each move
   * @param firstShare how much of step 0 counts, from 0 to 1
   * @param lastShare how much of the last step counts, if it is not step 0
   */
  public Sum total(
      StepValues[] reward,
      boolean onMoves,
      int last,
      Real factor,
      double firstShare,
      double lastShare) {
    double each = factor.value();
    double drift = factor.bound() / each + ROUNDOFF;
    double discount = 1;
    double sum = 0;
    double error = 0;
    double sizes = 0;
    for (int step = 0; step <= last; step++, discount *= each) {
      if (!(discount > SMALLEST && drift < MAX_FACTOR_ERROR)) {
        return Sum.UNKNOWN;
      }
      double weight = discount * (step == 0 ? firstShare : step == last ? lastShare : 1);
      read(reward, onMoves, step);
      if (doubt != 0) {
        sum += weight * earned;
        sizes += weight * size;
        error += weight * (doubt + size * (step * drift + 2 * ROUNDOFF));
        error += sizes * ROUNDOFF + Double.MIN_NORMAL;
      }
    }
    return new Sum(sum, error * OUTWARD, sizes);
  }

  private void read(StepValues[] reward, boolean onMoves, int step) {
    earned = doubt = size = 0;
    for (int state = 0, at = step * states; state < states; state++, at++) {
      if (masses[at] == 0 || fates[at] != Fate.MOVES_ON) {
        continue;
      }
      if (onMoves) {
        readMoves(reward, state, step, masses[at], errors[at]);
      } else {
        earn(masses[at], errors[at], reward[state], step);
      }
    }
  }

  private void readMoves(StepValues[] reward, int state, int step, double mass, double error) {
    if (!rows.isSure(state, step)) {
      doubt = Double.NaN;
      return;
    }
    for (int move = rows.start[state]; move < rows.start[state + 1]; move++) {
      double weight = rows.values[rows.offset(step) + move];
      if (weight != 0) {
        double slack = rows.errors[rows.offset(step) + move];
        double carried = error * (weight + slack) + mass * (slack + weight * ROUNDOFF);
        earn(mass * weight, carried, reward[move], step);
      }
    }
  }

  private void earn(double mass, double error, StepValues reward, int step) {
    double value = reward.value(step);
    double slack = reward.error(step);
    if (value != 0 || slack != 0) {
      double amount = Math.abs(value);
      earned += mass * value;
      size += mass * amount;
      doubt += error * (amount + slack) + mass * slack;
      doubt += (mass * amount + size) * ROUNDOFF + Double.MIN_NORMAL;
    }
  }
}
