package dev.mkv.numeric.decision;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.solve.Components;
import dev.mkv.numeric.solve.LinearSystem;
import dev.mkv.numeric.solve.Solver;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The chain that a policy makes of a part, with one more state for the outside. */
final class PolicyChain {
  private final Moves moves;
  private final Solver solver;
  private final Monitor monitor;

  /** The number of nodes, which is also the state for the outside. */
  private final int size;

  private final Components components;
  private LinearSystem system;

  /** The node at which totals end, or -1. */
  private int anchor = -1;

  PolicyChain(Moves moves, Solver solver, Monitor monitor) {
    this.moves = moves;
    this.solver = solver;
    this.monitor = monitor;
    size = moves.size() - 1;
    BitSet outside = BitSets.of(size);
    components = new Components(moves, outside, monitor);
    system = solver.system(components, BitSets.complement(outside, size + 1), Rational.ZERO);
  }

  /** Whether it surely leaves the part. */
  boolean leaves() {
    return components.closedStates().cardinality() == 1;
  }

  List<int[]> closedClasses() {
    return components.closedStates().stream()
        .filter(node -> node < size && components.firstState(components.of(node)) == node)
        .mapToObj(node -> components.states(components.of(node)))
        .toList();
  }

  /** The nodes from which it can reach a closed class. */
  BitSet leadingTo(int[] closed) {
    return components.leadingTo(BitSets.of(closed));
  }

  /** The stationary law of a closed class. */
  Vector law(int[] closed) {
    return closed.length == 1 ? new Vector(new double[] {1}, 0) : solver.classLaw(closed).law();
  }

  /** The one of some nodes that is entered most often, given the time spent in each. */
  int busiest(int[] nodes, Vector times) {
    double[] leaving = moves.leaving();
    double[] shares = times.values();
    int busiest = 0;
    for (int k = 1; k < nodes.length; k++) {
      if (shares[k] * leaving[nodes[k]] > shares[busiest] * leaving[nodes[busiest]]) {
        busiest = k;
      }
    }
    return nodes[busiest];
  }

  /** Makes totals end also at the node that is entered most often, and gives that node. */
  int stopAtBusiest() {
    if (anchor < 0) {
      int[] nodes = IntStream.range(0, size).toArray();
      Vector times = system.occupation(nodes, Pointwise.constant(Rational.ONE, size));
      stopAt(busiest(nodes, times));
    }
    return anchor;
  }

  /** Makes totals end at a node, as well as outside. */
  void stopAt(int node) {
    if (node == anchor) {
      return;
    }
    anchor = node;
    BitSet stops = BitSets.of(anchor);
    stops.set(size);
    system =
        solver.system(
            new Components(moves, stops, monitor),
            BitSets.complement(stops, size + 1),
            Rational.ZERO);
  }

  /** The total from each node of a reward that is not negative. */
  Vector totals(Vector reward) {
    int[] nodes = new int[size];
    Arrays.setAll(nodes, node -> node);
    return system.totals(reward, nodes);
  }

  /** Adds to some values the totals of a reward's gains, or for a side of -1 of its losses. */
  void addTotals(double[] reward, int side, double[] values, double[] errors) {
    double[] part = new double[size + 1];
    for (int node = 0; node < size; node++) {
      part[node] = Math.max(0, side * reward[node]);
    }
    if (!Bounds.allZero(part)) {
      Vector totals = totals(new Vector(part, 0));
      for (int node = 0; node < size; node++) {
        values[node] += side * totals.values()[node];
        errors[node] += totals.bound(node);
      }
    }
  }
}
