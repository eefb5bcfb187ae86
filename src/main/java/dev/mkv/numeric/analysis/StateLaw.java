package dev.mkv.numeric.analysis;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;

/**
 * A distribution over a chain's states, worked out only as precisely as it is asked.
 *
 * <p>Each answer is within the tolerance, or else a failure is thrown. A probability that the graph
 * alone makes 0 or 1 is exact.
 */
public interface StateLaw {
  default Real probability(int state) {
    return probability(BitSets.of(state));
  }

  Real probability(BitSet states);

  /** The mean of a finite, possibly signed, function of the state. */
  Real expect(Vector function);

  /** Every state's probability, each to the tolerance. */
  Vector probabilities();
}
