package dev.mkv.numeric.solve;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import java.util.BitSet;

/**
 * A quick proof that all states communicate. It reads the moves in the order in which they lie in
 * memory, which on a large chain is many times faster than a depth-first search.
 */
final class Irreducibility {
  private static final int MAX_SWEEPS = 16;

  private Irreducibility() {}

  /** True only if the chain is irreducible; false also if a few sweeps do not show it. */
  static boolean isEvident(Moves moves, Monitor monitor) {
    for (int state = 0; state < moves.size(); state++) {
      if (moves.start()[state] == moves.start()[state + 1]) {
        return false;
      }
    }
    return allLeadToFirst(moves, monitor) && firstLeadsToAll(moves, monitor);
  }

  /** Gives up when a sweep neither doubles what is proved nor halves what is not. */
  private static boolean allLeadToFirst(Moves moves, Monitor monitor) {
    int size = moves.size();
    boolean[] leads = new boolean[size];
    leads[0] = true;
    int proved = 1;
    for (int sweep = 0; proved < size && sweep < MAX_SWEEPS; sweep++) {
      monitor.progress("finding classes", Double.NaN);
      int before = proved;
      for (int k = 0; k < size; k++) {
        int state = sweep % 2 == 0 ? k : size - 1 - k;
        if (!leads[state] && movesInto(moves, state, leads)) {
          leads[state] = true;
          proved++;
        }
      }
      if (sweep > 0 && proved - before < Math.min(before, size - proved)) {
        break;
      }
    }
    return proved == size;
  }

  private static boolean movesInto(Moves moves, int state, boolean[] set) {
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      if (set[moves.target()[move]]) {
        return true;
      }
    }
    return false;
  }

  private static boolean firstLeadsToAll(Moves moves, Monitor monitor) {
    int size = moves.size();
    boolean[] reached = new boolean[size];
    var followed = new BitSet(size);
    reached[0] = true;
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
      monitor.progress("finding classes", Double.NaN);
      for (int k = 0; k < size; k++) {
        int state = sweep % 2 == 0 ? k : size - 1 - k;
        if (reached[state] && !followed.get(state)) {
          followed.set(state);
          follow(moves, state, reached);
        }
      }
      if (followed.cardinality() == size) {
        return true;
      }
    }
    return false;
  }

  private static void follow(Moves moves, int state, boolean[] reached) {
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      reached[moves.target()[move]] = true;
    }
  }
}
