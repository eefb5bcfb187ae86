package dev.mkv.numeric.solve.elimination;

import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns the results of an elimination into doubles, with bounds that cover every error. */
final class BoundedFactorisation implements Factorisation {
  /** Half a unit in the last place, with room for the terms of second order. */
  private static final double ROUNDING = 1.01 * 0x1p-53;

  /** Below this, an entry or its relative bound can lose bits to underflow. */
  private static final double TINY = 0x1p-960;

  private final Equations equations;
  private final Elimination elimination;
  private final boolean faint;

  BoundedFactorisation(Equations equations, Elimination elimination, boolean faint) {
    this.equations = equations;
    this.elimination = elimination;
    this.faint = faint;
  }

  @Override
  public Vector solve(Vector b) {
    return solveFor(b, false);
  }

  @Override
  public Vector solveLeft(Vector b) {
    return solveFor(b, true);
  }

  /**
   * No entry of the inverse exceeds the greatest on its diagonal, M. So faint weights that change A
   * by ε in all move an entry by at most M² ε / (1 - M ε).
   */
  @Override
  public Vector diagonal(double faintExits) {
    Vector diagonal =
        narrow(elimination.diagonal(), logError(2 * elimination.sweepRoundings() + 1), null);
    double change = faintExits + (faint ? 2 * Moves.FAINT * equations.moves().count() : 0);
    if (change == 0) {
      return diagonal;
    }
    double most = 2 * Arrays.stream(diagonal.values()).max().orElseThrow();
    var doubt = new double[diagonal.size()];
    Arrays.fill(
        doubt, most * change < 0.5 ? 2 * most * change * most + TINY : Double.POSITIVE_INFINITY);
    return widen(diagonal, new Vector(doubt, 0));
  }

  private Vector solveFor(Vector b, boolean left) {
    WideArray x = WideArray.of(b.values());
    elimination.solve(x, left, faint);
    double logError = logError(elimination.sweepRoundings() + 1) + b.relative();
    Vector solution =
        narrow(x, logError, faint ? FaintWeights.effect(equations, elimination, x, left) : null);
    double[] doubt = b.absolute();
    return doubt == null ? solution : widen(solution, solveFor(new Vector(doubt, 0), left));
  }

  /** The stationary law, from the elimination's masses, which it overwrites. */
  Vector normalise(WideArray masses) {
    int size = equations.size();
    FaintWeights effect = faint ? FaintWeights.effect(equations, elimination, masses, true) : null;
    // A mass and the total can err in opposite directions.
    double logError = logError(2 * elimination.sweepRoundings() + 4);
    masses.sum(size, size);
    if (effect != null) {
      WideArray fall = effect.fall();
      fall.sum(size, size);
      fall.divideAll(size + 1, masses, size);
      logError += 2 * FaintWeights.requireSmall(2 * fall.toDouble(size, 0));
    }
    masses.divideAll(size, masses, size);
    return narrow(masses, logError, effect);
  }

  /**
   * A bound on |log(truth / result)|. By the Markov chain tree theorem a result is a ratio of two
   * sums of products, each with at most one weight from each row.
   */
  private double logError(double laterRoundings) {
    double weights = 2.0 * equations.size() * -Math.log1p(-equations.moves().error());
    return weights + ROUNDING * (elimination.factorRoundings() + laterRoundings);
  }

  private Vector narrow(WideArray x, double logError, @Nullable FaintWeights effect) {
    double relative = Math.expm1(1.001 * (logError + (effect == null ? 0 : 2 * effect.rise())));
    double[] values = x.toDoubles(equations.size(), 0);
    if (effect == null && isOrdinary(x, values)) {
      return new Vector(values, relative);
    }
    double room = 1.001 * Math.pow(1 + relative, 4);
    var absolute = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      if (values[i] < TINY && !x.isZero(i)) {
        absolute[i] = 3 * Double.MIN_VALUE * room;
      }
      if (effect != null && !effect.fall().isZero(i)) {
        absolute[i] += room * effect.fall().toDouble(i, 0) + 2 * Double.MIN_VALUE;
      }
      values[i] = unlessOverflown(values[i], absolute[i]);
    }
    return new Vector(values, relative, absolute);
  }

  private static boolean isOrdinary(WideArray x, double[] values) {
    for (int i = 0; i < values.length; i++) {
      if (values[i] > Double.MAX_VALUE || (values[i] < TINY && !x.isZero(i))) {
        return false;
      }
    }
    return true;
  }

  /** Adds to the bounds of a solution the most that another can be. */
  private static Vector widen(Vector solution, Vector doubt) {
    double[] values = solution.values();
    double[] own = solution.absolute();
    var absolute = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      absolute[i] = 1.001 * (doubt.values()[i] + doubt.bound(i) + (own == null ? 0 : own[i]));
      values[i] = unlessOverflown(values[i], absolute[i]);
    }
    return new Vector(values, solution.relative(), absolute);
  }

  private static double unlessOverflown(double value, double error) {
    return Double.isFinite(value + error) ? value : Double.NaN;
  }
}
