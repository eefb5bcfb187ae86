package dev.mkv.numeric.polynomial;

/** What the ranges of its unknowns say of a polynomial's sign and size. */
public final class Signs {
  /** No sign is sought where the test would take more terms than this. */
  private static final double MAX_TERMS = 50_000;

  private Signs() {}

  /**
   * The sign that it has throughout the ranges, or 0 if none is proved.
   *
   * <p>Each probability is written as t / (1 + t) for a positive t. The sign is proved if all the
   * terms then agree, and no unknown that may be negative has an odd power.
   */
  public static int of(Polynomial polynomial) {
    int sign = polynomial.leading().signum();
    if (allTermsHave(sign, polynomial)) {
      return sign;
    }
    Polynomial opened = polynomial;
    for (Symbol unknown : polynomial.symbols()) {
      if (unknown.range == Symbol.Range.UNIT) {
        int degree = opened.degreeIn(unknown);
        if (mostTerms(opened, unknown, degree) > MAX_TERMS) {
          return 0;
        }
        opened = opened.mapped(unknown, part -> opened(part, unknown, degree));
      }
    }
    sign = opened.leading().signum();
    return allTermsHave(sign, opened) ? sign : 0;
  }

  private static double mostTerms(Polynomial polynomial, Symbol unknown, int degree) {
    double box = 1;
    for (Symbol other : polynomial.symbols()) {
      box *= other.equals(unknown) ? 1 : polynomial.degreeIn(other) + 1;
    }
    return Math.min(box, polynomial.terms) * (degree + 1);
  }

  /** The sum of c(k) t^k (1 + t)^(degree - k). */
  private static Polynomial opened(Polynomial part, Symbol unknown, int degree) {
    Polynomial t = Polynomial.of(unknown);
    Polynomial onePlus = t.plus(Polynomial.ONE);
    if (part.compareMains(t) != 0) {
      return part.times(onePlus.power(degree));
    }
    Polynomial[] dense = part.dense(0, degree + 1);
    Polynomial sum = Polynomial.ZERO;
    for (int k = 0; k <= degree; k++) {
      unknown.tick();
      sum = sum.times(onePlus).plus(dense[k].times(t.power(k)));
    }
    return sum;
  }

  private static boolean allTermsHave(int sign, Polynomial polynomial) {
    boolean all = polynomial.leading().signum() == sign;
    for (int k = 0; all && k < polynomial.powers.length; k++) {
      all =
          (polynomial.powers[k] % 2 == 0 || polynomial.main().range != Symbol.Range.ANY)
              && allTermsHave(sign, polynomial.coefficients[k]);
    }
    return all;
  }

  /** Its rough value where every unknown is small and positive. This proves nothing. */
  public static double typical(Polynomial polynomial) {
    if (polynomial.isConstant()) {
      return polynomial.leading().doubleValue();
    }
    double point = 0.05 + polynomial.main().arbitrary(0) * 0x1p-35;
    double value = 0;
    for (int k = 0; k < polynomial.powers.length; k++) {
      value += typical(polynomial.coefficients[k]) * StrictMath.pow(point, polynomial.powers[k]);
    }
    return value;
  }
}
