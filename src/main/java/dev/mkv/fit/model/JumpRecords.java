package dev.mkv.fit.model;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.data.Paths;

/**
 * Distinguishes a record of jumps, such as a saved simulation, from snapshots. Taken for snapshots,
 * it gives rates that are far too high, as the chain never seems to stay where it is.
 */
final class JumpRecords {
  /**
   * Two snapshots of a settled reversible chain on k states are the same with a chance of at least
   * 1 / k. So this many pairs for each state all differ with a chance of about exp(-20) at most.
   */
  private static final int PAIRS_A_STATE = 20;

  /** Gaps that differ by less than this factor are those of a schedule, and not of jumps. */
  private static final double LEAST_SPREAD_OF_GAPS = 10;

  private JumpRecords() {}

  /** Fails if timed paths are too unlike snapshots. The last pair of each may end the watch. */
  static void refuseAsSnapshots(Paths paths) {
    long pairs = 0;
    double shortest = Double.POSITIVE_INFINITY;
    double longest = 0;
    for (int k = 0; k < paths.pathCount(); k++) {
      int[] states = paths.path(k);
      double[] times = paths.times(k);
      for (int at = 1; at + 1 < states.length; at++) {
        if (states[at] == states[at - 1]) {
          return;
        }
        pairs++;
        shortest = Math.min(shortest, times[at] - times[at - 1]);
        longest = Math.max(longest, times[at] - times[at - 1]);
      }
    }
    if (pairs >= (long) PAIRS_A_STATE * paths.labels().size()
        && longest > LEAST_SPREAD_OF_GAPS * shortest) {
      throw new Failure(
          "the state changes at every one of "
              + Words.count(pairs, "observation")
              + ", so these look like the times of jumps, and not like snapshots",
          "if they are, add `exactly` with all the states, as in `exactly 0..5`; if they are"
              + " snapshots, keep the rows in which the state had not changed");
    }
  }
}
