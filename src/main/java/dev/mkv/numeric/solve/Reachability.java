package dev.mkv.numeric.solve;

import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import java.util.BitSet;

/** Where a chain can go, whatever the weights of its moves. */
public final class Reachability {
  private Reachability() {}

  /** The states that can be occupied within {@code mostSteps}, never moving on from a stop. */
  public static BitSet from(Moves moves, int[] starts, BitSet stopAt, long mostSteps) {
    var seen = new BitSet();
    var queue = new IntList();
    for (int state : starts) {
      seen.set(state);
      queue.add(state);
    }
    int head = 0;
    for (long steps = 0; steps < mostSteps && head < queue.size(); steps++) {
      for (int end = queue.size(); head < end; head++) {
        if (!stopAt.get(queue.get(head))) {
          follow(moves, queue.get(head), seen, queue);
        }
      }
    }
    return seen;
  }

  private static void follow(Moves moves, int state, BitSet seen, IntList queue) {
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      int next = moves.target()[move];
      if (!seen.get(next)) {
        seen.set(next);
        queue.add(next);
      }
    }
  }
}
