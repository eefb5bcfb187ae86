package dev.mkv.numeric.chain;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Tests a partition for lumpability. It compares, in doubles, the total weight that each state
 * gives to each group with what the first state of its own group gives. The partition is lumpable
 * if and only if they always agree.
 */
public final class LumpabilityCheck {
  private final FiniteChain chain;
  private final ListedRows rows;
  private final int[] groups;
  private final int[] firsts;
  private final SparseAccumulator model;
  private final SparseAccumulator sums;
  private final BitSet suspects = new BitSet();
  private double error;
  private boolean rounded;

  /** {@code groups} gives each state's group, from 0 up to {@code count}. */
  public LumpabilityCheck(FiniteChain chain, int[] groups, int count, Monitor monitor) {
    this.chain = chain;
    this.groups = groups;
    rows = new ListedRows(chain);
    model = new SparseAccumulator(count);
    sums = new SparseAccumulator(count);
    firsts = new int[count];
    Arrays.fill(firsts, -1);
    int[] following = new int[groups.length];
    for (int state = groups.length - 1; state >= 0; state--) {
      following[state] = firsts[groups[state]];
      firsts[groups[state]] = state;
    }
    int done = 0;
    for (int first : firsts) {
      sum(first, model);
      for (int state = first; state >= 0; state = following[state]) {
        if (done++ % 1024 == 0) {
          monitor.progress("comparing the states of each group", (double) done / groups.length);
        }
        sum(state, sums);
        suspects.set(state, !agree());
      }
    }
  }

  /** The first state of a group. */
  public int first(int group) {
    return firsts[group];
  }

  /**
   * The states that differ from the first of their group, or whose weights are too faint to tell.
   */
  public BitSet suspects() {
    return suspects;
  }

  /** Whether no weight and no sum was rounded, so that what agrees here agrees exactly. */
  public boolean isExact() {
    return !rounded && rows.error() == 0;
  }

  /** How far, relatively, any state's true totals are from those of the first of its group. */
  public double error() {
    return error;
  }

  /** Writes a group's row, unless a weight nears underflow. */
  public boolean write(int group, RowBuffer row) {
    sum(firsts[group], sums);
    long[] code = new long[1];
    for (int k = 0; k < sums.size; k++) {
      code[0] = sums.states[k];
      double weight = sums.weights[sums.states[k]];
      if (weight < RowEdits.CLEAR) {
        return false;
      }
      if (code[0] == group) {
        row.stay(weight, error);
      } else {
        row.add(code, weight);
      }
    }
    row.error(error);
    return true;
  }

  private void sum(int state, SparseAccumulator totals) {
    totals.clear();
    Moves moves = chain.moves();
    boolean discrete = chain.time() == TimeKind.DISCRETE;
    if (rows.stay(state) > 0) {
      totals.add(groups[state], rows.stay(state));
    }
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      int group = groups[moves.target()[move]];
      if (discrete || group != groups[state]) {
        double before = totals.weights[group];
        totals.add(group, moves.weight()[move]);
        rounded |= Ball.sumError(before, moves.weight()[move], totals.weights[group]) != 0;
      }
    }
  }

  private double rounding(int terms) {
    return RowEdits.compound(rows.error(), rounded ? terms : 0);
  }

  private boolean agree() {
    double slack = rounding(model.terms) + rounding(sums.terms);
    boolean agree = model.size == sums.size;
    for (int k = 0; agree && k < sums.size; k++) {
      double expected = model.weights[sums.states[k]];
      double gap = Math.abs(sums.weights[sums.states[k]] - expected);
      agree = expected > RowEdits.CLEAR && gap <= 1.01 * slack * expected;
      if (agree) {
        error = Math.max(error, gap == 0 ? slack : 1.01 * (slack + gap / expected));
      }
    }
    return agree;
  }
}
