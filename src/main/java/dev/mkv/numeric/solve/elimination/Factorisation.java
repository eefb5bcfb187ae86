package dev.mkv.numeric.solve.elimination;

import dev.mkv.numeric.sparse.Vector;

/**
 * A factored system, good for any number of right-hand sides.
 *
 * <p>A right-hand side is finite and not negative, and its bounds are carried into the answer. An
 * entry of the answer that is too large for a double is NaN, and the other entries stay good: a
 * caller that needs such an entry must fail and say "overflow".
 */
public interface Factorisation {
  /** Solves A x = b. */
  Vector solve(Vector b);

  /** Solves x A = b. */
  Vector solveLeft(Vector b);

  /**
   * The diagonal of the inverse of A.
   *
   * @param faintExits the most that exits which were left out can add up to
   */
  Vector diagonal(double faintExits);
}
