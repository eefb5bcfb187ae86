package dev.mkv.numeric.solve.ordering;

/**
 * The states in order of elimination, in runs that are each treated as dense.
 *
 * @param opens whether a run starts at each position, and true one past the last
 */
record Blocks(int[] order, boolean[] opens) {
  /** Blocks in which only the hubs are placed so far: at the end, one to a block. */
  static Blocks withHubsLast(UndirectedGraph graph, int hubDegree) {
    int size = graph.size();
    var blocks = new Blocks(new int[size], new boolean[size + 1]);
    blocks.opens[size] = true;
    int first = 0;
    int last = size;
    for (int state = 0; state < size; state++) {
      if (graph.degree(state) > hubDegree) {
        blocks.order[--last] = state;
        blocks.opens[last] = true;
      } else {
        blocks.order[first++] = state;
      }
    }
    return blocks;
  }

  /** Where the block that starts at a position ends. */
  int end(int from) {
    int to = from + 1;
    while (!opens[to]) {
      to++;
    }
    return to;
  }

  int longest() {
    int longest = 0;
    for (int from = 0; from < order.length; from = end(from)) {
      longest = Math.max(longest, end(from) - from);
    }
    return longest;
  }
}
