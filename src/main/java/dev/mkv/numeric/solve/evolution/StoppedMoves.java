package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A chain's moves, without those out of the states where it is stopped. */
final class StoppedMoves {
  final Moves moves;

  /** The relative error of each weight. */
  final double error;

  /** The largest of the {@link #exit}s. */
  final double fastest;

  private final @Nullable Vector stays;
  private final double[] exits;

  /**
   * The self-loop probabilities, {@code stays}, are null in continuous time. There a time that is
   * off by the share {@code drift} is the same as rates that are, so the drift joins the weights'
   * error.
   */
  StoppedMoves(Moves moves, @Nullable Vector stays, BitSet stopped, double drift) {
    this.moves = moves;
    this.stays = stays;
    error = Roundoff.compound(moves.error(), drift);
    exits = new double[moves.size()];
    double most = 0;
    for (int state = 0; state < exits.length; state++) {
      if (!stopped.get(state)) {
        exits[state] = Roundoff.sum(moves.weight(), moves.start()[state], moves.start()[state + 1]);
        most = Math.max(most, exits[state]);
      }
    }
    if (!(most < 1e300)) {
      throw new Failure("a state's rates add up to more than 1e300", "use a shorter unit of time");
    }
    fastest = most;
  }

  int size() {
    return exits.length;
  }

  boolean discrete() {
    return stays != null;
  }

  /** The most moves in a unit of time. */
  double pace() {
    return discrete() ? 1 : fastest;
  }

  /** The name of the method that takes every step. */
  String stepping() {
    return discrete() ? "stepping" : "uniformisation";
  }

  /** The total weight of the moves out of a state, which is 0 only if it never moves. */
  double exit(int state) {
    return exits[state];
  }

  int firstMove(int state) {
    return moves.start()[state];
  }

  /** One past the last move out of a state. */
  int endMove(int state) {
    return moves.start()[exits[state] == 0 ? state : state + 1];
  }

  /** The chance of staying for a step, or in continuous time for a tick of the {@code clock}. */
  double stay(int state, double clock) {
    if (exits[state] == 0) {
      return 1;
    }
    return stays == null ? 1 - exits[state] / clock : Math.max(0, stays.values()[state]);
  }

  /** How far {@link #stay} can be from the truth. */
  double stayBound(int state, double clock) {
    if (exits[state] == 0) {
      return 0;
    }
    return stays == null
        ? exits[state] / clock * (error + 4 * ROUNDOFF) + ROUNDOFF * stay(state, clock)
        : stays.bound(state);
  }

  boolean canStay(int state) {
    return stays == null
        || exits[state] == 0
        || stays.values()[state] > 0
        || stays.bound(state) > 0;
  }
}
