package dev.mkv.numeric.solve.ordering;

import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;

/**
 * A quick test for graphs that no order can thin, such as hypercubes and random graphs.
 *
 * <p>A breadth-first search stops at its first wide level. In a tree, too, the levels are wide, but
 * there the states of a level lead to parts that never meet. If instead most of them join up
 * further out, some front must be about as wide. This is a prediction and no proof.
 */
final class ExpanderTest {
  private static final int UNSEEN = 0;
  private static final int IGNORED = -1;

  /** One row in this many is counted to find the states that very many moves enter. */
  private static final int SAMPLE = 7;

  private final int[] start;
  private final int[] target;
  private final int[] queue;

  /** For a state that was reached, one more than the number of its ancestor in the wide level. */
  private final int[] label;

  private int reached;

  private ExpanderTest(Moves moves) {
    start = moves.start();
    target = moves.target();
    queue = new int[moves.size()];
    label = new int[moves.size()];
    int unusual = UndirectedGraph.unusualDegree(moves.size(), moves.count());
    for (int state = 0; state < label.length; state += SAMPLE) {
      for (int e = start[state]; e < start[state + 1]; e++) {
        label[target[e]] += SAMPLE;
      }
    }
    for (int state = 0; state < label.length; state++) {
      boolean hub = label[state] > unusual || start[state + 1] - start[state] > unusual;
      label[state] = hub ? IGNORED : UNSEEN;
      if (!hub && reached == 0) {
        queue[reached++] = state;
        label[state] = IGNORED;
      }
    }
  }

  /** Whether some level holds {@code width} states, of which half join up further out. */
  static boolean reaches(Moves moves, int width) {
    var search = new ExpanderTest(moves);
    // A mesh of two dimensions or fewer goes deeper than this, and is left to dissection.
    double deepest = 32 + 3 * Math.cbrt(moves.size());
    int from = 0;
    for (int depth = 0; depth < deepest && from < search.reached; depth++) {
      int to = search.reached;
      if (to - from >= width) {
        return search.joins(from, to, width / 2);
      }
      for (; from < to; from++) {
        search.expand(search.queue[from]);
      }
    }
    return false;
  }

  private void expand(int state) {
    for (int e = start[state]; e < start[state + 1]; e++) {
      if (label[target[e]] == UNSEEN) {
        label[target[e]] = IGNORED;
        queue[reached++] = target[e];
      }
    }
  }

  /** Searches on from a level, and merges the sets of its states whose descendants meet. */
  private boolean joins(int from, int to, int enough) {
    var sets = new int[to - from + 1];
    Arrays.fill(sets, -1);
    for (int k = from; k < to; k++) {
      label[queue[k]] = k - from + 1;
    }
    for (int k = from; k < reached; k++) {
      int state = queue[k];
      for (int e = start[state]; e < start[state + 1]; e++) {
        int other = label[target[e]];
        if (other == UNSEEN) {
          label[target[e]] = label[state];
          queue[reached++] = target[e];
        } else if (other != IGNORED && merge(sets, label[state], other) >= enough) {
          return true;
        }
      }
    }
    return false;
  }

  /** Union by size, where a root holds minus the size of its set. Returns the size of the union. */
  private static int merge(int[] sets, int one, int other) {
    int a = root(sets, one);
    int b = root(sets, other);
    int larger = sets[a] <= sets[b] ? a : b;
    if (a != b) {
      sets[larger] = sets[a] + sets[b];
      sets[a + b - larger] = larger;
    }
    return -sets[larger];
  }

  private static int root(int[] sets, int member) {
    int root = member;
    while (sets[root] > 0) {
      root = sets[root];
    }
    return root;
  }
}
