package dev.mkv.numeric.solve.elimination;

import dev.mkv.numeric.sparse.Moves;
import java.util.SplittableRandom;

/** Guesses a state that the chain visits often. A poor guess costs time, and never accuracy. */
final class FrequentState {
  private static final int MAX_STATES_UNWALKED = 64;

  private FrequentState() {}

  /** Where a seeded walk ends. It is short, since only a strong drift makes the choice matter. */
  static int heavyState(Moves moves) {
    if (moves.size() <= MAX_STATES_UNWALKED) {
      return 0;
    }
    var random = new SplittableRandom(0);
    int state = 0;
    for (long left = Math.max(moves.count() / 16, 2L * moves.size() / 3); left > 0; ) {
      left -= moves.start()[state + 1] - moves.start()[state];
      state = step(moves, state, random.nextDouble());
    }
    return state;
  }

  private static int step(Moves moves, int state, double uniform) {
    double[] weight = moves.weight();
    int first = moves.start()[state];
    int last = moves.start()[state + 1] - 1;
    double total = 0;
    for (int e = first; e <= last; e++) {
      total += weight[e];
    }
    int chosen = first;
    for (double rest = uniform * total - weight[first]; rest > 0 && chosen < last; ) {
      rest -= weight[++chosen];
    }
    return moves.target()[chosen];
  }
}
