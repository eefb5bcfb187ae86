package dev.mkv.numeric.solve.iteration;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;

/**
 * A spanning tree of an irreducible chain's moves, grown from the busiest state along the largest
 * flows (Prim's method, with flows of one binary exponent taken as equal).
 */
final class FlowTree {
  private static final int LEVELS = 2048;
  private static final int JOINED = LEVELS;
  private static final int STATES_A_REPORT = 1 << 12;

  /** The states, each after its parent. */
  final int[] order;

  final int[] parent;

  /** The move from each state's parent to it. */
  final int[] move;

  private final Moves moves;

  /** The level of the best flow offered to each state, 0 if none is, or {@link #JOINED}. */
  private final short[] level;

  /** Circular queues of the states on offer. Level k's has its head at {@code size + k}. */
  private final int[] next;

  private final int[] previous;

  FlowTree(Moves moves) {
    this.moves = moves;
    order = new int[moves.size()];
    parent = new int[moves.size()];
    move = new int[moves.size()];
    level = new short[moves.size()];
    next = new int[moves.size() + LEVELS];
    previous = new int[moves.size() + LEVELS];
  }

  /** The flow from a state's parent to it, when the states have these masses. */
  double flow(int state, double[] mass) {
    return mass[parent[state]] * moves.weight()[move[state]];
  }

  void grow(int root, double[] mass, Monitor monitor) {
    int size = order.length;
    Arrays.fill(level, (short) 0);
    Arrays.setAll(next, node -> node);
    Arrays.setAll(previous, node -> node);
    int top = 0;
    int state = root;
    for (int count = 1; ; count++) {
      order[count - 1] = state;
      level[state] = JOINED;
      unlink(state);
      if (count == size) {
        return;
      }
      if (count % STATES_A_REPORT == 0) {
        monitor.progress("bounding the error", (double) count / size);
      }
      top = Math.max(top, offerMoves(state, mass[state]));
      while (next[size + top] == size + top) {
        top--;
      }
      state = next[size + top];
    }
  }

  /** Gives the highest level at which a state was put on offer. */
  private int offerMoves(int state, double mass) {
    int highest = 0;
    for (int at = moves.start()[state]; at < moves.start()[state + 1]; at++) {
      int child = moves.target()[at];
      int offered = Math.max(1, Math.getExponent(mass * moves.weight()[at]) + Double.MAX_EXPONENT);
      if (offered > level[child]) {
        level[child] = (short) offered;
        parent[child] = state;
        move[child] = at;
        unlink(child);
        int head = order.length + offered;
        next[child] = head;
        previous[child] = previous[head];
        next[previous[head]] = child;
        previous[head] = child;
        highest = Math.max(highest, offered);
      }
    }
    return highest;
  }

  private void unlink(int state) {
    next[previous[state]] = next[state];
    previous[next[state]] = previous[state];
  }
}
