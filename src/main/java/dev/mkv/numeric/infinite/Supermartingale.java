package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BitSets;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A falling function, ratio^(t + u) or else t^-power, whose drift is negative from a t on. It is
 * then a supermartingale, and so bounds the chance of ever coming back. Here u is the phase's
 * offset (see {@link PhaseDrift}), whose size is at most {@code spread}.
 */
record Supermartingale(double ratio, int power, long from, double spread) {
  private static final int FINEST_RATIO = 24;
  private static final int HIGHEST_POWER = 8;

  /** The steepest that is found for all the phases, or null if there is none. */
  static @Nullable Supermartingale find(PhaseDrift tail) {
    return find(tail, BitSets.complement(new BitSet(), tail.tail.phases()));
  }

  /** The same for a set of phases that the chain does not leave. */
  static @Nullable Supermartingale find(PhaseDrift tail, BitSet phases) {
    for (int k = 1; k <= FINEST_RATIO + HIGHEST_POWER; k++) {
      Supermartingale escape = attempt(tail, phases, k);
      if (escape != null) {
        return escape;
      }
    }
    return null;
  }

  /** Tries the k-th function. A drift too near 0 to have a sign proves nothing. */
  private static @Nullable Supermartingale attempt(PhaseDrift tail, BitSet phases, int k) {
    try {
      return k <= FINEST_RATIO
          ? geometric(tail, phases, 1 - Math.scalb(1.0, -k))
          : algebraic(tail.tail, FINEST_RATIO + HIGHEST_POWER + 1 - k);
    } catch (Undecided unproved) {
      return null;
    }
  }

  private static @Nullable Supermartingale geometric(PhaseDrift tail, BitSet phases, double ratio) {
    long from = tail.tail.from();
    for (int phase : phases.stream().toArray()) {
      TailMoves.Drift drift = relativeDrift(tail, phase, ratio);
      if (drift == null || drift.formula().sign() >= 0) {
        return null;
      }
      from = Math.max(from, Math.max(drift.from(), drift.formula().settlesFrom(true)));
    }
    return new Supermartingale(ratio, 0, from, tail.spread());
  }

  /**
   * A bound on the drift of the geometric function in one phase, over the function itself, or null
   * if there is none.
   */
  private static TailMoves.@Nullable Drift relativeDrift(PhaseDrift tail, int phase, double ratio) {
    TailFunction drift = TailFunction.ZERO;
    long from = 1;
    for (TailMoves.Move move : tail.rows.get(phase)) {
      TailFunction exponent = tail.correctedJump(move).logPgf(Rational.of(ratio));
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
      } else if (constant.plain().upper() > Double.MAX_EXPONENT / 2.0) {
        return null;
      }
      Real factor = constant == null ? Rational.of(1, 4) : Reals.exp(constant);
      drift = drift.plus(move.weight().times(factor.minus(Rational.ONE)));
    }
    return new TailMoves.Drift(drift, from);
  }

  /** The drift of this geometric function in one of its phases, over the function itself. */
  TailFunction relativeDrift(PhaseDrift tail, int phase) {
    return Objects.requireNonNull(relativeDrift(tail, phase, ratio)).formula();
  }

  private static @Nullable Supermartingale algebraic(TailMoves tail, int power) {
    if (tail.phases() > 1 || !tail.isBounded()) {
      return null;
    }
    TailMoves.Drift drift = tail.driftOf(TailFunction.T.power(-power), 1, false);
    return drift.formula().sign() < 0
        ? new Supermartingale(
            0, power, Math.max(drift.from(), drift.formula().settlesFrom(true)), 0)
        : null;
  }

  /** Bounds the chance of ever coming from beyond {@code edge} to {@code core} or below. */
  double chanceBack(long edge, long core) {
    double level = (double) Math.max(core, from);
    double chance =
        power > 0 ? Math.pow(level / edge, power) : Math.pow(ratio, edge - level - 2 * spread);
    return Math.min(1, 2 * chance + Double.MIN_VALUE);
  }
}
