package dev.mkv.lang.compile;

import dev.mkv.lang.eval.RowCompletion;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.RowGap;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.List;

/**
 * Collects the branches of one state from compiled code into a row. A row that is faulty or not
 * accurate enough is left to the evaluator.
 */
final class RowWriter {
  /** A weight that has lost more than this to cancellation is worked out again exactly. */
  private static final double MAX_WEIGHT_ERROR = 0x1p-47;

  /** The stay enters no linear system, so it may be rougher. */
  private static final double MAX_STAY_ERROR = 0x1p-42;

  /** A sum that is further than this from 1, or is less certain, is left to the evaluator. */
  private static final double MAX_GAP = 1e-12;

  private final StateSpace space;
  private final StatePacking packing;
  private final RowCompletion completion;
  private final long[] radices;
  private final long[] sourceCode;
  private final long[] targetCode;
  private final long[] restCode;

  /** The ordinal that the current branch has given each cell whose stamp is the current one. */
  private final long[] given;

  private final long[] stamps;
  private final RealRegister one = new RealRegister().set(1);
  private final RealRegister moved = new RealRegister();
  private final RealRegister stay = new RealRegister();
  private final RealRegister total = new RealRegister();
  private final RealRegister left = new RealRegister();
  private long[] source = new long[0];
  private RowBuffer row;
  private long stamp;
  private double error;
  private boolean applied;
  private boolean absorbed;
  private boolean hasRest;

  RowWriter(StateSpace space, RowCompletion completion) {
    this.space = space;
    this.packing = space.packing();
    this.completion = completion;
    radices = new long[packing.cells()];
    for (StateSpace.Axis axis : space.axes()) {
      Arrays.fill(radices, axis.firstCell(), axis.firstCell() + axis.cells(), axis.domain().size());
    }
    sourceCode = new long[packing.words()];
    targetCode = new long[packing.words()];
    restCode = new long[packing.words()];
    given = new long[packing.cells()];
    stamps = new long[packing.cells()];
    row = new RowBuffer(packing);
  }

  void start(long[] valuation, RowBuffer into) {
    source = valuation;
    row = into;
    packing.pack(valuation, sourceCode, 0);
    moved.set(0);
    stay.set(0);
    error = 0;
    applied = false;
    absorbed = false;
    hasRest = false;
  }

  void absorb() {
    absorbed = true;
  }

  void applies() {
    applied = true;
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

  void setList(int variable, Value list) {
    StateSpace.Axis axis = space.axes().get(variable);
    List<Value> entries = list.items();
    if (entries.size() != axis.cells()) {
      throw new FallbackToEvaluator();
    }
    for (int k = 0; k < entries.size(); k++) {
      setEntry(axis.firstCell() + k, axis.domain().ordinal(entries.get(k)));
    }
  }

  /** How many steps make a distance, or -1 if no whole number does. */
  static long steps(long distance, long step) {
    return distance % step == 0 ? distance / step : -1;
  }

  void rest() {
    if (hasRest) {
      throw new FallbackToEvaluator();
    }
    hasRest = true;
    copy(targetCode, restCode);
  }

  /** Ends a branch, whose weight is not exactly 0. */
  void add(RealRegister weight) {
    double value = weight.value();
    boolean stays =
        targetCode[0] == sourceCode[0]
            && (targetCode.length == 1 || Arrays.equals(targetCode, sourceCode));
    if (value > Moves.FAINT) {
      double relative = weight.relativeError();
      if (relative > MAX_WEIGHT_ERROR && !stays) {
        throw new FallbackToEvaluator();
      }
      error = relative > error && !stays ? relative : error;
    } else if (value < 0 || weight.error() > 0x1p-1060) {
      throw new FallbackToEvaluator();
    }
    if (!stays) {
      row.add(targetCode, value > Moves.FAINT ? value : Moves.FAINT);
    }
    if (completion.discrete()) {
      RealRegister sum = stays ? stay : moved;
      sum.add(sum, weight);
    }
  }

  /** Completes the row, or returns false if it must be left to the evaluator. */
  boolean finish() {
    if (absorbed) {
      row.stay(1, 0);
      return true;
    }
    if (!applied || (completion.discrete() && !balance())) {
      return false;
    }
    row.error(error);
    return true;
  }

  /** Makes a discrete row sum to 1, and sets its stay. */
  private boolean balance() {
    total.add(moved, stay);
    double stayError = 0;
    if (completion.normalizes()) {
      if (!(total.value() > 0 && total.relativeError() < 1e-11 && row.divide(total.value()))) {
        return false;
      }
      error += 1.01 * (total.relativeError() + Real.ROUNDOFF);
      stay.divide(stay, total);
    } else if (hasRest || completion.restStays()) {
      if (!placeRest()) {
        return false;
      }
    } else if (!total.isOne()) {
      // A sum that rounding cannot tell from 1 is divided out, which moves each weight this much.
      stayError = 1.01 * (Math.abs(total.value() - 1) + total.error());
      if (total.isExact() || stayError > MAX_GAP || !isRounding()) {
        return false;
      }
      error += stayError;
    }
    return stay.isZero() || setStay(stayError);
  }

  /** Whether the row's gap is within what is forgiven of any row, or within the sum's own error. */
  private boolean isRounding() {
    return Math.abs(total.value() - 1) <= Math.max(RowGap.ROUNDING, total.error());
  }

  private boolean placeRest() {
    if (left.subtract(one, total).isZero()) {
      return true;
    }
    copy(hasRest ? restCode : sourceCode, targetCode);
    if (left.value() <= left.error()) {
      return false;
    }
    add(left);
    return true;
  }

  private boolean setStay(double moreError) {
    if (stay.value() <= Moves.FAINT) {
      row.stay(Moves.FAINT, 0);
      return stay.error() < 0x1p-1060;
    }
    row.stay(stay.value(), stay.relativeError() + moreError);
    return stay.relativeError() <= MAX_STAY_ERROR;
  }

  private static void copy(long[] from, long[] to) {
    to[0] = from[0];
    for (int word = 1; word < from.length; word++) {
      to[word] = from[word];
    }
  }
}
