package dev.mkv.numeric.chain;

import dev.mkv.numeric.sparse.Moves;
import java.util.function.IntFunction;

/** A listed chain, read a row at a time to write the rows of chains that are made from it. */
public final class ListedRows {
  private final FiniteChain chain;
  private final Moves moves;
  private final double stayError;

  public ListedRows(FiniteChain chain) {
    this.chain = chain;
    this.moves = chain.moves();
    this.stayError = chain.stays().relative();
  }

  /** A state's probability of staying, which is 0 in continuous time. */
  public double stay(int state) {
    return chain.time() == TimeKind.DISCRETE ? chain.stays().values()[state] : 0;
  }

  /** The relative error of any weight, be it a move or a stay. */
  public double error() {
    return Math.max(moves.error(), stayError);
  }

  /** Writes a state's own row, with each target renamed by {@code codes}. */
  public void copy(int state, IntFunction<long[]> codes, RowBuffer row) {
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      row.add(codes.apply(moves.target()[move]), moves.weight()[move]);
    }
    row.error(moves.error());
    row.stay(stay(state), stayError);
  }

  /**
   * Writes the row of a pair of states of this chain and an independent one, unless a weight nears
   * underflow. A pair's code is its position, with the second state fastest.
   */
  public boolean writePair(int state, ListedRows other, int otherState, RowBuffer row) {
    long[] code = new long[1];
    long width = other.chain.size();
    boolean discrete = chain.time() == TimeKind.DISCRETE;
    boolean clear = true;
    // The position before a row's first move stands for its stay.
    for (int a = moves.start()[state] - 1; a < moves.start()[state + 1]; a++) {
      boolean stays = a < moves.start()[state];
      double first = stays ? (discrete ? stay(state) : 1) : moves.weight()[a];
      long offset = width * (stays ? state : moves.target()[a]);
      double waiting = discrete ? other.stay(otherState) : 1;
      if (first > 0 && waiting > 0) {
        clear &= first * waiting > RowEdits.CLEAR;
        code[0] = offset + otherState;
        if (stays) {
          row.stay(first * waiting, RowEdits.compound(stayError + other.stayError, 1));
        } else {
          row.add(code, first * waiting);
        }
      }
      if (first > 0 && (discrete || stays)) {
        clear &= other.addScaled(otherState, first, offset, code, row);
      }
    }
    row.error(RowEdits.compound(error() + other.error(), 1));
    return clear;
  }

  private boolean addScaled(int state, double factor, long offset, long[] code, RowBuffer row) {
    boolean clear = true;
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      double weight = factor * moves.weight()[move];
      code[0] = offset + moves.target()[move];
      row.add(code, weight);
      clear &= weight > RowEdits.CLEAR;
    }
    return clear;
  }
}
