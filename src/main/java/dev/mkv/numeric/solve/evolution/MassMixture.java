package dev.mkv.numeric.solve.evolution;

import dev.mkv.numeric.sparse.IntList;

/** A weighted sum of distributions whose list of states changes from time to time. */
final class MassMixture {
  /** The sums over the earlier lists, by state. */
  private final double[] earlier;

  private IntList listed = new IntList();
  private int[] states = {};
  private double[] sums = {};

  MassMixture(int size) {
    earlier = new double[size];
  }

  void begin(int[] first) {
    for (int k = 0; k < listed.size(); k++) {
      earlier[listed.get(k)] = 0;
    }
    listed = new IntList();
    states = first;
    sums = new double[first.length];
  }

  /** Takes a weight times {@link MassVector#UNIT}, and the mass on the current list. */
  void add(double weight, double[] values) {
    if (weight > 0) {
      double[] into = sums;
      for (int k = 0; k < into.length; k++) {
        into[k] += weight * values[k];
      }
    }
  }

  void moveTo(int[] next) {

    for (int k = 0; k < states.length; k++) {
      if (sums[k] > 0) {
        if (earlier[states[k]] == 0) {
          listed.add(states[k]);
        }
        earlier[states[k]] += sums[k];
      }
    }
    states = next;
    sums = new double[next.length];
  }

  /** Makes {@link #states} and {@link #values} the whole sum. */
  void finish() {
    if (listed.size() > 0) {
      moveTo(states);
      states = listed.toArray();
      sums = new double[states.length];
      for (int k = 0; k < sums.length; k++) {
        sums[k] = earlier[states[k]];
      }
    }
    for (int k = 0; k < sums.length; k++) {
      sums[k] *= MassVector.PER_UNIT;
    }
  }

  int[] states() {
    return states;
  }

  double[] values() {
    return sums;
  }
}
