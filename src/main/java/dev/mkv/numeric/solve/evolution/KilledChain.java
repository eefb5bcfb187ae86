package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Roundoff;

/**
 * A chain on the inner states of a region, all of which move. Mass that leaves them is gone from
 * its vectors. Its step is I + B, where B is the generator divided by the clock.
 */
final class KilledChain {
  /** A stay with a larger relative error than this is bounded absolutely instead. */
  private static final double VAGUE = 1e-11;

  final StoppedMoves kernel;
  final LocalRegion region;

  /** The ticks in a unit of time, which is 1 in discrete time. */
  final double clock;

  /** The diagonal of B, which is minus the chance of moving at a tick. */
  final double[] diagonal;

  /** The relative error of each term of a product with B. */
  final double generatorError;

  /** The relative error that a step adds to each entry. */
  final double stepError;

  /** The most that a step's errors with no relative bound add up to, for each unit of mass. */
  final double stepDoubt;

  private final Monitor monitor;
  private final double[] stays;
  private final EllpackMatrix matrix;
  private long products;

  KilledChain(StoppedMoves kernel, LocalRegion region, Monitor monitor) {
    this.kernel = kernel;
    this.region = region;
    this.monitor = monitor;
    clock = kernel.discrete() ? 1 : StepMatrix.MARGIN * region.fastest(kernel);
    int size = region.inner();
    stays = new double[size];
    diagonal = new double[size];
    int[] lengths = new int[size];
    for (int target : region.target()) {
      if (target < size) {
        lengths[target]++;
      }
    }
    matrix = new EllpackMatrix(stays, lengths);
    double weightError = Roundoff.compound(kernel.error, 3 * ROUNDOFF);
    double entryError = weightError;
    double doubt = 0;
    for (int place = 0; place < size; place++) {
      int state = region.states()[place];
      enter(place);
      diagonal[place] = -kernel.exit(state) / clock;
      stays[place] = kernel.stay(state, clock);
      double bound = kernel.stayBound(state, clock);
      if (bound > VAGUE * stays[place]) {
        doubt = Math.max(doubt, bound);
      } else if (bound > entryError * stays[place]) {
        entryError = bound / stays[place];
      }
    }
    double rounding = 1.01 * matrix.roundings() * ROUNDOFF;
    generatorError = 1.01 * Roundoff.compound(weightError, rounding);
    stepError = 1.01 * Roundoff.compound(entryError, rounding);
    stepDoubt = 1.01 * doubt;
  }

  private void enter(int place) {
    double[] weights = kernel.moves.weight();
    int shift = kernel.firstMove(region.states()[place]) - region.start()[place];
    for (int at = region.start()[place]; at < region.start()[place + 1]; at++) {
      if (region.target()[at] < size()) {
        matrix.put(region.target()[at], place, weights[at + shift] / clock);
      }
    }
  }

  int size() {
    return region.inner();
  }

  int chunks() {
    return matrix.chunks();
  }

  /** Sets {@code out} to {@code in} times I + B. */
  void step(double[] in, double[] out, EllpackMatrix.ChunkAction then) {
    multiply(stays, in, out, then);
  }

  /** Sets {@code out} to {@code in} times B. */
  void change(double[] in, double[] out, EllpackMatrix.ChunkAction then) {
    multiply(diagonal, in, out, then);
  }

  private void multiply(
      double[] factors, double[] in, double[] out, EllpackMatrix.ChunkAction then) {
    monitor.progress("following the mass", Double.NaN);
    monitor.spending(productWork());
    products++;
    matrix.multiply(factors, in, out, then);
  }

  /** The cost of one product and the sums that go with it, in multiplications. */
  double productWork() {
    return matrix.work() + 2.0 * size() + 30;
  }

  /** The number of products so far. */
  long products() {
    return products;
  }

  /**
   * What enters each state of the rim, in their order, when the mass spends these ticks in the
   * inner states.
   */
  double[] outflow(double[] occupancy) {
    double[] weights = kernel.moves.weight();
    int[] target = region.target();
    int size = size();
    double[] flows = new double[region.size() - size];
    for (int place = 0; place < size; place++) {
      int shift = kernel.firstMove(region.states()[place]) - region.start()[place];
      for (int at = region.start()[place]; at < region.start()[place + 1]; at++) {
        if (target[at] >= size) {
          flows[target[at] - size] += occupancy[place] * (weights[at + shift] / clock);
        }
      }
    }
    return flows;
  }

  /** The relative error of an {@link #outflow}. */
  double outflowError() {
    return Roundoff.compound(kernel.error, 1.01 * (size() + 4) * ROUNDOFF);
  }
}
