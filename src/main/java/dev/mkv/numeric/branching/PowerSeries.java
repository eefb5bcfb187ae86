package dev.mkv.numeric.branching;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Power series that are cut at one order, as arrays of their coefficients. */
final class PowerSeries {
  private PowerSeries() {}

  /** The series that starts with 1, given the ratio of the coefficient after each to that one. */
  static Real[] ofRatios(int order, IntFunction<Real> ratio) {
    Real[] series = new Real[order + 1];
    series[0] = Rational.ONE;
    for (int k = 0; k < order; k++) {
      series[k + 1] = series[k].times(ratio.apply(k));
    }
    return series;
  }

  static Real[] zero(int order) {
    Real[] zero = new Real[order + 1];
    Arrays.fill(zero, Rational.ZERO);
    return zero;
  }

  /**
   * The series h with a given constant term and h' = a g' h + b (g - g(0)) h', by Panjer's
   * recursion. It is f(g) for a Poisson or a negative binomial f.
   */
  static Real[] ofCount(Real constant, Real a, Real b, Real[] g) {
    Real[] h = zero(g.length - 1);
    h[0] = constant;
    for (int k = 1; k < h.length; k++) {
      for (int j = 1; j <= k; j++) {
        h[k] =
            h[k].plus(
                a.times(Real.of(j))
                    .plus(b.times(Real.of((long) k - j)))
                    .times(g[j])
                    .times(h[k - j]));
      }
      h[k] = h[k].dividedBy(Real.of(k));
    }
    return h;
  }

  static Real[] power(Real[] base, long exponent) {
    if (exponent <= 1) {
      return exponent == 1 ? base : ofRatios(base.length - 1, k -> Rational.ZERO);
    }
    Real[] half = power(base, exponent / 2);
    Real[] square = product(half, half);
    return exponent % 2 == 0 ? square : product(square, base);
  }

  /** The series of (1 + x)^exponent. */
  static Real[] binomial(Real exponent, int order) {
    return ofRatios(order, k -> exponent.minus(Real.of(k)).dividedBy(Real.of(k + 1L)));
  }

  static Real[] product(Real[] first, Real[] second) {
    Real[] product = zero(first.length - 1);
    for (int i = 0; i < first.length; i++) {
      for (int j = 0; i + j < first.length; j++) {
        product[i + j] = product[i + j].plus(first[i].times(second[j]));
      }
    }
    return product;
  }

  /** The series of outer(inner - 1), where the inner series starts with 1, by Horner's rule. */
  static Real[] compose(Real[] outer, Real[] inner) {
    Real[] rise = inner.clone();
    rise[0] = Rational.ZERO;
    Real[] result = zero(outer.length - 1);
    for (int k = outer.length - 1; k >= 0; k--) {
      result = product(result, rise);
      result[0] = outer[k];
    }
    return result;
  }

  static Real[] plus(Real[] first, Real factor, Real[] second) {
    Real[] sum = new Real[first.length];
    Arrays.setAll(sum, k -> first[k].plus(factor.times(second[k])));
    return sum;
  }
}
