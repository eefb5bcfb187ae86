package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import org.jspecify.annotations.Nullable;

/**
 * A falling function, ratio^t or else t^-power, whose drift is negative from a t on. It is then a
 * supermartingale, and so bounds the chance of ever coming back.
 */
record Supermartingale(double ratio, int power, long from) {
  private static final int FINEST_RATIO = 24;
  private static final int HIGHEST_POWER = 8;

  /** The steepest that is found, or null if there is none. */
  static @Nullable Supermartingale find(TailMoves tail) {
    for (int k = 1; k <= FINEST_RATIO + HIGHEST_POWER; k++) {
      Supermartingale escape = attempt(tail, k);
      if (escape != null) {
        return escape;
      }
    }
    return null;
  }

  /** Tries the k-th function. A drift too near 0 to have a sign proves nothing. */
  private static @Nullable Supermartingale attempt(TailMoves tail, int k) {
    try {
      return k <= FINEST_RATIO
          ? geometric(tail, 1 - Math.scalb(1.0, -k))
          : algebraic(tail, FINEST_RATIO + HIGHEST_POWER + 1 - k);
    } catch (Undecided unproved) {
      return null;
    }
  }

  private static @Nullable Supermartingale geometric(TailMoves tail, double ratio) {
    TailFunction drift = TailFunction.ZERO;
    long from = tail.from();
    for (TailMoves.Move move : tail.moves()) {
      TailFunction exponent = move.target().jump().logPgf(Rational.of(ratio));
      if (exponent == null) {
        return null;
      }
      Real constant = exponent.constant();
      if (constant == null) {
        // Where the exponent is below -2, the factor is below 1/4.
        TailFunction spare = exponent.plus(TailFunction.of(2));
        if (spare.sign() >= 0) {
          return null;
        }
        from = Math.max(from, spare.settlesFrom(false));
      } else if (constant.upper() > Double.MAX_EXPONENT / 2.0) {
        return null;
      }
      Real factor = constant == null ? Rational.of(1, 4) : Reals.exp(constant);
      drift = drift.plus(move.weight().times(factor.minus(Rational.ONE)));
    }
    return drift.sign() < 0
        ? new Supermartingale(ratio, 0, Math.max(from, drift.settlesFrom(true)))
        : null;
  }

  private static @Nullable Supermartingale algebraic(TailMoves tail, int power) {
    if (!tail.isBounded()) {
      return null;
    }
    TailMoves.Drift drift = tail.driftOf(TailFunction.T.power(-power), 1, false);
    return drift.formula().sign() < 0
        ? new Supermartingale(0, power, Math.max(drift.from(), drift.formula().settlesFrom(true)))
        : null;
  }

  /** Bounds the chance of ever coming from beyond {@code edge} to {@code core} or below. */
  double chanceBack(long edge, long core) {
    double level = (double) Math.max(core, from);
    double chance = power > 0 ? Math.pow(level / edge, power) : Math.pow(ratio, edge - level);
    return Math.min(1, 2 * chance + Double.MIN_VALUE);
  }
}
