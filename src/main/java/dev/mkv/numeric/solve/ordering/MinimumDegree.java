package dev.mkv.numeric.solve.ordering;

import dev.mkv.base.Monitor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Approximate minimum degree, after Amestoy, Davis and Duff: always eliminates the state that seems
 * to have the fewest neighbours.
 *
 * <p>Fill is never written out. An eliminated state becomes a clique, which lists its neighbours
 * and absorbs the cliques that it was in. States with the same neighbours merge into one.
 */
final class MinimumDegree {
  private static final int NONE = -1;
  private static final int[] ABSORBED = {};

  // The list of a state holds its cliques, then its other neighbours. It never grows.
  private final int[] start;
  private final int[] lists;
  private final int[] cliqueCount;
  private final int[] length;

  /** How many states each stands for: 0 once it is merged or eliminated, and for a hub. */
  private final int[] weight;

  /** A ring through the states that are merged together. */
  private final int[] merged;

  private final int[][] members;

  /** For a state, a bound on the weight of its neighbours. For a clique, that of its members. */
  private final int[] degree;

  /** For a clique, the weight of its members outside the newest clique. */
  private final int[] outside;

  private final long[] mark;
  private final long[] signatures;
  private final int[] gathered;
  private final DegreeQueue queue;
  private long stamp;
  private int remaining;

  private MinimumDegree(UndirectedGraph graph, int hubDegree) {
    int size = graph.size();
    start = graph.start();
    lists = Arrays.copyOf(graph.neighbour(), graph.arcs());
    cliqueCount = new int[size];
    length = new int[size];
    weight = new int[size];
    merged = new int[size];
    members = new int[size][];
    Arrays.fill(members, ABSORBED);
    degree = new int[size];
    outside = new int[size];
    mark = new long[size];
    signatures = new long[size];
    gathered = new int[size];
    queue = new DegreeQueue(size);
    for (int state = 0; state < size; state++) {
      merged[state] = state;
      if (graph.degree(state) <= hubDegree) {
        length[state] = graph.degree(state);
        weight[state] = 1;
        remaining++;
        for (int e = start[state]; e < start[state + 1]; e++) {
          degree[state] += graph.degree(lists[e]) <= hubDegree ? 1 : 0;
        }
        queue.add(state, degree[state]);
      }
    }
  }

  /** Orders the states, or gives up and returns null once the work is sure to pass a limit. */
  static @Nullable Blocks order(UndirectedGraph graph, double mostFlops, Monitor monitor) {
    int hubDegree = graph.hubDegree();
    Blocks blocks = Blocks.withHubsLast(graph, hubDegree);
    var run = new MinimumDegree(graph, hubDegree);
    double flops = 0;
    int placed = 0;
    for (int step = 0; run.remaining > 0; step++) {
      int pivot = run.queue.removeLeast();
      run.eliminate(pivot);
      int border = run.degree[pivot];
      if (step % 256 == 0 || border > 256) {
        monitor.progress(OrderingChooser.STAGE, (double) placed / graph.size());
      }
      int first = placed;
      blocks.opens()[first] = true;
      int state = pivot;
      do {
        blocks.order()[placed++] = state;
        state = run.merged[state];
      } while (state != pivot);
      flops += FrontTree.flops(placed - first, border);
      if (flops + FrontTree.flops(border, 0) > mostFlops) {
        return null;
      }
    }
    return blocks;
  }

  private void eliminate(int pivot) {
    remaining -= weight[pivot];
    weight[pivot] = 0;
    int count = gatherNeighbours(pivot);
    for (int k = 0; k < count; k++) {
      queue.remove(gathered[k], degree[gathered[k]]);
      measureCliques(gathered[k]);
    }
    int kept = 0;
    for (int k = 0; k < count; k++) {
      int state = gathered[k];
      int hash = prune(state, pivot);
      if (length[state] == 1) {
        remaining -= weight[state];
        merge(state, pivot);
      } else {
        signatures[kept++] = ((long) hash << 32) | state;
      }
    }
    weight[pivot] = 0;
    mergeTwins(kept);
    formClique(pivot, count);
  }

  /** Lists and marks the pivot's neighbours, and absorbs its cliques. */
  private int gatherNeighbours(int pivot) {
    stamp++;
    int from = start[pivot];
    int count = gather(lists, from + cliqueCount[pivot], from + length[pivot], 0);
    for (int e = from; e < from + cliqueCount[pivot]; e++) {
      int[] clique = members[lists[e]];
      count = gather(clique, 0, clique.length, count);
      members[lists[e]] = ABSORBED;
    }
    return count;
  }

  private int gather(int[] states, int from, int to, int before) {
    int count = before;
    for (int k = from; k < to; k++) {
      int state = states[k];
      if (weight[state] > 0 && mark[state] != stamp) {
        mark[state] = stamp;
        gathered[count++] = state;
      }
    }
    return count;
  }

  private void measureCliques(int state) {
    for (int e = start[state]; e < start[state] + cliqueCount[state]; e++) {
      int clique = lists[e];
      if (mark[clique] != stamp) {
        mark[clique] = stamp;
        outside[clique] = members[clique].length == 0 ? 0 : degree[clique];
      }
      outside[clique] -= weight[state];
    }
  }

  /**
   * Replaces all that the pivot's clique covers in a state's list by that clique, and bounds the
   * state's degree outside it. Returns a hash of the list.
   */
  private int prune(int state, int pivot) {
    int from = start[state];
    int to = from;
    int hash = 0;
    long beyond = 0;
    for (int e = from; e < from + cliqueCount[state]; e++) {
      int clique = lists[e];
      if (outside[clique] > 0) {
        beyond += outside[clique];
        hash += scramble(clique);
        lists[to++] = clique;
      } else {
        members[clique] = ABSORBED;
      }
    }
    int firstState = to;
    for (int e = from + cliqueCount[state]; e < from + length[state]; e++) {
      int other = lists[e];
      if (weight[other] > 0 && mark[other] != stamp) {
        beyond += weight[other];
        hash += scramble(other);
        lists[to++] = other;
      }
    }
    lists[to++] = lists[firstState];
    lists[firstState] = pivot;
    cliqueCount[state] = firstState + 1 - from;
    length[state] = to - from;
    degree[state] = (int) Math.min(degree[state], beyond);
    return hash;
  }

  private static int scramble(int value) {
    int product = value * 0x9e3779b9;
    return product ^ (product >>> 15);
  }

  /** Twins have the same hash, so sorting brings them together. */
  private void mergeTwins(int count) {
    Arrays.sort(signatures, 0, count);
    int twin = NONE;
    for (int k = 0; k < count; k++) {
      int state = (int) signatures[k];
      if (k > 0 && signatures[k] >> 32 == signatures[k - 1] >> 32 && sameList(state, twin)) {
        merge(state, twin);
      } else {
        twin = state;
      }
    }
  }

  private boolean sameList(int one, int other) {
    stamp++;
    for (int e = start[one]; e < start[one] + length[one]; e++) {
      mark[lists[e]] = stamp;
    }
    for (int e = start[other]; e < start[other] + length[other]; e++) {
      if (mark[lists[e]] != stamp) {
        return false;
      }
    }
    return length[one] == length[other];
  }

  private void merge(int state, int into) {
    weight[into] += weight[state];
    weight[state] = 0;
    int next = merged[into];
    merged[into] = merged[state];
    merged[state] = next;
  }

  private void formClique(int pivot, int count) {
    int kept = 0;
    int total = 0;
    for (int k = 0; k < count; k++) {
      if (weight[gathered[k]] > 0) {
        total += weight[gathered[k]];
        gathered[kept++] = gathered[k];
      }
    }
    members[pivot] = Arrays.copyOf(gathered, kept);
    degree[pivot] = total;
    for (int state : members[pivot]) {
      degree[state] = Math.min(degree[state] + total, remaining) - weight[state];
      queue.add(state, degree[state]);
    }
  }

  /** States in doubly linked lists, one for each degree. */
  private static final class DegreeQueue {
    private final int[] first;
    private final int[] next;
    private final int[] previous;
    private int least;

    DegreeQueue(int size) {
      first = new int[size];
      Arrays.fill(first, NONE);
      next = new int[size];
      previous = new int[size];
    }

    void add(int state, int degree) {
      next[state] = first[degree];
      previous[state] = NONE;
      if (next[state] != NONE) {
        previous[next[state]] = state;
      }
      first[degree] = state;
      least = Math.min(least, degree);
    }

    void remove(int state, int degree) {
      if (next[state] != NONE) {
        previous[next[state]] = previous[state];
      }
      if (previous[state] == NONE) {
        first[degree] = next[state];
      } else {
        next[previous[state]] = next[state];
      }
    }

    int removeLeast() {
      while (first[least] == NONE) {
        least++;
      }
      int state = first[least];
      remove(state, least);
      return state;
    }
  }
}
