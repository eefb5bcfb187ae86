package dev.mkv.model;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/**
 * A continuous chain that may move from a state to itself. Such a move changes no probability, so
 * it is in no row, but it counts in a {@code flow}.
 */
public interface SelfLoops {
  /** Whether some state may have a {@link #selfLoopRate} above 0. */
  boolean mayLoop();

  Real selfLoopRate(long[] valuation);

  static boolean possibleIn(Model model) {
    return model instanceof SelfLoops loops && loops.mayLoop();
  }

  static Real rate(Model model, long[] valuation) {
    return model instanceof SelfLoops loops ? loops.selfLoopRate(valuation) : Rational.ZERO;
  }
}
