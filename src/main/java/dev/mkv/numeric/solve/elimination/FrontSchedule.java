package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.solve.ordering.FrontTree.NONE;

import dev.mkv.base.Parallel;
import dev.mkv.numeric.solve.ordering.FrontTree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The fronts cut into batches for threads. Batches come in waves, and the children of a front are
 * in its own batch or in an earlier wave.
 */
final class FrontSchedule {
  /** What moving one entry of a front through memory costs, in flops. */
  private static final double FLOPS_PER_ENTRY = 100;

  private static final int SUBTREES_PER_THREAD = 6;
  private static final double LEAST_SHARED_WORK = 2e7;
  private static final double MAX_ENTRIES = 1e9;

  /**
   * A range of fronts.
   *
   * @param entries how many numbers they add to each triangle
   * @param widest the most slots in one front
   */
  record Batch(int number, int from, int to, long entries, int widest, double work) {}

  private final FrontTree fronts;
  private final int[] firstChild;
  private final int[] nextSibling;
  private final List<Batch> batches = new ArrayList<>();
  private final List<List<Batch>> waves = new ArrayList<>();
  private double work;
  private double entries;
  private double borders;
  private int widestOfAll;

  FrontSchedule(FrontTree fronts) {
    this.fronts = fronts;
    int count = fronts.count();
    firstChild = new int[count];
    nextSibling = new int[count];
    var subtreeWork = new double[count];
    for (int front = 0; front < count; front++) {
      subtreeWork[front] += work(front);
      work += work(front);
      int parent = fronts.parent()[front];
      if (parent != NONE) {
        subtreeWork[parent] += subtreeWork[front];
        nextSibling[front] = firstChild[parent];
        firstChild[parent] = front + 1;
      }
    }
    cut(subtreeWork, Math.max(LEAST_SHARED_WORK, work / (SUBTREES_PER_THREAD * Parallel.THREADS)));
  }

  /** The numbers that a front adds to a triangle: for each pivot, the slots up to its own. */
  static long entries(FrontTree fronts, int front) {
    return fronts.pivots()[front] * (fronts.size(front) + fronts.border(front) + 1L) / 2;
  }

  double work(int front) {
    double size = fronts.size(front);
    return FrontTree.flops(fronts.pivots()[front], fronts.border(front))
        + FLOPS_PER_ENTRY * size * size;
  }

  /** The units are the greatest light subtrees, and the fronts above them. Small ones combine. */
  private void cut(double[] subtreeWork, double light) {
    var wave = new int[fronts.count()];
    int from = 0;
    int unitFrom = 0;
    double gathered = 0;
    for (int front = 0; front < fronts.count(); front++) {
      int parent = fronts.parent()[front];
      if (parent == NONE || subtreeWork[parent] > light) {
        double unit = subtreeWork[front] > light ? work(front) : subtreeWork[front];
        if (from < unitFrom && Math.max(gathered, unit) > light / 4) {
          addBatch(from, unitFrom, wave);
          from = unitFrom;
          gathered = 0;
        }
        gathered += unit;
        unitFrom = front + 1;
      }
    }
    addBatch(from, fronts.count(), wave);
  }

  private void addBatch(int from, int to, int[] earliestWave) {
    long batchEntries = 0;
    double batchWork = 0;
    int widest = 0;
    int wave = 0;
    for (int front = from; front < to; front++) {
      batchEntries += entries(fronts, front);
      batchWork += work(front);
      borders += fronts.border(front);
      widest = Math.max(widest, fronts.size(front));
      wave = Math.max(wave, earliestWave[front]);
    }
    for (int front = from; front < to; front++) {
      int parent = fronts.parent()[front];
      if (parent >= to) {
        earliestWave[parent] = Math.max(earliestWave[parent], wave + 1);
      }
    }
    if (wave == waves.size()) {
      waves.add(new ArrayList<>());
    }
    var batch = new Batch(batches.size(), from, to, batchEntries, widest, batchWork);
    batches.add(batch);
    entries += batchEntries;
    widestOfAll = Math.max(widestOfAll, widest);
    List<Batch> heaviestFirst = waves.get(wave);
    int at = heaviestFirst.size();
    while (at > 0 && heaviestFirst.get(at - 1).work < batchWork) {
      at--;
    }
    heaviestFirst.add(at, batch);
  }

  FrontTree fronts() {
    return fronts;
  }

  List<Batch> batches() {
    return batches;
  }

  /** A child of a front, or {@link FrontTree#NONE}. */
  int firstChild(int front) {
    return firstChild[front] - 1;
  }

  int nextSibling(int front) {
    return nextSibling[front] - 1;
  }

  /** The most slots in one front. */
  int widest() {
    return widestOfAll;
  }

  double totalWork() {
    return work;
  }

  /** The numbers in one triangle. */
  double totalEntries() {
    return entries;
  }

  /** The rows that fronts pass to their parents. */
  double totalBorders() {
    return borders;
  }

  /** The peak memory of factoring, if so many triangles are kept and a number takes so much. */
  double bytes(int triangles, int bytesPerNumber) {
    double squares = 0;
    for (Batch batch : batches) {
      if (batch.entries > MAX_ENTRIES) {
        // No array is that long.
        return Math.max(2 * entries * bytesPerNumber, 2.0 * Runtime.getRuntime().maxMemory());
      }
      squares += (double) batch.widest * batch.widest;
    }
    // Each thread has a front, and the borders that wait for their parents take a few more.
    double live = Math.min(squares, (3.0 + Parallel.THREADS) * widestOfAll * widestOfAll);
    double workSpace = fronts.count() == 1 ? live : 1.5 * live;
    double vectors = (48.0 + 4 * Parallel.THREADS) * fronts.stateCount();
    return bytesPerNumber * (triangles * entries + workSpace) + vectors;
  }

  /** Runs every batch, on all cores: from the leaves up, or else from the roots down. */
  void run(boolean upward, Consumer<Batch> task) {
    for (int k = 0; k < waves.size(); k++) {
      List<Batch> wave = waves.get(upward ? k : waves.size() - 1 - k);
      if (wave.size() == 1) {
        task.accept(wave.get(0));
      } else {
        Parallel.forEach(wave.size(), number -> task.accept(wave.get(number)));
      }
    }
  }
}
