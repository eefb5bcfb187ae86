package dev.mkv.agreement;

import dev.mkv.numeric.real.Rational;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;

/** The oracle's arithmetic. */
final class Decimals {
  static final MathContext DIGITS = new MathContext(90);

  /** Where a series is cut off. */
  static final BigDecimal NEGLIGIBLE = new BigDecimal("1e-70");

  private Decimals() {}

  static BigDecimal of(Rational fraction) {
    return over(new BigDecimal(fraction.numerator()), new BigDecimal(fraction.denominator()));
  }

  static BigDecimal plus(BigDecimal a, BigDecimal b) {
    return a.add(b, DIGITS);
  }

  static BigDecimal times(BigDecimal a, BigDecimal b) {
    return a.multiply(b, DIGITS);
  }

  static BigDecimal over(BigDecimal a, BigDecimal b) {
    return a.divide(b, DIGITS);
  }

  static BigDecimal sum(Collection<BigDecimal> terms) {
    return terms.stream().reduce(BigDecimal.ZERO, Decimals::plus);
  }

  static BigDecimal exp(BigDecimal x) {
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = x;
    for (int k = 2; term.abs().compareTo(NEGLIGIBLE) > 0; k++) {
      sum = plus(sum, term);
      term = over(times(term, x), BigDecimal.valueOf(k));
    }
    return sum;
  }
}
