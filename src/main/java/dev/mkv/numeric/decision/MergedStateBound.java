package dev.mkv.numeric.decision;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.VectorBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the totals of a part from above by merging neighbours of nearly equal value.
 *
 * <p>On such a plateau all choices look alike, and some policies stay there for 1e60 steps, so a
 * certificate that allows a rounding error for each step proves nothing. A merged node has the
 * choices of all its members, which can only raise the optimum, and staying in it takes no step.
 */
final class MergedStateBound {

  private final Subprocess part;
  private final BoundedValues earnings;

  /** For each node another of its plateau, or itself if it is the first. */
  private final int[] parent;

  private MergedStateBound(Subprocess part, BoundedValues earnings) {
    this.part = part;
    this.earnings = earnings;
    parent = IntStream.range(0, part.size).toArray();
  }

  /**
   * An upper bound for each node, or null if merging gives none.
   *
   * @param flat neighbours are merged if their values differ by less than this share
   */
  static double @Nullable [] upperBounds(
      Subprocess part, BoundedValues earnings, double[] values, double flat, PolicySolver solver) {
    var plateaus = new MergedStateBound(part, earnings);
    boolean merges = solver.mayNest() && !part.hasFaintWeights && plateaus.link(values, flat);
    return merges ? plateaus.solve(solver.nested()) : null;
  }

  /** Joins the ends of the flat moves of choices that earn nothing, and is false if none is. */
  private boolean link(double[] values, double flat) {
    boolean linked = false;
    for (int node = 0; node < part.size; node++) {
      for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
        int end = earnings.sizes()[choice] == 0 ? part.start[choice + 1] : 0;
        for (int move = part.start[choice]; move < end; move++) {
          int next = part.target[move];
          if (Math.abs(values[next] - values[node]) <= flat * Math.abs(values[node])) {
            int own = root(node);
            int other = root(next);
            parent[Math.max(own, other)] = Math.min(own, other);
            linked = true;
          }
        }
      }
    }
    return linked;
  }

  private int root(int node) {
    int at = node;
    while (parent[at] != at) {
      parent[at] = parent[parent[at]];
      at = parent[at];
    }
    return at;
  }

  private double @Nullable [] solve(PolicySolver solver) {
    int[] merged = new int[part.size];
    int count = 0;
    for (int node = 0; node < part.size; node++) {
      parent[node] = root(node);
      merged[node] = parent[node] == node ? count++ : merged[parent[node]];
    }
    StoppingProblem problem = mergedProblem(merged, count, solver.monitor);
    new TotalReduction(problem, BitSets.of(count), solver.settings).untilArrival();
    if (!problem.undefined.isEmpty() || !problem.losing.isEmpty()) {
      return null;
    }
    var sweep = new ComponentSweep(problem, new SubprocessBuilder(problem), solver);
    sweep.run();
    BoundedValues found = sweep.estimates;
    double[] upper = new double[part.size];
    Arrays.setAll(
        upper, node -> Math.nextUp(found.values()[merged[node]] + found.bounds()[merged[node]]));
    return upper;
  }

  /** The problem of the least cost of reaching the outside, which is the last state. */
  private StoppingProblem mergedProblem(int[] merged, int outside, Monitor monitor) {
    var all = new BitSet();
    all.set(0, part.size);
    var groups = new EndComponents(new BitSet(), all, parent);
    int[] first = new int[outside + 2];
    var rows = new RowMerger(part, part.choices() + 1, part.moves() + part.choices());
    var costs = new VectorBuilder(part.choices() + 1);
    for (int leader = 0; leader < part.size; leader++) {
      for (int node = parent[leader] == leader ? leader : -1; node >= 0; node = groups.next(node)) {
        for (int choice = part.first[node]; choice < part.first[node + 1]; choice++) {
          costs.set(rows.count(), -earnings.values()[choice], earnings.bounds()[choice]);
          rows.add(choice, next -> merged[next], merged[node], outside);
        }
        first[merged[node] + 1] = rows.count();
      }
    }
    first[outside + 1] = rows.count() + 1;
    var process =
        new ListedProcess(
            TimeKind.CONTINUOUS,
            first,
            rows.withOutside(),
            new Vector(new double[0], 0),
            Integer::toString);
    return new StoppingProblem(
        process,
        new SignedRewards(new Vector(costs.values, 0, costs.bounds), Direction.MINIMUM),
        NumberKind.FLOATING,
        ChoiceGraph.of(process, monitor));
  }
}
