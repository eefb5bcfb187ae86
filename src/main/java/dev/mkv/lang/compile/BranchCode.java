package dev.mkv.lang.compile;

import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.chain.StatePacking;
import java.util.Arrays;
import java.util.List;

/** Builds the packed code of a branch's target, by changing cells in that of its source. */
final class BranchCode {
  final long[] sourceCode;
  final long[] targetCode;

  private final StateSpace space;
  private final StatePacking packing;
  private final long[] radices;

  /** The ordinal that the current branch has given each cell whose stamp is the current one. */
  private final long[] given;

  private final long[] stamps;
  private long stamp;
  private long[] source = new long[0];

  /** The cells that the row's branches have set, in order, if these are noted. */
  private int[] touched = new int[16];

  private int touches;
  private boolean notesCells;

  BranchCode(StateSpace space) {
    this.space = space;
    packing = space.packing();
    radices = new long[packing.cells()];
    Arrays.setAll(radices, packing::radix);
    sourceCode = new long[packing.words()];
    targetCode = new long[packing.words()];
    given = new long[packing.cells()];
    stamps = new long[packing.cells()];
  }

  /** Turns to another source. With {@code noting}, the cells that are set are noted. */
  void start(long[] valuation, boolean noting) {
    source = valuation;
    packing.pack(valuation, sourceCode, 0);
    notesCells = noting;
    touches = 0;
  }

  /** How many cells have been noted in this row. */
  int touches() {
    return touches;
  }

  /** Makes the target code the change that takes the noted cells, from one on, to an aim. */
  void setChangeTo(long[] aim, int firstTouch) {
    Arrays.fill(targetCode, 0);
    stamp++;
    for (int k = firstTouch; k < touches; k++) {
      int cell = touched[k];
      if (stamps[cell] != stamp) {
        stamps[cell] = stamp;
        packing.shift(targetCode, 0, cell, aim[cell] - source[cell]);
      }
    }
  }

  /** Starts a branch's target as a copy of the source. */
  void begin() {
    copy(sourceCode, targetCode);
    stamp++;
  }

  void set(int cell, long ordinal) {
    if (ordinal < 0 || ordinal >= radices[cell]) {
      throw new FallbackToEvaluator();
    }
    if (notesCells) {
      touched = touches < touched.length ? touched : Arrays.copyOf(touched, 2 * touches);
      touched[touches++] = cell;
    }
    packing.shift(targetCode, 0, cell, ordinal - source[cell]);
  }

  /** As {@link #set}, for a cell that one update may name twice. */
  void setEntry(int cell, long ordinal) {
    if (stamps[cell] != stamp) {
      stamps[cell] = stamp;
      given[cell] = ordinal;
      set(cell, ordinal);
    } else if (given[cell] != ordinal) {
      throw new FallbackToEvaluator();
    }
  }

  /** Sets the cells of a list that starts at a cell, and lies at some depth in a variable. */
  void setList(int cell, int variable, int depth, Value list) {
    StateSpace.Axis axis = space.axes().get(variable);
    List<Value> entries = list.items();
    if (entries.size() != axis.shape().get(depth)) {
      throw new FallbackToEvaluator();
    }
    for (int k = 0; k < entries.size(); k++) {
      if (depth + 1 == axis.shape().size()) {
        setEntry(cell + k, axis.domain().ordinal(entries.get(k)));
      } else {
        setList(cell + k * axis.cellsBelow(depth + 1), variable, depth + 1, entries.get(k));
      }
    }
  }

  static void copy(long[] from, long[] to) {
    to[0] = from[0];
    for (int word = 1; word < from.length; word++) {
      to[word] = from[word];
    }
  }
}
