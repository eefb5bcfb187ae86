package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/**
 * The convergent sum x(t) = a(t) + r(t) x(t + 1) for rational a and r, split by Gosper's algorithm
 * into a rational function and a remainder that does not telescope.
 *
 * <p>The ratio of the terms is written as A(t) / B(t) times C(t + 1) / C(t). A polynomial w then
 * cancels what it can of C in B(t - 1) w(t) - A(t) w(t + 1). It grows no faster than the sum, so
 * nothing is left over at infinity.
 */
final class TelescopedSum {
  /** The farthest shift at which A and B are searched for a common factor. */
  private static final int MAX_SHIFT = 64;

  private UnivariatePolynomial above;
  private UnivariatePolynomial below;
  private UnivariatePolynomial scale = UnivariatePolynomial.ONE;
  private UnivariatePolynomial remainder;
  private final TailFunction part;

  /** Takes a ratio that tends to 1 if {@code slow}, and else to less. */
  TelescopedSum(TailFunction terms, TailFunction ratio, boolean slow) {
    TailFunction divisor = TailFunction.of(terms.bottom);
    TailFunction cleared = ratio.times(divisor).over(divisor.shifted(Rational.ONE)).reduced();
    above = cleared.top;
    below = cleared.bottom;
    cancelShiftedFactors();
    remainder = scale.times(terms.top);
    scale = scale.times(terms.bottom);
    UnivariatePolynomial before = below.shifted(Real.of(-1));
    int rise = below.degree() - (slow ? 1 : 0);
    var solution = new UnivariatePolynomial();
    for (int power = remainder.degree() - rise; power >= 0; power--) {
      UnivariatePolynomial monomial = UnivariatePolynomial.monomial(Rational.ONE, power);
      UnivariatePolynomial image =
          before
              .times(monomial)
              .plus(above.times(monomial.shifted(Rational.ONE)).times(Real.of(-1)));
      Real factor = remainder.coefficient(power + rise).dividedBy(image.coefficient(power + rise));
      solution = solution.plus(monomial.times(factor));
      remainder = remainder.plus(image.times(factor.negate())).below(power + rise);
    }
    part = TailFunction.of(before.times(solution)).over(TailFunction.of(scale)).reduced();
  }

  private void cancelShiftedFactors() {
    for (int shift = 1; shift <= MAX_SHIFT && above.degree() > 0 && below.degree() > 0; shift++) {
      UnivariatePolynomial common = above.commonDivisor(below.shifted(Real.of(shift)));
      if (common.degree() > 0) {
        above = above.dividedBy(common).quotient();
        below = below.dividedBy(common.shifted(Real.of(-shift))).quotient();
        for (int back = 1; back <= shift; back++) {
          scale = scale.times(common.shifted(Real.of(-back)));
        }
      }
    }
  }

  /** The rational part, which is the whole sum if there is no {@link #remainder}. */
  TailFunction part() {
    return part;
  }

  /** The terms of what is left. Their sum with the {@link #ratio} is divided by {@link #scale}. */
  UnivariatePolynomial remainder() {
    return remainder;
  }

  TailFunction ratio() {
    return TailFunction.of(above).over(TailFunction.of(below));
  }

  UnivariatePolynomial scale() {
    return scale;
  }
}
