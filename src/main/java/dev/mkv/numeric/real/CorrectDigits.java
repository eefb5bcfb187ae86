package dev.mkv.numeric.real;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Writes a number with only the digits that are right: every value in its bound rounds to them. */
public final class CorrectDigits {
  private static final int USUAL = 6;

  /** Whole numbers below this are written out, with as many digits as are known. */
  private static final int MAX_PLAIN = 15;

  /** A number that rounds to 1 but is below it gets up to this many digits. */
  private static final int MAX_NINES = 12;

  private static final MathContext WORKING = new MathContext(60);

  private final BigDecimal centre;
  private final BigDecimal radius;

  private CorrectDigits(Real x) {
    Rational guess = Reals.guess(x);
    centre = guess.decimal(WORKING);
    radius = x instanceof Rational ? BigDecimal.ZERO : new BigDecimal(x.ball().radius());
  }

  /** Six significant digits. Where fewer are known, those, and the bound after a ±. */
  public static String of(Real x) {
    return of(x, USUAL);
  }

  /** As {@link #of(Real)}, with another number of significant digits. */
  public static String of(Real x, int wanted) {
    if (x.isExact()) {
      return x.toString();
    }
    if (x instanceof Augmented) {
      return of(x.plain(), wanted);
    }
    if (x.isInfinite()) {
      return x.signum() > 0 ? "inf" : "-inf";
    }
    var digits = new CorrectDigits(x);
    String text = digits.write(wanted);
    if (text.equals("1")) {
      Real below = Rational.ONE.minus(x);
      if (below.hasSign() && below.signum() > 0) {
        String longer = digits.write(MAX_NINES);
        return longer.startsWith("0.") && !longer.contains("±")
            ? longer
            : "1 - " + of(below, wanted);
      }
    }
    return text;
  }

  /** The good digits and the bound, however small that is. */
  public static String withBound(Real x) {
    String text = of(x);
    return text.contains("±") ? text : text + " (± " + of(Real.within(x.bound(), 0), 2) + ")";
  }

  /** A statistic, whose rounding error is nothing beside its sampling error. */
  public static String of(double x) {
    return of(Real.within(x, 0));
  }

  private String write(int wanted) {
    int whole = centre.precision() - centre.scale();
    int aim = whole > wanted && whole <= MAX_PLAIN && settles(whole) ? whole : wanted;
    // Near a tie, such as 0.1171875, one more digit is certain where the last is not.
    for (int digits = aim; digits <= aim + 2; digits++) {
      if (settles(digits)) {
        return notation(round(centre, digits), digits, true);
      }
    }
    for (int digits = aim - 1; digits > 0; digits--) {
      if (settles(digits)) {
        return withBound(round(centre, digits), digits);
      }
    }
    if (centre.abs().compareTo(radius) <= 0) {
      return withBound(BigDecimal.ZERO, 1);
    }
    // Not even the first digit is certain, as between 4.4 and 4.6, and the bound says how near it
    // is.
    int digits = Math.max(1, Math.min(2, whole - (radius.precision() - radius.scale())));
    return withBound(round(centre, digits), digits);
  }

  private boolean settles(int digits) {
    return round(centre.subtract(radius), digits).compareTo(round(centre.add(radius), digits)) == 0;
  }

  private String withBound(BigDecimal shown, int digits) {
    BigDecimal bound =
        radius.add(shown.subtract(centre).abs()).round(new MathContext(1, RoundingMode.UP));
    return notation(shown, digits, false) + " ± " + notation(bound, 1, true);
  }

  private static BigDecimal round(BigDecimal x, int digits) {
    return x.round(new MathContext(digits, RoundingMode.HALF_UP));
  }

  /** Plain where that is short and adds no zero that is not known, and else with an exponent. */
  private static String notation(BigDecimal rounded, int known, boolean trim) {
    if (rounded.signum() == 0) {
      return "0";
    }
    BigDecimal x = trim ? rounded.stripTrailingZeros() : rounded;
    int exponent = x.precision() - x.scale() - 1;
    if (exponent >= -4 && exponent < known) {
      return x.toPlainString();
    }
    return x.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
  }
}
