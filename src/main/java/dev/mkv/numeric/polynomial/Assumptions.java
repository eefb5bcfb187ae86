package dev.mkv.numeric.polynomial;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The inequalities between unknowns under which an exact answer is worked out, such as the one that
 * makes a queue stable. A sign that is assumed once is kept for the rest of that answer.
 */
public final class Assumptions {
  /** Polynomials that are taken to be positive. None plainly follows from another. */
  private final List<Polynomial> positive = new ArrayList<>();

  /** These assumptions and some others, as they stand now. */
  public Assumptions and(Assumptions other) {
    var both = new Assumptions();
    Stream.concat(positive.stream(), other.positive.stream()).forEach(both::assume);
    return both;
  }

  public boolean isEmpty() {
    return positive.isEmpty();
  }

  private void assume(Polynomial assumed) {
    if (positive.stream().noneMatch(earlier -> follows(assumed, earlier))) {
      positive.removeIf(earlier -> follows(earlier, assumed));
      positive.add(assumed);
    }
  }

  /**
   * Whether a polynomial is negative under these assumptions or, failing that, for small unknowns.
   */
  boolean seemsNegative(Polynomial polynomial) {
    int sign = isEmpty() ? 0 : known(polynomial);
    return sign == 0 ? Signs.typical(polynomial) < 0 : sign < 0;
  }

  /**
   * The sign of a polynomial that is not 0. If neither the ranges of its unknowns nor the earlier
   * assumptions settle it, it is assumed to be {@code wanted}.
   */
  public int sign(Polynomial polynomial, int wanted) {
    int settled = 1;
    Polynomial open = polynomial;
    for (Factoring.Power factor : Factoring.of(polynomial)) {
      int sign = known(factor.base());
      int exponent = factor.exponent();
      open = open.over(factor.base().power(sign != 0 ? exponent : exponent - exponent % 2));
      settled *= sign < 0 && exponent % 2 == 1 ? -1 : 1;
    }
    int rest = known(open);
    if (rest != 0) {
      return settled * rest;
    }
    Polynomial scaled = Gcd.withoutNumber(open);
    boolean turned = scaled.leading().signum() != open.leading().signum() * settled * wanted;
    assume(turned ? scaled.negate() : scaled);
    return wanted;
  }

  private int known(Polynomial polynomial) {
    if (polynomial.isConstant()) {
      return polynomial.leading().signum();
    }
    for (Polynomial assumed : positive) {
      if (follows(polynomial, assumed) || follows(polynomial.negate(), assumed)) {
        return follows(polynomial, assumed) ? 1 : -1;
      }
    }
    return Signs.of(polynomial);
  }

  /** Whether a polynomial is at least a positive multiple of another. */
  private static boolean follows(Polynomial polynomial, Polynomial assumed) {
    Polynomial gap =
        polynomial
            .times(Polynomial.of(assumed.leading().abs()))
            .plus(assumed.times(Polynomial.of(polynomial.leading().abs())).negate());
    return gap.isZero() || Signs.of(gap) > 0;
  }

  /** The inequalities so far, in the syntax of a script. */
  public List<String> conditions() {
    return positive.stream().map(Assumptions::written).toList();
  }

  private static String written(Polynomial assumed) {
    Polynomial greater = terms(assumed, 1);
    Polynomial less = terms(assumed, -1).negate();
    if (assumed.symbols().size() == 1 && assumed.degree() == 1) {
      boolean above = !greater.isConstant();
      Polynomial factor = Polynomial.of(assumed.leading());
      Polynomial constant = assumed.plus(factor.times(Polynomial.of(assumed.main())).negate());
      BigInteger size = assumed.leading().abs();
      BigInteger edge = above ? constant.leading().negate() : constant.leading();
      String fraction = size.equals(BigInteger.ONE) ? edge.toString() : edge + "/" + size;
      return assumed.main() + (above ? " > " : " < ") + fraction;
    }
    return side(less) + " < " + side(greater);
  }

  private static String side(Polynomial sum) {
    return sum.isConstant() ? sum.leading().toString() : FormulaPrinter.of(sum, Polynomial.ONE);
  }

  /** The sum of the terms whose numbers have this sign. */
  private static Polynomial terms(Polynomial polynomial, int sign) {
    if (polynomial.isConstant()) {
      return polynomial.leading().signum() == sign ? polynomial : Polynomial.ZERO;
    }
    Polynomial sum = Polynomial.ZERO;
    for (int k = 0; k < polynomial.powers.length; k++) {
      Polynomial power = Polynomial.of(polynomial.main()).power(polynomial.powers[k]);
      sum = sum.plus(terms(polynomial.coefficients[k], sign).times(power));
    }
    return sum;
  }
}
