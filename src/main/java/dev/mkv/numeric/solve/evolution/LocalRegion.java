package dev.mkv.numeric.solve.evolution;

import java.util.Arrays;

/**
 * Some states, numbered afresh in the order of a breadth-first search, so that neighbours lie close
 * in memory however the chain numbers them.
 *
 * <p>The first {@code inner} move as in the chain. The others are the rim: the further states that
 * those move to. The moves out of inner state k go to the places {@code target[start[k]]} up to
 * {@code target[start[k + 1] - 1]}, in the chain's order.
 */
record LocalRegion(int[] states, int inner, int[] start, int[] target) {
  int size() {
    return states.length;
  }

  boolean closed() {
    return inner == states.length;
  }

  /** The largest exit of an inner state. */
  double fastest(StoppedMoves kernel) {
    double fastest = 0;
    for (int place = 0; place < inner; place++) {
      fastest = Math.max(fastest, kernel.exit(states[place]));
    }
    return fastest;
  }

  /** Finds regions of one chain, each in time proportional to its own size. */
  static final class Finder {
    private final StoppedMoves kernel;

    /** One more than each state's place during a search, and 0 between searches. */
    private final int[] places;

    private int[] found = new int[64];
    private int count;

    Finder(StoppedMoves kernel) {
      this.kernel = kernel;
      places = new int[kernel.size()];
    }

    /**
     * The region that starts with the distinct {@code seeds}, in order, and goes on to at most
     * {@code most} inner states. Beyond the seeds, none of them is left faster than {@code limit}.
     */
    LocalRegion around(int[] seeds, int most, double limit) {
      count = 0;
      for (int seed : seeds) {
        visit(seed);
      }
      int inner = 0;
      int moves = 0;
      for (int next = 0; next < count && inner < Math.max(most, seeds.length); next++) {
        int state = found[next];
        if (next < seeds.length || kernel.exit(state) <= limit) {
          found[next] = found[inner];
          found[inner++] = state;
          moves += visitTargets(state);
        }
      }
      return number(Arrays.copyOf(found, count), inner, moves);
    }

    private int visitTargets(int state) {
      int[] targets = kernel.moves.target();
      int first = kernel.firstMove(state);
      int end = kernel.endMove(state);
      for (int move = first; move < end; move++) {
        if (places[targets[move]] == 0) {
          visit(targets[move]);
        }
      }
      return end - first;
    }

    private void visit(int state) {
      if (count == found.length) {
        found = Arrays.copyOf(found, 2 * count);
      }
      found[count++] = state;
      places[state] = count;
    }

    private LocalRegion number(int[] states, int inner, int moves) {
      for (int k = 0; k < states.length; k++) {
        places[states[k]] = k + 1;
      }
      int[] start = new int[inner + 1];
      int[] target = new int[moves];
      for (int k = 0; k < inner; k++) {
        start[k + 1] = renumber(states[k], target, start[k]);
      }
      for (int state : states) {
        places[state] = 0;
      }
      return new LocalRegion(states, inner, start, target);
    }

    private int renumber(int state, int[] target, int from) {
      int[] targets = kernel.moves.target();
      int at = from;
      for (int move = kernel.firstMove(state), end = kernel.endMove(state); move < end; move++) {
        target[at++] = places[targets[move]] - 1;
      }
      return at;
    }
  }
}
