package dev.mkv.numeric.solve.ordering;

import org.jspecify.annotations.Nullable;

/**
 * The order for a graph with no cycle, such as a birth-death chain: leaves first, so nothing fills.
 *
 * @param parent for each state, its one neighbour that comes later, or the number of states if none
 * @param depth the most, on any path to a root, of two for each state and one for each child
 */
public record ForestOrdering(@Override int[] order, int[] parent, long depth) implements Ordering {
  /** Peels the leaves, or returns null if there is a cycle. */
  static @Nullable ForestOrdering of(UndirectedGraph graph) {
    int size = graph.size();
    var order = new int[size];
    var degree = new int[size + 1];
    var parent = new int[size];
    int found = 0;
    for (int state = 0; state < size; state++) {
      degree[state] = graph.degree(state);
      if (degree[state] <= 1) {
        order[found++] = state;
      }
    }
    // Until a state is peeled, its entry of parent holds the depth below it.
    long deepest = 0;
    for (int k = 0; k < found; k++) {
      int leaf = order[k];
      int depth = parent[leaf] + 2;
      int above = remainingNeighbour(graph, leaf, degree);
      parent[leaf] = above;
      degree[leaf] = 0;
      deepest = Math.max(deepest, depth);
      if (above < size) {
        parent[above] = Math.max(parent[above], depth) + 1;
        if (--degree[above] == 1) {
          order[found++] = above;
        }
      }
    }
    return found == size ? new ForestOrdering(order, parent, deepest) : null;
  }

  private static int remainingNeighbour(UndirectedGraph graph, int leaf, int[] degree) {
    for (int e = graph.start()[leaf]; e < graph.start()[leaf + 1]; e++) {
      if (degree[graph.neighbour()[e]] > 0) {
        return graph.neighbour()[e];
      }
    }
    return graph.size();
  }

  @Override
  public double flops() {
    return 4.0 * order.length;
  }
}
