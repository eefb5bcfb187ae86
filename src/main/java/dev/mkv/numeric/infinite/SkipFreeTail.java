package dev.mkv.numeric.infinite;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.polynomial.Assumptions;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BitSets;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The far moves of a chain in one direction, sorted so as to tell whether it rises or falls one
 * step at a time, and which {@link Excursions} then sum it.
 */
public final class SkipFreeTail {
  /** A tail whose terms fall by less than this share at each step is too long for a truncation. */
  private static final double SLOW = 1e-3;

  /** The key of excursions that are the same whatever the edge is. */
  private static final long ANY_EDGE = -1;

  private final List<List<TailMoves.Move>> steps;
  private final Map<Excursions.Place, TailFunction> falls = new LinkedHashMap<>();
  private TailFunction birth = TailFunction.ZERO;
  private TailFunction death = TailFunction.ZERO;

  /** Whether every move is a birth, a death or a fall to a fixed state. */
  private boolean simple;

  private final Map<Long, Excursions> known = new HashMap<>();

  /** Takes the moves of each phase, and keeps those that one phase can lead to. */
  public SkipFreeTail(List<List<TailMoves.Move>> rows, int phase) {
    BitSet reached = BitSets.of(phase);
    Deque<Integer> open = new ArrayDeque<>(List.of(phase));
    while (!open.isEmpty()) {
      for (TailMoves.Move move : rows.get(open.remove())) {
        if (!reached.get(move.destination())) {
          reached.set(move.destination());
          open.add(move.destination());
        }
      }
    }
    // The other phases are never entered, so any moves can stand in for theirs.
    steps =
        IntStream.range(0, rows.size())
            .mapToObj(k -> rows.get(reached.get(k) ? k : phase))
            .toList();
    simple = steps.size() == 1;
    for (TailMoves.Move step : steps.get(0)) {
      Real shift = step.target().isRandom() ? null : step.target().shift();
      Real fixed = step.target().constant();
      if (fixed != null) {
        falls.merge(new Excursions.Place(Reals.floor(fixed), 0), step.weight(), TailFunction::plus);
      } else if (shift != null && shift.equals(Rational.ONE)) {
        birth = birth.plus(step.weight()).reduced();
      } else if (shift != null && shift.equals(Real.of(-1))) {
        death = death.plus(step.weight()).reduced();
      } else {
        simple = false;
      }
    }
  }

  private boolean isRun() {
    return simple && (death.isZero() ? !birth.isZero() || !falls.isEmpty() : isRunWithSetbacks());
  }

  /** Whether births outrun deaths, and only ever rarer catastrophes bring the chain back. */
  private boolean isRunWithSetbacks() {
    if (falls.isEmpty() || birth.isZero() || all().anyMatch(TailMoves.Move::isAugmented)) {
      return false;
    }
    return falling().degree() < birth.degree()
        && (death.degree() < birth.degree()
            || (death.degree() == birth.degree() && death.lead().upper() < birth.lead().lower()));
  }

  private TailFunction falling() {
    return falls.values().stream().reduce(TailFunction.ZERO, TailFunction::plus);
  }

  private boolean isBirthDeath() {
    return simple && !death.isZero() && falls.isEmpty();
  }

  private Stream<TailMoves.Move> all() {
    return steps.stream().flatMap(List::stream);
  }

  private boolean isWalk() {
    return all().allMatch(SkipFreeTail::isWalkStep)
        && (steps.size() == 1
            || all()
                .noneMatch(
                    step -> step.target().isRandom() && Real.of(-1).equals(step.target().shift())))
        && all().anyMatch(step -> Real.of(-1).equals(step.target().shift()));
  }

  private static boolean isWalkStep(TailMoves.Move step) {
    TailValue target = step.target();
    Real shift = target.shift();
    return step.weight().constant() != null
        && step.weight().isPolynomial()
        && shift != null
        && shift.value() >= -1
        && target.isLocal()
        && target.draws().keySet().stream().allMatch(RandomCount::isEndless)
        && !target.isHeld()
        && !target.drawsTowards(-1);
  }

  /** A t beyond which the stationary law of a birth and death or a run falls, or else 1. */
  public long peak() {
    TailFunction leaving = falling().plus(isRun() ? birth : death);
    TailFunction gap = leaving.shifted(Rational.ONE).minus(birth);
    return (isRun() || isBirthDeath()) && !gap.isAugmented() ? gap.settlesFrom(false) : 1;
  }

  /** Whether the chance of going far falls as a power of t, or nearly as slowly. */
  public boolean isSlow() {
    if (isRun()) {
      return !birth.isZero() && isSlight(falling(), birth);
    }
    if (isBirthDeath()) {
      return isSlight(birth.minus(death), death);
    }
    return steps.size() == 1 && isWalk() && isSlight(moment(1), moment(2));
  }

  /** Whether it is a birth and death that drifts outward, so that a total far out is a series. */
  public boolean driftsOut() {
    return isBirthDeath() && birth.minus(death).genericSign() > 0;
  }

  /** Whether it is a walk with no phases that drifts back, so that one sum serves any start. */
  public boolean walksBack() {
    return steps.size() == 1 && isWalk() && moment(1).lead().plain().upper() < 0;
  }

  private TailFunction moment(int order) {
    return all()
        .map(step -> step.weight().times(step.target().jump().moment(order)))
        .reduce(TailFunction.ZERO, TailFunction::plus);
  }

  private static boolean isSlight(TailFunction part, TailFunction whole) {
    return part.isZero()
        || part.degree() < whole.degree()
        || (part.degree() == whole.degree()
            && Math.abs(part.lead().plain().value()) < SLOW * whole.lead().plain().value());
  }

  /**
   * Its excursions beyond an edge. Fails as {@link Undecided} if they cannot be summed.
   *
   * @param polynomial whether every reward that will be summed is a polynomial
   * @param escaping whether unknowns are assumed to make the tail transient, if they can
   */
  public Excursions excursions(long edge, Summation sums, boolean polynomial, boolean escaping) {
    if (isRun() && (death.isZero() || !sums.isExact())) {
      return known.computeIfAbsent(ANY_EDGE, any -> new RunExcursions(birth, death, falls, sums));
    }
    if (isWalk() && (polynomial || !isBirthDeath())) {
      return known.computeIfAbsent(edge, any -> new WalkExcursions(steps, edge, sums, escaping));
    }
    if (isBirthDeath()) {
      return known.computeIfAbsent(
          ANY_EDGE, any -> new BirthDeathExcursions(birth, death, sums, escaping));
    }
    if (simple && !death.isZero()) {
      throw new Undecided(
          "with both deaths and catastrophes it needs a continued fraction, or a square root");
    }
    throw new Undecided(
        "far out it is not a birth and death, a success run, or a walk that falls one step at a"
            + " time, and the answers of other chains are seldom fractions");
  }

  /** The recurrence class of a tail of success runs, or null for any other tail. */
  @Nullable RecurrenceVerdict verdictOfRuns() {
    if (!isRun() || falls.isEmpty()) {
      return null;
    }
    var runs =
        new RunExcursions(
            birth, death, falls, new Summation(false, new Assumptions(), ComputeSettings.DEFAULT));
    if (!runs.isRecurrent()) {
      return new RecurrenceVerdict(
          RecurrenceClass.TRANSIENT,
          "the chances of a fall have a finite sum, so a run may never end");
    }
    return runs.hasFiniteMean()
        ? new RecurrenceVerdict(
            RecurrenceClass.POSITIVE,
            "every run ends, and its mean length is finite (Gauss's test)")
        : new RecurrenceVerdict(
            RecurrenceClass.NULL, "every run ends, but its mean length is infinite (Gauss's test)");
  }
}
