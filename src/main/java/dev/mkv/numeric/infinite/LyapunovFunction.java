package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Lyapunov function V = scale * x^power whose drift is at most -|x|^degree wherever |x| is at
 * least {@code from} on some tails. By Dynkin's formula, V bounds the mean sum of |x|^degree until
 * the chain is back inside. The floor of a target (see {@link TailValue}) lies inside, where V can
 * be taken as 0, and the power is even, so the drift without the floor is no lower than the true
 * one.
 */
record LyapunovFunction(int power, double scale, long from) {
  static final int HIGHEST_POWER = 20;

  /** The one of the least power, or null if there is none. */
  static @Nullable LyapunovFunction find(List<TailMoves> tails, int degree) {
    for (int power = 2; power <= Math.min(degree + 10, HIGHEST_POWER); power += 2) {
      LyapunovFunction lyapunov = withPower(tails, degree, power);
      if (lyapunov != null) {
        return lyapunov;
      }
    }
    return null;
  }

  private static @Nullable LyapunovFunction withPower(
      List<TailMoves> tails, int degree, int power) {
    double scale = 0;
    long from = 1;
    try {
      for (TailMoves tail : tails) {
        TailFunction fall = TailFunction.ZERO.minus(tail.drift(power));
        if (fall.sign() <= 0 || fall.degree() < degree) {
          return null;
        }
        double half = fall.lead().lower() / 2;
        TailFunction spare = fall.minus(TailFunction.T.power(degree).times(Rational.of(half)));
        from = Math.max(from, Math.max(tail.from(), spare.settlesFrom(false)));
        scale = Math.max(scale, 1 / half);
      }
    } catch (Undecided unproved) {
      return null;
    }
    return new LyapunovFunction(power, scale, from);
  }
}
