package dev.mkv.numeric.decision;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Proves how far some values can be from the best totals of a part.
 *
 * <p>Let each choice have an excess that is at least its advantage over the values x. If the
 * advantage of every choice over a vector d, with its excess as its reward, is negative, then x + d
 * is a super-solution of Bellman's equation, and no policy that leaves gains more. If a choice's
 * excess is at least the size of its advantage, then x - d is a sub-solution for it, so a policy of
 * such choices leaves and gains at least that. The vector d is found by policy iteration, with a
 * little added to each excess, and is then checked with every rounding counted.
 */
final class Certificate {
  private static final int ATTEMPTS = 4;

  /** What is added for each move where all else is 0, which is far above any underflow. */
  private static final double LEAST_PADDING = 1e-316;

  private final Subprocess part;
  private final double[] excess;

  private Certificate(Subprocess part, double[] excess) {
    this.part = part;
    this.excess = excess;
  }

  /**
   * The vector d, or null if none was found.
   *
   * @param search starts from a good policy, and is changed
   * @param padding for each node, about the noise in the excess of a move from it
   * @param useless a size of d at which the search is given up
   */
  static double @Nullable [] find(
      Subprocess part, double[] excess, double[] padding, double useless, PolicyIteration search) {
    return new Certificate(part, excess).find(padding, useless, search);
  }

  private double @Nullable [] find(double[] padding, double useless, PolicyIteration search) {
    double[] rewards = new double[excess.length];
    double[] slack = new double[excess.length];
    pad(padding, search, 0, rewards, slack);
    if (!search.evaluate(rewards)) {
      return null;
    }
    double share = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (holds(search)) {
        return bounds(search);
      }
      share = Math.max(16 * share, 8 * noiseShare(search, rewards, attempt > 0));
      pad(padding, search, share, rewards, slack);
      if (!search.optimise(rewards, slack, useless)) {
        return null;
      }
    }
    return holds(search) ? bounds(search) : null;
  }

  private double[] bounds(PolicyIteration search) {
    double[] bounds = new double[part.size];
    Arrays.setAll(bounds, node -> Math.nextUp(search.total(node)));
    return bounds;
  }

  private void pad(
      double[] padding, PolicyIteration last, double share, double[] rewards, double[] slack) {
    for (int node = 0; node < part.size; node++) {
      double added = padding[node] + share * Math.abs(last.values[node]) + LEAST_PADDING;
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        double own =
            added * part.leaving[choice]
                + share * part.exit[choice] * Math.abs(last.level())
                + LEAST_PADDING;
        rewards[choice] = excess[choice] + own;
        slack[choice] = own / 4;
      }
    }
  }

  /**
   * The share of a value by which its equation may be out. After a failed attempt that includes the
   * noise, behind which a better choice can hide from the search.
   */
  private double noiseShare(PolicyIteration search, double[] rewards, boolean afterFailure) {
    double share = 2 * Real.ROUNDOFF;
    for (int node = 0; node < part.size; node++) {
      int choice = search.policy[node];
      double out = part.advantage(node, choice, search.net(choice, rewards), search.values);
      double noise = Math.abs(out) / part.leaving[choice] + (afterFailure ? search.noise[node] : 0);
      double size =
          Math.abs(search.values[node]) + Math.abs(rewards[choice]) / part.leaving[choice];
      share = Math.max(share, noise / (size + ComputeSettings.SMALLEST));
    }
    return share;
  }

  private boolean holds(PolicyIteration search) {
    for (int node = 0; node < part.size; node++) {
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        double reward = search.net(choice, excess);
        double error =
            part.advantageError(node, choice, reward, search.values)
                + part.levelError(choice, excess[choice], search.level());
        if (!(part.advantage(node, choice, reward, search.values) < -error)) {
          return false;
        }
      }
    }
    return true;
  }
}
