package dev.mkv.numeric.solve.iteration;

import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.Optional;

/**
 * The states of a lattice-like chain in the order in which a front from one corner passes them.
 * Sweeps in this order carry information across the chain, however its states were numbered.
 *
 * @param depth the number of steps that the front takes
 * @param skewed whether many moves lead back by more than one step of the front
 */
record Wavefront(int[] order, int depth, boolean skewed) {
  /** A chain is no lattice if a front takes in a large part of it within so many steps. */
  private static final int LEAST_DEPTH = 16;

  private static final int LARGE_PART = 1 << 16;

  /** The best share to drop is about this, over the depth. */
  private static final double DROPPED_FILL = 3;

  /** Fill that lands far from the diagonal is less like it. */
  private static final double SKEWED_SHARE = 0.7;

  /** Orders the first {@code inner} states, and leaves the others last. */
  static Optional<Wavefront> of(Moves moves, int inner) {
    Optional<Wavefront> first = from(0, moves, inner);
    if (first.isEmpty()) {
      return first;
    }
    Optional<Wavefront> back = from(first.get().order[inner - 1], moves, inner);
    return back.isPresent() && back.get().depth > first.get().depth ? back : first;
  }

  private static Optional<Wavefront> from(int corner, Moves moves, int inner) {
    int[] order = new int[moves.size()];

    int[] level = new int[moves.size()];
    for (int hub = inner; hub < moves.size(); hub++) {
      order[hub] = hub;
      level[hub] = Integer.MAX_VALUE;
    }
    level[corner] = 1;
    int leaps = 0;
    order[0] = corner;
    int depth = 0;
    for (int head = 0, tail = 1; head < tail; depth++) {
      for (int end = tail; head < end; head++) {
        for (int move = moves.start()[order[head]]; move < moves.start()[order[head] + 1]; move++) {
          int next = moves.target()[move];
          if (level[next] == 0) {
            level[next] = depth + 2;
            order[tail++] = next;
          }
          leaps += level[next] < depth ? 1 : 0;
        }
        if (depth < LEAST_DEPTH && tail > Math.min(LARGE_PART, inner / 2)) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(new Wavefront(order, depth, leaps > inner / 2));
  }

  /** The share of the fill that {@link Preconditioner} should put on the diagonal. */
  double shareOfFill() {
    return skewed ? SKEWED_SHARE : Math.max(0, 1 - DROPPED_FILL / depth);
  }

  /** The moves between places in this order. A row has those to earlier places first, unsorted. */
  Moves renumber(Moves moves) {
    int[] place = new int[order.length];
    for (int k = 0; k < order.length; k++) {
      place[order[k]] = k;
    }
    int[] start = new int[order.length + 1];
    int[] target = new int[moves.count()];
    double[] weight = new double[moves.count()];
    for (int k = 0; k < order.length; k++) {
      int from = moves.start()[order[k]];
      int to = moves.start()[order[k] + 1];
      start[k + 1] = start[k] + to - from;
      for (int move = from, earlier = start[k], later = start[k + 1]; move < to; move++) {
        int next = place[moves.target()[move]];
        int at = next < k ? earlier++ : --later;
        target[at] = next;
        weight[at] = moves.weight()[move];
      }
    }
    return new Moves(start, target, weight, moves.error());
  }

  int[] arranged(int[] labels) {
    return Arrays.stream(order).map(state -> labels[state]).toArray();
  }

  /** Puts a vector over the states into this order, or with {@code back} undoes that. */
  void arrange(double[] vector, double[] scratch, boolean back) {
    System.arraycopy(vector, 0, scratch, 0, order.length);
    for (int k = 0; k < order.length; k++) {
      vector[back ? order[k] : k] = scratch[back ? k : order[k]];
    }
  }
}
