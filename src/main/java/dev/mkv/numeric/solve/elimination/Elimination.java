package dev.mkv.numeric.solve.elimination;

/**
 * Factored {@link Equations}, with every weight taken at face value.
 *
 * <p>Vectors have one more number than there are states, as work space. A result is zero exactly
 * where the truth is. Its error is so many roundings, and besides, unless {@code strict} forbids
 * it, an absolute error of up to 2^{@link #FLOOR}.
 */
interface Elimination {
  String STAGE = "eliminating states";

  /** A sixty-fourth of the least subnormal double. */
  int FLOOR = -1080;

  /** Overwrites b with the solution of x A = b if {@code left}, and otherwise of A x = b. */
  void solve(WideArray b, boolean left, boolean strict);

  /** The diagonal of the inverse, with the roundings of the factors and of two substitutions. */
  WideArray diagonal();

  /**
   * The stationary law times a number that makes the pin's mass 1. The absolute error grows by the
   * same factor.
   */
  WideArray masses(boolean strict);

  /**
   * The roundings that factoring can add to an entry of a solution, or to the ratio of two masses.
   */
  double factorRoundings();

  /** The roundings that substitution can add to an entry. */
  double sweepRoundings();
}
