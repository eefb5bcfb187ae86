package dev.mkv.numeric.polynomial;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a ratio of polynomials as a person would, in the syntax of a script. */
public final class FormulaPrinter {
  private final Assumptions assumptions;

  private FormulaPrinter(Assumptions assumptions) {
    this.assumptions = assumptions;
  }

  /** A number times some powers of the unknowns, which are written out. */
  private record Monomial(BigInteger number, String powers, int degree) {}

  /** One side of a fraction: a sign, and the factors that are written. */
  private record Side(boolean negative, List<String> factors) {
    String text() {
      return factors.isEmpty() ? "1" : String.join("*", factors);
    }
  }

  public static String of(Polynomial numerator, Polynomial denominator) {
    return of(numerator, denominator, new Assumptions());
  }

  /** Writes each factor so that it is positive under some assumptions. */
  public static String of(Polynomial numerator, Polynomial denominator, Assumptions assumptions) {
    return new FormulaPrinter(assumptions).fraction(numerator, denominator);
  }

  private String fraction(Polynomial numerator, Polynomial denominator) {
    Side below = side(denominator);
    Polynomial signed = below.negative ? numerator.negate() : numerator;
    Side above = side(signed);
    boolean oneSum = above.factors.size() == 1 && above.text().endsWith(")");
    String top = oneSum ? sum(signed) : (above.negative ? "-" : "") + above.text();
    if (below.factors.isEmpty()) {
      return top;
    }
    return (oneSum ? "(" + top + ")" : top)
        + "/"
        + (below.factors.size() > 1 ? "(" + below.text() + ")" : below.text());
  }

  /** The shortest of a few ways to write it, and the more factored of two that are as short. */
  private Side side(Polynomial whole) {
    List<Factoring.Power> factors = Factoring.of(whole);
    List<Factoring.Power> single = new ArrayList<>();
    Map<Integer, Polynomial> byExponent = new TreeMap<>();
    for (Factoring.Power factor : factors) {
      if (factor.base().terms == 1) {
        single.add(factor);
      } else {
        Polynomial others = byExponent.getOrDefault(factor.exponent(), Polynomial.ONE);
        byExponent.put(factor.exponent(), others.times(factor.base()));
      }
    }
    List<Factoring.Power> grouped = new ArrayList<>(single);
    for (Map.Entry<Integer, Polynomial> group : byExponent.entrySet()) {
      grouped.add(new Factoring.Power(group.getValue(), group.getKey()));
    }
    Side best = written(whole, factors);
    if (grouped.size() < factors.size()) {
      best = shorter(best, written(whole, grouped));
    }
    if (whole.terms > 1 && factors.size() + factors.get(0).exponent() > 2) {
      Polynomial rest = whole;
      for (Factoring.Power factor : single) {
        rest = rest.over(factor.base().power(factor.exponent()));
      }
      single.add(new Factoring.Power(Gcd.withoutNumber(rest), 1));
      best = shorter(best, written(whole, single));
    }
    return best;
  }

  private static Side shorter(Side first, Side second) {
    return second.text().length() < first.text().length() ? second : first;
  }

  /** Each sum is turned to be positive, as 1 - p is, and the number makes up for that. */
  private Side written(Polynomial whole, List<Factoring.Power> factors) {
    BigInteger number = whole.leading();
    List<String> texts = new ArrayList<>();
    List<String> sums = new ArrayList<>();
    for (Factoring.Power factor : factors) {
      boolean isSum = factor.base().terms > 1;
      Polynomial base =
          isSum && assumptions.seemsNegative(factor.base())
              ? factor.base().negate()
              : factor.base();
      number = number.divide(base.leading().pow(factor.exponent()));
      (isSum ? sums : texts)
          .add(raised(isSum ? "(" + sum(base) + ")" : sum(base), factor.exponent()));
    }
    Collections.sort(texts);
    sums.sort((a, b) -> a.length() == b.length() ? a.compareTo(b) : a.length() - b.length());
    texts.addAll(sums);
    if (!number.abs().equals(BigInteger.ONE)) {
      texts.add(0, number.abs().toString());
    }
    return new Side(number.signum() < 0, texts);
  }

  private static String raised(String base, int exponent) {
    return exponent == 1 ? base : base + "^" + exponent;
  }

  /**
   * By falling degree, or by rising degree if that starts with a positive term and this does not.
   */
  private static String sum(Polynomial polynomial) {
    List<Monomial> terms = new ArrayList<>();
    collect(polynomial, "", 0, terms);
    terms.sort((a, b) -> b.degree - a.degree);
    if (terms.get(0).number.signum() < 0) {
      terms.sort((a, b) -> a.degree - b.degree);
    }
    for (int k = 1; k < terms.size() && terms.get(0).number.signum() < 0; k++) {
      if (terms.get(k).number.signum() > 0) {
        terms.add(0, terms.remove(k));
      }
    }
    var text = new StringBuilder();
    for (Monomial term : terms) {
      boolean negative = term.number.signum() < 0;
      text.append(text.isEmpty() ? (negative ? "-" : "") : (negative ? " - " : " + "));
      boolean bare = term.degree > 0 && term.number.abs().equals(BigInteger.ONE);
      text.append(bare ? term.powers.substring(1) : term.number.abs() + term.powers);
    }
    return text.toString();
  }

  private static void collect(Polynomial part, String powers, int degree, List<Monomial> terms) {
    if (part.isConstant()) {
      terms.add(new Monomial(part.leading(), powers, degree));
    }
    for (int k = part.powers.length - 1; k >= 0; k--) {
      int power = part.powers[k];
      String more = power == 0 ? powers : powers + "*" + raised(part.main().name, power);
      collect(part.coefficients[k], more, degree + power, terms);
    }
  }
}
