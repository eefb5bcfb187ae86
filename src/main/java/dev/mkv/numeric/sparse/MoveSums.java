package dev.mkv.numeric.sparse;

import dev.mkv.numeric.real.Rational;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Sums over the moves of a chain, whose weights are w, with a bound for each state. */
public final class MoveSums {
  private MoveSums() {}

  /** What arrives at each state j by a move: the sum of masses(i) w(i, j). */
  public static Vector inflow(Moves moves, Vector masses) {
    if (moves.isAugmented() || masses.isAugmented()) {
      return RectangularMoves.of(moves, Vector.of(List.of()), new BitSet())
          .carry(masses, Rational.ONE);
    }
    var flow = new VectorBuilder(moves.size());
    var sum = new BoundedSum();
    for (int state = 0; state < moves.size(); state++) {
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int next = moves.target()[move];
        sum.clear();
        sum.add(flow.values[next], flow.bounds[next]);
        sum.addProduct(
            moves.weight()[move], moves.bound(move), masses.values()[state], masses.bound(state));
        flow.set(next, sum);
      }
    }
    return Pointwise.apart(flow);
  }

  /** At each state i, the sum of w(i, j) g(j). */
  public static Vector outflow(Moves moves, Vector function) {
    if (moves.isAugmented() || function.isAugmented()) {
      return RectangularMoves.of(moves, Vector.of(List.of()), new BitSet()).apply(function);
    }
    var flow = new VectorBuilder(moves.size());
    var sum = new BoundedSum();
    for (int state = 0; state < moves.size(); state++) {
      sum.clear();
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int next = moves.target()[move];
        sum.addProduct(
            moves.weight()[move], moves.bound(move), function.values()[next], function.bound(next));
      }
      flow.set(state, sum);
    }
    return Pointwise.apart(flow);
  }

  /** The drift of a function at each state i: the sum of w(i, j) (g(j) - g(i)). */
  public static Vector drift(Moves moves, Vector function) {
    var drift = new VectorBuilder(moves.size());
    var sum = new BoundedSum();
    var jump = new BoundedSum();
    for (int state = 0; state < moves.size(); state++) {
      sum.clear();
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        jump.clear();
        addChange(jump, function, state, moves.target()[move]);
        sum.addProduct(moves.weight()[move], moves.bound(move), jump.value(), jump.bound());
      }
      drift.set(state, sum);
    }
    return Pointwise.apart(drift);
  }

  /**
   * At each state i, the sum of w(i, j) (h(j) - h(i) + offset(i))². The function h is given as
   * {@code coarse + fine}, so that its differences keep more digits than one double has.
   */
  public static Vector squares(Moves moves, Vector coarse, Vector fine, Vector offset) {
    var squares = new VectorBuilder(moves.size());
    var sum = new BoundedSum();
    var jump = new BoundedSum();
    var square = new BoundedSum();
    for (int state = 0; state < moves.size(); state++) {
      sum.clear();
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        jump.clear();
        addChange(jump, coarse, state, moves.target()[move]);
        addChange(jump, fine, state, moves.target()[move]);
        jump.add(offset.values()[state], offset.bound(state));
        square.clear();
        square.addProduct(jump.value(), jump.bound(), jump.value(), jump.bound());
        sum.addProduct(moves.weight()[move], moves.bound(move), square.value(), square.bound());
      }
      squares.set(state, sum);
    }
    return Pointwise.apart(squares);
  }

  private static void addChange(BoundedSum sum, Vector function, int state, int next) {
    sum.add(function.values()[next], function.bound(next));
    sum.add(-function.values()[state], function.bound(state));
  }

  /**
   * The moves with a copy of each of some states, which rise, added at the end. A copy moves as its
   * original does, but to copies where there are any. No original moves to a copy.
   */
  public static Moves withCopies(Moves moves, int[] copied) {
    int size = moves.size();
    int count = moves.count();
    int[] start = Arrays.copyOf(moves.start(), size + copied.length + 1);
    for (int k = 0; k < copied.length; k++) {
      start[size + k + 1] = start[size + k] + start[copied[k] + 1] - start[copied[k]];
    }
    int[] target = Arrays.copyOf(moves.target(), start[start.length - 1]);
    int[] origin = new int[target.length];
    Arrays.setAll(origin, move -> move);
    for (int state : copied) {
      for (boolean toCopies : new boolean[] {false, true}) {
        for (int move = start[state]; move < start[state + 1]; move++) {
          int rank = Arrays.binarySearch(copied, target[move]);
          if (rank >= 0 == toCopies) {
            target[count] = toCopies ? size + rank : target[move];
            origin[count++] = move;
          }
        }
      }
    }
    return moves.rearranged(start, target, origin);
  }
}
