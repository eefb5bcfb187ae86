package dev.mkv.numeric.chain;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** One step of a chain, from some states to those that they lead to. */
public record StepTransitions(StateSet from, StateSet to, RectangularMoves transfer) {
  /** Lists the rows of all but the stopped states. If the states stay the same, so does the set. */
  public static StepTransitions list(
      StateSet from, BitSet stopped, Successors rules, Monitor monitor) {
    var writer = new Writer(from, stopped, rules, monitor);
    from.visit(0, from.size(), writer);
    return writer.finish();
  }

  private static final class Writer implements StateSet.Visitor {
    private static final int ROWS_A_REPORT = 1 << 12;

    private final StateSet from;
    private final BitSet stopped;
    private final Successors rules;
    private final Monitor monitor;
    private final StatePacking packing;
    private final int words;
    private final RowBuffer row;
    private final StateIndex found;
    private final long[] target;
    private final int[] start;

    /** The weights as they were given, if they may be augmented. */
    private final List<Real> given = new ArrayList<>();

    private long[] codes;
    private double[] weights;
    private int count;
    private double error;

    Writer(StateSet from, BitSet stopped, Successors rules, Monitor monitor) {
      this.from = from;
      this.stopped = stopped;
      this.rules = rules;
      this.monitor = monitor;
      packing = from.packing();
      words = packing.words();
      row = new RowBuffer(packing);
      found = new StateIndex(packing);
      target = new long[packing.cells()];
      start = new int[from.size() + 1];
      weights = new double[2 * from.size() + 4];
      codes = new long[weights.length * words];
    }

    @Override
    public void visit(int state, long[] valuation) {
      if (state % ROWS_A_REPORT == 0) {
        monitor.progress("listing the next step", Double.NaN);
      }
      if (!stopped.get(state)) {
        rules.write(valuation, row);
        monitor.spending(Monitor.COST_OF_MOVE * (1 + row.size()));
        append(valuation);
      }
      start[state + 1] = count;
    }

    private void append(long[] valuation) {
      makeRoom(row.size() + 1);
      System.arraycopy(row.targets(), 0, codes, count * words, row.size() * words);
      if (rules.isAugmented()) {
        given.addAll(row.given());
      } else {
        System.arraycopy(row.weights(), 0, weights, count, row.size());
      }
      for (int end = count + row.size(); count < end; count++) {
        if (found.add(codes, count * words)) {
          packing.unpack(codes, count * words, target);
          rules.check(valuation, target, packing);
        }
      }
      if (row.stayProbability() > 0) {
        packing.pack(valuation, codes, count * words);
        found.add(codes, count * words);
        weights[count++] = row.stayProbability();
        if (rules.isAugmented()) {
          given.add(row.givenStay());
        }
      }
      error = Math.max(error, Math.max(row.moveError(), row.stayError()));
    }

    private void makeRoom(int more) {
      if (count + more > weights.length) {
        double room = 2.0 * (count + more);
        MemoryLimit.require(
            room * (20 + 8 * words),
            "a step of more than " + Words.count(count, "move"),
            StateSet.TOO_LARGE);
        weights = Arrays.copyOf(weights, (int) room);
        codes = Arrays.copyOf(codes, weights.length * words);
      }
    }

    StepTransitions finish() {
      boolean same = found.size() == from.size();
      for (int k = 0; same && k < found.size(); k++) {
        same = from.indexOf(found.codes(), k * words) >= 0;
      }
      StateSet to = same ? from : StateSet.of(packing, found);
      int[] targets = new int[count];
      for (int k = 0; k < count; k++) {
        targets[k] = to.indexOf(codes, k * words);
      }
      Vector all =
          rules.isAugmented() ? Vector.of(given) : RectangularMoves.weights(weights, count, error);
      return new StepTransitions(from, to, new RectangularMoves(start, targets, all, to.size()));
    }
  }
}
