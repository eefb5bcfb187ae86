package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.function.Predicate;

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

  UnivariatePolynomial times(Real factor) {
    return times(new UnivariatePolynomial(factor));
  }

  /** The polynomial {@code factor * t^power}. */
  static UnivariatePolynomial monomial(Real factor, int power) {
    Real[] terms = new Real[power + 1];
    Arrays.setAll(terms, k -> k == power ? factor : Rational.ZERO);
    return new UnivariatePolynomial(terms);
  }

  /** Its terms of a lower degree than this. */
  UnivariatePolynomial below(int power) {
    return new UnivariatePolynomial(Arrays.copyOf(coefficients, Math.min(power, degree() + 1)));
  }

  Real at(Real t) {
    Real value = Rational.ZERO;
    for (int k = degree(); k >= 0; k--) {
      value = value.times(t).plus(coefficients[k]);
    }
    return value;
  }

  boolean hasCoefficient(Predicate<Real> test) {
    return Arrays.stream(coefficients).anyMatch(test);
  }

  /** Whether every coefficient is a fraction or a formula, so that what cancels is exactly 0. */
  boolean isExact() {
    return !hasCoefficient(each -> !(each instanceof Rational || each instanceof ExactReal));
  }

  record Division(UnivariatePolynomial quotient, UnivariatePolynomial remainder) {}

  Division dividedBy(UnivariatePolynomial divisor) {
    var quotient = new UnivariatePolynomial();
    UnivariatePolynomial rest = this;
    while (rest.degree() >= divisor.degree()) {
      UnivariatePolynomial term =
          monomial(rest.lead().dividedBy(divisor.lead()), rest.degree() - divisor.degree());
      quotient = quotient.plus(term);
      rest = rest.plus(term.times(divisor).times(Real.of(-1))).below(rest.degree());
    }
    return new Division(quotient, rest);
  }

  /**
   * A common divisor with a leading coefficient of 1, by Euclid's algorithm. It is the greatest if
   * the arithmetic stays exact, and else it is 1. The other polynomial must not be 0.
   */
  UnivariatePolynomial commonDivisor(UnivariatePolynomial other) {
    if (!isExact() || !other.isExact() || other.degree() == 0) {
      return ONE;
    }
    UnivariatePolynomial monic = other.times(Rational.ONE.dividedBy(other.lead()));
    UnivariatePolynomial rest = dividedBy(monic).remainder();
    return rest.degree() < 0 ? monic : monic.commonDivisor(rest);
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
    return settlesFrom(strictly, false);
  }

  /** The same, where a formula of unproved sign counts as positive if {@code generic}. */
  long settlesFrom(boolean strictly, boolean generic) {
    long high = 1;
    while (!isSettled(high, strictly, generic)) {
      if (high >= FARTHEST) {
        throw new Undecided("the rules still change beyond 2^59");
      }
      high *= 2;
    }
    long low = high / 2;
    while (high - low > 1) {
      long middle = low + (high - low) / 2;
      if (isSettled(middle, strictly, generic)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return high;
  }

  int genericSign() {
    return ExactReal.isFormula(lead()) ? lead().signum() : sign();
  }

  private boolean isSettled(long from, boolean strictly, boolean generic) {
    int sign = generic ? genericSign() : sign();
    Real[] about = shifted(Real.of(from)).coefficients;
    for (int k = 0; k < about.length; k++) {
      boolean fits = about[k].isZero() ? k > 0 || !strictly : about[k].signum() == sign;
      if (about[k].hasSign() ? !fits : !(generic && ExactReal.isFormula(about[k]))) {
        return false;
      }
    }
    return true;
  }
}
