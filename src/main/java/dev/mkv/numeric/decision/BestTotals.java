package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The best totals of one part, with proved bounds, and the choices that attain them.
 *
 * <p>After policy iteration, each reward is replaced by its advantage over the values found. That
 * lowers every policy's total by exactly those values, so another round finds what they missed, in
 * digits that one double could not hold. Where leaving is too rare for that, it starts again with
 * levelled values. A small part for which even those are not enough is solved in fractions.
 */
final class BestTotals {
  private static final int ROUNDS = 4;

  /** The shares of the acceptable error within which neighbours are merged, in the order tried. */
  private static final double[] FLATNESS = {2e-3, 2e-5};

  /** A policy's equations are met this closely, relatively, before ties are looked for. */
  private static final double SETTLED = 1e-13;

  /** The best totals, whose bounds are infinite if nothing was proved. */
  BoundedValues totals;

  /** The bounds hold for every policy that makes only these choices. */
  BitSet best = new BitSet();

  private final Subprocess part;
  private final BoundedValues earnings;
  private final boolean hasBothSigns;
  private final PolicySolver solver;
  private PolicyIteration iteration;

  /** The sum of the rounds' values, and each choice's advantage over it, with its bound. */
  private final double[] sum;

  private final double[] sumErrors;
  private final double[] advantages;
  private final double[] doubts;

  /** The totals of the sizes of the rewards under the latest policy. */
  private final double[] sizes;

  /** The greatest of the bounds, as a share of its size. */
  private double reached = Double.POSITIVE_INFINITY;

  /** Takes what each choice earns, with the worth of its exits. */
  BestTotals(Subprocess part, BoundedValues earnings, boolean hasBothSigns, PolicySolver solver) {
    this.part = part;
    this.earnings = earnings;
    this.hasBothSigns = hasBothSigns;
    this.solver = solver;
    int[] policy = new int[part.size];
    part.lead(policy, new BitSet(), solver.monitor);
    iteration = new PolicyIteration(part, policy, PolicyIteration.Form.TOTAL, solver);
    totals = new BoundedValues(part.size);
    sizes = new double[part.size];
    sum = new double[part.size];
    sumErrors = new double[part.size];
    advantages = new double[part.choices()];
    doubts = new double[part.choices()];
    Arrays.fill(totals.bounds(), Double.POSITIVE_INFINITY);
  }

  /**
   * Solves in doubles.
   *
   * @param aim the relative error that may be added to that of the earnings
   * @param acceptable the added error within which an answer is not worth a slow method
   * @param tie the share of a value within which two choices count as equally good
   */
  void solve(double aim, double acceptable, double tie) {
    restart();
    boolean going = advance();
    if (going && !isSettled()) {
      going = advance();
    }
    if (going) {
      certify(ties(tie, true));
    }
    for (int k = 0; going && k < FLATNESS.length && misses(acceptable); k++) {
      boundByPlateaus(FLATNESS[k] * Math.min(acceptable, 1));
      going = misses(acceptable);
    }
    if (going) {
      refine(aim);
    }
    if (misses(acceptable)) {
      iteration =
          new PolicyIteration(part, iteration.policy, PolicyIteration.Form.LEVELLED_TOTAL, solver);
      restart();
      refine(aim);
    }
    if (best.isEmpty()) {
      Arrays.stream(iteration.policy).forEach(best::set);
      Arrays.setAll(totals.values(), iteration::total);
    }
  }

  private void restart() {
    Arrays.fill(sum, 0);
    Arrays.fill(sumErrors, 0);
    Arrays.fill(doubts, 0);
    System.arraycopy(earnings.values(), 0, advantages, 0, advantages.length);
  }

  /** One round of policy iteration, which is false if it failed. */
  private boolean advance() {
    if (!iteration.optimise(advantages, doubts)) {
      return false;
    }
    shift();
    measure(iteration.fork(), sum);
    return true;
  }

  /** Makes further rounds while the bounds miss their aim. The last allows no ties. */
  private void refine(double aim) {
    double enough = inherited() * (1 + aim) + aim;
    for (int round = 1; round <= ROUNDS && !(reached <= enough) && advance(); round++) {
      certify(ties(0, round < ROUNDS));
    }
  }

  /** Takes the policy's own totals as the lower bounds, and merged plateaus for the upper. */
  private void boundByPlateaus(double flat) {
    double[] upper = MergedStateBound.upperBounds(part, earnings, sum, flat, solver);
    if (upper == null) {
      return;
    }
    double[] least = new double[part.choices()];
    Arrays.setAll(
        least,
        choice ->
            earnings.bounds()[choice] == 0
                ? earnings.values()[choice]
                : Math.nextDown(earnings.values()[choice] - earnings.bounds()[choice]));
    PolicyIteration below = iteration.fork();
    if (below.evaluate(least)) {
      double[] lower = new double[part.size];
      for (int node = 0; node < part.size; node++) {
        double error = below.noise[node] + Real.ROUNDOFF * Math.abs(below.values[node]);
        lower[node] = Math.nextDown(below.values[node] - error * (1 + 8 * Real.ROUNDOFF));
      }
      keepBetween(lower, upper, below.policy);
    }
  }

  private void keepBetween(double[] lower, double[] upper, int[] policy) {
    double[] found = new double[part.size];
    double[] proved = new double[part.size];
    for (int node = 0; node < part.size; node++) {
      found[node] = upper[node] / 2 + lower[node] / 2;
      double half = Math.max(upper[node] - found[node], found[node] - lower[node]);
      proved[node] = half == 0 ? 0 : Math.nextUp(half);
    }
    measure(new PolicyIteration(part, policy.clone(), PolicyIteration.Form.TOTAL, solver), found);
    keepIfBetter(found, proved, BitSets.of(policy));
  }

  /** Whether the bounds add more than this relative error to that of the earnings. */
  boolean misses(double share) {
    return !(reached <= 2 * inherited() + share);
  }

  private double inherited() {
    double share = 0;
    for (int choice = 0; choice < part.choices(); choice++) {
      double size = Math.max(earnings.sizes()[choice], ComputeSettings.SMALLEST);
      share = Math.max(share, earnings.bounds()[choice] / size);
    }
    return share;
  }

  private void shift() {
    double[] found = iteration.values;
    for (int node = 0; node < part.size; node++) {
      sum[node] += iteration.total(node);
      sumErrors[node] +=
          2 * Real.ROUNDOFF * (Math.abs(sum[node]) + Math.abs(iteration.total(node)));
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        double reward = iteration.net(choice, advantages);
        doubts[choice] +=
            part.advantageError(node, choice, reward, found)
                + part.levelError(choice, advantages[choice], iteration.level());
        advantages[choice] = part.advantage(node, choice, reward, found);
      }
    }
  }

  /** Finds the sizes of a policy's totals, which with rewards of one sign are those totals. */
  private void measure(PolicyIteration sizing, double[] found) {
    boolean solved = hasBothSigns && sizing.evaluate(earnings.sizes());
    for (int node = 0; node < part.size; node++) {
      sizes[node] = Math.max(solved ? sizing.total(node) : 0, Math.abs(found[node]));
    }
  }

  private boolean isSettled() {
    for (int node = 0; node < part.size; node++) {
      int own = iteration.policy[node];
      double size = Math.max(sizes[node], ComputeSettings.SMALLEST);
      if (Math.abs(advantages[own]) > SETTLED * size * part.leaving[own]) {
        return false;
      }
    }
    return true;
  }

  /** The policy's choices and, if others are wanted, those that cannot be told from them. */
  private BitSet ties(double tie, boolean others) {
    var tied = new BitSet(part.choices());
    for (int node = 0; node < part.size; node++) {
      int own = iteration.policy[node];
      tied.set(own);
      double window = tie * sizes[node] + 8 * doubts[own] / part.leaving[own];
      for (int choice = part.first[node]; others && choice < part.first[node + 1]; choice++) {
        if (advantages[choice] + 8 * doubts[choice] >= -window * part.leaving[choice]) {
          tied.set(choice);
        }
      }
    }
    return tied;
  }

  private void certify(BitSet tied) {
    double[] excess = new double[part.choices()];
    for (int choice = 0; choice < excess.length; choice++) {
      double doubt = (doubts[choice] + earnings.bounds()[choice]) * (1 + 16 * Real.ROUNDOFF);
      double advantage = tied.get(choice) ? Math.abs(advantages[choice]) : advantages[choice];
      excess[choice] = Math.nextUp(advantage + doubt);
    }
    double[] padding = new double[part.size];
    for (int node = 0; node < part.size; node++) {
      int own = iteration.policy[node];
      padding[node] =
          (Math.abs(advantages[own]) + doubts[own]) / part.leaving[own]
              + 4 * Real.ROUNDOFF * Math.abs(iteration.values[node]);
    }
    double[] proved =
        Certificate.find(
            part,
            excess,
            padding,
            Vectors.largest(sizes) + ComputeSettings.SMALLEST,
            iteration.fork());
    if (proved != null) {
      for (int node = 0; node < part.size; node++) {
        proved[node] = Math.nextUp(proved[node] + sumErrors[node]);
      }
      keepIfBetter(sum, proved, tied);
    }
  }

  private void keepIfBetter(double[] found, double[] proved, BitSet tied) {
    double[] judged = sizesWith(tied);
    double share = 0;
    for (int node = 0; node < part.size; node++) {
      share = Math.max(share, proved[node] / Math.max(judged[node], ComputeSettings.SMALLEST));
    }
    if (share < reached / 2) {
      reached = share;
      best = tied;
      totals = new BoundedValues(found.clone(), proved, judged);
    }
  }

  /** The sizes, raised where one of these choices has a greater one, as a fair bet has. */
  private double[] sizesWith(BitSet tied) {
    double[] raised = sizes.clone();
    for (int node = 0; node < part.size; node++) {
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        if (tied.get(choice)) {
          double rise = part.advantage(node, choice, earnings.sizes()[choice], sizes);
          raised[node] = Math.max(raised[node], sizes[node] + rise / part.leaving[choice]);
        }
      }
    }
    return raised;
  }

  /** Bounds the totals on both sides in fractions, whatever the condition of the equations. */
  void solveInFractions() {
    if (!RealSubprocess.isAffordable(part)
        || !Bounds.finite(new Vector(earnings.values(), 0, earnings.bounds()))) {
      return;
    }
    RealSubprocess exact = RealSubprocess.exactly(part);
    var above = new RealIteration(exact, iteration.policy.clone(), solver);
    if (!above.optimiseTotal(
        RealSubprocess.pushed(part, earnings.values(), earnings.bounds(), 1))) {
      return;
    }
    int[] policy = above.firstAmongBest();
    var below = new RealIteration(exact, policy, solver);
    if (!below.evaluateTotal(
        RealSubprocess.pushed(part, earnings.values(), earnings.bounds(), -1))) {
      return;
    }
    keepBetween(
        Arrays.stream(below.values()).mapToDouble(value -> value.simplest().lower()).toArray(),
        Arrays.stream(above.values()).mapToDouble(value -> value.simplest().upper()).toArray(),
        policy);
  }
}
