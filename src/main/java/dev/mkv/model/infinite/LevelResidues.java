package dev.mkv.model.infinite;

import dev.mkv.numeric.infinite.TailMoves;
import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the moves of a tail conserve. Each phase is given a height, and then t less that height
 * keeps its remainder modulo some period, as when the phase is the parity of the level. A start
 * reaches only the far states that have the remainders with which it enters the tail.
 */
final class LevelResidues {
  private final long[] heights;
  private final long period;
  private final Set<Long> entered = new HashSet<>();

  LevelResidues(int phases, List<TailMoves.Move> moves) {
    heights = new long[phases];
    period = moves.stream().allMatch(LevelResidues::isFixed) ? Math.max(1, findPeriod(moves)) : 1;
  }

  private static boolean isFixed(TailMoves.Move move) {
    return !move.target().isRandom() && Double.isFinite(move.fall());
  }

  /** Sets the heights along a spanning forest of the moves, and gives the gcd of the misfits. */
  private long findPeriod(List<TailMoves.Move> moves) {
    var placed = new BitSet();
    List<TailMoves.Move> pending = new ArrayList<>(moves);
    long divisor = 0;
    while (!pending.isEmpty()) {
      List<TailMoves.Move> later = new ArrayList<>();
      for (TailMoves.Move move : pending) {
        if (!placed.get(move.source()) && !placed.get(move.destination())) {
          later.add(move);
        } else {
          divisor = Rational.gcd(divisor, Math.abs(place(move, placed)));
        }
      }
      if (later.size() == pending.size()) {
        placed.set(later.get(0).source());
      }
      pending = later;
    }
    return divisor;
  }

  /** Gives a height to the end of a move that has none, and says by how much the move misfits. */
  private long place(TailMoves.Move move, BitSet placed) {
    long rise = (long) -move.fall();
    if (!placed.get(move.destination())) {
      heights[move.destination()] = heights[move.source()] + rise;
    } else if (!placed.get(move.source())) {
      heights[move.source()] = heights[move.destination()] - rise;
    }
    placed.set(move.source());
    placed.set(move.destination());
    return heights[move.source()] + rise - heights[move.destination()];
  }

  /** Notes a state by which the tail is entered. */
  void enter(long t, int phase) {
    entered.add(Math.floorMod(t - heights[phase], period));
  }

  /** How many remainders the tail is entered with. */
  int count() {
    return entered.size();
  }

  /** Whether a far state has a remainder with which the tail is entered. */
  boolean allows(long t, int phase) {
    return entered.contains(Math.floorMod(t - heights[phase], period));
  }
}
