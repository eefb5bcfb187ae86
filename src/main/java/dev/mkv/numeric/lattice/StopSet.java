package dev.mkv.numeric.lattice;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A finite set at which a walk from 0 stops, and what the steps alone tell of how it is met. The
 * set does not hold 0.
 */
final class StopSet {
  private static final int MAX_SEARCHED = 4000;

  private final StepLaw law;
  private final Set<LatticePoint> points;
  private final LatticePoint origin;

  /** On a line, the walk cannot get beyond these without stopping. */
  private final long lowest;

  private final long highest;

  /** The points at which the walk may stop. None is left out, but some may be impossible. */
  final List<LatticePoint> entrances;

  /** Whether the walk can visit only finitely many points before it stops. */
  final boolean encloses;

  /** Whether a short search found all those points. */
  final boolean confines;

  /** Whether it can get outside the least box that holds the set. */
  private boolean leavesBox;

  StopSet(StepLaw law, Set<LatticePoint> points) {
    this.law = law;
    this.points = points;
    origin = LatticePoint.zero(law.dimension());
    lowest = law.dimension() == 1 ? -wall(-1) : -Long.MAX_VALUE;
    highest = law.dimension() == 1 ? wall(1) : Long.MAX_VALUE;
    Set<LatticePoint> met = new HashSet<>();
    confines = law.steps().stream().noneMatch(this::isOpenRay) && search(met);
    encloses = confines || (hasWall(1) && hasWall(-1));
    entrances = (confines ? met : points).stream().filter(this::mayEnter).sorted().toList();
  }

  /** How far along a side of a line the first run of stops ends that no step can cross. */
  private long wall(int side) {
    long longest = law.steps().stream().mapToLong(step -> side * step.get(0)).max().orElse(0);
    if (longest <= 0) {
      return 0;
    }
    long run = 0;
    long previous = 0;
    for (long place : points.stream().mapToLong(point -> side * point.get(0)).sorted().toArray()) {
      if (place > 0) {
        run = place == previous + 1 ? run + 1 : 1;
        previous = place;
        if (run == longest) {
          return place;
        }
      }
    }
    return Long.MAX_VALUE;
  }

  /** Whether the walk is on a line, and cannot go far to one side without stopping. */
  boolean hasWall(int side) {
    return (side > 0 ? highest : -lowest) < Long.MAX_VALUE;
  }

  /** Whether the walls leave it open that the walk gets to a point. */
  boolean isWithinWalls(LatticePoint point) {
    return lowest <= point.get(0) && point.get(0) <= highest;
  }

  private boolean isFree(LatticePoint point) {
    return isWithinWalls(point) && !points.contains(point);
  }

  private boolean mayEnter(LatticePoint point) {
    return isWithinWalls(point)
        && law.steps().stream().anyMatch(step -> isFree(point.minus(step)))
        && law.stepSet().access(point) != StepSet.Access.IMPOSSIBLE;
  }

  /** Whether the walk can take one step for ever without stopping. */
  boolean isOpenRay(LatticePoint step) {
    int axis = step.leadingAxis();
    return points.stream()
        .noneMatch(
            point -> {
              long count = point.get(axis) / step.get(axis);
              return count > 0 && point.equals(step.times(count));
            });
  }

  /** Whether it is proved that the walk can get outside the least box that holds the set. */
  boolean isOpen() {
    return leavesBox || law.steps().stream().anyMatch(this::isOpenRay);
  }

  /** Notes the stops that the walk can meet, and says whether the search came to an end. */
  private boolean search(Set<LatticePoint> met) {
    List<LongSummaryStatistics> box =
        IntStream.range(0, law.dimension())
            .mapToObj(axis -> points.stream().mapToLong(p -> p.get(axis)).summaryStatistics())
            .toList();
    Set<LatticePoint> seen = new HashSet<>(List.of(origin));
    Deque<LatticePoint> open = new ArrayDeque<>(seen);
    while (!open.isEmpty() && seen.size() < MAX_SEARCHED + 10L * points.size()) {
      LatticePoint here = open.pop();
      for (int axis = 0; axis < box.size(); axis++) {
        leavesBox |=
            here.get(axis) < box.get(axis).getMin() || here.get(axis) > box.get(axis).getMax();
      }
      for (LatticePoint step : law.steps()) {
        LatticePoint next = here.plus(step);
        if (points.contains(next)) {
          met.add(next);
        } else if (seen.add(next)) {
          open.push(next);
        }
      }
    }
    return open.isEmpty();
  }

  /** Whether a short search back from some points shows that other stops shield them all. */
  boolean shields(List<LatticePoint> goals) {
    if (points.isEmpty()) {
      return false;
    }
    Set<LatticePoint> seen = new HashSet<>(goals);
    Deque<LatticePoint> open = new ArrayDeque<>(goals);
    while (!open.isEmpty() && seen.size() < MAX_SEARCHED && !seen.contains(origin)) {
      LatticePoint here = open.remove();
      for (LatticePoint step : law.steps()) {
        LatticePoint before = here.minus(step);
        if (isFree(before) && seen.add(before)) {
          open.add(before);
        }
      }
    }
    return open.isEmpty() && !seen.contains(origin);
  }
}
