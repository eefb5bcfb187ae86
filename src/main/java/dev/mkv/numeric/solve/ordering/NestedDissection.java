package dev.mkv.numeric.solve.ordering;

import static dev.mkv.numeric.solve.ordering.Landmarks.AXES;
import static dev.mkv.numeric.solve.ordering.Landmarks.FARTHEST;
import static dev.mkv.numeric.solve.ordering.Landmarks.coordinate;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Nested dissection: cuts the graph in two, orders the cut last, and goes on with each side.
 *
 * <p>Cuts are levels of the {@link Landmarks}' coordinates. Choosing one needs only a histogram, so
 * the edges are searched a few times in all, and again only for a piece that the old axes cut
 * badly.
 */
final class NestedDissection {
  private static final int LEAF = 8;
  private static final int LEAST_RESURVEYED = 100;
  private static final int LEAST_THINNED = 12;
  private static final int LEAST_SHARED = 20_000;
  private static final int NONE = Integer.MAX_VALUE;

  /**
   * A range of positions that is yet to be ordered.
   *
   * @param lows bounds below on the coordinates, packed like them
   * @param surveyed the size of the part in which the coordinates were measured, or 0 if none
   * @param lastCut the size of the cut that made this piece
   * @param earlierCut the size of the cut before that
   */
  private record Piece(
      int from, int to, long lows, long highs, int surveyed, int lastCut, int earlierCut) {
    int size() {
      return to - from;
    }
  }

  private final Monitor monitor;
  private final int[] order;
  private final boolean[] opens;
  private final int[] scratch;
  private final Landmarks landmarks;
  private final int widestBand;
  private final int leastShared;
  private final List<Piece> shared = new ArrayList<>();

  private NestedDissection(UndirectedGraph graph, Blocks blocks, Monitor monitor) {
    this.monitor = monitor;
    order = blocks.order();
    opens = blocks.opens();
    scratch = new int[order.length];
    landmarks = new Landmarks(graph, order, scratch);
    widestBand = 12 + graph.arcs() / graph.size();
    leastShared = Math.max(LEAST_SHARED, order.length / (8 * Parallel.THREADS));
  }

  static Blocks order(UndirectedGraph graph, Monitor monitor) {
    Blocks blocks = Blocks.withHubsLast(graph, graph.hubDegree());
    int others = blocks.opens()[0] ? 0 : blocks.end(0);
    new NestedDissection(graph, blocks, monitor).run(new Piece(0, others, 0, 0, 0, NONE, NONE));
    return blocks;
  }

  private void run(Piece whole) {
    new Cutter(List.of(whole)).accept(0);
    while (!shared.isEmpty()) {
      List<Piece> round = List.copyOf(shared);
      shared.clear();
      Parallel.withWorkers(round.size(), () -> new Cutter(round));
    }
  }

  private synchronized void share(Piece piece) {
    shared.add(piece);
  }

  /** Orders pieces on one thread, and leaves their large parts for the next round. */
  private final class Cutter implements IntConsumer {
    private final List<Piece> round;
    private final ArrayDeque<Piece> waiting = new ArrayDeque<>();
    private final int levels = Math.min(FARTHEST, order.length) + 1;
    private final int[] histogram = new int[AXES * levels];

    // The best cut of the piece in hand, and the tight bounds of its coordinates.
    private double cutScore;
    private int cutAxis;
    private int cutLevel;
    private int cutSize;
    private long lows;
    private long highs;

    Cutter(List<Piece> round) {
      this.round = round;
    }

    @Override
    public void accept(int task) {
      for (Piece piece = round.get(task); piece != null; piece = waiting.poll()) {
        if (piece.size() > 1000) {
          monitor.progress(OrderingChooser.STAGE, Double.NaN);
        }
        if (piece.surveyed == 0) {
          survey(piece);
        } else {
          cut(piece);
        }
      }
    }

    private void add(Piece piece) {
      if (piece.size() <= LEAF) {
        opens[piece.from] = true;
      } else if (piece.size() >= leastShared) {
        share(piece);
      } else {
        waiting.push(piece);
      }
    }

    private void survey(Piece piece) {
      int from = piece.from;
      int to = piece.to;
      int[] ends = landmarks.components(from, to);
      if (ends.length != 1) {
        System.arraycopy(scratch, from, order, from, to - from);
        for (int end : ends) {
          add(new Piece(from, end, 0, 0, 0, piece.lastCut, piece.earlierCut));
          from = end;
        }
        return;
      }
      landmarks.recordAxis(from, to, 0);
      if (piece.lastCut == NONE && landmarks.isNarrow(from, to, widestBand)) {
        sweep(from, to);
        return;
      }
      for (int axis = 1; axis < AXES; axis++) {
        monitor.progress(OrderingChooser.STAGE, Double.NaN);
        landmarks.recordAxis(from, to, axis);
      }
      long farthest = Math.min(FARTHEST, to - from) * 0x0001_0001_0001_0001L;
      waiting.push(new Piece(from, to, 0, farthest, to - from, piece.lastCut, piece.earlierCut));
    }

    /** A narrow band fills least when it is eliminated from one end to the other. */
    private void sweep(int from, int to) {
      System.arraycopy(scratch, from, order, from, to - from);
      for (int k = from; k < to; k += 4) {
        opens[k] = true;
      }
    }

    private void cut(Piece piece) {
      count(piece.from, piece.to);
      cutScore = Double.POSITIVE_INFINITY;
      lows = 0;
      highs = 0;
      for (int axis = 0; axis < AXES; axis++) {
        scan(axis, coordinate(piece.lows, axis), coordinate(piece.highs, axis), piece.size());
      }
      // A long cut that is no shorter than the earlier ones means that the axes run alike here.
      boolean poor = cutSize > 0.8 * piece.earlierCut && cutSize > 1.5 * Math.sqrt(piece.size());
      if ((poor || cutSize > piece.size() / 2)
          && piece.size() >= LEAST_RESURVEYED
          && piece.size() < piece.surveyed / 3) {
        survey(piece);
      } else {
        split(piece);
      }
    }

    private void count(int from, int to) {
      for (int k = from; k < to; k++) {
        long place = landmarks.place(order[k]);
        histogram[coordinate(place, 0)]++;
        histogram[levels + coordinate(place, 1)]++;
        histogram[2 * levels + coordinate(place, 2)]++;
        histogram[3 * levels + coordinate(place, 3)]++;
      }
    }

    /** Looks for a short cut with large sides, and clears the histogram. */
    private void scan(int axis, int low, int high, int size) {
      int first = low;
      while (first < high && histogram[axis * levels + first] == 0) {
        first++;
      }
      int level = first;
      for (int below = 0; below < size; level++) {
        int on = histogram[axis * levels + level];
        histogram[axis * levels + level] = 0;
        int above = size - below - on;
        // This admits the median level, and bounds the depth of the dissection.
        if (Math.max(below, above) < 0.85 * size) {
          double score = on / ((below + 0.1) * (above + 0.1));
          if (score < cutScore) {
            cutScore = score;
            cutAxis = axis;
            cutLevel = level;
            cutSize = on;
          }
        }
        below += on;
      }
      lows |= (long) first << (16 * axis);
      highs |= (long) (level - 1) << (16 * axis);
    }

    /** Puts the near side first, then the far side, then the cut. */
    private void split(Piece piece) {
      int near = piece.from;
      int far = piece.from;
      int cut = piece.to;
      boolean thin = cutSize >= LEAST_THINNED && cutSize < piece.size() / 8;
      for (int k = piece.from; k < piece.to; k++) {
        int state = order[k];
        int level = coordinate(landmarks.place(state), cutAxis);
        if (level > cutLevel) {
          scratch[far++] = state;
        } else if (level < cutLevel || (thin && !landmarks.leadsOn(state, cutAxis))) {
          order[near++] = state;
        } else {
          scratch[--cut] = state;
        }
      }
      System.arraycopy(scratch, piece.from, order, near, far - piece.from);
      System.arraycopy(scratch, cut, order, cut, piece.to - cut);
      opens[cut] = true;
      add(new Piece(piece.from, near, lows, highs, piece.surveyed, cutSize, piece.lastCut));
      add(new Piece(near, cut, lows, highs, piece.surveyed, cutSize, piece.lastCut));
    }
  }
}
