package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Real;

/** Evaluates the formulas that the product only compares. */
public final class TailFunctions {
  private TailFunctions() {}

  /**
   * The value at a point, which is the ratio of the constant terms once that point is the origin.
   */
  public static double at(TailFunction function, long t) {
    TailFunction moved = function.shifted(Real.of(t));
    return moved.coefficient(0).dividedBy(moved.bottom.coefficient(0)).value();
  }
}
