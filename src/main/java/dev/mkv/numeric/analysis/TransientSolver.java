package dev.mkv.numeric.analysis;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;

/**
 * Finds the law at a finite time of a chain that is stopped at some states, in one arithmetic.
 * {@link TransientAnalysis} chooses which.
 */
interface TransientSolver {
  Real probability(InitialLaw from, Real time, BitSet states);

  default Real probability(InitialLaw from, Real time, int state) {
    return probability(from, time, BitSets.of(state));
  }

  /** The mean of a finite function, to the tolerance times the mean of its absolute value. */
  Real expect(InitialLaw from, Real time, Vector function);

  /** The whole law, whose bounds are yet to be held to the tolerance. */
  Vector probabilities(InitialLaw from, Real time);
}
