package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Roundoff;
import dev.mkv.numeric.sparse.Moves;

/**
 * One step of a chain on a region, or in continuous time one tick of a Poisson clock: I + Q/clock.
 * The rim keeps what it holds and receives.
 */
final class StepMatrix {
  /** The clock runs this much faster than any state, so that no stay is lost to cancellation. */
  static final double MARGIN = 1.125;

  /**
   * A stay with a larger relative error than this is bounded absolutely instead, in {@link #doubt}.
   */
  private static final double VAGUE = 1e-11;

  final LocalRegion region;
  final double clock;
  private final StoppedMoves kernel;
  private final EllpackMatrix matrix;
  private final int side;
  private double entryError;
  private double doubt;

  private StepMatrix(
      StoppedMoves kernel, LocalRegion region, double clock, boolean forward, int side) {
    this.kernel = kernel;
    this.side = side;
    this.region = region;
    this.clock = clock;
    entryError = Roundoff.compound(kernel.error, kernel.discrete() ? 0 : ROUNDOFF);
    double[] stays = new double[region.size()];
    int[] lengths = new int[region.size()];
    if (forward) {
      for (int target : region.target()) {
        lengths[target]++;
      }
    } else {
      for (int place = 0; place < region.inner(); place++) {
        lengths[place] = region.start()[place + 1] - region.start()[place];
      }
    }
    matrix = new EllpackMatrix(stays, lengths);
    for (int place = 0; place < stays.length; place++) {
      stays[place] = place < region.inner() ? enter(place, forward) : 1;
    }
  }

  /**
   * Carries a distribution one step on. In discrete time the clock is 1.
   *
   * @param side 0 for the chain itself; -1 or 1 to take each entry that has no relative bound at
   *     its least or its most
   */
  static StepMatrix forward(StoppedMoves kernel, LocalRegion region, double clock, int side) {
    return new StepMatrix(kernel, region, clock, true, side);
  }

  /** Turns a function of the state into its mean one step later. */
  static StepMatrix backward(StoppedMoves kernel, LocalRegion region, double clock) {
    return new StepMatrix(kernel, region, clock, false, 0);
  }

  /** Enters the moves out of one place, and gives its stay. */
  private double enter(int place, boolean forward) {
    int state = region.states()[place];
    double[] weights = kernel.moves.weight();
    int shift = kernel.firstMove(state) - region.start()[place];
    double unknown = 0;
    for (int at = region.start()[place]; at < region.start()[place + 1]; at++) {
      double chance = weights[at + shift] / clock;
      if (weights[at + shift] == Moves.FAINT) {
        unknown += (side == 0 ? chance : 0) + Double.MIN_VALUE;
        chance = side < 0 ? 0 : chance;
      } else if (chance < Double.MIN_NORMAL) {
        unknown += Double.MIN_VALUE;
      }
      int target = region.target()[at];
      matrix.put(forward ? target : place, forward ? place : target, chance);
    }
    double stay = kernel.stay(state, clock);
    double bound = kernel.stayBound(state, clock);
    if (bound > stay * Math.max(VAGUE, 16 * kernel.error)) {
      unknown += side == 0 ? bound : 0;
      stay = Math.max(0, stay + side * (bound + 2 * ROUNDOFF * (stay + bound)));
    } else if (bound > entryError * stay) {
      entryError = bound / stay;
    }
    if (unknown > doubt) {
      doubt = unknown;
    }
    return stay;
  }

  void apply(double[] in, double[] out) {
    matrix.multiply(in, out);
  }

  /** The relative error that one application adds to each entry. */
  double error() {
    return Roundoff.compound(entryError, 1.01 * matrix.roundings() * ROUNDOFF);
  }

  /** Bounds the total error of a row's entries that have no relative bound. */
  double doubt() {
    return 1.01 * doubt;
  }

  /** The cost of one application, in multiplications. */
  double work() {
    return matrix.work() + 30;
  }
}
