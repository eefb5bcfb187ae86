package dev.mkv.numeric.solve.iteration;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Optional;

/**
 * The stationary mean of a function f on an irreducible chain, without the stationary law.
 *
 * <p>Whatever h is, the mean of Qh is 0, so that of f lies between the extremes of f + Qh. The
 * iteration chooses h to bring them together.
 */
public final class MeanIteration {
  private static final int MAX_PASSES = 6;

  /** Rounding keeps the extremes at least this share of their first distance apart. */
  private static final double CLOSEST = 1e-14;

  /** The extremes come together more slowly than the norm that the iteration sees. */
  private static final double MARGIN = 0.3;

  private double least;
  private double most;

  private MeanIteration() {}

  /** Tries for a relative error of {@code aim}, and gives what it reached, if that is finite. */
  public static Optional<Real> of(Moves moves, Vector function, double aim, Monitor monitor) {
    return new MeanIteration().run(moves, function, aim, monitor);
  }

  private Optional<Real> run(Moves moves, Vector function, double aim, Monitor monitor) {
    double[] potential = new double[moves.size()];
    double[] noExit = new double[moves.size()];
    var residual = new Residual(moves, noExit);
    System.arraycopy(function.values(), 0, residual.values, 0, moves.size());
    least = Double.NEGATIVE_INFINITY;
    most = Double.POSITIVE_INFINITY;
    narrow(residual, function);
    double firstWidth = most - least;

    var krylov = new Krylov(moves, noExit, moves.size(), monitor);
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      double width = most - least;
      double wanted = aim * Math.abs(least + most);
      if (width <= wanted || (pass > 0 && wanted < CLOSEST * firstWidth)) {
        break;
      }
      double reduction =
          Math.max(Krylov.DEEPEST, MARGIN * Math.max(wanted / width, pass == 0 ? aim : 0));
      double reached = krylov.level(residual.values, firstWidth, reduction);
      for (int i = 0; i < potential.length; i++) {
        potential[i] += residual.values[i];
      }
      residual.compute(function.values(), potential);
      narrow(residual, function);
      if (!(reached <= Math.sqrt(reduction)) || most - least > 0.9 * width) {
        break;
      }
    }
    double middle = least / 2 + most / 2;
    double radius = Math.max(most - middle, middle - least) * (1 + 4 * ROUNDOFF);
    return Double.isFinite(radius) ? Optional.of(Real.within(middle, radius)) : Optional.empty();
  }

  /** Tightens the interval by the extremes of f + Qh, and takes their middle off the residual. */
  private void narrow(Residual residual, Vector function) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < function.size(); i++) {
      double value = residual.values[i];
      double bound = residual.bounds[i] + function.bound(i);
      bound += bound == 0 ? 0 : 4 * ROUNDOFF * (bound + Math.abs(value));
      low = Math.min(low, value - bound);
      high = Math.max(high, value + bound);
    }
    if (low <= high) {
      least = Math.max(least, low);
      most = Math.min(most, high);
    }
    for (int i = 0; i < function.size(); i++) {
      residual.values[i] -= least / 2 + most / 2;
    }
  }
}
