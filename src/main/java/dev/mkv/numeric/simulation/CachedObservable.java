package dev.mkv.numeric.simulation;

import dev.mkv.numeric.chain.StatePacking;

/**
 * Caches an {@link Observable} of states with few cells, in a hash table that keeps the last value
 * for each slot.
 */
public final class CachedObservable implements Observable {
  private static final int BITS = 13;
  private static final long SCATTER = 0x9E3779B97F4A7C15L;

  private final Observable observable;
  private final StatePacking packing;
  private final boolean readsNext;
  private final boolean readsStep;

  /** For each slot: the codes of the state and the next, the step plus 1, and the value's bits. */
  private final long[] slots = new long[4 << BITS];

  /** The packing must take one word. */
  public CachedObservable(Observable observable, StatePacking packing, boolean readsNext) {
    this.observable = observable;
    this.packing = packing;
    this.readsNext = readsNext;
    readsStep = observable.readsStep();
  }

  @Override
  public double on(long[] state, long[] next, long step) {
    long from = packing.code(state);
    long to = readsNext ? packing.code(next) : 0;
    long when = readsStep ? step + 1 : 1;
    long hash = ((when * 65_599 + to) * 65_599 + from) * SCATTER;
    int at = 4 * (int) (hash >>> (Long.SIZE - BITS));
    if (slots[at] != from || slots[at + 1] != to || slots[at + 2] != when) {
      slots[at + 3] = Double.doubleToRawLongBits(observable.on(state, next, step));
      slots[at] = from;
      slots[at + 1] = to;
      slots[at + 2] = when;
    }
    return Double.longBitsToDouble(slots[at + 3]);
  }

  @Override
  public boolean readsStep() {
    return readsStep;
  }
}
