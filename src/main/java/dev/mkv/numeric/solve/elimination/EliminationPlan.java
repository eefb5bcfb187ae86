package dev.mkv.numeric.solve.elimination;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.ordering.ForestOrdering;
import dev.mkv.numeric.solve.ordering.FrontTree;
import dev.mkv.numeric.solve.ordering.Ordering;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to eliminate the states of A = diag(moves out + exit) - moves. It depends on the pattern of
 * the moves alone.
 */
public final class EliminationPlan {
  /** With faint weights, a pin that is this many bits lighter than another state is replaced. */
  private static final int LIGHTEST_PIN = 100;

  /** How much faster an operation is in a dense front than in a sparse product. */
  private static final double DENSE_SPEEDUP = 10;

  private final int[] start;
  private final int[] target;
  private final Ordering ordering;

  /** Null for a forest. */
  private final @Nullable FrontSchedule schedule;

  private EliminationPlan(Moves moves, Ordering ordering) {
    start = moves.start();
    target = moves.target();
    this.ordering = ordering;
    schedule = ordering instanceof FrontTree fronts ? new FrontSchedule(fronts) : null;
  }

  /** Plans the work, unless it would take more than {@code mostFlops}, which may be infinite. */
  public static Optional<EliminationPlan> of(Moves moves, double mostFlops, Monitor monitor) {
    Ordering ordering = Ordering.of(moves, mostFlops, monitor);
    return ordering == null ? Optional.empty() : Optional.of(new EliminationPlan(moves, ordering));
  }

  /** The predicted work. */
  public double flops() {
    return ordering.flops();
  }

  /** The predicted peak memory of {@link #factor}. */
  public double bytes() {
    return schedule == null
        ? ForestElimination.bytes(start.length)
        : schedule.bytes(2, Double.BYTES);
  }

  /** Whether these moves have the pattern that was planned for. */
  public boolean fits(Moves moves) {
    return Arrays.equals(moves.start(), start)
        && Arrays.equals(moves.target(), 0, moves.count(), target, 0, moves.count());
  }

  /**
   * Factors a system in which every state can reach an exit. The factors keep the monitor, and
   * report their solves to it.
   */
  public Factorisation factor(Moves moves, double[] exit, Monitor monitor) {
    var equations = new Equations(moves, exit, Equations.NO_PIN);
    return new BoundedFactorisation(
        equations, eliminate(equations, true, monitor), FaintWeights.occurIn(equations));
  }

  /** The stationary law of an irreducible chain. */
  public Vector stationary(Moves moves, Monitor monitor) {
    if (moves.size() == 1) {
      return new Vector(new double[] {1}, 0);
    }
    Equations equations =
        Equations.pinned(moves, schedule == null ? 0 : FrequentState.heavyState(moves));
    boolean faint = FaintWeights.occurIn(equations);
    Elimination elimination = eliminate(equations, faint, monitor);
    WideArray masses = elimination.masses(faint);
    int heaviest = faint ? masses.largest(moves.size()) : equations.pin();
    if (masses.magnitude(heaviest) > LIGHTEST_PIN) {
      // The way back to a light pin may be by faint moves alone.
      equations = Equations.pinned(moves, heaviest);
      elimination = eliminate(equations, true, monitor);
      masses = elimination.masses(true);
    }
    return new BoundedFactorisation(equations, elimination, faint).normalise(masses);
  }

  private Elimination eliminate(Equations equations, boolean keepUpper, Monitor monitor) {
    monitor.spending(flops() / DENSE_SPEEDUP);
    if (schedule != null) {
      return new FrontalElimination(schedule, equations, keepUpper, monitor);
    }
    requireMemory(bytes());
    return new ForestElimination((ForestOrdering) ordering, equations, monitor);
  }

  static void requireMemory(double bytes) {
    MemoryLimit.require(bytes, "eliminating the states of this chain", "use fewer states");
  }
}
