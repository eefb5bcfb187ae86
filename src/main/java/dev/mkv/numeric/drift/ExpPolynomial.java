package dev.mkv.numeric.drift;

import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An exponential polynomial: a sum of terms, each a coefficient times a factor t^m a^t for each
 * variable t. The variables are numbered, and range over 0, 1, 2 and so on.
 */
public final class ExpPolynomial {
  public static final ExpPolynomial ZERO = new ExpPolynomial(Map.of());
  public static final ExpPolynomial ONE = of(Rational.ONE);

  private static final int MAX_PRODUCTS = 100_000;

  /** The function t^degree base^t of one variable t. */
  record Factor(int degree, ExponentialBase base) {
    static final Factor ONE = new Factor(0, ExponentialBase.ONE);
    static final Factor LINEAR = new Factor(1, ExponentialBase.ONE);

    boolean isOne() {
      return degree == 0 && base.isOne();
    }

    Real at(long count) {
      return Reals.power(base.value(), count)
          .times(degree == 0 ? Rational.ONE : Reals.power(Real.of(count), degree));
    }
  }

  /** A product of factors, by the numbers of their variables. The last one is not 1. */
  record Monomial(List<Factor> factors) {
    static final Monomial ONE = new Monomial(List.of());

    Factor factor(int variable) {
      return variable < factors.size() ? factors.get(variable) : Factor.ONE;
    }

    Monomial with(int variable, Factor factor) {
      List<Factor> changed = new ArrayList<>(factors);
      while (changed.size() <= variable) {
        changed.add(Factor.ONE);
      }
      changed.set(variable, factor);
      return trimmed(changed);
    }

    private static Monomial trimmed(List<Factor> factors) {
      while (!factors.isEmpty() && factors.get(factors.size() - 1).isOne()) {
        factors.remove(factors.size() - 1);
      }
      return new Monomial(factors);
    }

    Monomial times(Monomial other) {
      if (factors.isEmpty() || other.factors.isEmpty()) {
        return factors.isEmpty() ? other : this;
      }
      List<Factor> product = new ArrayList<>();
      for (int k = 0; k < Math.max(factors.size(), other.factors.size()); k++) {
        product.add(
            new Factor(
                factor(k).degree + other.factor(k).degree,
                factor(k).base.times(other.factor(k).base)));
      }
      return trimmed(product);
    }

    BitSet variables() {
      var used = new BitSet();
      for (int k = 0; k < factors.size(); k++) {
        used.set(k, !factors.get(k).isOne());
      }
      return used;
    }

    boolean isPolynomial() {
      return factors.stream().allMatch(factor -> factor.base.isOne());
    }

    int degree() {
      return factors.stream().mapToInt(Factor::degree).sum();
    }
  }

  /** The coefficients, none of which is exactly 0. */
  final Map<Monomial, Real> terms;

  private ExpPolynomial(Map<Monomial, Real> terms) {
    this.terms = terms;
  }

  public static ExpPolynomial of(Real constant) {
    if (constant.isInfinite() || (constant instanceof Augmented varied && !varied.isConstant())) {
      throw new Undecided("a number in the rules is infinite, unknown or being varied");
    }
    return term(Monomial.ONE, constant.plain());
  }

  static ExpPolynomial term(Monomial monomial, Real coefficient) {
    return coefficient.isZero() ? ZERO : new ExpPolynomial(Map.of(monomial, coefficient));
  }

  public static ExpPolynomial variable(int number) {
    return term(Monomial.ONE.with(number, Factor.LINEAR), Rational.ONE);
  }

  /** A base to the power of this, which must be linear. */
  public ExpPolynomial asExponentOf(ExponentialBase base) {
    if (!isLinear()) {
      throw new Undecided("an exponent is not linear in the state");
    }
    Monomial monomial = Monomial.ONE;
    for (int variable : variables().stream().toArray()) {
      monomial = monomial.with(variable, new Factor(0, base.power(slope(variable))));
    }
    return term(monomial, offset().isZero() ? Rational.ONE : Reals.power(base.value(), offset()));
  }

  /** A product in which a factor of 1 leaves the very same number, so that it can cancel later. */
  static Real product(Real a, Real b) {
    return a.equals(Rational.ONE) ? b : b.equals(Rational.ONE) ? a : a.times(b);
  }

  private static void add(Map<Monomial, Real> sum, Monomial monomial, Real coefficient) {
    if (sum.merge(monomial, coefficient, Real::plus).isZero()) {
      sum.remove(monomial);
    }
  }

  public ExpPolynomial plus(ExpPolynomial other) {
    Map<Monomial, Real> sum = new LinkedHashMap<>(terms);
    other.terms.forEach((monomial, coefficient) -> add(sum, monomial, coefficient));
    return new ExpPolynomial(sum);
  }

  public ExpPolynomial minus(ExpPolynomial other) {
    Map<Monomial, Real> difference = new LinkedHashMap<>(terms);
    other.terms.forEach(
        (monomial, coefficient) -> {
          // A ball is equal only to itself, and holds one number.
          if (coefficient instanceof Ball
              && coefficient.hasSign()
              && coefficient.equals(terms.get(monomial))) {
            difference.remove(monomial);
          } else {
            add(difference, monomial, coefficient.negate());
          }
        });
    return new ExpPolynomial(difference);
  }

  public ExpPolynomial negate() {
    return ZERO.minus(this);
  }

  public ExpPolynomial times(Real factor) {
    return times(of(factor));
  }

  public ExpPolynomial times(ExpPolynomial other) {
    if (equals(ONE) || other.equals(ONE)) {
      return equals(ONE) ? other : this;
    }
    if ((long) terms.size() * other.terms.size() > MAX_PRODUCTS) {
      throw new Undecided("its formula has too many terms");
    }
    Map<Monomial, Real> sum = new LinkedHashMap<>();
    terms.forEach(
        (one, a) -> other.terms.forEach((two, b) -> add(sum, one.times(two), product(a, b))));
    return new ExpPolynomial(sum);
  }

  public ExpPolynomial power(int exponent) {
    ExpPolynomial power = ONE;
    for (int k = 0; k < exponent; k++) {
      power = power.times(this);
    }
    return power;
  }

  /** The terms, grouped by their factor in one variable, with that factor taken out. */
  Map<Factor, ExpPolynomial> groupedBy(int variable) {
    Map<Factor, ExpPolynomial> groups = new LinkedHashMap<>();
    terms.forEach(
        (monomial, coefficient) ->
            groups
                .computeIfAbsent(
                    monomial.factor(variable), any -> new ExpPolynomial(new LinkedHashMap<>()))
                .terms
                .put(monomial.with(variable, Factor.ONE), coefficient));
    return groups;
  }

  /** This with a linear formula in place of a variable. */
  public ExpPolynomial substitute(int variable, ExpPolynomial linear) {
    ExpPolynomial sum = ZERO;
    for (Map.Entry<Factor, ExpPolynomial> group : groupedBy(variable).entrySet()) {
      Factor factor = group.getKey();
      ExpPolynomial power = linear.power(factor.degree);
      sum =
          sum.plus(
              group
                  .getValue()
                  .times(
                      factor.base.isOne() ? power : power.times(linear.asExponentOf(factor.base))));
    }
    return sum;
  }

  /** This with a number added to each of some variables. */
  public ExpPolynomial shifted(BitSet variables, long distance) {
    ExpPolynomial shifted = this;
    for (int k = variables.nextSetBit(0);
        k >= 0 && distance != 0;
        k = variables.nextSetBit(k + 1)) {
      shifted = shifted.substitute(k, variable(k).plus(of(Real.of(distance))));
    }
    return shifted;
  }

  public Real at(long[] point) {
    Real sum = Rational.ZERO;
    for (Map.Entry<Monomial, Real> term : terms.entrySet()) {
      Real value = term.getValue();
      List<Factor> factors = term.getKey().factors;
      for (int k = 0; k < factors.size(); k++) {
        value = factors.get(k).isOne() ? value : value.times(factors.get(k).at(point[k]));
      }
      sum = sum.plus(value);
    }
    return sum;
  }

  /** A formula that is at least the size of this one everywhere. */
  public ExpPolynomial majorant() {
    Map<Monomial, Real> sizes = new LinkedHashMap<>(terms);
    sizes.replaceAll((monomial, coefficient) -> size(coefficient));
    return new ExpPolynomial(sizes);
  }

  /** A number that is at least the size of this one. */
  static Real size(Real number) {
    if (number.hasSign()) {
      return number.abs();
    }
    if (!(number instanceof Ball)) {
      throw new Undecided("a number in it is too large to be bounded");
    }
    return Rational.of(number.abs().upper());
  }

  public boolean isZero() {
    return terms.isEmpty();
  }

  /** Its value, if it reads no variable. */
  public @Nullable Real constant() {
    return terms.size() == (terms.containsKey(Monomial.ONE) ? 1 : 0) ? offset() : null;
  }

  /** The coefficient of the term that reads no variable. */
  public Real offset() {
    return terms.getOrDefault(Monomial.ONE, Rational.ZERO);
  }

  /** The coefficient of the term that is just this variable. */
  public Real slope(int variable) {
    return terms.getOrDefault(Monomial.ONE.with(variable, Factor.LINEAR), Rational.ZERO);
  }

  public Collection<Real> coefficients() {
    return terms.values();
  }

  public BitSet variables() {
    var used = new BitSet();
    terms.keySet().forEach(monomial -> used.or(monomial.variables()));
    return used;
  }

  /** For each term that may be positive, the variables that it reads. */
  public List<BitSet> variablesOfPositiveTerms() {
    return terms.entrySet().stream()
        .filter(term -> !term.getValue().hasSign() || term.getValue().signum() > 0)
        .map(term -> term.getKey().variables())
        .toList();
  }

  /** The terms that read a variable, and whose coefficients are not whole. */
  public ExpPolynomial fractionalTerms() {
    Map<Monomial, Real> left = new LinkedHashMap<>(terms);
    left.remove(Monomial.ONE);
    left.values().removeIf(coefficient -> coefficient instanceof Rational exact && exact.isWhole());
    return new ExpPolynomial(left);
  }

  public boolean isPolynomial() {
    return terms.keySet().stream().allMatch(Monomial::isPolynomial);
  }

  public boolean isLinear() {
    return terms.keySet().stream()
        .allMatch(monomial -> monomial.isPolynomial() && monomial.degree() <= 1);
  }

  /** Whether its form shows that all its values are whole. */
  public boolean isWhole() {
    return isPolynomial()
        && fractionalTerms().isZero()
        && offset() instanceof Rational exact
        && exact.isWhole();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ExpPolynomial formula && terms.equals(formula.terms);
  }

  @Override
  public int hashCode() {
    return terms.hashCode();
  }
}
