package dev.mkv.numeric.solve;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The variance of the time to leave a system's unknown states, without E[T^2] - E[T]^2.
 *
 * <p>With m the mean, m(X) plus the time spent is a martingale, so the variance is the expected sum
 * of its squared jumps. Those are differences of m, which must therefore be known far better than
 * one solve gives it. So m is written as g + late - early. The guess g is the computed mean, taken
 * as exact, and the other two are the totals of the positive and negative parts of its drift. In
 * discrete time a guess close to a whole number is rounded, so that a certain time has no drift and
 * a variance of exactly 0.
 */
public final class PassageVariance {
  private static final double NEARLY_WHOLE = 1e-6;

  private final Moves moves;
  private final @Nullable Vector stays;
  private final Solution mean;
  private final Solution late;
  private final Solution early;
  private final Solution variance;
  private final BoundedSum jump = new BoundedSum();
  private final BoundedSum square = new BoundedSum();

  /** The time that a move itself takes: a step, or none in continuous time. */
  private final double moveTime;

  /**
   * Starts from {@code mean}, the system's total of {@link RightHandSide#TIME}.
   *
   * @param stays the probabilities of staying, or null in continuous time
   */
  public PassageVariance(LinearSystem system, Solution mean, @Nullable Vector stays) {
    this.moves = system.moves;
    this.stays = stays;
    this.mean = mean;
    moveTime = stays == null ? 0 : 1;
    late = system.total(new Drift(1));
    early = system.total(new Drift(-1));
    variance = system.total(new SquaredJumps());
  }

  /**
   * The mean of the variances from each start, plus the variance of their means. It is empty if it
   * overflows or cannot be bounded.
   */
  public Optional<Real> variance(int[] starts, Vector masses) {
    for (Solution solution : List.of(mean, late, early, variance)) {
      solution.cover(starts);
    }
    var offset = new BoundedSum();
    for (int k = 1; k < starts.length; k++) {
      meanJump(starts[0], starts[k], 0);
      offset.addProduct(masses.values()[k], masses.bound(k), jump.value(), jump.bound());
    }
    var total = new BoundedSum();
    for (int k = 0; k < starts.length; k++) {
      meanJump(starts[0], starts[k], 0);
      jump.add(-offset.value(), offset.bound());
      addSquaredJump(total, masses.values()[k], masses.bound(k));
      total.addProduct(
          masses.values()[k],
          masses.bound(k),
          variance.value(starts[k]),
          variance.bound(starts[k]));
    }
    return Double.isFinite(total.value() + total.bound())
        ? Optional.of(total.real())
        : Optional.empty();
  }

  private double guess(int state) {
    double value = mean.value(state);
    double whole = Math.rint(value);
    boolean near = Math.abs(value - whole) <= NEARLY_WHOLE + mean.bound(state);
    return stays != null && near ? whole : value;
  }

  /** Sets {@link #jump} to the change in the guess, plus a time. */
  private void guessJump(int state, int next, double time) {
    jump.clear();
    jump.add(guess(next), 0);
    jump.add(-guess(state), 0);
    jump.add(time, 0);
  }

  /** Sets {@link #jump} to the change in the mean, plus a time. */
  private void meanJump(int state, int next, double time) {
    guessJump(state, next, time);
    if (next != state) {
      jump.add(late.value(next), late.bound(next));
      jump.add(-late.value(state), late.bound(state));
      jump.add(-early.value(next), early.bound(next));
      jump.add(early.value(state), early.bound(state));
    }
  }

  private void addSquaredJump(BoundedSum sum, double weight, double weightBound) {
    square.clear();
    square.addProduct(jump.value(), jump.bound(), jump.value(), jump.bound());
    sum.addProduct(weight, weightBound, square.value(), square.bound());
  }

  private void addStay(BoundedSum sum, int state) {
    if (stays != null) {
      sum.add(stays.values()[state], stays.bound(state));
    }
  }

  /** The part of the guess's drift that has one sign. */
  private final class Drift implements RightHandSide {
    private final int sign;
    private final BoundedSum drift = new BoundedSum();

    Drift(int sign) {
      this.sign = sign;
    }

    @Override
    public void addTo(BoundedSum sum, int state) {
      drift.clear();
      drift.add(1 - moveTime, 0);
      addStay(drift, state);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        guessJump(state, moves.target()[move], moveTime);
        drift.addProduct(moves.weight()[move], moves.bound(move), jump.value(), jump.bound());
      }
      double part = sign * drift.value();
      if (!(part <= -drift.bound())) {
        sum.add(Math.max(0, part), drift.bound());
      }
    }
  }

  private final class SquaredJumps implements RightHandSide {

    @Override
    public void addTo(BoundedSum sum, int state) {
      addStay(sum, state);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        meanJump(state, moves.target()[move], moveTime);
        addSquaredJump(sum, moves.weight()[move], moves.bound(move));
      }
    }
  }
}
