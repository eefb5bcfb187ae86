package dev.mkv.library.laws;

import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;

/** The factorial of a real number, Γ(1 + x), with a proved bound. */
final class Factorial {
  /** Stirling's series is summed at this point or beyond. */
  private static final int FAR = 20;

  /** The coefficients of 1 / z, 1 / z^3 and so on in Stirling's series. */
  private static final List<Real> SERIES =
      List.of(
          Rational.of(1, 12),
          Rational.of(-1, 360),
          Rational.of(1, 1260),
          Rational.of(-1, 1680),
          Rational.of(1, 1188),
          Rational.of(-691, 360_360));

  /** The series and its derivative are each within their next term (DLMF 5.11.ii). */
  private static final Real REMAINDER = Real.within(0, 1e-19);

  private Factorial() {}

  /** Takes a number that is at least 0. */
  static Real of(Real x) {
    if (x instanceof Rational whole && whole.isWhole() && whole.value() <= FAR) {
      return whole.isZero() ? Rational.ONE : x.times(of(x.minus(Rational.ONE)));
    }
    Real z = x.plus(Real.of(FAR));
    Real log =
        z.minus(Rational.of(1, 2))
            .times(Reals.log(z))
            .minus(z)
            .plus(Reals.log(Reals.PI.times(Real.of(2))).dividedBy(Real.of(2)))
            .plus(
                z instanceof Dual ? Dual.of(REMAINDER, REMAINDER.times(Dual.slope(z))) : REMAINDER);
    for (int k = 0; k < SERIES.size(); k++) {
      log = log.plus(SERIES.get(k).times(Reals.power(z, -2L * k - 1)));
    }
    Real factorial = Reals.exp(log);
    for (int k = 1; k < FAR; k++) {
      factorial = factorial.dividedBy(x.plus(Real.of(k)));
    }
    return factorial;
  }
}
