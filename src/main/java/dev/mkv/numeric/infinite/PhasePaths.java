package dev.mkv.numeric.infinite;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * Which paths a tail has, whatever their weights. A local move can be made at every level of the
 * tail, so a path of such moves can be shifted up and down.
 */
final class PhasePaths {
  /** The most levels that a path is allowed to go the wrong way. */
  private static final int MAX_DETOUR = 1 << 12;

  private final List<List<TailMoves.Move>> rows;
  private final Monitor monitor;
  private final Components components;
  private final BitSet recurrent;

  /** Takes the moves of each phase. */
  PhasePaths(List<List<TailMoves.Move>> rows, Monitor monitor) {
    this.rows = rows;
    this.monitor = monitor;
    List<SortedMap<Integer, Real>> graph = new ArrayList<>();
    for (List<TailMoves.Move> row : rows) {
      SortedMap<Integer, Real> edges = new TreeMap<>();
      row.forEach(move -> edges.put(move.destination(), Rational.ONE));
      edges.remove(graph.size());
      graph.add(edges);
    }
    components = new Components(PhaseProcess.movesOf(graph, false), new BitSet(), monitor);
    recurrent = components.closedStates();
  }

  /** The phases from which one of these can be reached. */
  BitSet leadingTo(BitSet phases) {
    var goal = new BitSet();
    for (int phase = phases.nextSetBit(0); phase >= 0; phase = phases.nextSetBit(phase + 1)) {
      if (!goal.get(phase)) {
        goal.or(communicatingWith(phase));
      }
    }
    return components.leadingTo(goal);
  }

  BitSet communicatingWith(int phase) {
    return BitSets.of(components.states(components.of(phase)));
  }

  /** Whether each phase that this one leads to leads back to it. */
  boolean isRecurrent(int phase) {
    return recurrent.get(phase);
  }

  /**
   * A number of levels such that, from each of some phases, a path gains a level in a direction
   * without first losing more than that many. The direction is 1 for outward and -1 for inward.
   */
  int detour(BitSet phases, int direction) {
    double[][] gains = new double[rows.size()][];
    Arrays.setAll(
        gains, k -> rows.get(k).stream().mapToDouble(move -> gain(move, direction)).toArray());
    for (int allowed = 0; allowed <= MAX_DETOUR; allowed = Math.max(1, 2 * allowed)) {
      double[] deficits = deficits(gains, allowed);
      if (phases.stream().allMatch(phase -> deficits[phase] >= 0)) {
        return allowed;
      }
    }
    throw new Undecided("its phases take the level too far one way before they turn");
  }

  /** The most that a move can gain in a direction. One that is not local counts as enough. */
  private static double gain(TailMoves.Move move, int direction) {
    Real shift = move.target().shift();
    return shift == null || !move.target().isLocal() || move.target().drawsTowards(direction)
        ? Double.POSITIVE_INFINITY
        : direction * shift.value();
  }

  /** For each phase, the greatest loss up to {@code allowed} that a path can turn into a gain. */
  private double[] deficits(double[][] gains, int allowed) {
    double[] deficits = new double[rows.size()];
    Arrays.fill(deficits, -1);
    boolean changed = true;
    while (changed) {
      monitor.progress("following the phases", Double.NaN);
      changed = false;
      for (int phase = rows.size() - 1; phase >= 0; phase--) {
        for (int k = 0; k < gains[phase].length; k++) {
          double made = deficits[rows.get(phase).get(k).destination()] + gains[phase][k];
          if (Math.min(allowed, made) > deficits[phase]) {
            deficits[phase] = Math.min(allowed, made);
            changed = true;
          }
        }
      }
    }
    return deficits;
  }

  /**
   * A number of levels such that each state of the tail is reached from some state that is lower by
   * at most that many, along a path that goes no lower. It is 0 if none is known.
   *
   * @param rise how far a move can take the level outward, which is negative for a fall
   */
  long stepOut(ToDoubleFunction<TailMoves.Move> rise) {
    double[][] rises = new double[rows.size()][];
    Arrays.setAll(rises, k -> rows.get(k).stream().mapToDouble(rise).toArray());
    double[] heights = new double[rows.size()];
    double[] least = new double[rows.size()];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    boolean changed = true;
    for (int round = 0; changed && round <= rows.size() + MAX_DETOUR; round++) {
      changed = false;
      for (int phase = 0; phase < rows.size(); phase++) {
        for (int k = 0; k < rises[phase].length; k++) {
          int next = rows.get(phase).get(k).destination();
          double height = heights[phase] + rises[phase][k];
          double found = rises[phase][k] > 0 ? rises[phase][k] : height;
          least[next] = found > 0 ? Math.min(least[next], found) : least[next];
          changed |= height > heights[next];
          heights[next] = Math.max(heights[next], height);
        }
      }
      if (Double.isFinite(Vectors.largest(least))) {
        return (long) Vectors.largest(least);
      }
    }
    return 0;
  }
}
