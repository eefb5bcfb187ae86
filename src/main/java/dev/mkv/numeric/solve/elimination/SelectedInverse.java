package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.solve.ordering.FrontTree.NONE;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.elimination.FrontSchedule.Batch;
import dev.mkv.numeric.solve.ordering.FrontTree;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * The diagonal of G = A⁻¹, from the entries of G inside each front alone (Takahashi's recurrence).
 *
 * <p>The states come back in the reverse of their elimination. With p the weights out of pivot k
 * and c those into it, each over its d, the row of k is p G, its column is G c, and G[k, k] is 1 /
 * d + p G c. Nothing is subtracted.
 */
final class SelectedInverse implements Consumer<Batch> {
  /** No product of two numbers between 2^-RANGE and 2^RANGE underflows, nor a sum overflows. */
  private static final int RANGE = 480;

  private final FrontSchedule schedule;
  private final FrontTree fronts;
  private final Multifrontal.Result factors;
  private final IntUnaryOperator rowScale;
  private final Monitor monitor;

  /** The doubles that a number takes in a row of G: 1, or 2 if it is wide. */
  private final int width;

  /** For each front whose parent is done, the rows of G on its border. */
  private final double[][][] borders;

  private final WideArray diagonal;
  private volatile boolean tooNarrow;

  private SelectedInverse(
      FrontSchedule schedule,
      Multifrontal.Result factors,
      IntUnaryOperator rowScale,
      int width,
      Monitor monitor) {
    this.schedule = schedule;
    this.factors = factors;
    this.rowScale = rowScale;
    this.width = width;
    this.monitor = monitor;
    fronts = schedule.fronts();
    borders = new double[fronts.count()][][];
    diagonal = WideArray.zeros(fronts.stateCount() + 1);
    EliminationPlan.requireMemory(schedule.bytes(2, width * Double.BYTES));
  }

  /**
   * Works in doubles if they suffice, on factors that lost no weight.
   *
   * @param rowScale the exponent of what a state's row is multiplied by in the factors
   */
  static WideArray diagonal(
      FrontSchedule schedule,
      Multifrontal.Result factors,
      IntUnaryOperator rowScale,
      Monitor monitor) {
    var inverse = new SelectedInverse(schedule, factors, rowScale, 1, monitor);
    schedule.run(false, inverse);
    if (inverse.tooNarrow) {
      inverse = new SelectedInverse(schedule, factors, rowScale, 2, monitor);
      schedule.run(false, inverse);
    }
    return inverse.diagonal;
  }

  @Override
  public void accept(Batch batch) {
    int[] slotOf = new int[fronts.stateCount() + 1];
    WideArray out = WideArray.zeros(batch.widest());
    WideArray in = WideArray.zeros(batch.widest());
    int at = (int) batch.entries();
    for (int front = batch.to() - 1; front >= batch.from() && !tooNarrow; front--) {
      int first = fronts.start()[front];
      double[][] rows = open(front);
      for (int slot = fronts.border(front); slot < rows.length && !tooNarrow; slot++) {
        if (slot % 16 == 1) {
          monitor.progress("inverting on the diagonal", Double.NaN);
        }
        at -= slot + 1;
        factors.upper().read(batch, at, slot + 1, out);
        factors.lower().read(batch, at, slot + 1, in);
        toShares(out, in, first, slot);
        if (width == 1) {
          restorePlainly(rows, slot, out, in);
          diagonal.set(fronts.states()[first + slot], rows[slot][slot], 0);
        } else {
          restoreWide(rows, slot, out, in);
          diagonal.set(fronts.states()[first + slot], new WideArray(rows[slot]), slot);
        }
      }
      passDown(front, rows, slotOf);
    }
  }

  /** The rows of G for a front, filled in on its border. Those of the outside stay 0. */
  private double[][] open(int front) {
    double[][] rows = new double[fronts.size(front)][width * fronts.size(front)];
    double[][] border = borders[front];
    for (int slot = 1; slot < fronts.border(front); slot++) {
      System.arraycopy(border[slot], 0, rows[slot], 0, border[slot].length);
    }
    borders[front] = new double[0][];
    return rows;
  }

  private void passDown(int front, double[][] rows, int[] slotOf) {
    for (int slot = 0; slot < rows.length; slot++) {
      slotOf[fronts.states()[fronts.start()[front] + slot]] = slot;
    }
    for (int child = schedule.firstChild(front);
        child != NONE;
        child = schedule.nextSibling(child)) {
      int size = fronts.border(child);
      int first = fronts.start()[child];
      double[][] border = new double[size][width * size];
      for (int i = 1; i < size; i++) {
        double[] row = rows[slotOf[fronts.states()[first + i]]];
        for (int j = 1; j < size; j++) {
          int from = width * slotOf[fronts.states()[first + j]];
          for (int cell = 0; cell < width; cell++) {
            border[i][width * j + cell] = row[from + cell];
          }
        }
      }
      borders[child] = border;
    }
  }

  /** Turns a pivot's runs into p and c, free of the rows' scales, and leaves 1 / d after c. */
  private void toShares(WideArray out, WideArray in, int first, int slot) {
    int scale = rowScale.applyAsInt(fronts.states()[first + slot]);
    out.divideAll(slot, out, slot);
    in.set(slot, 1, scale);
    for (int j = 1; j < slot; j++) {
      in.shift(j, scale - rowScale.applyAsInt(fronts.states()[first + j]));
    }
    in.divideAll(slot + 1, out, slot);
  }

  private void restorePlainly(double[][] rows, int slot, WideArray out, WideArray in) {
    double[] into = new double[slot + 1];
    for (int j = 1; j <= slot; j++) {
      into[j] = narrowed(in, j);
    }
    double[] own = rows[slot];
    own[slot] = into[slot];
    for (int i = 1; i < slot; i++) {
      double share = narrowed(out, i);
      rows[i][slot] = checked(dot(rows[i], into, slot));
      PlainFront.addMultiple(own, share, rows[i], slot + 1);
    }
    for (int j = 1; j <= slot; j++) {
      checked(own[j]);
    }
  }

  private static double dot(double[] a, double[] b, int count) {
    // Two sums overlap in time. Entry 0 is the outside's, and may be left out.
    double odd = 0;
    double even = 0;
    for (int j = count - 1; j > 0; j -= 2) {
      odd = Math.fma(a[j], b[j], odd);
      even = Math.fma(a[j - 1], b[j - 1], even);
    }
    return odd + even;
  }

  private double narrowed(WideArray numbers, int i) {
    if (!numbers.isZero(i) && Math.abs(numbers.magnitude(i)) > RANGE) {
      tooNarrow = true;
    }
    return numbers.toDouble(i, 0);
  }

  private double checked(double value) {
    if (value != 0 && Math.abs(Math.getExponent(value)) > RANGE) {
      tooNarrow = true;
    }
    return value;
  }

  private static void restoreWide(double[][] rows, int slot, WideArray out, WideArray in) {
    var own = new WideArray(rows[slot]);
    own.set(slot, in, slot);
    for (int i = 1; i < slot; i++) {
      var row = new WideArray(rows[i]);
      for (int j = 1; j < slot; j++) {
        row.addProduct(slot, row.mantissa(j), in.mantissa(j), row.exponent(j) + in.exponent(j));
      }
      row.set(slot, row, slot);
      for (int j = 1; j <= slot; j++) {
        own.addProduct(j, out.mantissa(i), row.mantissa(j), out.exponent(i) + row.exponent(j));
      }
    }
    for (int j = 1; j <= slot; j++) {
      own.set(j, own, j);
    }
  }
}
