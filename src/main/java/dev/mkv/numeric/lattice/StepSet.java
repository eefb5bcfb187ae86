package dev.mkv.numeric.lattice;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Where a walk can go, which depends on its steps and not on their weights.
 *
 * <p>A step is <em>two-way</em> if some steps can undo it. Those steps generate a sublattice, whose
 * cosets are the communicating classes. Each other step is <em>one-way</em>, and raises a linear
 * form that no step lowers.
 */
public final class StepSet {
  private static final int MAX_SEARCHED = 50_000;

  private final List<LatticePoint> steps;
  private final int dimension;
  private final List<LatticePoint> twoWay = new ArrayList<>();
  private final List<LatticePoint> oneWay = new ArrayList<>();

  /** Forms that no step lowers. Each one-way step raises at least one of them. */
  private final List<LatticePoint> heights = new ArrayList<>();

  private final Sublattice span;
  private final Sublattice ownClass;

  /** What is known of whether the walk can get from 0 to a point. */
  enum Access {
    POSSIBLE,
    IMPOSSIBLE,
    UNKNOWN
  }

  StepSet(int dimension, List<LatticePoint> steps) {
    this.steps = steps;
    this.dimension = dimension;
    Set<LatticePoint> all = new HashSet<>(steps);
    LatticePoint sum = steps.stream().reduce(LatticePoint.zero(dimension), LatticePoint::plus);
    boolean allTwoWay = Cone.separating(steps, sum.times(-1)).isEmpty();
    for (LatticePoint step : steps) {
      if (!allTwoWay && !all.contains(step.times(-1)) && step.under(heights).isZero()) {
        Cone.separating(steps, step.times(-1)).ifPresent(heights::add);
      }
      (step.under(heights).isZero() ? twoWay : oneWay).add(step);
    }
    span = new Sublattice(steps);
    ownClass = allTwoWay ? span : new Sublattice(twoWay);
  }

  /** The sublattice that all the steps generate. */
  public Sublattice span() {
    return span;
  }

  /** The communicating class of 0. */
  public Sublattice ownClass() {
    return ownClass;
  }

  /** Whether the walk cannot leave a communicating class. */
  public boolean isClosed() {
    return oneWay.isEmpty();
  }

  /** Whether the walk never comes back to a point that it has left. */
  boolean isDirected() {
    return twoWay.isEmpty();
  }

  public boolean isIrreducible() {
    return isClosed() && IntStream.range(0, dimension).allMatch(axis -> span.spacing(axis) == 1);
  }

  /** The greatest common divisor of the lengths of the closed paths, or 0 if there are none. */
  public long period() {
    List<LatticePoint> timed =
        twoWay.stream()
            .map(step -> LatticePoint.of(dimension + 1, k -> k < dimension ? step.get(k) : 1))
            .toList();
    return new Sublattice(timed).spacing(dimension);
  }

  /** Searches back from the point through the one-way steps, as the others are free. */
  Access access(LatticePoint point) {
    if (!span.contains(point)) {
      return Access.IMPOSSIBLE;
    }
    if (isClosed()) {
      return Access.POSSIBLE;
    }
    if (Cone.separating(steps, point).isPresent()) {
      return Access.IMPOSSIBLE;
    }
    Set<LatticePoint> seen = new HashSet<>();
    LatticePoint origin = LatticePoint.zero(dimension);
    boolean ended = searchBack(point, ownClass::residue, seen, () -> seen.contains(origin));
    if (seen.contains(origin)) {
      return Access.POSSIBLE;
    }
    return ended ? Access.IMPOSSIBLE : Access.UNKNOWN;
  }

  /**
   * For a directed walk, the points that may lie on a path from 0 to a point, each after those that
   * lead to it. It gives nothing if they are more than a limit.
   */
  Optional<List<LatticePoint>> between(LatticePoint point, int limit) {
    Set<LatticePoint> seen = new HashSet<>();
    return searchBack(point, UnaryOperator.identity(), seen, () -> seen.size() > limit)
        ? Optional.of(
            seen.stream().sorted(Comparator.comparing(each -> each.under(heights))).toList())
        : Optional.empty();
  }

  /** Adds to {@code seen} the points that lead to one, and says whether it found them all. */
  private boolean searchBack(
      LatticePoint point,
      UnaryOperator<LatticePoint> representative,
      Set<LatticePoint> seen,
      BooleanSupplier enough) {
    Deque<LatticePoint> open = new ArrayDeque<>(List.of(representative.apply(point)));
    seen.addAll(open);
    while (!open.isEmpty() && seen.size() < MAX_SEARCHED && !enough.getAsBoolean()) {
      LatticePoint here = open.pop();
      for (LatticePoint step : oneWay) {
        LatticePoint before = representative.apply(here.minus(step));
        if (before.under(heights).coordinates().allMatch(height -> height >= 0)
            && seen.add(before)) {
          open.push(before);
        }
      }
    }
    return open.isEmpty();
  }
}
