package dev.mkv.numeric.chain;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.sparse.Moves;
import java.util.function.IntFunction;

/**
 * Writes the rows of a power of a discrete chain, for one thread. It follows a state's mass step by
 * step, and visits only the states that hold some.
 */
public final class PowerRows {
  /** The mass that stands for 1, so that what underflows is far below a faint weight. */
  private static final double WHOLE = 0x1p1000;

  /** The most products that all the rows may be expected to take. */
  private static final double MAX_WORK = 5e10;

  /** The products after which the rows so far are a fair sample. */
  private static final double SAMPLE_WORK = 2e7;

  private final Moves moves;
  private final ListedRows rows;
  private final int steps;
  private final IntFunction<long[]> codes;
  private final Monitor monitor;
  private SparseAccumulator now;
  private SparseAccumulator next;
  private double work;
  private int written;

  /** {@code codes} gives a state's packed code from its number. */
  public PowerRows(FiniteChain chain, int steps, IntFunction<long[]> codes, Monitor monitor) {
    this.moves = chain.moves();
    this.rows = new ListedRows(chain);
    this.steps = steps;
    this.codes = codes;
    this.monitor = monitor;
    now = new SparseAccumulator(chain.size());
    next = new SparseAccumulator(chain.size());
  }

  /** Writes a state's row, unless it meets a faint weight. */
  public boolean write(int state, RowBuffer row) {
    if (written >= 8 && work > SAMPLE_WORK && work / written * moves.size() > MAX_WORK) {
      throw new Failure(
          "listing every way to take "
              + Words.count(steps, "step")
              + " among "
              + Words.count(moves.size(), "state")
              + " is too much work",
          "ask the chain itself, with `after`, or watch it more often");
    }
    written++;
    now.clear();
    now.add(state, WHOLE);
    double roundings = 0;
    for (int step = 0; step < steps; step++) {
      // Each sum has at most one term from each state that holds mass.
      roundings += now.size;
      if (!advance()) {
        return false;
      }
    }
    double error = RowEdits.compound(steps * rows.error(), roundings + 1);
    for (int k = 0; k < now.size; k++) {
      double weight = Math.max(now.weights[now.states[k]] / WHOLE, Moves.FAINT);
      if (now.states[k] == state) {
        row.stay(weight, error);
      } else {
        row.add(codes.apply(now.states[k]), weight);
      }
    }
    row.error(error);
    return true;
  }

  private boolean advance() {
    next.clear();
    boolean clear = true;
    for (int k = 0; k < now.size; k++) {
      int from = now.states[k];
      double mass = now.weights[from];
      if (rows.stay(from) > 0) {
        clear &= pass(from, mass, rows.stay(from));
      }
      for (int move = moves.start()[from]; move < moves.start()[from + 1]; move++) {
        clear &= pass(moves.target()[move], mass, moves.weight()[move]);
      }
    }
    work += next.terms;
    if (next.terms > 1000) {
      monitor.progress("building the chain", Double.NaN);
    }
    SparseAccumulator spare = now;
    now = next;
    next = spare;
    return clear;
  }

  private boolean pass(int to, double mass, double weight) {
    next.add(to, Math.max(mass * weight, RowEdits.CLEAR));
    return weight > Moves.FAINT;
  }
}
