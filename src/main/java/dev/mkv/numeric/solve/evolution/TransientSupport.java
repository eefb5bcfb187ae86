package dev.mkv.numeric.solve.evolution;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.IntList;
import java.math.BigInteger;
import java.util.BitSet;

/**
 * Finds, from the graph alone, the states where the chain can be at a time.
 *
 * <p>In discrete time the sets are followed until one contains the set of d steps before. From then
 * on every set contains the one d steps before it, so a single search through the pairs of a state
 * and a time modulo d settles every later time.
 */
final class TransientSupport {
  /** Beyond so many moves, or pairs, the answer is all that can ever be reached. */
  private static final double MAX_WORK = 2e8;

  private final StoppedMoves kernel;
  private final int[] origin;
  private final Monitor monitor;

  /** The search so far: the states that are new at time {@link #now}. */
  private int[] frontier;

  private long now;
  private double work;

  /** The set at a time {@link #marked}, which is renewed whenever the time has doubled. */
  private int[] mark;

  private long marked;

  /** Once d is known, the states reached at each time modulo d. */
  private BitSet[] phases = {};

  private BitSet current = new BitSet();
  private BitSet reachable = new BitSet();

  TransientSupport(StoppedMoves kernel, int[] origin, Monitor monitor) {
    this.kernel = kernel;
    this.origin = origin;
    this.monitor = monitor;
    frontier = origin;
    mark = origin;
  }

  /** Every state possible at the time, and seldom more. Valid until the next call. */
  BitSet at(Rational time) {
    if (time.signum() == 0) {
      return BitSets.of(origin);
    }
    if (!kernel.discrete()) {
      return reachable();
    }
    BigInteger steps = time.numerator();
    long last = steps.bitLength() > 62 ? Long.MAX_VALUE : steps.longValue();
    if (last < now) {
      frontier = origin;
      mark = origin;
      now = 0;
      marked = 0;
      phases = new BitSet[0];
    }
    for (work = 0; now < last && frontier.length > 0; ) {
      monitor.progress("finding the possible states", Double.NaN);
      if (phases.length == 0 && work > MAX_WORK) {
        return reachable();
      }
      extend();
    }
    return phases.length == 0
        ? current
        : phases[steps.mod(BigInteger.valueOf(phases.length)).intValue()];
  }

  private void extend() {
    now++;
    if (phases.length > 0) {
      frontier = successors(frontier, phases[(int) (now % phases.length)]);
      return;
    }
    current = new BitSet();
    frontier = successors(frontier, current);
    work += 20 + current.size() / 256.0;
    if (holdsMark() && (now - marked) * (kernel.size() + 512.0) < MAX_WORK) {
      phases = new BitSet[(int) (now - marked)];
      for (int phase = 0; phase < phases.length; phase++) {
        phases[phase] = new BitSet();
      }
      phases[(int) (now % phases.length)] = (BitSet) current.clone();
    } else if (now > 2 * marked) {
      mark = frontier;
      marked = now;
    }
  }

  private boolean holdsMark() {
    for (int state : mark) {
      if (!current.get(state)) {
        return false;
      }
    }
    return true;
  }

  /** The states one step on from these that are not yet seen, which they now are. */
  private int[] successors(int[] states, BitSet seen) {
    var found = new IntList();
    for (int state : states) {
      int end = kernel.endMove(state);
      work += end - kernel.firstMove(state) + 1;
      for (int move = kernel.firstMove(state); move <= end; move++) {
        int target = move < end ? kernel.moves.target()[move] : state;
        if ((move < end || kernel.canStay(state)) && !seen.get(target)) {
          seen.set(target);
          found.add(target);
        }
      }
    }
    return found.toArray();
  }

  private BitSet reachable() {
    if (reachable.isEmpty()) {
      BitSet seen = BitSets.of(origin);
      int[] fresh = origin;
      while (fresh.length > 0) {
        fresh = successors(fresh, seen);
      }
      reachable = seen;
    }
    return reachable;
  }
}
