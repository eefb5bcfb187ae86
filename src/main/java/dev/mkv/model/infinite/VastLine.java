package dev.mkv.model.infinite;

import dev.mkv.base.Failure;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.MissingRows;
import dev.mkv.model.Model;
import dev.mkv.model.TermCache;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A finite chain on a vast range of whole numbers that drifts towards a core, which is at one end
 * of the range or around 0. Each {@link VastSide} of the core is proved to be left inward in a
 * bounded mean time, so a segment around the core decides what the chain does.
 */
public final class VastLine {
  private static final long FIRST_MARGIN = 256;

  /** A range that ends within this distance of the core has no side there. */
  private static final long NEAR = 1 << 18;

  private final Model model;
  private final IntRange range;
  private final long anchor;
  private final List<VastSide> sides = new ArrayList<>();
  private final TermCache<Segment> segments = new TermCache<>(8);

  /** What reading one chain gave. */
  private record Reading(Optional<VastLine> line) {}

  /**
   * The states from {@code low} to {@code high}. Each state of the fringe has one move, of weight
   * 1, to the nearer of those two.
   *
   * @param entries the states at which the segment or the chain may come back from outside
   */
  public record Segment(Truncation truncation, long low, long high, long margin, BitSet entries) {
    /** Its outermost state in a direction. */
    public long edge(int direction) {
      return direction > 0 ? high : low;
    }
  }

  private VastLine(ChainRules rules, IntRange range, long anchor) {
    model = rules.model;
    this.range = range;
    this.anchor = anchor;
    for (int direction : new int[] {1, -1}) {
      if (Math.abs(end(direction) - anchor) > NEAR) {
        sides.add(new VastSide(rules, range, anchor, direction));
      }
    }
  }

  /** The chain as such a line, if it is proved to be one. */
  public static Optional<VastLine> of(Model model) {
    return model.attachment(Reading.class, () -> new Reading(read(model))).line;
  }

  private static Optional<VastLine> read(Model model) {
    if (model.workspace.isAugmented() || model.usesStep() || model.listedWhole()) {
      return Optional.empty();
    }
    List<StateSpace.Axis> axes = model.space().axes();
    IntRange range = axes.size() == 1 && !axes.get(0).list() ? axes.get(0).domain().range() : null;
    if (range == null || range.isEndless() || range.step() != 1 || range.count() < 4 * NEAR) {
      return Optional.empty();
    }
    ChainRules rules = RuleBased.rulesOf(model);
    if (rules == null
        || rules.hasWhere()
        || rules.matrix != null
        || MissingRows.possibleIn(model)) {
      return Optional.empty();
    }
    return LongStream.of(range.first(), range.last(), 0)
        .filter(range::holds)
        .distinct()
        .mapToObj(anchor -> around(rules, range, anchor))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<VastLine> around(ChainRules rules, IntRange range, long anchor) {
    try {
      return Optional.of(new VastLine(rules, range, anchor));
    } catch (Undecided | ScriptError unproved) {
      return Optional.empty();
    }
  }

  public List<VastSide> sides() {
    return sides;
  }

  private long end(int direction) {
    return direction > 0 ? range.last() : range.first();
  }

  /** The first segment that holds the core and some starts, or null if that is too long. */
  public @Nullable Segment first(List<long[]> starts) {
    long reach = FIRST_MARGIN;
    for (VastSide side : sides) {
      reach = Math.max(reach, side.direction * (side.core() - anchor));
      for (long[] start : starts) {
        reach = Math.max(reach, side.direction * (range.first() + start[0] - anchor));
      }
    }
    return reach > Truncation.MAX_STATES ? null : segment(2 * Long.highestOneBit(reach));
  }

  /** The next segment, or null at the limit. */
  public @Nullable Segment wider(Segment segment) {
    return segment(segment.margin * (segment.margin < NEAR ? 4 : 2));
  }

  private @Nullable Segment segment(long margin) {
    long low = range.first();
    long high = range.last();
    for (VastSide side : sides) {
      long edge = anchor + side.direction * margin;
      if (margin > Math.abs(side.beforeZone() - anchor) / 4) {
        return null;
      }
      low = side.direction < 0 ? edge : low;
      high = side.direction > 0 ? edge : high;
    }
    long least = low;
    long greatest = high;
    return high - low > Truncation.MAX_STATES
        ? null
        : segments.get(TermCache.Key.of(Value.of(margin)), () -> listed(least, greatest, margin));
  }

  private Segment listed(long low, long high, long margin) {
    long first = range.positionOf(low);
    long last = range.positionOf(high);
    int width = (int) (high - low + 1);
    var part =
        new TruncatedModel(
            model,
            model.explorer(width),
            Lists.lazy(width, k -> new long[] {first + k}),
            valuation -> first <= valuation[0] && valuation[0] <= last,
            valuation -> new long[] {valuation[0] < first ? first : last});
    var truncation = new Truncation(part, List.of(), any -> null);
    int offset = truncation.fringe().nextClearBit(0);
    var entries = new BitSet();
    for (VastSide side : sides) {
      if (sides.size() > 1 && side.fall() > width) {
        throw new Undecided("a jump may cross from one side of its core to the other");
      }
      int depth = (int) Math.max(1, Math.min(side.fall(), width));
      int from = offset + (side.direction > 0 ? width - depth : 0);
      entries.set(from, from + depth);
    }
    return new Segment(truncation, low, high, margin, entries);
  }

  /** All the chain's states, as a part with no fringe. */
  public Truncation whole() {
    model.whole();
    return new Truncation(model, List.of(new long[] {0}));
  }

  /** Bounds the longest mean time from one of some states to some ends, by the sum of them all. */
  public static double longestTime(ListedChain chain, BitSet from, BitSet ends) {
    int[] states = from.stream().toArray();
    var evenly =
        new InitialLaw(states, Collections.nCopies(states.length, Rational.of(1, states.length)));
    try {
      Real mean = chain.analysis().passage(evenly, ends).mean();
      return mean.isInfinite() ? Double.POSITIVE_INFINITY : states.length * mean.upper();
    } catch (Failure tooLong) {
      return Double.POSITIVE_INFINITY;
    }
  }
}
