package dev.mkv.numeric.chain;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.IntList;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Lists a chain's rows with their weights as they are given, which keeps {@link Augmented} weights
 * that doubles would lose.
 */
final class AugmentedListing {
  /** The approximate bytes for each weight, with its share of the solvers' memory. */
  static final double BYTES_A_MOVE = 600;

  private final StateSet states;
  private final Successors successors;
  private final RowBuffer row;
  private final List<Real> weights = new ArrayList<>();
  private final IntList targets = new IntList();

  AugmentedListing(StateSet states, Successors successors) {
    this.states = states;
    this.successors = successors;
    row = new RowBuffer(states.packing());
  }

  FiniteChain list(TimeKind time, IntFunction<String> names) {
    int[] start = new int[states.size() + 1];
    Real[] stays = new Real[time == TimeKind.DISCRETE ? states.size() : 0];
    for (int state = 0; state < states.size(); state++) {
      row.clear();
      successors.carefully(states.valuation(state), row);
      append(states, row, targets, weights);
      start[state + 1] = weights.size();
      if (time == TimeKind.DISCRETE) {
        stays[state] = row.givenStay();
      }
      if (state % 1024 == 1023) {
        // Half the estimate, so that full rows at the beginning refuse nothing that would fit.
        double expected = Math.max(weights.size(), 0.5 * weights.size() * states.size() / state);
        MemoryLimit.require(
            BYTES_A_MOVE * expected,
            "a chain of " + Words.count(states.size(), "state") + " in this arithmetic",
            StateSet.TOO_LARGE);
      }
    }
    Moves moves = Moves.of(start, targets.toArray(), weights.toArray(new Real[0]));
    return new FiniteChain(time, moves, Vector.of(stays), names);
  }

  /** Adds the targets of a row in rising order, and its weights as they were given. */
  static void append(StateSet states, RowBuffer row, IntList targets, List<Real> weights) {
    long[] order = new long[row.size()];
    for (int k = 0; k < order.length; k++) {
      order[k] =
          (long) states.indexOf(row.targets(), k * states.packing().words()) << Integer.SIZE | k;
    }
    Arrays.sort(order);

    for (long move : order) {
      targets.add((int) (move >> Integer.SIZE));
      weights.add(row.given().get((int) move));
    }
  }
}
