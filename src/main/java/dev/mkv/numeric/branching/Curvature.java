package dev.mkv.numeric.branching;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;

/**
 * How far a generating function f of mean m bends from its tangent at 1, free of cancellation near
 * 1. With u = 1 - s, it is the h for which 1 - f(s) = u (m - u h(u)). It is positive, and falls as
 * u rises.
 *
 * <p>The series of f and of f' in powers of u alternate, and each is within its next term, by
 * Bonferroni's inequalities.
 */
final class Curvature {
  private static final int ORDER = 12;

  /**
   * A series whose next term is below this share of its first is not compared with a direct value.
   */
  private static final double CONVERGED = 1e-18;

  private static final Real HALF = Rational.of(1, 2).ball();

  private final Offspring law;
  private final Real[] series;

  Curvature(Offspring offspring) {
    law = offspring.map(x -> x.plain().rounded());
    series = law.series(ORDER);
    Arrays.setAll(series, k -> series[k].rounded());
  }

  Real mean() {
    return series[1];
  }

  /** h(u). */
  Real at(Real u) {
    Real summed = alternating(u, false);
    if (summed.ball().radius() <= 1000 * CONVERGED * summed.value()
        || u.value() < 1e-100
        || !u.hasSign()) {
      return summed;
    }
    Real direct =
        law.at(Rational.ONE.minus(u))
            .minus(Rational.ONE)
            .plus(mean().times(u))
            .dividedBy(u)
            .dividedBy(u);
    return tighter(summed, direct.rounded());
  }

  /** m - f'(1 - u), which is accurate only for a small u. */
  Real fallOfSlope(Real u) {
    return u.times(alternating(u, true));
  }

  /** The sum from k = 2 of the k-th coefficient times (-u)^(k - 2), and times k for the slope. */
  private Real alternating(Real u, boolean ofSlope) {
    Real sum = Rational.ZERO;
    Real power = Rational.ONE.ball();
    for (int k = 2; ; k++) {
      Real term = series[k].times(ofSlope ? power.times(Real.of(k)) : power);
      double size = term.abs().upper();
      if (k == ORDER || size <= CONVERGED * series[2].value()) {
        return sum.ball().widen(size);
      }
      sum = sum.plus(term);
      power = power.times(u).negate();
    }
  }

  /** A double as a ball. A bound far below any rounding spares the making of a fraction. */
  static Real ball(double x) {
    return Real.within(x, 0x1p-200 * Math.abs(x)).ball();
  }

  /** The better of two enclosures of one number. */
  static Real tighter(Real first, Real second) {
    return first.ball().radius() <= second.ball().radius() ? first : second;
  }

  /** An enclosure of all the numbers from one to another. */
  static Real between(Real low, Real high) {
    Real half = high.minus(low).times(HALF);
    return low.plus(half).ball().widen(half.abs().upper());
  }
}
