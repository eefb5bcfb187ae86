package dev.mkv.numeric.branching;

import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/**
 * The mean and the variance of the time T to extinction, where the mean number of children is below
 * 1. They are sums over t of G(t) = P(T > t), whose tail is under a geometric series.
 *
 * <p>Over a leap of {@link Generations}, the sum is taken by the trapezoid rule. If r bounds the
 * relative fall of u, then the second derivative of G is at most 2 r^2 G, which bounds the error.
 */
record ExtinctionMoments(Real mean, Real variance) {
  /**
   * Sums for a law of ancestors.
   *
   * @param accuracy about the relative error that each sum may have
   */
  static ExtinctionMoments of(Generations generations, Offspring start, double accuracy) {
    double deficit = generations.deficit.lower();
    boolean leaps = generations.leaps() && !(start.mean() instanceof Dual);
    if (!leaps && Math.log(1 / accuracy) / deficit > Generations.MAX_MOVES) {
      throw generations.tooLong();
    }
    Offspring ancestors = start.map(Real::rounded);
    double number = ancestors.mean().plain().upper();
    Generations.Cursor cursor = generations.new Cursor(generations.law.at(Rational.ZERO).rounded());
    // These are the means of T - 1 and of its square, where T is above 0.
    Real first = Rational.ZERO;
    Real second = Rational.ZERO;
    Real weight = Rational.ONE.ball();
    Real alive = Rational.ONE.minus(ancestors.at(cursor.s)).rounded();
    double stride = Math.sqrt(accuracy);
    while (true) {
      double u = Rational.ONE.minus(cursor.s).plain().upper();
      double tail = number * u / deficit;
      double spread = weight.upper() + 4 / deficit;
      if (u < Double.MIN_NORMAL
          || (tail <= accuracy * 1e-6 * first.plain().value()
              && tail * spread <= accuracy * 1e-6 * second.plain().value())) {
        Real rest = rest(generations, ancestors, cursor.s, tail);
        return of(start, first.plus(rest), second.plus(rest.times(Real.within(0, spread))));
      }
      // Longer strides will do where little of the sum is left.
      double left = Math.max(alive.plain().upper() / deficit, Double.MIN_NORMAL) * spread;
      double widened =
          Math.min(1, stride * Math.cbrt(Math.max(1, second.plain().value() / left / 100)));
      double span =
          cursor.move(Math.max(1, leaps ? widened / (deficit + generations.fall(cursor.s)) : 1));
      Real nextAlive = Rational.ONE.minus(ancestors.at(cursor.s)).rounded();
      Real nextWeight = weight.plus(Curvature.ball(2 * span));
      if (span == 1) {
        first = first.plus(alive);
        second = second.plus(alive.times(weight));
      } else {
        double bend = span * cursor.rate;
        double error = span * bend * bend * alive.upper() / 5;
        first = first.plus(trapezoid(alive, nextAlive, span, error));
        second =
            second.plus(
                trapezoid(
                    alive.times(weight),
                    nextAlive.times(nextWeight),
                    span,
                    error * nextWeight.upper() + span * span * bend * alive.upper() / 2));
      }
      alive = nextAlive;
      weight = nextWeight;
    }
  }

  /** The sum of a function at 0 to span - 1, from its values at 0 and at span. */
  private static Real trapezoid(Real first, Real last, double span, double error) {
    Real twice = first.plus(last).times(Curvature.ball(span)).plus(first).minus(last);
    return twice.times(Curvature.ball(0.5)).ball().widen(error);
  }

  /** The sum of G from a generation on, whose size is at most {@code tail}, with its derivative. */
  private static Real rest(Generations generations, Offspring ancestors, Real s, double tail) {
    Real rest = Real.within(0, 2 * tail);
    if (!(s instanceof Dual || ancestors.mean() instanceof Dual)) {
      return rest;
    }
    double deficit = generations.deficit.lower();
    double u = Rational.ONE.minus(s).plain().upper();
    double own = Dual.slope(s).abs().upper() + generations.law.sensitivity() * u / deficit;
    double slope = (ancestors.mean().plain().upper() * own + ancestors.sensitivity() * u) / deficit;
    return Dual.of(rest, Real.within(0, 2 * slope));
  }

  private static ExtinctionMoments of(Offspring ancestors, Real first, Real second) {
    Real none = ancestors.at(Rational.ZERO);
    Real some = Rational.ONE.minus(none);
    return new ExtinctionMoments(
        some.plus(first),
        second.minus(first.times(first)).plus(none.times(some.plus(first).plus(first))));
  }
}
