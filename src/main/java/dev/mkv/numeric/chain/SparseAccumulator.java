package dev.mkv.numeric.chain;

/**
 * Sums positive weights by state. Clearing it takes time in proportion to the number of states that
 * it holds.
 */
final class SparseAccumulator {
  final double[] weights;
  final int[] states;
  int size;

  /** The number of weights that went into the sums. */
  int terms;

  SparseAccumulator(int capacity) {
    weights = new double[capacity];
    states = new int[capacity];
  }

  /** Adds a weight, which must be positive. */
  void add(int state, double weight) {
    if (weights[state] == 0) {
      states[size++] = state;
    }
    weights[state] += weight;
    terms++;
  }

  void clear() {
    for (int k = 0; k < size; k++) {
      weights[states[k]] = 0;
    }
    size = 0;
    terms = 0;
  }
}
