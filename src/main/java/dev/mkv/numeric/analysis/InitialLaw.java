package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Where a chain starts: distinct states in rising order, with positive masses that sum to 1. */
public record InitialLaw(int[] states, List<Real> masses) {
  public static InitialLaw at(int state) {
    return new InitialLaw(new int[] {state}, List.of(Rational.ONE));
  }

  /** The start whose masses are in proportion to these, of which some are positive. */
  static InitialLaw proportionalTo(Vector weights) {
    int[] states = Vectors.support(weights).stream().toArray();
    if (states.length == 1) {
      return at(states[0]);
    }
    Real total = Pointwise.sum(weights);
    if (total.mayVanish()) {
      throw new Failure(
          "these states are too rare to be weighed against each other: their share of the long run"
              + " is below the range of a real",
          "name a single state, or likelier ones");
    }
    List<Real> masses = new ArrayList<>();
    for (int state : states) {
      masses.add(weights.get(state).dividedBy(total));
    }
    return new InitialLaw(states, masses);
  }

  /** Its mass at each state of a chain of this size. */
  Vector spread(int size) {
    return Pointwise.placed(Vector.of(masses), states, size);
  }

  /** The mean of a function of the state. */
  Real mean(Vector function) {
    return function.select(states).dot(Vector.of(masses));
  }

  /** Its mass on some states, as exact as the masses are. */
  Real massOn(IntPredicate wanted) {
    Real sum = Rational.ZERO;
    for (int k = 0; k < states.length; k++) {
      sum = wanted.test(states[k]) ? sum.plus(masses.get(k)) : sum;
    }
    return sum;
  }

  /** This law without the augmentation of its masses. */
  InitialLaw plain() {
    return new InitialLaw(states, masses.stream().map(Real::plain).toList());
  }

  boolean isExact() {
    return Augmented.among(masses) instanceof ExactReal;
  }

  boolean isSameAs(InitialLaw other) {
    return Arrays.equals(states, other.states) && masses.equals(other.masses);
  }

  /** Whether its masses are augmented. */
  boolean isAugmented() {
    return Augmented.among(masses) != null;
  }
}
