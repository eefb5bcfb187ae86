package dev.mkv.numeric.solve.spectral;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;

/** The rows and columns of some states in a transition matrix or a generator. */
public record Submatrix(Moves moves, Vector diagonal) {
  /** The part on these rising places. */
  public Submatrix on(int[] states) {
    if (states.length == size()) {
      return this;
    }
    int most = 0;
    for (int state : states) {
      most += moves.start()[state + 1] - moves.start()[state];
    }
    int[] start = new int[states.length + 1];
    int[] target = new int[most];
    double[] weight = new double[most];
    for (int k = 0, count = 0; k < states.length; start[++k] = count) {
      for (int move = moves.start()[states[k]]; move < moves.start()[states[k] + 1]; move++) {
        int place = Arrays.binarySearch(states, moves.target()[move]);
        if (place >= 0) {
          target[count] = place;
          weight[count++] = moves.weight()[move];
        }
      }
    }
    return new Submatrix(new Moves(start, target, weight, moves.error()), diagonal.select(states));
  }

  int size() {
    return moves.size();
  }

  /** At least the largest sum of the sizes in a row. */
  double norm() {
    double[] sums = moves.leaving();
    double norm = 0;
    for (int state = 0; state < sums.length; state++) {
      norm = Math.max(norm, sums[state] + Math.abs(diagonal.values()[state]));
    }
    return 1.001 * norm;
  }

  double diagonalError() {
    double error = 0;
    for (int state = 0; state < size(); state++) {
      error = Math.max(error, diagonal.bound(state));
    }
    return error;
  }

  int mostMoves() {
    int most = 0;
    for (int state = 0; state < size(); state++) {
      most = Math.max(most, moves.start()[state + 1] - moves.start()[state]);
    }
    return most;
  }

  /** The relative error of an entry of {@link #times}, for a vector with no negative entry. */
  double productError() {
    return 1.01 * (moves.error() + (mostMoves() + 4) * ROUNDOFF);
  }

  /** Writes the product with a column vector. */
  void times(double[] vector, double[] into) {
    int[] start = moves.start();
    int[] target = moves.target();
    double[] weight = moves.weight();
    double[] own = diagonal.values();
    for (int state = 0; state < into.length; state++) {
      double sum = own[state] * vector[state];
      for (int move = start[state], end = start[state + 1]; move < end; move++) {
        sum += weight[move] * vector[target[move]];
      }
      into[state] = sum;
    }
  }

  DenseEnclosure dense() {
    var dense = new DenseEnclosure(size());
    for (int state = 0; state < size(); state++) {
      dense.set(state, state, diagonal.values()[state], diagonal.bound(state));
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        dense.set(state, moves.target()[move], moves.weight()[move], moves.bound(move));
      }
    }
    return dense;
  }
}
