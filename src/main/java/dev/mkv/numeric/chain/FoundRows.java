package dev.mkv.numeric.chain;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.RectangularMoves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The rows that a search has read, with the states numbered in the order in which they were found.
 * Keeping them saves reading the rules, and looking up the targets, a second time.
 */
final class FoundRows<A> {
  /** About how many rows and moves make one page. */
  private static final int PAGE_SIZE = 1 << 16;

  /** The rows of some consecutive states, laid out as in a {@link RowRun}. */
  private record Page<A>(
      int firstState,
      int states,
      int[] firstRow,
      int[] firstMove,
      int[] targets,
      PackedWeights weights,
      PackedWeights stays,
      List<A> names) {

    /** A page of a chain, whose states have one row each, holds no {@code firstRow}. */
    int rowOf(int state) {
      return firstRow.length == 0 ? state : firstRow[state];
    }
  }

  private final List<Page<A>> pages = new ArrayList<>();
  private final RowRun<A> open = new RowRun<>(0);
  private int states;
  private long rows;
  private long moves;
  private double error;
  private double stayError;

  /** The final number of each state. */
  private int[] numbers = new int[0];

  long rows() {
    return rows;
  }

  long moves() {
    return moves;
  }

  /** Adds the rows of the next states. */
  void add(RowRun<A> run) {
    open.append(run);
    states += run.states;
    rows += run.rows;
    moves += run.moves;
    error = Math.max(error, run.error);
    stayError = Math.max(stayError, run.stayError);
    if (open.rows + open.moves >= PAGE_SIZE) {
      closePage();
    }
  }

  /** Ends the search, and takes the final number of each state. */
  void finish(int[] finalNumbers) {
    closePage();
    numbers = finalNumbers;
  }

  private void closePage() {
    pages.add(
        new Page<>(
            states - open.states,
            open.states,
            Arrays.copyOf(open.firstRow, open.rows == open.states ? 0 : open.states + 1),
            Arrays.copyOf(open.firstMove, open.rows + 1),
            Arrays.copyOf(open.targets, open.moves),
            PackedWeights.of(open.weights, open.moves),
            PackedWeights.of(open.stays, open.rows),
            new ArrayList<>(open.names)));
    open.clear();
  }

  /** The rows in the final order of the states. A chain's listing has no choices and no names. */
  ChoiceExplorer.Listing<A> list(TimeKind time, Monitor monitor, String stage) {
    var assembly = new Assembly(time);
    Parallel.forEach(pages.size(), k -> assembly.countMoves(pages.get(k)));
    accumulate(assembly.start);
    Parallel.forEach(
        pages.size(),
        k -> {
          monitor.progress(stage, (double) k / pages.size());
          assembly.write(pages.get(k));
        });
    return new ChoiceExplorer.Listing<>(
        assembly.firstChoice,
        assembly.names,
        new Moves(assembly.start, assembly.targets, assembly.weights, error),
        RectangularMoves.weights(assembly.stays, time == TimeKind.DISCRETE ? stayError : 0));
  }

  private static void accumulate(int[] counts) {
    for (int k = 1; k < counts.length; k++) {
      counts[k] += counts[k - 1];
    }
  }

  /** The final arrays, in which each page fills the places of its own states. */
  private final class Assembly {
    private final boolean named = !pages.get(0).names.isEmpty();
    final int[] firstChoice = new int[named ? states + 1 : 0];
    final int[] start = new int[(int) rows + 1];
    final int[] targets = new int[(int) moves];
    final double[] weights = new double[(int) moves];
    final double[] stays;
    final List<A> names = new ArrayList<>();

    Assembly(TimeKind time) {
      stays = new double[time == TimeKind.DISCRETE ? (int) rows : 0];
      if (named) {
        names.addAll(Collections.nCopies((int) rows, pages.get(0).names.get(0)));
        pages.forEach(this::countRows);
        accumulate(firstChoice);
      }
    }

    private void countRows(Page<A> page) {
      for (int state = 0; state < page.states; state++) {
        firstChoice[numbers[page.firstState + state] + 1] =
            page.rowOf(state + 1) - page.rowOf(state);
      }
    }

    /** The final number of the first row of a page's state. */
    private int placeOf(Page<A> page, int state) {
      int number = numbers[page.firstState + state];
      return named ? firstChoice[number] : number;
    }

    void countMoves(Page<A> page) {
      for (int state = 0; state < page.states; state++) {
        int place = placeOf(page, state);
        for (int row = page.rowOf(state); row < page.rowOf(state + 1); row++) {
          start[++place] = page.firstMove[row + 1] - page.firstMove[row];
        }
      }
    }

    void write(Page<A> page) {
      // Each move has its target in the high half and its position in the low. A loop of its own
      // lets the processor wait for many scattered numbers at once.
      long[] order = new long[page.targets.length];
      for (int move = 0; move < order.length; move++) {
        order[move] = (long) numbers[page.targets[move]] << Integer.SIZE | move;
      }
      for (int state = 0; state < page.states; state++) {
        int place = placeOf(page, state);
        for (int row = page.rowOf(state); row < page.rowOf(state + 1); row++) {
          writeRow(page, row, order, place++);
        }
      }
    }

    private void writeRow(Page<A> page, int row, long[] order, int place) {
      int end = page.firstMove[row + 1];
      RowAppender.sort(order, page.firstMove[row], end);
      for (int move = page.firstMove[row], at = start[place]; move < end; move++, at++) {
        targets[at] = (int) (order[move] >> Integer.SIZE);
        weights[at] = page.weights.get((int) order[move]);
      }
      if (stays.length > 0) {
        stays[place] = page.stays.get(row);
      }
      if (named) {
        names.set(place, page.names.get(row));
      }
    }
  }
}
