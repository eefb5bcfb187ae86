package dev.mkv.numeric.solve.ordering;

import static dev.mkv.numeric.solve.ordering.FrontTree.NONE;

import dev.mkv.base.Monitor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns blocks into fronts. The border of a block is the later states that touch it or the borders
 * of its children, and its parent is the first block on that border.
 */
final class SymbolicFactorisation {
  private static final int MAX_SLOTS = 1_000_000_000;

  // Rough costs, in units of what a padding zero costs in arithmetic for each slot of its front.
  private static final double COST_OF_STORING = 100;
  private static final double COST_OF_PASSING = 6;
  private static final double COST_OF_A_FRONT = 1500;

  private final UndirectedGraph graph;
  private final int[] order;
  private final int count;
  private final int[] blockStart;
  private final int[] blockOf;

  /** For each state, the latest block that has it, as a pivot or on its border. */
  private final int[] seenBy;

  private final int[] borderStart;
  private final int[] parent;
  private final int[] firstChild;
  private final int[] nextSibling;

  /** The pivots of each block and of those that joined it, or 0 if it has joined its parent. */
  private final int[] pivots;

  private int[] borders;
  private int used;
  private int nearest;
  private double flops;

  private SymbolicFactorisation(UndirectedGraph graph, Blocks blocks) {
    this.graph = graph;
    order = blocks.order();
    blockOf = new int[order.length];
    int block = -1;
    for (int k = 0; k < order.length; k++) {
      block += blocks.opens()[k] ? 1 : 0;
      blockOf[order[k]] = block;
    }
    count = block + 1;
    blockStart = new int[count + 1];
    for (block = 0; block < count; block++) {
      blockStart[block + 1] = blocks.end(blockStart[block]);
    }
    seenBy = new int[order.length];
    Arrays.fill(seenBy, NONE);
    borderStart = new int[count + 1];
    parent = new int[count];
    firstChild = new int[count];
    Arrays.fill(firstChild, NONE);
    nextSibling = new int[count];
    pivots = new int[count];
    borders = new int[(int) Math.min(MAX_SLOTS, 6L * order.length)];
  }

  /** The fronts, or null if they take more than {@code mostFlops} or are too many to list. */
  static @Nullable FrontTree analyse(
      UndirectedGraph graph, Blocks blocks, double mostFlops, Monitor monitor) {
    var analysis = new SymbolicFactorisation(graph, blocks);
    for (int block = 0; block < analysis.count; block++) {
      if (block % 1024 == 0) {
        monitor.progress(OrderingChooser.STAGE, Double.NaN);
      }
      analysis.findBorder(block);
      analysis.adoptChildren(block);
      if (analysis.flops > mostFlops || analysis.used > MAX_SLOTS / 2) {
        return null;
      }
    }
    return analysis.layOut();
  }

  private int border(int block) {
    return borderStart[block + 1] - borderStart[block];
  }

  private void findBorder(int block) {
    int room = order.length - blockStart[block + 1];
    if (borders.length - used < room) {
      borders = Arrays.copyOf(borders, used + used / 2 + room);
    }
    nearest = count;
    for (int k = blockStart[block]; k < blockStart[block + 1]; k++) {
      gather(block, graph.neighbour(), graph.start()[order[k]], graph.start()[order[k] + 1]);
    }
    for (int child = firstChild[block]; child != NONE; child = nextSibling[child]) {
      gather(block, borders, borderStart[child], borderStart[child + 1]);
    }
    borderStart[block + 1] = used;
    parent[block] = nearest == count ? NONE : nearest;
    if (nearest < count) {
      nextSibling[block] = firstChild[nearest];
      firstChild[nearest] = block;
    }
  }

  private void gather(int block, int[] states, int from, int to) {
    for (int k = from; k < to; k++) {
      int state = states[k];
      if (blockOf[state] > block && seenBy[state] != block) {
        seenBy[state] = block;
        borders[used++] = state;
        nearest = Math.min(nearest, blockOf[state]);
      }
    }
  }

  /** A child joins its parent if the zeros that this stores cost less than passing its border. */
  private void adoptChildren(int block) {
    pivots[block] = blockStart[block + 1] - blockStart[block];
    for (int child = firstChild[block]; child != NONE; child = nextSibling[child]) {
      double size = pivots[block] + border(block);
      double passed = border(child);
      double zeros = pivots[child] * (size - passed);
      if (zeros * (COST_OF_STORING + size) <= COST_OF_PASSING * passed * passed + COST_OF_A_FRONT) {
        flops -= FrontTree.flops(pivots[child], passed + 1);
        pivots[block] += pivots[child];
        pivots[child] = 0;
      }
    }
    flops += FrontTree.flops(pivots[block], border(block) + 1);
  }

  /** Numbers the fronts in postorder, and gives a block that has joined another its number. */
  private int[] number(int fronts) {
    var below = new int[count];
    for (int block = 0; block < count; block++) {
      below[block] += pivots[block] > 0 ? 1 : 0;
      if (parent[block] != NONE) {
        below[parent[block]] += below[block];
      }
    }
    // From the roots down, each block takes a range of numbers off the top of its parent's.
    var front = new int[count];
    var top = new int[count];
    int rootTop = fronts;
    for (int block = count - 1; block >= 0; block--) {
      int above = parent[block];
      if (above == NONE) {
        top[block] = rootTop;
        rootTop -= below[block];
      } else {
        top[block] = top[above];
        top[above] -= below[block];
      }
      front[block] = pivots[block] > 0 ? --top[block] : front[above];
    }
    return front;
  }

  private FrontTree layOut() {
    int total = 0;
    for (int block = 0; block < count; block++) {
      total += pivots[block] > 0 ? 1 : 0;
    }
    int[] frontOf = number(total);
    var start = new int[total + 1];
    var frontPivots = new int[total];
    var frontParent = new int[total];
    for (int block = 0; block < count; block++) {
      if (pivots[block] > 0) {
        int front = frontOf[block];
        start[front + 1] = 1 + border(block) + pivots[block];
        frontPivots[front] = pivots[block];
        frontParent[front] = parent[block] == NONE ? NONE : frontOf[parent[block]];
      }
    }
    for (int front = 0; front < total; front++) {
      start[front + 1] += start[front];
    }
    var states = new int[start[total]];
    int[] next = start.clone();
    for (int block = count - 1; block >= 0; block--) {
      next[frontOf[block]] = list(block, states, next[frontOf[block]]);
    }
    return new FrontTree(graph, start, states, frontPivots, frontParent, flops);
  }

  private int list(int block, int[] states, int from) {
    int at = from;
    if (pivots[block] > 0) {
      states[at++] = order.length;
      System.arraycopy(borders, borderStart[block], states, at, border(block));
      at += border(block);
    }
    for (int k = blockStart[block + 1] - 1; k >= blockStart[block]; k--) {
      states[at++] = order[k];
    }
    return at;
  }
}
