package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.DetailedBalance;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The symmetric matrix sqrt(a[i][j] a[j][i]), to which a reversible class's matrix is similar.
 *
 * @param error how far its eigenvalues can be from those of the class, taken in order
 * @param roots proportional to the square roots of the balancing masses, the largest near 1; none
 *     for a tridiagonal matrix
 */
record Symmetrisation(Submatrix matrix, double error, double[] roots) {
  private static final int MAX_TRIDIAGONAL = 10_000;

  /** The form of a class in which detailed balance holds within the error of the weights. */
  static Optional<Symmetrisation> of(Submatrix block) {
    Moves moves = block.moves();
    double[] means = new double[moves.count()];
    boolean line = true;
    boolean faint = false;
    for (int state = 0; state < moves.size(); state++) {
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int back = moves.find(moves.target()[move], state);
        if (back < 0) {
          return Optional.empty();
        }
        means[move] = Math.sqrt(moves.weight()[move]) * Math.sqrt(moves.weight()[back]);
        line &= Math.abs(moves.target()[move] - state) == 1;
        faint |= moves.weight()[move] == Moves.FAINT;
      }
    }
    var matrix =
        new Submatrix(new Moves(moves.start(), moves.target(), means, 0), block.diagonal());
    double norm = block.norm();
    double share = moves.error() + 4 * ROUNDOFF;
    double error = block.diagonalError() + share * norm + 1e-150 * Math.sqrt(norm);
    if (line) {
      return Optional.of(new Symmetrisation(matrix, error, new double[0]));
    }
    Optional<DetailedBalance> balance = faint ? Optional.empty() : DetailedBalance.of(moves);
    if (balance.isEmpty()) {
      return Optional.empty();
    }
    // An entry is off by the square root of the ratio of its two flows.
    double skew = 0.51 * balance.get().imbalance() + 2 * share;
    // Kahan's bound, for a symmetric matrix under a change that need not be symmetric.
    double spread = Math.getExponent((double) moves.size()) + 4.0;
    return Optional.of(
        new Symmetrisation(matrix, error + spread * skew * norm, balance.get().masses(true)));
  }

  boolean isTridiagonal() {
    return roots.length == 0;
  }

  /** The most states for which all {@link #eigenvalues} are found. */
  int mostStates() {
    return isTridiagonal() ? MAX_TRIDIAGONAL : DenseSymmetric.MAX_STATES;
  }

  List<Eigenvalue> eigenvalues(Monitor monitor) {
    if (!isTridiagonal()) {
      return DenseSymmetric.eigenvalues(matrix, error, monitor);
    }
    int[] ranks = new int[matrix.size()];
    Arrays.setAll(ranks, rank -> rank);
    return ranked(ranks, monitor);
  }

  /** Some eigenvalues of a tridiagonal matrix, by their ranks from the lowest. */
  List<Eigenvalue> ranked(int[] ranks, Monitor monitor) {
    monitor.used("Sturm counts", matrix.size());
    double[] beside = new double[matrix.size()];
    for (int state = 0; state + 1 < beside.length; state++) {
      beside[state] = matrix.moves().weight()[matrix.moves().find(state, state + 1)];
    }
    var line = new Tridiagonal(matrix.diagonal().values(), beside, beside.length);
    List<Eigenvalue> values = new ArrayList<>();
    for (double value : line.eigenvalues(ranks, monitor)) {
      values.add(Eigenvalue.real(value, error + line.error()));
    }
    return values;
  }
}
