package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.chain.StateSet;
import java.util.BitSet;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;

/**
 * Coupled copies of a listed chain, one started from every state. On half of the steps all take the
 * same quantile of their rows, which merges like rows at once. On the others each state has a
 * number of its own, so any choice of moves can happen, and the copies of an ergodic chain are sure
 * to meet.
 */
public final class AllStateCopies implements CoupledCopies {
  /** The increment of SplitMix64, so that a state gets its own term of the sequence from a key. */
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private final QuantileCoupling rows;
  private final StateSet states;
  private final int[] starts;
  private final int[] occupied;
  private final boolean[] taken;
  private int count;

  public AllStateCopies(QuantileCoupling rows, StateSet states, BitSet starts) {
    this.rows = rows;
    this.states = states;
    this.starts = starts.stream().toArray();
    occupied = new int[this.starts.length];
    taken = new boolean[states.size()];
  }

  @Override
  public void release() {
    count = starts.length;
    System.arraycopy(starts, 0, occupied, 0, count);
  }

  @Override
  public int step(UniformRandomProvider random) {
    long key = random.nextLong();
    boolean shared = (key & 1) == 0;
    int before = count;
    count = 0;
    for (int k = 0; k < before; k++) {
      long bits = shared ? key : new SplitMix64(key + occupied[k] * GOLDEN_RATIO).nextLong();
      int next = rows.next(occupied[k], (bits >>> 11) * 0x1p-53);
      if (!taken[next]) {
        taken[next] = true;
        occupied[count++] = next;
      }
    }
    for (int k = 0; k < count; k++) {
      taken[occupied[k]] = false;
    }
    return before;
  }

  @Override
  public void skip(UniformRandomProvider random) {
    random.nextLong();
  }

  @Override
  public boolean met() {
    return count == 1;
  }

  @Override
  public long[] state() {
    return states.valuation(occupied[0]);
  }

  @Override
  public double rate() {
    return rows.rate();
  }
}
