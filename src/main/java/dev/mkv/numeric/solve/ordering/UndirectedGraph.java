package dev.mkv.numeric.solve.ordering;

import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;

/**
 * The moves with their directions forgotten. The neighbours of state i are at positions {@code
 * start[i]} to {@code start[i + 1] - 1}, in any order.
 */
public record UndirectedGraph(int[] start, int[] neighbour) {
  /** Shares the arrays of the moves if every move has a reverse. */
  static UndirectedGraph of(Moves moves) {
    int size = moves.size();
    int[] next = Arrays.copyOf(moves.start(), size);
    var oneWay = new long[(moves.count() >> 6) + 1];
    var start = new int[size + 1];
    int added = 0;
    for (int i = 0; i < size; i++) {
      added += findOneWay(moves, i, next, oneWay, start);
    }
    if (added == 0) {
      return new UndirectedGraph(moves.start(), moves.target());
    }
    for (int i = 0; i < size; i++) {
      next[i] = start[i] + moves.start()[i + 1] - moves.start()[i];
      start[i + 1] += next[i];
    }
    var graph = new UndirectedGraph(start, new int[start[size]]);
    for (int i = 0; i < size; i++) {
      graph.addMoves(moves, i, next, oneWay);
    }
    return graph;
  }

  /** Rows are sorted and states come in order, so the search in each row only moves forward. */
  private static int findOneWay(Moves moves, int state, int[] next, long[] oneWay, int[] missing) {
    int[] start = moves.start();
    int[] target = moves.target();
    int found = 0;
    for (int e = start[state]; e < start[state + 1]; e++) {
      int other = target[e];
      int at = next[other];
      int end = start[other + 1];
      while (at < end && target[at] < state) {
        at++;
      }
      next[other] = at;
      if (at == end || target[at] != state) {
        oneWay[e >> 6] |= 1L << e;
        missing[other + 1]++;
        found++;
      }
    }
    return found;
  }

  private void addMoves(Moves moves, int state, int[] next, long[] oneWay) {
    int at = start[state];
    for (int e = moves.start()[state]; e < moves.start()[state + 1]; e++) {
      int other = moves.target()[e];
      neighbour[at++] = other;
      if ((oneWay[e >> 6] & (1L << e)) != 0) {
        neighbour[next[other]++] = state;
      }
    }
  }

  int size() {
    return start.length - 1;
  }

  /** Twice the number of edges. */
  int arcs() {
    return start[size()];
  }

  int degree(int state) {
    return start[state + 1] - start[state];
  }

  /** The degree above which a state stands out from the rest. */
  static int unusualDegree(int size, int arcs) {
    return 32 + 16 * (arcs / size + 1);
  }

  /**
   * The degree above which a state is a hub, such as the target of a reset. Hubs are eliminated
   * last and are otherwise ignored, since they would make every two states look close.
   */
  int hubDegree() {
    int unusual = unusualDegree(size(), arcs());
    int count = 0;
    for (int i = 0; i < size(); i++) {
      if (degree(i) > unusual) {
        count++;
      }
    }
    double root = Math.sqrt(size());
    return count <= 2 * root ? unusual : Math.max(unusual, (int) (10 * root));
  }
}
