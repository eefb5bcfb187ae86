package dev.mkv.numeric.infinite;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.sparse.BitSets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One tail of a chain on the whole numbers, with or without phases, with its recurrence class and
 * the functions that prove it. Where the phases differ, the class is the one that promises least.
 */
public final class ClassifiedTail {
  final PhaseDrift drift;
  private final TailMoves tail;
  private final ComputeSettings settings;
  private final RecurrenceVerdict verdict;
  private final BitSet escaping = new BitSet();
  private final BitSet lingering = new BitSet();
  private final Map<List<PhaseDrift>, Map<Integer, Optional<LyapunovFunction>>> lyapunovs =
      new HashMap<>();
  private final Map<BitSet, ClassifiedTail> stopped = new HashMap<>();
  private @Nullable Supermartingale escape;
  private int headroom = -1;

  public ClassifiedTail(TailMoves tail, ComputeSettings settings) {

    this.tail = tail;
    this.settings = settings;
    drift = new PhaseDrift(tail, settings);
    verdict = classify();
  }

  private RecurrenceVerdict classify() {
    try {
      if (tail.phases() > 1 && tail.isLocal()) {
        var criteria = new PhaseCriteria(drift);
        escaping.or(criteria.escaping);
        lingering.or(criteria.lingering);
        return criteria.verdict;
      }
      RecurrenceVerdict found = RecurrenceCriteria.verdict(drift);
      escaping.set(0, tail.phases(), found.kind() == RecurrenceClass.TRANSIENT);
      lingering.set(0, tail.phases(), found.kind() == RecurrenceClass.NULL);
      return found;
    } catch (Undecided undecided) {
      return RecurrenceVerdict.unknown(undecided.reason());
    }
  }

  public TailMoves tail() {
    return tail;
  }

  public RecurrenceVerdict verdict() {
    return verdict;
  }

  public RecurrenceClass kind() {
    return verdict.kind();
  }

  /** Whether some phase can be reached from all the others, without coming back from the tail. */
  public boolean isConnected() {
    int recurrent =
        IntStream.range(0, tail.phases())
            .filter(drift.paths::isRecurrent)
            .findFirst()
            .orElseThrow();
    return drift.paths.leadingTo(BitSets.of(recurrent)).cardinality() == tail.phases();
  }

  /** Whether the chance of coming back from a phase tends to 0 as the level grows. */
  boolean escapesIn(int phase) {
    return escaping.get(phase);
  }

  /** Whether the chain comes back from a phase in a time of infinite mean. */
  boolean lingersIn(int phase) {
    return lingering.get(phase);
  }

  /**
   * A t beyond which the reason for the verdict holds, so that no closed class lies there, and a
   * chain that escapes or lingers can get as far out as it likes.
   */
  public long core() {
    if (kind() == RecurrenceClass.UNKNOWN) {
      return tail.from();
    }
    return tail.isLocal() ? tail.from() + dip() : RecurrenceCriteria.settlesFrom(drift);
  }

  /** How many levels a chain that escapes or lingers may have to fall before it can rise. */
  public int dip() {
    return tail.phases() == 1 || !tail.isLocal()
        ? 0
        : drift.paths.detour(BitSets.union(escaping, lingering), 1);
  }

  /** How many levels a chain that is sure to come back may have to rise before it can fall. */
  public int headroom() {
    if (headroom < 0) {
      headroom =
          tail.phases() > 1 && kind().returns()
              ? drift.paths.detour(BitSets.complement(new BitSet(), tail.phases()), -1)
              : 0;
    }
    return headroom;
  }

  /**
   * A number of levels such that each state of the tail can be reached from one that is lower by at
   * most that many, or 0 if none is known. On a line it is the length of an outward jump.
   */
  public long stepOut() {
    return drift.paths.stepOut(tail::rise);
  }

  /** This tail for a question that is over as soon as the chain is in one of some phases. */
  ClassifiedTail stoppedIn(BitSet phases) {
    return stopped.computeIfAbsent(
        phases, any -> new ClassifiedTail(tail.stoppedIn(phases), settings));
  }

  /**
   * Whether a continuous chain with these rates can make infinitely many jumps in a finite time: it
   * is transient, and the sum of 1 / drift is finite.
   */
  public boolean explodes() {
    return kind() == RecurrenceClass.TRANSIENT
        && tail.phases() == 1
        && tail.isLocal()
        && tail.drift(1).degree() > 1;
  }

  /** The supermartingale that bounds the probability of coming back from an escaping phase. */
  Supermartingale escape() {
    if (escape == null) {
      escape = Supermartingale.find(drift, escaping);
    }
    if (escape == null) {
      throw new Undecided("it escapes too slowly for the chance of a return to be bounded");
    }
    return escape;
  }

  /**
   * Whether the mean time to come back is finite over all the sides together, given that it is for
   * each. A long jump may land far out on the other side, from where the way back may be slow, so
   * then one Lyapunov function must serve for both.
   */
  public static boolean returnTogether(List<ClassifiedTail> sides) {
    return sides.size() == 1
        || sides.stream().allMatch(side -> side.tail.isLocal())
        || LyapunovFunction.find(sides.stream().map(side -> side.drift).toList(), 0) != null;
  }

  /**
   * The Lyapunov function that bounds the sum of |x|^degree along an excursion on either of one or
   * two sides.
   */
  static LyapunovFunction lyapunov(List<ClassifiedTail> sides, int degree) {
    List<PhaseDrift> tails = sides.stream().map(side -> side.drift).toList();
    return sides
        .get(0)
        .lyapunovs
        .computeIfAbsent(tails, any -> new HashMap<>())
        .computeIfAbsent(degree, any -> Optional.ofNullable(LyapunovFunction.find(tails, degree)))
        .orElseThrow(
            () ->
                new Undecided(
                    "the drift is too weak to bound the tail of this mean, which may be infinite"));
  }
}
