package dev.mkv.numeric.infinite;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vectors;

/**
 * For a chain that drifts up by births and deaths, with ever rarer catastrophes, the chance g(t) of
 * getting from t to t - 1 before a catastrophe. With m and h for the weights of a death and of a
 * catastrophe over that of a birth, R = g / m is the continued fraction R(t) = 1 / (1 + m(t) + h(t)
 * - m(t + 1) R(t + 1)), and tends to 1.
 *
 * <p>The powers of R are found one by one. The error e then obeys e(t) = (m R e(t + 1) - F) / (D -
 * m e(t + 1)), where D is the denominator above and F = R D - 1. That is a contraction far out,
 * since m tends to less than 1, and so e is at most a multiple of the bound on F.
 */
final class SetbackChance {
  private static final int LAST_POWER = -14;

  private SetbackChance() {}

  /** The sequence R, for an m that tends to less than 1 and an h that tends to 0. */
  static TailSequence overOdds(TailFunction m, TailFunction h, Monitor monitor) {
    TailSequence all = TailSequence.of(TailFunction.ONE.plus(m).plus(h));
    TailSequence later = TailSequence.of(m).next();
    return BackwardRecurrence.of(
        () -> expansion(all.expansion(), later.expansion()),
        (t, next) -> Rational.ONE.dividedBy(all.at(t).minus(later.at(t).times(next))),
        monitor);
  }

  private static PowerExpansion expansion(PowerExpansion all, PowerExpansion later) {
    Real pivot = Rational.ONE.minus(later.coefficient(0));
    double margin = pivot.lower() / 8;
    Real[] terms = Vectors.zeros(1 - LAST_POWER);
    terms[0] = Rational.ONE;
    for (int k = 1; k < -LAST_POWER; k++) {
      var sum = new PowerExpansion(0, terms, Math.max(all.from, later.from));
      terms[k] = sum.times(denominator(sum, all, later)).coefficient(-k).dividedBy(pivot).negate();
    }
    for (long from = Math.max(all.from, later.from); ; from = PowerExpansion.farther(from)) {
      var sum = new PowerExpansion(0, terms, from);
      PowerExpansion denominator = denominator(sum, all, later);
      Real slack =
          denominator
              .remainder(0)
              .minus(later.beyond(from).remainder(0).times(Real.within(0, margin)))
              .minus(sum.times(later).remainder(0).abs());
      if (slack.lower() >= margin) {
        Real error = sum.times(denominator).remainder(LAST_POWER).dividedBy(Rational.of(margin));
        double bound = error.abs().upper();
        if (bound * Math.pow((double) from, LAST_POWER) <= margin / 2) {
          terms[-LAST_POWER] = Real.within(0, bound);
          return new PowerExpansion(0, terms, from);
        }
      }
    }
  }

  private static PowerExpansion denominator(
      PowerExpansion sum, PowerExpansion all, PowerExpansion later) {
    return all.plus(later.times(sum.next()).times(Real.of(-1)));
  }
}
