package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;

/**
 * A function of t, for all t from {@link #from} on, as a sum of falling powers of t (a Taylor model
 * in 1/t). Every coefficient but the last is a constant. The last may vary with t inside its bound,
 * and so holds the remainder. If it has a derivative, that varies inside its own bound.
 */
final class PowerExpansion {
  /** The number of terms with which a rational function is expanded. */
  private static final int TERMS = 16;

  private static final long FARTHEST = 1L << 40;
  private static final int SMALLEST_EXPONENT = -900;

  /** The power of t in the first term. */
  final int degree;

  /** A power of 2. */
  final long from;

  private final Real[] coefficients;

  PowerExpansion(int degree, Real[] given, long from) {
    int zeros = 0;
    while (zeros < given.length - 1 && given[zeros].isZero()) {
      zeros++;
    }
    this.degree = degree - zeros;
    this.from = from;
    coefficients = Arrays.copyOfRange(given, zeros, given.length);
    // The first two coefficients decide whether a series converges, so they stay exact.
    for (int k = 2; k < coefficients.length; k++) {
      coefficients[k] = rounded(coefficients[k]);
    }
  }

  /** A number whose arithmetic is quick. An exact 0 stays so. */
  static Real rounded(Real x) {
    return x.isZero() ? x : unmarked(x).rounded();
  }

  private static Real unmarked(Real x) {
    return x.isExact() ? x.plain() : x;
  }

  /** The expansion of a formula without unknowns, by long division in 1/t. */
  static PowerExpansion of(TailFunction formula) {
    Real[] below = reversed(formula.bottom, formula.bottom.degree() + 1);
    Real[] rest = reversed(formula.top, TERMS + below.length + formula.top.degree() + 1);
    Real[] quotient = new Real[TERMS];
    for (int k = 0; k < TERMS - 1; k++) {
      quotient[k] = rest[k].dividedBy(below[0]);
      quotient[k] = k < 2 ? quotient[k] : rounded(quotient[k]);
      for (int j = 1; j < below.length; j++) {
        rest[k + j] = rest[k + j].minus(quotient[k].times(below[j]));
      }
    }
    long from = 32;
    while (!isTight(folded(below, 0, from))) {
      from = farther(from);
    }
    quotient[TERMS - 1] = folded(rest, TERMS - 1, from).dividedBy(folded(below, 0, from));
    return new PowerExpansion(formula.degree(), quotient, from);
  }

  private static Real[] reversed(UnivariatePolynomial polynomial, int length) {
    Real[] terms = new Real[length];
    Arrays.setAll(terms, k -> unmarked(polynomial.coefficient(polynomial.degree() - k)));
    return terms;
  }

  /** Whether a number is known to within a quarter of its size. */
  static boolean isTight(Real x) {
    return 4 * x.plain().bound() < Math.abs(x.plain().value());
  }

  /** The next start to try for an expansion. */
  static long farther(long from) {
    if (from >= FARTHEST) {
      throw new Undecided("the terms of a series do not settle down before 2^40");
    }
    return 2 * from;
  }

  /** Encloses t^-power for all t from a power of 2 on. */
  private static Real small(int power, long from) {
    int exponent = -power * Long.numberOfTrailingZeros(from);
    double half = Math.scalb(0.5, Math.max(exponent, SMALLEST_EXPONENT));
    return power == 0 ? Rational.ONE : Real.within(half, half);
  }

  /** Encloses the sum of {@code terms[first + k] / t^k}. */
  private static Real folded(Real[] terms, int first, long from) {
    Real sum = Rational.ZERO;
    for (int k = first; k < terms.length; k++) {
      sum = sum.plus(rounded(terms[k]).times(small(k - first, from)));
    }
    return sum;
  }

  /** The function t^power. */
  static PowerExpansion power(int power, long from) {
    Real[] terms = Vectors.zeros(TERMS);
    terms[0] = Rational.ONE;
    return new PowerExpansion(power, terms, from);
  }

  /** The power of t in the last term. */
  int last() {
    return degree - coefficients.length + 1;
  }

  boolean isZero() {
    return coefficients[0].isZero();
  }

  Real coefficient(int power) {
    return power > degree || power < last() ? Rational.ZERO : coefficients[degree - power];
  }

  /** The same function, with the promise that it is used only from a later power of 2 on. */
  PowerExpansion beyond(long start) {
    return new PowerExpansion(degree, coefficients, Math.max(from, start));
  }

  /** Encloses its terms in t^power and below, divided by t^power. */
  Real remainder(int power) {
    return power >= degree
        ? folded(coefficients, 0, from).times(small(power - degree, from))
        : folded(coefficients, degree - power, from);
  }

  /** Its terms in t^top and below, of which all from t^bottom down are made into one. */
  PowerExpansion between(int top, int bottom) {
    Real[] terms = new Real[top - bottom + 1];
    Arrays.setAll(terms, k -> top - k == bottom ? remainder(bottom) : coefficient(top - k));
    return new PowerExpansion(top, terms, from);
  }

  PowerExpansion plus(PowerExpansion other) {
    if (isZero() || other.isZero()) {
      return (isZero() ? other : this).beyond(Math.max(from, other.from));
    }
    int top = Math.max(degree, other.degree);
    int bottom = Math.max(last(), other.last());
    PowerExpansion left = beyond(other.from).between(top, bottom);
    PowerExpansion right = other.beyond(from).between(top, bottom);
    Real[] terms = new Real[top - bottom + 1];
    Arrays.setAll(terms, k -> left.coefficient(top - k).plus(right.coefficient(top - k)));
    return new PowerExpansion(top, terms, left.from);
  }

  PowerExpansion times(Real factor) {
    Real[] terms = new Real[coefficients.length];
    Arrays.setAll(terms, k -> coefficients[k].times(factor));
    return new PowerExpansion(degree, terms, from);
  }

  PowerExpansion times(PowerExpansion other) {
    Real[] terms = Vectors.zeros(coefficients.length + other.coefficients.length - 1);
    for (int i = 0; i < coefficients.length; i++) {
      for (int j = 0; j < other.coefficients.length; j++) {
        terms[i + j] = terms[i + j].plus(coefficients[i].times(other.coefficients[j]));
      }
    }
    int top = degree + other.degree;
    int length = Math.min(coefficients.length, other.coefficients.length);
    return new PowerExpansion(top, terms, Math.max(from, other.from))
        .between(top, top - length + 1);
  }

  /** Its value at t + 1. Each (1 + 1/t)^power is expanded with Lagrange's remainder. */
  PowerExpansion next() {
    int length = coefficients.length;
    Real[] terms = Vectors.zeros(length);
    Real base = Rational.ONE.plus(small(1, from));
    for (int k = 0; k < length; k++) {
      int power = degree - k;
      Real term = coefficients[k];
      for (int j = 0; k + j < length && !term.isZero(); j++) {
        Real share = k + j < length - 1 ? term : term.times(Reals.power(base, power - j).rounded());
        terms[k + j] = terms[k + j].plus(share);
        term = term.times(Rational.of(power - j, j + 1L));
      }
    }
    return new PowerExpansion(degree, terms, from);
  }

  /** Its value at a t that is at least {@link #from}. */
  Real at(long t) {
    Real inverse = Rational.of(1, t).ball();
    Real value = Rational.ZERO;
    for (int k = coefficients.length - 1; k >= 0; k--) {
      value = value.times(inverse).plus(coefficients[k]);
    }
    return rounded(value.times(Reals.power(Real.of(t), degree)));
  }
}
