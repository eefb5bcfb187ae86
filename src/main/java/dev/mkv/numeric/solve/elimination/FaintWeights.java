package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.sparse.Moves.FAINT;

import dev.mkv.base.Failure;
import dev.mkv.numeric.sparse.Moves;

/**
 * How far a solution can be from the truth, given that faint weights (those too small for a double;
 * see {@code Moves.FAINT}) were taken at their largest.
 *
 * <p>Smaller weights do two things. Less leaves a state, which can raise the solution, and less
 * arrives at another, which can lower it. One more solve bounds each.
 *
 * @param rise the truth is at most x / (1 - rise)
 * @param fall the truth is at least x - fall / (1 - rise), apart from the roundings in both
 */
record FaintWeights(double rise, WideArray fall) {
  static boolean occurIn(Equations equations) {
    return anyFaint(equations.moves().weight(), equations.moves().count())
        || anyFaint(equations.exit(), equations.size());
  }

  private static boolean anyFaint(double[] weights, int count) {
    for (int k = 0; k < count; k++) {
      if (weights[k] <= FAINT && weights[k] > 0) {
        return true;
      }
    }
    return false;
  }

  /** Takes a solution x that has only relative error. */
  static FaintWeights effect(
      Equations equations, Elimination elimination, WideArray x, boolean left) {
    Moves moves = equations.moves();
    int size = moves.size();
    WideArray leaving = WideArray.zeros(size + 1);
    WideArray arriving = WideArray.zeros(size + 1);
    for (int i = 0; i < size; i++) {
      int count = equations.exit()[i] > 0 && equations.exit()[i] <= FAINT ? 1 : 0;
      for (int e = moves.start()[i]; e < moves.start()[i + 1]; e++) {
        if (moves.weight()[e] <= FAINT) {
          count++;
          int from = left ? i : moves.target()[e];
          int to = left ? moves.target()[e] : i;
          arriving.addWeighted(to, FAINT, x.mantissa(from), x.exponent(from));
        }
      }
      leaving.addWeighted(i, count * FAINT, x.mantissa(i), x.exponent(i));
    }
    if (equations.pin() != Equations.NO_PIN) {
      leaving.set(equations.pin(), 0, 0);
      arriving.set(equations.pin(), 0, 0);
    }
    elimination.solve(leaving, left, true);
    elimination.solve(arriving, left, false);
    return new FaintWeights(requireSmall(ratio(leaving, x, size)), arriving);
  }

  /** At least twice the largest ratio of two entries, which leaves room for their roundings. */
  private static double ratio(WideArray above, WideArray below, int size) {
    double magnitude = -100;
    for (int i = 0; i < size; i++) {
      if (!above.isZero(i)) {
        magnitude = Math.max(magnitude, above.magnitude(i) - below.magnitude(i) + 2);
      }
    }
    return Math.scalb(1.0, (int) magnitude);
  }

  /** Fails if faint weights leave the whole answer in doubt by this share. */
  static double requireSmall(double share) {
    if (share < 0.25) {
      return share;
    }
    throw new Failure(
        "the answer depends on weights too small to be held, below about 1e-308",
        "make the rarest moves less rare, or leave them out");
  }
}
