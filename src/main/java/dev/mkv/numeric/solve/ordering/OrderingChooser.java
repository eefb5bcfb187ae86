package dev.mkv.numeric.solve.ordering;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import org.jspecify.annotations.Nullable;

/** Tries the orderings from the cheapest up, while a better one could still repay its cost. */
record OrderingChooser(Moves moves, double mostFlops, Monitor monitor) {
  static final String STAGE = "ordering states";

  private static final int MAX_STATES_UNORDERED = 12;
  private static final int MAX_STATES_UNDISSECTED = 500;

  /** The dense work that could be done in the time that minimum degree spends on one arc. */
  private static final double FLOPS_PER_ARC = 2e4;

  @Nullable Ordering choose() {
    int size = moves.size();
    UndirectedGraph graph = null;
    if (moves.count() <= 2L * size) {
      graph = UndirectedGraph.of(moves);
      ForestOrdering forest = ForestOrdering.of(graph);
      if (forest != null) {
        return forest;
      }
    }
    if (size <= MAX_STATES_UNORDERED || moves.count() >= (double) size * size / 3) {
      return FrontTree.dense(size);
    }
    double widestAffordable = Math.cbrt(1.5 * mostFlops);
    if (2 * widestAffordable < size
        && ExpanderTest.reaches(moves, (int) (2 * widestAffordable) + 1)) {
      return null;
    }
    return sparse(graph == null ? UndirectedGraph.of(moves) : graph);
  }

  private @Nullable FrontTree sparse(UndirectedGraph graph) {
    if (graph.size() <= MAX_STATES_UNDISSECTED) {
      return byDegree(graph, mostFlops);
    }
    Blocks blocks = NestedDissection.order(graph, monitor);
    FrontTree dissected = SymbolicFactorisation.analyse(graph, blocks, mostFlops, monitor);
    double toBeat = dissected == null ? mostFlops : dissected.flops();
    double cost = FLOPS_PER_ARC * graph.arcs();
    if (dissected != null && toBeat < cost / 2) {
      return dissected;
    }
    // Where the separators are truly that wide, minimum degree gains a small factor at best.
    if (toBeat < 8 * cost && ExpanderTest.reaches(moves, blocks.longest() / 3 + 1)) {
      return dissected;
    }
    FrontTree greedy = byDegree(graph, toBeat);
    return greedy == null ? dissected : greedy;
  }

  private @Nullable FrontTree byDegree(UndirectedGraph graph, double limit) {
    Blocks blocks = MinimumDegree.order(graph, limit, monitor);
    return blocks == null ? null : SymbolicFactorisation.analyse(graph, blocks, limit, monitor);
  }
}
