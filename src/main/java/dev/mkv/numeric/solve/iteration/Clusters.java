package dev.mkv.numeric.solve.iteration;

import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.LongStream;

/**
 * The parts of a chain between which so little flows that iteration cannot weigh one against
 * another. Each is a connected piece of a {@link FlowTree}, and is numbered after its parent.
 */
final class Clusters {
  /** A valley in the flows along the tree counts if they rise by this factor on both sides. */
  private static final double VALLEY = 100;

  final int[] of;

  /** The states at which the tree enters a cluster other than the root's. */
  final BitSet entries;

  /** The states on the way from an entry, which is left out, to its cluster's busiest state. */
  final BitSet spines = new BitSet();

  private final Moves moves;
  private final FlowTree tree;
  private int count;

  /** The whole chain as one cluster. */
  Clusters(Moves moves, FlowTree tree) {
    this.moves = moves;
    this.tree = tree;
    of = new int[moves.size()];
    entries = new BitSet();
    count = 1;
  }

  int count() {
    return count;
  }

  /**
   * Finds the clusters for states with these masses, that are left at these rates. A cluster stays
   * apart from its parent if at most the share {@code weak} of its flow passes between them.
   */
  void find(double[] mass, double[] leaving, double weak) {
    entries.clear();
    markValleys(mass, leaving);
    number();
    if (count > 1) {
      dropStrongEntries(mass, leaving, weak);
      number();
    }
    markSpines(mass, leaving);
  }

  /** The total flow out of each cluster's states. */
  double[] flows(double[] mass, double[] leaving) {
    double[] flows = new double[count];
    for (int state = 0; state < of.length; state++) {
      flows[of[state]] += mass[state] * leaving[state];
    }
    return flows;
  }

  /** Walks down the tree, keeping for each state the last extreme of the flows above it. */
  private void markValleys(double[] mass, double[] leaving) {
    int root = tree.order[0];
    int[] extreme = of;
    var falling = new BitSet(of.length);
    extreme[root] = root;
    for (int k = 1; k < of.length; k++) {
      int state = tree.order[k];
      int last = extreme[tree.parent[state]];
      boolean fell = falling.get(tree.parent[state]);
      double before = last == root ? mass[root] * leaving[root] : tree.flow(last, mass);
      double flow = tree.flow(state, mass);
      double onward = fell ? before / flow : flow / before;
      boolean turned = onward < 1 / VALLEY;
      if (turned && fell) {
        entries.set(last);
      }
      extreme[state] = turned || onward >= 1 ? state : last;
      falling.set(state, fell != turned);
    }
  }

  private void markSpines(double[] mass, double[] leaving) {
    int[] busiest = new int[count];
    double[] most = new double[count];
    for (int state = 0; state < of.length; state++) {
      if (mass[state] * leaving[state] >= most[of[state]]) {
        most[of[state]] = mass[state] * leaving[state];
        busiest[of[state]] = state;
      }
    }
    spines.clear();
    for (int cluster = 1; cluster < count; cluster++) {
      for (int state = busiest[cluster]; !entries.get(state); state = tree.parent[state]) {
        spines.set(state);
      }
    }
  }

  private void number() {
    count = 1;
    of[tree.order[0]] = 0;
    for (int k = 1; k < of.length; k++) {
      int state = tree.order[k];
      of[state] = entries.get(state) ? count++ : of[tree.parent[state]];
    }
  }

  private void dropStrongEntries(double[] mass, double[] leaving, double weak) {
    int[] above = new int[count];
    entries.stream().forEach(state -> above[of[state]] = of[tree.parent[state]]);
    double[] upward = new double[count];
    for (int state = 0; state < of.length; state++) {
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        int from = of[state];
        int to = of[moves.target()[move]];
        if (from != to && above[Math.max(from, to)] == Math.min(from, to)) {
          upward[Math.max(from, to)] += mass[state] * moves.weight()[move];
        }
      }
    }
    double[] flows = flows(mass, leaving);
    for (int state = entries.nextSetBit(0); state >= 0; state = entries.nextSetBit(state + 1)) {
      entries.set(state, upward[of[state]] <= weak * flows[of[state]]);
    }
  }

  /** The chain on the clusters whose weights are the flows between them. */
  Moves lumped(double[] mass) {
    long[] crossings = crossings();
    int[] start = new int[count + 1];
    int[] target = new int[crossings.length];
    double[] weight = new double[crossings.length];
    var flows = new NetFlows(count);
    int[] lastSource = new int[count];
    Arrays.fill(lastSource, -1);
    for (int cluster = 0, k = 0, at = 0; cluster < count; start[++cluster] = at) {
      for (; k < crossings.length && crossings[k] >> Integer.SIZE == cluster; k++) {
        int move = (int) crossings[k];
        int to = of[moves.target()[move]];
        if (lastSource[to] != cluster) {
          lastSource[to] = cluster;
          target[at++] = to;
          flows.clear(to);
        }
        flows.add(to, mass[source(move)] * moves.weight()[move], 0, 0);
      }
      Arrays.sort(target, start[cluster], at);
      for (int move = start[cluster]; move < at; move++) {
        weight[move] = Math.max(flows.value(target[move]), 2 * Moves.FAINT);
      }
    }
    return new Moves(start, target, weight, 0);
  }

  /** The moves between clusters, each with the cluster that it leaves in its upper half, sorted. */
  private long[] crossings() {
    LongStream.Builder crossings = LongStream.builder();
    for (int state = 0; state < of.length; state++) {
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        if (of[moves.target()[move]] != of[state]) {
          crossings.add(((long) of[state] << Integer.SIZE) + move);
        }
      }
    }
    return crossings.build().sorted().toArray();
  }

  /** Every state has a move, so the starts of the rows differ. */
  private int source(int move) {
    int found = Arrays.binarySearch(moves.start(), move);
    return found >= 0 ? found : -found - 2;
  }
}
