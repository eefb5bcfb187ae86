package dev.mkv.numeric.solve.iteration;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;

/**
 * Proves that some masses are close to stationary, with no bound on how slowly the chain mixes.
 *
 * <p>Each state's surplus of inflow is carried away along a spanning tree. That makes the masses
 * exactly stationary, once each move of the tree is changed by some share d. By the Markov chain
 * tree theorem a stationary mass is a sum of products of distinct moves, so such a change alters a
 * ratio of masses by a factor of at most 1 / (1 - d).
 */
final class StationaryCertificate {
  private static final int STATES_A_REPORT = 1 << 12;

  private final Moves moves;
  private final FlowTree tree;
  private final Clusters clusters;
  private final Monitor monitor;
  private final NetFlows surplus;

  /**
   * Each cluster's surplus. It is summed from the moves between clusters alone, so that the
   * rounding of the far larger flows inside does not drown it.
   */
  private NetFlows crossing = new NetFlows(0);

  StationaryCertificate(Moves moves, FlowTree tree, Clusters clusters, Monitor monitor) {
    this.moves = moves;
    this.tree = tree;
    this.clusters = clusters;
    this.monitor = monitor;
    surplus = new NetFlows(moves.size());
  }

  /** Sums the flows of the masses {@code mass + fine}, and writes out each state's surplus. */
  void measure(double[] mass, double[] fine, double[] surpluses) {
    crossing = new NetFlows(clusters.count());
    surplus.clear();
    for (int state = 0; state < mass.length; state++) {
      if (state % STATES_A_REPORT == 0) {
        monitor.progress("bounding the error", (double) state / mass.length);
      }
      book(state, mass[state], fine[state]);
    }
    Arrays.setAll(surpluses, surplus::value);
  }

  private void book(int state, double mass, double fine) {
    boolean apart = clusters.count() > 1;
    for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
      int next = moves.target()[move];
      double weight = moves.weight()[move];
      double flow = mass * weight;
      double rest = Math.fma(mass, weight, -flow) + fine * weight;
      double bound = (weight == Moves.FAINT ? 2 : 4 * ROUNDOFF * ROUNDOFF) * flow + Moves.FAINT;
      surplus.add(next, flow, rest, bound);
      surplus.add(state, -flow, -rest, bound);
      if (apart && clusters.of[next] != clusters.of[state]) {
        crossing.add(clusters.of[next], flow, rest, bound);
        crossing.add(clusters.of[state], -flow, -rest, bound);
      }
    }
  }

  /**
   * The sum of the shares d, which uses up the last measurement.
   *
   * <p>A move of the tree must carry the surplus of either side of it. Each is summed towards the
   * busiest state of its cluster, so that a small flow never carries the rounding of a large one.
   */
  double neededChange(double[] mass) {
    double change = 0;
    for (int k = mass.length - 1; k > 0; k--) {
      int state = tree.order[k];
      int parent = tree.parent[state];
      if (clusters.entries.get(state)) {
        int cluster = clusters.of[state];
        change += crossing.most(cluster) / tree.flow(state, mass);
        surplus.subtract(state, crossing, cluster);
        surplus.add(parent, crossing, cluster);
        crossing.add(clusters.of[parent], crossing, cluster);
      } else if (!clusters.spines.get(state)) {
        change += surplus.most(state) / tree.flow(state, mass);
        surplus.add(parent, surplus, state);
      }
    }
    for (int state : tree.order) {
      if (clusters.spines.get(state)) {
        change += surplus.most(tree.parent[state]) / tree.flow(state, mass);
        surplus.add(state, surplus, tree.parent[state]);
      }
    }
    return Double.isNaN(change) ? Double.POSITIVE_INFINITY : change * (1 + 0x1p-16);
  }
}
