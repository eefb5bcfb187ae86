package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;

/**
 * A polynomial in one variable t. Its coefficients are exact where the rules' numbers are, and else
 * have bounds, so that a sign is proved or {@link Undecided}.
 */
final class UnivariatePolynomial {
  static final UnivariatePolynomial ONE = new UnivariatePolynomial(Rational.ONE);

  private static final int MAX_DEGREE = 96;
  private static final long FARTHEST = 1L << 59;

  /** From the constant up. The last is not exactly 0. */
  private final Real[] coefficients;

  UnivariatePolynomial(Real... given) {
    int length = given.length;
    while (length > 0 && given[length - 1].isZero()) {
      length--;
    }
    if (length > MAX_DEGREE) {
      throw new Undecided("the weights are polynomials of too high a degree");
    }
    coefficients = Arrays.copyOf(given, length);
  }

  /** The degree, which is -1 for the zero polynomial. */
  int degree() {
    return coefficients.length - 1;
  }

  Real coefficient(int power) {
    return power >= 0 && power < coefficients.length ? coefficients[power] : Rational.ZERO;
  }

  Real lead() {
    return coefficient(degree());
  }

  boolean sameAs(UnivariatePolynomial other) {
    return Arrays.equals(coefficients, other.coefficients);
  }

  UnivariatePolynomial plus(UnivariatePolynomial other) {
    Real[] sum = new Real[Math.max(degree(), other.degree()) + 1];
    Arrays.setAll(sum, k -> coefficient(k).plus(other.coefficient(k)));
    return new UnivariatePolynomial(sum);
  }

  UnivariatePolynomial times(UnivariatePolynomial other) {
    Real[] product = new Real[coefficients.length + other.coefficients.length];
    Arrays.fill(product, Rational.ZERO);
    for (int i = 0; i <= degree(); i++) {
      for (int j = 0; j <= other.degree(); j++) {
        product[i + j] = product[i + j].plus(coefficients[i].times(other.coefficients[j]));
      }
    }
    return new UnivariatePolynomial(product);
  }

  /** Its value at t + by, as a polynomial in t. */
  UnivariatePolynomial shifted(Real by) {
    Real[] moved = coefficients.clone();
    for (int i = 0; i < degree(); i++) {
      for (int k = degree() - 1; k >= i; k--) {
        moved[k] = moved[k].plus(by.times(moved[k + 1]));
      }
    }
    return new UnivariatePolynomial(moved);
  }

  /** Its sign for all large t. */
  int sign() {
    if (!lead().hasSign()) {
      throw new Undecided("a sign far out rests on numbers that cancel and are not exact");
    }
    return lead().signum();
  }

  /**
   * A whole number, at least 1, from which it has its {@link #sign} or, unless {@code strictly}, is
   * 0. It is the least one about which no Taylor coefficient has the other sign.
   */
  long settlesFrom(boolean strictly) {
    long high = 1;
    while (!isSettled(high, strictly)) {
      if (high >= FARTHEST) {
        throw new Undecided("the rules still change beyond 2^59");
      }
      high *= 2;
    }
    long low = high / 2;
    while (high - low > 1) {
      long middle = low + (high - low) / 2;
      if (isSettled(middle, strictly)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return high;
  }

  private boolean isSettled(long from, boolean strictly) {
    int sign = sign();
    Real[] about = shifted(Real.of(from)).coefficients;
    for (int k = 0; k < about.length; k++) {
      boolean fits = about[k].isZero() ? k > 0 || !strictly : about[k].signum() == sign;
      if (!fits || !about[k].hasSign()) {
        return false;
      }
    }
    return true;
  }
}
