package dev.mkv.numeric.solve;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.Optional;

/**
 * The stationary law of a reversible chain, in time linear in its moves.
 *
 * <p>The masses follow from detailed balance along a spanning tree. They are exactly stationary
 * once each state's moves to earlier states change by some small share, and by the Markov chain
 * tree theorem twice the sum of those shares bounds the error.
 */
public final class DetailedBalance {
  private final Moves moves;

  /** Each mass is {@code fraction * 2^exponent}, so that none underflows on the way. */
  private final double[] fraction;

  private final long[] exponent;

  /** The largest share by which two opposite flows were seen to differ. */
  private double imbalance;

  private DetailedBalance(Moves moves) {
    this.moves = moves;
    fraction = new double[moves.size()];
    exponent = new long[moves.size()];
  }

  /** The law of an irreducible chain, if detailed balance proves it to this relative error. */
  static Optional<Vector> law(Moves moves, double mostError) {
    for (int move = moves.start()[0]; move < moves.start()[1]; move++) {
      if (moves.find(moves.target()[move], 0) < 0) {
        return Optional.empty();
      }
    }
    return new DetailedBalance(moves).search(mostError);
  }

  /**
   * The masses of a chain in which every move has one back, and no cycle is heavier one way round
   * than its weights' errors explain. A faint weight has no known size, so it balances any other.
   */
  public static Optional<DetailedBalance> of(Moves moves) {
    var balance = new DetailedBalance(moves);
    int[] queue = new int[moves.size()];
    int[] depth = new int[moves.size()];
    for (int root = 0; root < queue.length; root++) {
      if (balance.fraction[root] == 0 && !balance.holdsFrom(root, queue, depth)) {
        return Optional.empty();
      }
    }
    return Optional.of(balance);
  }

  /** The largest share by which two opposite flows differ, but for three roundings. */
  public double imbalance() {
    return imbalance;
  }

  /** The masses to the power of 1 or 1/2, scaled so that the largest is near 1. */
  public double[] masses(boolean roots) {
    long largest = Arrays.stream(exponent).max().orElseThrow();
    double[] masses = new double[fraction.length];
    for (int state = 0; state < masses.length; state++) {
      long power = exponent[state] - largest;
      masses[state] =
          roots
              ? shifted(Math.sqrt(shifted(fraction[state], power & 1)), power >> 1)
              : shifted(fraction[state], power);
    }
    return masses;
  }

  private boolean holdsFrom(int root, int[] queue, int[] depth) {
    double slack = 2.1 * (moves.error() + 2 * ROUNDOFF);
    queue[0] = root;
    fraction[root] = 1;
    for (int head = 0, tail = 1; head < tail; head++) {
      int state = queue[head];
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int next = moves.target()[move];
        int back = moves.find(next, state);
        if (back < 0) {
          return false;
        }
        if (Math.min(moves.weight()[move], moves.weight()[back]) == Moves.FAINT) {
          continue;
        }
        if (fraction[next] == 0) {
          queue[tail++] = next;
          depth[next] = depth[state] + 1;
        }
        double excess = balance(state, next, moves.weight()[move], moves.weight()[back]);
        if (excess > slack * (depth[state] + depth[next] + 1)) {
          return false;
        }
        imbalance = Math.max(imbalance, excess);
      }
    }
    return true;
  }

  private Optional<Vector> search(double mostError) {
    int[] queue = new int[moves.size()];
    fraction[0] = 1;
    double change = 0;
    for (int head = 0, tail = 1; head < tail; head++) {
      int state = queue[head];
      double worst = 0;
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int next = moves.target()[move];
        int back = moves.find(next, state);
        if (back < 0 || moves.weight()[move] == Moves.FAINT) {
          return Optional.empty();
        }
        if (fraction[next] == 0) {
          queue[tail++] = next;
        }
        worst = Math.max(worst, balance(state, next, moves.weight()[move], moves.weight()[back]));
      }
      change += worst + 4 * ROUNDOFF + moves.error();
      if (!(2 * change <= Math.min(mostError, 0.01))) {
        return Optional.empty();
      }
    }
    return Optional.of(
        Bounds.normalised(new Vector(masses(false), StrictMath.expm1(2.1 * change))));
  }

  /** Gives {@code next} its mass if it has none, and the share by which the two flows differ. */
  private double balance(int state, int next, double there, double back) {
    int thereExponent = Math.getExponent(there);
    int backExponent = Math.getExponent(back);
    double balanced =
        fraction[state] * Math.scalb(there, -thereExponent) / Math.scalb(back, -backExponent);
    long power = exponent[state] + thereExponent - backExponent;
    if (fraction[next] == 0) {
      fraction[next] = Math.scalb(balanced, -Math.getExponent(balanced));
      exponent[next] = power + Math.getExponent(balanced);
    }
    return Math.abs(shifted(balanced / fraction[next], power - exponent[next]) - 1);
  }

  private static double shifted(double value, long power) {
    return Math.scalb(value, (int) Math.max(-2000, Math.min(2000, power)));
  }
}
