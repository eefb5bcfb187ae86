package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;

/**
 * The best long-run mean of an end component, between two proved bounds.
 *
 * <p>For any biases h, no policy's mean is above the greatest advantage over h (Odoni, 1969),
 * because the changes of h have a long-run mean of 0. So the rewards can be replaced by their
 * advantages, rounded up, and solved for again, which makes the upper bound relative even for a
 * tiny mean. The lower bound is the mean of the policy itself.
 */
final class BestMean {
  /** A round can gain some fifteen digits, so these reach the least doubles. */
  private static final int ROUNDS = 30;

  /** It gives up after this many rounds that do not halve the gap between the bounds. */
  private static final int IDLE_ROUNDS = 3;

  private static final double AIM = 0.005;
  private static final double SHARP = 0.05;

  /** Advantages count as equal if they differ by less than this many times their rounding. */
  private static final double TIE = 1000;

  private final Subprocess part;
  private final Vector rewards;
  private final PolicySolver solver;
  private final double tolerance;

  private double upper = Double.NEGATIVE_INFINITY;
  private Achieved achieved;

  /** A policy, the least mean of its closed classes, and the greatest mean size of its rewards. */
  private record Achieved(int[] policy, double lower, double size) {}

  BestMean(Subprocess part, Vector rewards, PolicySolver solver, double tolerance) {
    this.part = part;
    this.rewards = rewards;
    this.solver = solver;
    this.tolerance = tolerance;
    int[] greedy = Arrays.copyOf(part.first, part.size);
    for (int node = 0; node < part.size; node++) {
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        upper = Math.max(upper, raised(rewards.values()[choice], rewards.bound(choice)));
        if (rewards.values()[choice] > rewards.values()[greedy[node]]) {
          greedy[node] = choice;
        }
      }
    }
    achieved = new Achieved(greedy, Double.NEGATIVE_INFINITY, 0);
  }

  int[] policy() {
    return achieved.policy;
  }

  double size() {
    return achieved.size;
  }

  /** A number that covers both the best mean and that of the policy. */
  Real gain() {
    double lower = achieved.lower;
    double middle = lower == upper ? lower : upper / 2 + lower / 2;
    return Bounds.real(
        middle, lower == upper ? 0 : Math.nextUp(Math.max(upper - middle, middle - lower)));
  }

  /** Solves in doubles, and then in fractions if that is needed and allowed. */
  void solve(boolean mayUseFractions) {
    var iteration =
        new PolicyIteration(part, achieved.policy.clone(), PolicyIteration.Form.MEAN, solver);
    achieved = judged(achieved.policy);
    double[] advantages = new double[part.choices()];
    Arrays.setAll(advantages, choice -> raised(rewards.values()[choice], rewards.bound(choice)));
    double[] slack = new double[part.choices()];
    double[] windows = new double[part.choices()];
    var taken = new BoundedSum();
    int idle = 0;
    double gap = Double.POSITIVE_INFINITY;
    for (int round = 0; round < ROUNDS && idle < IDLE_ROUNDS && !isWithin(AIM); round++) {

      if (!iteration.optimise(advantages, slack)) {
        break;
      }
      taken.add(iteration.level(), 0);
      double most = shift(iteration, advantages, slack);
      Arrays.setAll(windows, choice -> Math.max(windows[choice], TIE * slack[choice]));
      Arrays.fill(slack, 0);
      double bound = raised(raised(taken.value(), taken.bound()), most);
      upper = bound < upper ? bound : upper;
      consider(iteration.policy.clone(), firstTied(iteration.policy, advantages, windows));
      idle += bound - achieved.lower < gap / 2 ? 0 : 1;
      gap = bound - achieved.lower;
    }
    if (mayUseFractions && !isWithin(SHARP) && RealSubprocess.isAffordable(part)) {
      var exact = new RealIteration(RealSubprocess.exactly(part), iteration.policy, solver);
      exact.optimiseMean(
          RealSubprocess.pushed(
              part, rewards.values(), Vectors.absoluteErrors(rewards).values(), 1));
      upper = Math.min(upper, exact.gain().simplest().upper());
      achieved = judged(exact.firstAmongBest());
    }
  }

  private static double raised(double value, double by) {
    return by == 0 ? value : Math.nextUp(value + by);
  }

  private boolean isWithin(double share) {
    return upper - achieved.lower
        <= share * tolerance * Math.max(achieved.size, ComputeSettings.SMALLEST);
  }

  /** Replaces rewards by bounds on their advantages, notes the errors, and gives the greatest. */
  private double shift(PolicyIteration iteration, double[] advantages, double[] errors) {
    double most = Double.NEGATIVE_INFINITY;
    for (int node = 0; node < part.size; node++) {
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        double reward = iteration.net(choice, advantages);
        errors[choice] = part.advantageError(node, choice, reward, iteration.values);
        advantages[choice] =
            raised(part.advantage(node, choice, reward, iteration.values), errors[choice]);
        most = Math.max(most, advantages[choice]);
      }
    }
    return most;
  }

  private int[] firstTied(int[] policy, double[] advantages, double[] windows) {
    int[] earliest = Arrays.copyOf(part.first, part.size);
    for (int node = 0; node < part.size; node++) {
      double least = advantages[policy[node]] - windows[policy[node]];
      while (advantages[earliest[node]] + windows[earliest[node]] < least) {
        earliest[node]++;
      }
    }
    return earliest;
  }

  /** Keeps the policy of earlier choices, unless it proves to be worse. */
  private void consider(int[] found, int[] earlier) {
    achieved = judged(earlier);
    if (!isWithin(AIM) && !Arrays.equals(found, earlier)) {
      Achieved other = judged(found);
      achieved = other.lower > achieved.lower ? other : achieved;
    }
  }

  private Achieved judged(int[] policy) {
    PolicyChain chain = solver.chain(part, policy);
    double lower = Double.POSITIVE_INFINITY;
    double size = 0;
    for (int[] closed : chain.closedClasses()) {
      Vector law = chain.law(closed);
      var mean = new BoundedSum();
      double sizes = 0;
      for (int k = 0; k < closed.length; k++) {
        int choice = policy[closed[k]];
        double reward = rewards.values()[choice];
        mean.addProduct(law.values()[k], law.bound(k), reward, rewards.bound(choice));
        sizes += law.values()[k] * Math.abs(reward);
      }
      lower = Math.min(lower, -raised(-mean.value(), mean.bound()));
      size = Math.max(size, sizes);
    }
    return new Achieved(policy, lower, size);
  }
}
