package dev.mkv.numeric.solve.ordering;

/**
 * A tree of dense submatrices, numbered so that each subtree is a range that ends with its root.
 *
 * <p>A front lists its states in slots. Slot 0 is the outside, whose number is one past the last
 * state. Then comes the rest of the border, and last the pivots, which are eliminated from the
 * highest slot down. What is then left on the border is added to the parent front.
 *
 * @param graph gives each pivot its neighbours on the border
 * @param start where each front's slots begin in {@code states}, and where the last one's end
 * @param parent the front above each, or {@link #NONE}
 */
public record FrontTree(
    UndirectedGraph graph, int[] start, int[] states, int[] pivots, int[] parent, double flops)
    implements Ordering {
  public static final int NONE = -1;

  /** One front that holds every state, and so needs no edges. */
  static FrontTree dense(int size) {
    var states = new int[size + 1];
    for (int slot = 0; slot <= size; slot++) {
      states[slot] = size - slot;
    }
    return new FrontTree(
        new UndirectedGraph(new int[size + 1], new int[0]),
        new int[] {0, size + 1},
        states,
        new int[] {size},
        new int[] {NONE},
        flops(size, 1));
  }

  /** The work of eliminating so many pivots from a front with a border of the given size. */
  public static double flops(double pivots, double border) {
    return 2 * pivots * (border * (border + pivots) + pivots * pivots / 3);
  }

  @Override
  public int[] order() {
    int[] order = new int[stateCount()];
    int done = 0;
    for (int front = 0; front < count(); front++) {
      for (int slot = size(front) - 1; slot >= border(front); slot--) {
        order[done++] = states[start[front] + slot];
      }
    }
    return order;
  }

  public int count() {
    return pivots.length;
  }

  public int stateCount() {
    return graph.size();
  }

  /** The number of slots. */
  public int size(int front) {
    return start[front + 1] - start[front];
  }

  /** The number of slots below the pivots. */
  public int border(int front) {
    return size(front) - pivots[front];
  }
}
