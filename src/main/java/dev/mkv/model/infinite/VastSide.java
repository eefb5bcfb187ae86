package dev.mkv.model.infinite;

import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.ListedChain;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Moves;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * The states of a vast line on one side of its core. They have a drift inward, up to an <em>end
 * zone</em> of a few states at the end of the range, where the rules may do anything. The end zone
 * is listed.
 */
public final class VastSide {
  /** A block of this many states with no proved drift belongs to the core or to the end zone. */
  private static final long LEAST_BLOCK = 32;

  private static final long MAX_CORE = 1 << 20;
  private static final long MAX_ZONE = 1 << 16;
  private static final int MAX_BLOCKS = 12_000;

  /** It is 1 if the side lies above the core, and -1 if below. */
  public final int direction;

  private final IntRange range;
  private final BlockDrift drift;
  private BlockDrift.Bounds bounds = BlockDrift.Bounds.EMPTY;
  private int blocks;

  /** The outermost state of the core, and the innermost of the end zone. */
  private final long core;

  private final long zoneStart;
  private final Truncation zone;

  /**
   * Fails as {@link Undecided} unless the drift is inward from near {@code anchor} to near the end.
   */
  VastSide(ChainRules rules, IntRange range, long anchor, int direction) {

    this.range = range;
    this.direction = direction;
    drift = new BlockDrift(rules, direction);
    long end = direction > 0 ? range.last() : range.first();
    long middle = anchor + (end - anchor) / 2;
    core = firstUnproved(middle, anchor).orElse(anchor);
    if (Math.abs(core - anchor) > MAX_CORE) {
      throw noDrift();
    }
    long last = end - direction * LEAST_BLOCK;
    zoneStart = firstUnproved(middle, last).orElse(last);
    if (Math.abs(end - zoneStart) > MAX_ZONE) {
      throw noDrift();
    }
    List<long[]> states =
        Lists.lazy(
            (int) Math.abs(end - zoneStart) + 1, k -> valuation(zoneStart + (long) direction * k));
    zone =
        FarStates.of(rules.model)
            .part(
                rules.model.explorer(states.size()),
                states,
                StateSet.of(rules.space.packing(), states));
  }

  private long[] valuation(long state) {
    return new long[] {range.positionOf(state)};
  }

  private static Undecided noDrift() {
    return new Undecided("it is not shown to drift back from all its far states");
  }

  /** Going from one state to another, the start of the first small block with no proved drift. */
  private OptionalLong firstUnproved(long from, long to) {
    if (++blocks > MAX_BLOCKS) {
      throw noDrift();
    }
    BlockDrift.Bounds proved = drift.on(from, to);
    if (proved != null) {
      bounds = bounds.and(proved);
      return OptionalLong.empty();
    }
    if (Math.abs(to - from) < LEAST_BLOCK) {
      return OptionalLong.of(from);
    }
    long middle = from + (to - from) / 2;
    OptionalLong nearer = firstUnproved(from, middle);
    return nearer.isPresent() ? nearer : firstUnproved(middle + Long.signum(to - from), to);
  }

  long core() {
    return core;
  }

  /** The state next to the end zone. */
  public long beforeZone() {
    return zoneStart - direction;
  }

  /** The end zone, whose fringe is the states to which it is left. */
  public Truncation zone() {
    return zone;
  }

  /** The longest jump inward that the side has, from its end zone too. */
  double fall() {
    double fall = bounds.fall();
    for (int exit : zone.fringe().stream().toArray()) {
      fall = Math.max(fall, (double) (direction * (zoneStart - state(exit))));
    }
    return fall;
  }

  private long state(int index) {
    return range.first() + zone.chain().stateSet().valuation(index)[0];
  }

  /**
   * Bounds the mean time from any state of the side until the chain is no longer on it, or at one
   * of some stops of the end zone. It is infinite if the end zone may never be left.
   *
   * <p>Between the core and the end zone, the distance from the range's other end falls by at least
   * μ in a unit of time, and is at most the number N of states. So that stretch is left within N /
   * μ on average, and inward with a chance of at least 1 / N (optional stopping).
   */
  public double timeBack(BitSet stops) {
    ListedChain chain = zone.chain();
    BitSet ends = BitSets.union(zone.fringe(), stops);
    double stay = VastLine.longestTime(chain, BitSets.complement(new BitSet(), chain.size()), ends);
    double states = (double) range.count();
    return 2 * (states + 1) * (states / bounds.inward() + stay);
  }

  /**
   * Whether, from any state between the core and the end zone, the chain may climb into the end
   * zone and stay there for ever, without meeting one of its stops.
   */
  public boolean traps(BitSet stops) {
    ListedChain chain = zone.chain();
    BitSet ends = BitSets.union(zone.fringe(), stops);
    Moves backwards = chain.chain().moves().transposed();
    BitSet trapped =
        Reachability.from(backwards, ends.stream().toArray(), new BitSet(), Long.MAX_VALUE);
    trapped.flip(0, chain.size());
    BitSet leading = Reachability.from(backwards, trapped.stream().toArray(), ends, Long.MAX_VALUE);
    leading.andNot(ends);
    return bounds.rising()
        && IntStream.range(0, chain.size())
            .filter(index -> !zone.fringe().get(index))
            .filter(index -> (double) (direction * (state(index) - zoneStart)) < bounds.rise())
            .allMatch(leading::get);
  }
}
