package dev.mkv.model.infinite;

import dev.mkv.base.Words;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.DerivedModel;
import dev.mkv.model.StateFunction;
import dev.mkv.model.TermCache;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.infinite.ClassifiedTail;
import dev.mkv.numeric.infinite.HittingBounds;
import dev.mkv.numeric.infinite.LineSegment;
import dev.mkv.numeric.infinite.RecurrenceClass;
import dev.mkv.numeric.infinite.RecurrenceCriteria;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An infinite chain in one whole-number variable, whose rules have been read far out. */
public final class LineChain {
  private static final int FIRST_MARGIN = 32;
  private static final int REMEMBERED = 2;

  final ChainRules rules;
  final IntRange range;

  /**
   * Every state lies between these. They are the ends of the range, unless {@code where} narrows
   * it.
   */
  long least;

  long greatest;

  private final List<ClassifiedTail> sides = new ArrayList<>();
  private final List<Long> cores = new ArrayList<>();
  private final TermCache<Truncation> cuts = new TermCache<>(REMEMBERED);

  /** Fails as {@link Undecided} for any other chain. */
  LineChain(ChainRules rules) {
    this.rules = rules;
    List<StateSpace.Axis> axes = rules.space.axes();
    if (axes.size() > 1 || axes.get(0).list()) {
      throw new Undecided(
          "it has several variables, and is not a walk with fixed steps on a whole lattice");
    }
    range = Objects.requireNonNull(axes.get(0).domain().range());
    if (range.step() != 1) {
      throw new Undecided("its states are not consecutive whole numbers in rising order");
    }
    least = range.first();
    greatest = range.last();
    List<TailReader> tails = new ArrayList<>();
    for (int direction : new int[] {1, -1}) {
      if (direction > 0 ? range.lacksLast() : range.lacksFirst()) {
        var reader = new TailReader(rules, direction);
        if (reader.hasStates()) {
          tails.add(reader);
        } else if (direction > 0) {
          greatest = reader.from() - 1;
        } else {
          least = 1 - reader.from();
        }
      }
    }
    if (tails.isEmpty()) {
      throw new Undecided(
          rules.model instanceof DerivedModel
              ? "its condition leaves out the far states, so bound the variable by a number too"
              : "its `where` leaves out the far states, so end the range at a number");
    }
    for (TailReader reader : tails) {
      var side = new ClassifiedTail(reader.tail(tails.size() == 1));
      sides.add(side);
      cores.add(
          side.kind() == RecurrenceClass.UNKNOWN
              ? side.tail().from()
              : RecurrenceCriteria.settlesFrom(side.tail()));
    }
  }

  public List<ClassifiedTail> sides() {
    return sides;
  }

  Variable variable() {
    return rules.space.variables().get(0);
  }

  /** The states that matter to a question: its starts, and the sets of states that it names. */
  public final class Focus {
    private final List<Long> reach = new ArrayList<>(cores);

    public Focus on(List<long[]> states) {
      states.forEach(valuation -> cover(rules.space.state(valuation).asLong()));
      return this;
    }

    private void cover(long state) {
      for (int k = 0; k < sides.size(); k++) {
        reach.set(k, Math.max(reach.get(k), sides.get(k).tail().direction() * state));
      }
    }

    /**
     * Widens the focus to where membership of a set stops changing, and says whether the states
     * beyond are in the set. The set is where a condition holds or, without one, a collection.
     */
    public HittingBounds.Share share(
        @Nullable StateFunction condition, List<Value> members, int direction) {
      if (sides.stream().noneMatch(side -> side.tail().direction() == direction)) {
        return HittingBounds.Share.NONE;
      }
      var far = new AsymptoticInterpreter(rules.evaluator, variable(), direction);
      try {
        boolean all =
            condition != null
                ? far.holds(condition.term(), condition.env())
                : far.isIn(TailFunction.T.times(Real.of(direction)), members);
        cover(direction * far.from());
        return all ? HittingBounds.Share.ALL : HittingBounds.Share.NONE;
      } catch (Undecided unreadable) {
        return HittingBounds.Share.UNKNOWN;
      }
    }

    /**
     * The smallest truncation that holds the states where the rules or the question still change.
     */
    public Truncation truncation() {
      // Rounding up lets a sweep over starts share its work.
      List<Long> ends =
          Lists.mapped(
              reach, end -> end < 1024 ? Math.max(FIRST_MARGIN, 2 * Long.highestOneBit(end)) : end);
      long margin = FIRST_MARGIN;
      for (ClassifiedTail side : sides) {
        double fall = side.tail().longestFall();
        margin =
            Math.max(
                margin,
                4
                    * Math.max(
                        side.tail().stepOut(),
                        Double.isFinite(fall) ? (long) Math.min(fall, Truncation.MAX_STATES) : 0));
      }
      long first = margin;
      if (width(ends, first) > Truncation.MAX_STATES) {
        throw new Undecided(
            "its rules or this question span more than "
                + Words.count(Truncation.MAX_STATES, "state")
                + ", too many to list");
      }
      return cuts.get(
          new TermCache.Key(List.of(), Lists.mapped(ends, end -> Value.of((long) end))),
          () -> segmentPart(ends, first));
    }
  }

  public Focus focus() {
    return new Focus();
  }

  /** The least or the greatest state that has its own row. */
  private long end(int direction, List<Long> ends, long margin) {
    for (int k = 0; k < sides.size(); k++) {
      if (sides.get(k).tail().direction() == direction) {
        return direction * (ends.get(k) + margin);
      }
    }
    return direction > 0 ? greatest : least;
  }

  private long width(List<Long> ends, long margin) {
    return end(1, ends, margin) - end(-1, ends, margin) + 1;
  }

  private Truncation segmentPart(List<Long> ends, long margin) {
    long low = range.positionOf(end(-1, ends, margin));
    int width = (int) width(ends, margin);
    long high = low + width - 1;
    List<long[]> seeds = Lists.lazy(width, k -> new long[] {low + k});
    var part =
        new TruncatedModel(
            rules.model,
            rules.model.explorer(width),
            rules.hasWhere() ? seeds.stream().filter(rules::allows).toList() : seeds,
            valuation -> valuation[0] >= low && valuation[0] <= high,
            valuation -> new long[] {valuation[0] < low ? low : high});
    List<LineSegment.Edge> edges = new ArrayList<>();
    for (int k = 0; k < sides.size(); k++) {
      edges.add(new LineSegment.Edge(sides.get(k), ends.get(k), ends.get(k) + margin));
    }
    return new Truncation(part, edges, truncation -> wider(truncation, ends, margin));
  }

  private @Nullable Truncation wider(Truncation truncation, List<Long> ends, long margin) {
    double perRow =
        (double) truncation.chain().chain().moves().count() / (double) width(ends, margin);
    long next = Math.max(margin * (perRow > FIRST_MARGIN ? 2 : 4), ends.get(0) / 4);
    double width = (double) width(ends, next);
    return width > Truncation.MAX_STATES || width * perRow > Truncation.MAX_MOVES
        ? null
        : segmentPart(ends, next);
  }
}
