package dev.mkv.numeric.simulation;

import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StateIndex;
import dev.mkv.numeric.chain.StatePacking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The first few states that a chain can reach from some others, by rising distance, with moves. */
public final class Neighbourhood {
  /** It holds at most this many words of codes, and moves, for each state that it may read. */
  private static final int WORDS_PER_STATE = 64;

  private final StatePacking packing;
  private final StateIndex found;
  private final List<int[]> targets = new ArrayList<>();
  private final List<double[]> weights = new ArrayList<>();

  /** Reads at most so many rows, and gives up at the first state that is an {@code exit}. */
  public Neighbourhood(
      StatePacking packing, RowSource rows, List<long[]> starts, int most, Observable exit) {
    this.packing = packing;
    found = new StateIndex(packing);
    starts.forEach(start -> found.add(packing.pack(start), 0));
    var row = new RowBuffer(packing);
    long room = (long) most * WORDS_PER_STATE;
    for (int state = 0; state < Math.min(most, size()) && room > 0; state++) {
      long[] valuation = state(state);
      if (exit.holds(valuation, 0)) {
        break;
      }
      row.clear();
      rows.write(valuation, 0, row);
      room -= (long) row.size() * packing.words();
      int[] reached = new int[row.size()];
      for (int k = 0; k < reached.length; k++) {
        if (found.add(row.targets(), k * packing.words())) {
          rows.requireState(valuation, state(size() - 1));
        }
        reached[k] = found.find(row.targets(), k * packing.words());
      }
      targets.add(reached);
      weights.add(Arrays.copyOf(row.weights(), reached.length));
    }
  }

  int size() {
    return found.size();
  }

  /** The number of states whose rows were read, which come first. */
  public int read() {
    return targets.size();
  }

  /** Whether the chain can never leave it, and meets no exit in it. */
  public boolean isClosed() {
    return read() == size();
  }

  public long[] state(int index) {
    long[] valuation = new long[packing.cells()];
    packing.unpack(found.codes(), index * packing.words(), valuation);
    return valuation;
  }

  /** The position of a state, or -1. */
  int indexOf(long[] valuation) {
    return found.find(packing.pack(valuation), 0);
  }

  /** Where a state moves to. A target may be repeated. */
  public int[] targets(int state) {
    return targets.get(state);
  }

  public double[] weights(int state) {
    return weights.get(state);
  }
}
