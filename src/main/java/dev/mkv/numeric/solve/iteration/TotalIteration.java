package dev.mkv.numeric.solve.iteration;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;

/**
 * Solves A x = b on one component, for A = diag(moves out + exit) - moves and b not negative.
 *
 * <p>The inverse of A is not negative, so any v with A v at least |b - A x| bounds the error of x.
 * The cover v is chosen in proportion to x, which makes the bound relative for small entries too.
 */
public final class TotalIteration {
  private static final int MAX_PASSES = 8;

  /** Each pass tells entries from 0 that are down to this share of their last scale. */
  private static final double RESOLVED = 1e-8;

  private static final double SMALLEST_SCALE = 1e-280;

  /** A solution covers its own error if no state earns less than this share of another a jump. */
  private static final double OWN_COVER = 1e-3;

  private static final double COVER_REDUCTION = 1e-4;
  private static final double MARGIN = 0.1;

  private final int size;
  private final double[] leaving;
  private final Krylov krylov;
  private final Residual residual;

  /** A stall is the fault of the matrix, so it is not tried again. */
  private boolean stalled;

  public TotalIteration(Moves moves, double[] exit, Monitor monitor) {
    size = moves.size();
    krylov = new Krylov(moves, exit, size, monitor);
    residual = new Residual(moves, exit);
    leaving = moves.leaving();
    Arrays.setAll(leaving, state -> leaving[state] + exit[state]);
  }

  /**
   * Tries for a relative error of {@code aim} in every entry, and gives what it reached, which may
   * be an infinite bound. The right-hand side is exact, and not all 0.
   */
  public Vector solve(double[] side, double aim) {
    double[] x = new double[size];
    double[] scale = new double[size];
    double[] bounds = new double[size];
    Arrays.fill(bounds, Double.POSITIVE_INFINITY);
    stalled = stalled || !findScale(side, x, scale);
    if (!stalled) {
      double[] cover = coversItself(side) ? x.clone() : cover(scale);
      refine(side, x, scale, cover, aim, bounds);
    }
    for (int i = 0; i < size; i++) {
      x[i] = x[i] > 0 && x[i] < Double.POSITIVE_INFINITY ? x[i] : 0;
    }
    return new Vector(x, 0, bounds);
  }

  /** Solves until the size of every entry is known, or passes run out; false if it stalls. */
  private boolean findScale(double[] side, double[] x, double[] scale) {
    Arrays.fill(scale, Math.max(mostAJump(side), SMALLEST_SCALE));
    boolean unresolved = true;
    for (int pass = 0; unresolved && pass < MAX_PASSES; pass++) {
      residual.compute(side, x);
      if (!correct(x, scale, pass == 0 ? Krylov.DEEPEST : RESOLVED * MARGIN)) {
        return false;
      }
      unresolved = false;
      for (int i = 0; i < size; i++) {
        double floor = Math.max(RESOLVED * scale[i], SMALLEST_SCALE);
        unresolved |= x[i] < floor && floor > SMALLEST_SCALE;
        scale[i] = Math.max(Math.abs(x[i]), floor);
      }
    }
    return true;
  }

  private boolean coversItself(double[] side) {
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < size; i++) {
      least = Math.min(least, side[i] / leaving[i]);
    }
    return least >= OWN_COVER * mostAJump(side);
  }

  private double mostAJump(double[] side) {
    double most = 0;
    for (int i = 0; i < size; i++) {
      most = Math.max(most, side[i] / leaving[i]);
    }
    return most;
  }

  /** Solves for the scale earned at each jump, until no equation is out by more than half. */
  private double[] cover(double[] scale) {
    double[] side = new double[size];
    Arrays.setAll(side, i -> leaving[i] * scale[i]);
    double[] cover = new double[size];
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      residual.compute(side, cover);
      if (worstShare(side) <= 0.5 || !correct(cover, scale, COVER_REDUCTION)) {
        break;
      }
    }
    return cover;
  }

  /** Improves x while that helps, and writes its bounds if the cover is one. */
  private void refine(
      double[] side, double[] x, double[] scale, double[] cover, double aim, double[] bounds) {
    double[] covered = new double[size];
    residual.compute(covered, cover);
    double jumps = 0;
    for (int i = 0; i < size; i++) {
      covered[i] = -residual.values[i] - residual.bounds[i];
      jumps = Math.max(jumps, cover[i] / scale[i]);
      if (!(covered[i] > 0)) {
        return;
      }
    }
    double share = Double.POSITIVE_INFINITY;
    for (int pass = 0; ; pass++) {
      residual.compute(side, x);
      double before = share;
      share = worstShare(covered);
      if (pass == MAX_PASSES || share * jumps <= aim || !(share < before / 2)) {
        break;
      }
      correct(x, scale, Math.max(Krylov.DEEPEST, MARGIN * aim / (share * jumps)));
    }
    for (int i = 0; share < Double.POSITIVE_INFINITY && i < size; i++) {
      bounds[i] = Math.nextUp(share * cover[i]);
    }
  }

  /** The most that an entry of the residual can be, as a share of these positive sizes. */
  private double worstShare(double[] sizes) {
    double worst = Double.MIN_NORMAL;
    for (int i = 0; i < size; i++) {
      worst = Math.max(worst, (Math.abs(residual.values[i]) + residual.bounds[i]) / sizes[i]);
    }
    return worst * (1 + 8 * ROUNDOFF);
  }

  /** Adds the correction that the residual calls for; false if the iteration stalled. */
  private boolean correct(double[] x, double[] scale, double reduction) {
    double reached = krylov.solve(residual.values, scale, reduction);
    for (int i = 0; i < size; i++) {
      x[i] += residual.values[i];
    }
    return reached <= Math.sqrt(reduction);
  }
}
