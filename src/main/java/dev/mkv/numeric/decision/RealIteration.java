package dev.mkv.numeric.decision;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Policy iteration on a part in {@link Real} numbers. A choice is changed only for one that is
 * proved to be better, so in fractions it ends at the exact optimum.
 */
final class RealIteration {
  private final RealSubprocess part;
  private final Subprocess shape;
  private final int[] policy;
  private final PolicySolver solver;
  private final Real[] advantages;
  private Real[] values = {};
  private Real gain = Rational.ZERO;

  /** Takes over a policy to start from, which for a total must surely leave the part. */
  RealIteration(RealSubprocess part, int[] policy, PolicySolver solver) {
    this.part = part;
    this.policy = policy;
    this.solver = solver;
    shape = part.shape();
    advantages = Vectors.zeros(shape.choices());
  }

  int[] policy() {
    return policy;
  }

  /** The totals, or for a mean the biases. */
  Real[] values() {
    return values;
  }

  Real gain() {
    return gain;
  }

  /** Finds the best totals, and is false if a cycle gains, so that there are none. */
  boolean optimiseTotal(Real[] rewards) {
    while (evaluateTotal(rewards)) {
      if (!improve(rewards)) {
        return true;
      }
    }
    return false;
  }

  /** Finds the totals of the policy, and is false if it may never leave. */
  boolean evaluateTotal(Real[] rewards) {
    PolicyChain chain = solver.chain(part.movesOf(policy));
    if (!chain.leaves()) {
      return false;
    }
    values = totals(chain, node -> rewards[policy[node]]);
    return true;
  }

  /** Finds the best mean of an end component, keeping one closed class in each policy. */
  void optimiseMean(Real[] rewards) {
    int[] before = policy.clone();
    do {
      PolicyChain plain = solver.chain(shape, policy);
      int[] closed = PolicyIteration.improved(plain.closedClasses(), policy, before).get(0);
      shape.lead(policy, plain.leadingTo(closed), solver.monitor);
      before = policy.clone();
      boolean isExact = part.arithmetic() == NumberKind.EXACT;
      evaluateMean(rewards, isExact ? closed[0] : plain.busiest(closed, plain.law(closed)));
    } while (improve(rewards));
  }

  /** The mean is the reward of a round trip from the anchor, over its duration. */
  private void evaluateMean(Real[] rewards, int anchor) {
    PolicyChain chain = solver.chain(part.movesOf(policy));
    chain.stopAt(anchor);
    Real one = part.arithmetic().kept(Rational.ONE);
    Real[] earned = totals(chain, node -> rewards[policy[node]]);
    Real[] times = totals(chain, node -> one);
    int own = policy[anchor];
    gain =
        part.advantage(anchor, own, rewards[own], earned)
            .dividedBy(part.advantage(anchor, own, one, times));
    values = new Real[shape.size];
    Arrays.setAll(values, node -> earned[node].minus(gain.times(times[node])));
  }

  private Real[] totals(PolicyChain chain, IntFunction<Real> reward) {
    Vector side =
        Vector.of(shape.size + 1, node -> node < shape.size ? reward.apply(node) : Rational.ZERO);
    Real[] totals = new Real[shape.size];
    if (part.arithmetic() == NumberKind.EXACT) {
      Arrays.setAll(totals, chain.totals(side)::get);
    } else {
      Vector gained = chain.totals(Vectors.gains(side));
      Vector lost = chain.totals(Vectors.losses(side));
      Arrays.setAll(totals, node -> gained.finite(node).minus(lost.finite(node)));
    }
    return totals;
  }

  private boolean improve(Real[] rewards) {
    boolean changed = false;
    for (int node = 0; node < shape.size; node++) {
      solver.monitor.progress("improving the policy", Double.NaN);
      int own = policy[node];
      for (int choice = shape.first[node]; choice < shape.first[node + 1]; choice++) {
        advantages[choice] =
            choice == own
                ? Rational.ZERO
                : part.advantage(node, choice, rewards[choice].minus(gain), values);
      }
      for (int choice = shape.first[node]; choice < shape.first[node + 1]; choice++) {
        if (sign(advantages[choice]) > 0
            && (policy[node] == own
                || sign(advantages[choice].minus(advantages[policy[node]])) > 0)) {
          policy[node] = choice;
          changed = true;
        }
      }
    }
    return changed;
  }

  /** The sign, or 0 if it is not known. */
  private static int sign(Real number) {
    return number.hasSign() ? number.signum() : 0;
  }

  /** Whether a choice is not proved to be worse than the policy's. */
  boolean isTied(int choice) {
    return sign(advantages[choice]) == 0;
  }

  int[] firstAmongBest() {
    int[] earliest = Arrays.copyOf(shape.first, shape.size);
    for (int node = 0; node < shape.size; node++) {
      while (!isTied(earliest[node])) {
        earliest[node]++;
      }
    }
    return earliest;
  }

  /** Fails unless the policy is the best for all values of the unknowns. */
  void requireSettled() {
    for (Real advantage : advantages) {
      if (!advantage.hasSign()) {
        throw NumberKind.undecided(advantage);
      }
    }
  }

  /** Whether a tied choice surely has another slope than the policy's. */
  boolean hasKink() {
    return IntStream.range(0, advantages.length)
        .anyMatch(choice -> isTied(choice) && NumberKind.isSloped(advantages[choice]));
  }

  /** For each tied choice a bound on the slope of its advantage, and 0 for the others. */
  double[] slopesOfTies() {
    double[] slopes = new double[advantages.length];
    Arrays.setAll(slopes, choice -> isTied(choice) ? NumberKind.steepest(advantages[choice]) : 0);
    return slopes;
  }
}
