package dev.mkv.numeric.solve.elimination;

import dev.mkv.numeric.sparse.Moves;
import java.util.BitSet;

/** Tells from the graph which zeros of a solution are true, and which are due to underflow. */
final class SolutionSupport {
  private SolutionSupport() {}

  /** Where the true solution of x A = b, if {@code left}, or else of A x = b, is not zero. */
  static BitSet of(Equations equations, WideArray b, WideArray computed, boolean left) {
    int size = equations.size();
    var support = new BitSet(size);
    var queue = new int[size];
    int found = 0;
    for (int state = 0; state < size; state++) {
      if (!b.isZero(state) || !computed.isZero(state)) {
        support.set(state);
        queue[found++] = state;
      }
    }
    if (found == size) {
      return support;
    }
    Moves moves = left ? equations.moves() : equations.moves().transposed();
    int[] start = moves.start();
    int[] link = moves.target();
    for (int k = 0; k < found; k++) {
      for (int e = start[queue[k]]; e < start[queue[k] + 1]; e++) {
        if (!support.get(link[e]) && link[e] != equations.pin()) {
          support.set(link[e]);
          queue[found++] = link[e];
        }
      }
    }
    return support;
  }
}
