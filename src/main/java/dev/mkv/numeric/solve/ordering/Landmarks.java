package dev.mkv.numeric.solve.ordering;

import dev.mkv.numeric.sparse.IntList;

/**
 * Gives states coordinates: their distances from a few states that are far apart.
 *
 * <p>An edge changes a distance by at most one. So the states at one distance separate the nearer
 * from the farther, in the part that was surveyed and in every piece of it.
 *
 * <p>A part is a range of positions in the order. Parts with no edge between them may be surveyed
 * at the same time.
 */
final class Landmarks {
  static final int AXES = 4;
  static final int FARTHEST = 0xffff;

  private static final int UNSEEN = -1;

  private final UndirectedGraph graph;
  private final int[] order;
  private final int[] queue;
  private final long[] place;

  /** Negative only for the states that a search in progress has yet to reach. */
  private final int[] distance;

  /** The searches list the states that they reach in {@code queue}, at the part's positions. */
  Landmarks(UndirectedGraph graph, int[] order, int[] queue) {
    this.graph = graph;
    this.order = order;
    this.queue = queue;
    place = new long[order.length];
    distance = new int[order.length];
  }

  static int coordinate(long place, int axis) {
    return (int) (place >>> (16 * axis)) & FARTHEST;
  }

  /** All the coordinates of a state. */
  long place(int state) {
    return place[state];
  }

  /** Searches each connected component of a part, and returns where each ends in the queue. */
  int[] components(int from, int to) {
    for (int k = from; k < to; k++) {
      distance[order[k]] = UNSEEN;
    }
    var ends = new IntList();
    int end = from;
    for (int k = from; end < to; k++) {
      if (distance[order[k]] == UNSEEN) {
        end = search(order[k], end);
        ends.add(end);
      }
    }
    return ends.toArray();
  }

  /**
   * Records the last search of a connected part as an axis. Unless that is the last axis, searches
   * again from the state that is farthest from all landmarks, a corner if there is a choice.
   */
  void recordAxis(int from, int to, int axis) {
    boolean more = axis < AXES - 1;
    long best = -1;
    int landmark = 0;
    for (int k = from; k < to; k++) {
      long remoteness = record(order[k], axis, more);
      if (remoteness > best) {
        best = remoteness;
        landmark = order[k];
      }
    }
    if (more) {
      search(landmark, from);
    }
  }

  private long record(int state, int axis, boolean forget) {
    int nearest = distance[state];
    long known = axis == 0 ? 0 : place[state];
    place[state] = known | ((long) Math.min(nearest, FARTHEST) << (16 * axis));
    distance[state] = forget ? UNSEEN : 0;
    for (int earlier = 0; earlier < axis; earlier++) {
      nearest = Math.min(nearest, coordinate(known, earlier));
    }
    return ((nearest + 1L) << 32) - graph.degree(state);
  }

  /** Whether no level of the last search of a connected part holds more than so many states. */
  boolean isNarrow(int from, int to, int width) {
    for (int k = from + width; k < to; k++) {
      if (distance[queue[k]] == distance[queue[k - width]]) {
        return false;
      }
    }
    return true;
  }

  /** Whether a state has a neighbour one step farther along an axis. */
  boolean leadsOn(int state, int axis) {
    int next = coordinate(place[state], axis) + 1;
    for (int e = graph.start()[state]; e < graph.start()[state + 1]; e++) {
      if (coordinate(place[graph.neighbour()[e]], axis) == next) {
        return true;
      }
    }
    return false;
  }

  private int search(int source, int from) {
    queue[from] = source;
    distance[source] = 0;
    int end = from + 1;
    for (int k = from; k < end; k++) {
      end = expand(queue[k], end);
    }
    return end;
  }

  private int expand(int state, int from) {
    int[] neighbour = graph.neighbour();
    int next = distance[state] + 1;
    int end = from;
    for (int e = graph.start()[state], last = graph.start()[state + 1]; e < last; e++) {
      int other = neighbour[e];
      if (distance[other] == UNSEEN) {
        distance[other] = next;
        queue[end++] = other;
      }
    }
    return end;
  }
}
