package dev.mkv.numeric.analysis;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.solve.LinearSystem;
import dev.mkv.numeric.solve.PassageVariance;
import dev.mkv.numeric.solve.RightHandSide;
import dev.mkv.numeric.solve.Solution;
import dev.mkv.numeric.solve.Solver;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The problem of reaching a target while avoiding some states, solved for every start at once.
 *
 * <p>The graph shows from where the target is reached with probability 1, and from where it cannot
 * be reached. The remaining states are solved for when they are asked about. Answers have bounds,
 * but are not yet checked against the tolerance.
 */
final class ReachAvoid {
  /** A variance of this share of the second moment has lost few digits to the subtraction. */
  private static final double LITTLE_CANCELLED = 0.01;

  private final BitSet target;
  private final BitSet avoided;
  private final FiniteChain chain;

  private final Solver solver;
  private final Components components;
  private final BitSet canHit;
  private final BitSet hopeless;
  private final BitSet canMiss;

  private @Nullable Solution hit;
  private @Nullable Solution miss;
  private @Nullable Solution mean;
  private @Nullable Solution halfSquare;
  private @Nullable PassageVariance spread;
  private @Nullable Solution discounted;
  private Real discount = Rational.ZERO;

  ReachAvoid(ChainAnalysis analysis, BitSet target, BitSet avoided) {
    this.target = target;
    this.avoided = avoided;
    chain = analysis.chain();

    solver = analysis.solver();
    components = analysis.componentsStopping(BitSets.union(target, avoided));
    canHit = components.leadingTo(target);
    hopeless = BitSets.complement(canHit, chain.size());
    canMiss = components.leadingTo(hopeless);
  }

  boolean isFor(BitSet otherTarget, BitSet otherAvoided) {
    return target.equals(otherTarget) && avoided.equals(otherAvoided);
  }

  boolean canHit(InitialLaw start) {
    return meets(start, canHit);
  }

  boolean canMiss(InitialLaw start) {
    return meets(start, canMiss);
  }

  /** The probability of ever being in the target. */
  Real hit(InitialLaw start) {
    if (!canMiss(start)) {
      return Rational.ONE;
    }
    Real direct = hitDirectly(start);
    return Tolerance.nearlySure(direct) ? Tolerance.sharper(direct, missDirectly(start)) : direct;
  }

  Real miss(InitialLaw start) {
    if (!canHit(start)) {
      return Rational.ONE;
    }
    Real direct = missDirectly(start);
    return Tolerance.nearlySure(direct) ? Tolerance.sharper(direct, hitDirectly(start)) : direct;
  }

  private Real hitDirectly(InitialLaw start) {
    if (!canHit(start)) {
      return Rational.ZERO;
    }
    if (hit == null) {
      hit = inDoubt().chance(BitSets.difference(canHit, canMiss));
    }
    return average(hit, start);
  }

  private Real missDirectly(InitialLaw start) {
    if (!canMiss(start)) {
      return Rational.ZERO;
    }
    if (miss == null) {
      miss = inDoubt().chance(hopeless);
    }
    return average(miss, start);
  }

  /** The mean time, from a start that cannot miss. */
  Real mean(InitialLaw start) {
    return average(means(), start);
  }

  /** The variance of the time, from a start that cannot miss. */
  Real variance(InitialLaw start) {
    Real average = mean(start);
    if (halfSquare == null) {
      halfSquare = onTheWay().total(means().asReward());
    }
    // The total of the mean time left is E[T^2 / 2], or E[T (T + 1) / 2] in steps.
    Real square = average(halfSquare, start).times(Real.of(2));
    Real byMoments =
        (chain.time() == TimeKind.DISCRETE ? square.minus(average) : square)
            .minus(average.times(average));
    if (square instanceof Augmented
        || byMoments instanceof Augmented
        || (solver.isSharp(byMoments) && byMoments.value() >= LITTLE_CANCELLED * square.value())) {
      return byMoments;
    }
    if (spread == null) {
      spread =
          new PassageVariance(
              onTheWay(), means(), chain.time() == TimeKind.DISCRETE ? chain.stays() : null);
    }
    Real byJumps = spread.variance(start.states(), Vector.of(start.masses())).orElse(byMoments);
    return byJumps.bound() <= byMoments.bound() || byMoments.signum() < 0 ? byJumps : byMoments;
  }

  /** The probability of reaching the target before being killed at this positive rate. */
  Real survive(InitialLaw start, Real killing) {
    if (discounted == null
        || killing instanceof Augmented
        || discount instanceof Augmented
        || killing.isExact()
        || killing.value() != discount.value()
        || killing.bound() != discount.bound()) {
      discounted =
          solver.system(components, BitSets.difference(canHit, target), killing).chance(target);
      discount = killing;
    }
    return average(discounted, start);
  }

  /** The system on the states outside the target from which it is reached with probability 1. */
  LinearSystem onTheWay() {
    return solver.system(
        components, BitSets.difference(BitSets.difference(canHit, canMiss), target), Rational.ZERO);
  }

  /** The system on the states from which the target can be both hit and missed. */
  private LinearSystem inDoubt() {
    return solver.system(components, BitSets.difference(canMiss, hopeless), Rational.ZERO);
  }

  private Solution means() {
    if (mean == null) {
      mean = onTheWay().total(RightHandSide.TIME);
    }
    return mean;
  }

  private static Real average(Solution solution, InitialLaw start) {
    return solution.average(start.states(), start.masses());
  }

  private static boolean meets(InitialLaw start, BitSet states) {
    for (int state : start.states()) {
      if (states.get(state)) {
        return true;
      }
    }
    return false;
  }
}
