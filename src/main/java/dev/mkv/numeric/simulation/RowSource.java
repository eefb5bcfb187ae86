package dev.mkv.numeric.simulation;

import dev.mkv.numeric.chain.RowBuffer;

/** Where a walker reads a chain's moves. One instance serves one thread. */
public interface RowSource {
  /** Fills an empty row with a state's moves at a step. A target may be repeated. */
  void write(long[] valuation, long step, RowBuffer row);

  /** Fails, with the reason, if a target of the row last written is no state. */
  void requireState(long[] valuation, long[] target);
}
