package dev.mkv.numeric.solve.elimination;

import dev.mkv.numeric.sparse.Moves;

/**
 * The matrix A = diag(moves out + exit) - moves.
 *
 * @param pin a state that is taken for the outside, or {@link #NO_PIN}. Moves into it count as
 *     exits, and the moves out of it are the right-hand side of the stationary equations.
 */
record Equations(Moves moves, double[] exit, int pin) {
  static final int NO_PIN = -1;

  static Equations pinned(Moves moves, int pin) {
    return new Equations(moves, new double[moves.size()], pin);
  }

  int size() {
    return moves.size();
  }

  /** The weight of a move, or 0 if there is none. */
  double weight(int from, int to) {
    int at = moves.find(from, to);
    return at < 0 ? 0 : moves.weight()[at];
  }

  /** The entry of A on the diagonal, roughly. */
  double leaving(int state) {
    double[] weight = moves.weight();
    double sum = exit[state];
    for (int e = moves.start()[state], end = moves.start()[state + 1]; e < end; e++) {
      sum += weight[e];
    }
    return sum;
  }
}
