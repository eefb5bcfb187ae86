package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Encloses a function of some counts, which are whole numbers from 0 up. At each point the function
 * is a sum of monomials, each with a coefficient from its interval. No monomial is negative, so the
 * upper ends give a polynomial above the function, and the lower ends one below it.
 */
public record IntervalPolynomial(Map<Monomial, Coefficient> terms) {
  public static final IntervalPolynomial ZERO = new IntervalPolynomial(Map.of());

  private static final int MAX_TERMS = 400;
  private static final int HIGHEST_POWER = 32;

  /** A product of powers of the counts, by their numbers. Every exponent is positive. */
  public record Monomial(Map<Integer, Rational> exponents) {
    public static final Monomial ONE = new Monomial(Map.of());

    public static Monomial of(int count, int power) {
      return power == 0 ? ONE : new Monomial(Map.of(count, Rational.of(power, 1)));
    }

    Rational exponent(int count) {
      return exponents.getOrDefault(count, Rational.ZERO);
    }

    double degree() {
      return exponents.values().stream().mapToDouble(Rational::value).sum();
    }

    Monomial times(Monomial other) {
      Map<Integer, Rational> sum = new TreeMap<>(exponents);
      other.exponents.forEach((count, power) -> sum.merge(count, power, Rational::add));
      sum.values().removeIf(power -> power.signum() == 0);
      return new Monomial(sum);
    }

    /** Its quotient by a monomial that {@link #divides} it. */
    Monomial over(Monomial divisor) {
      return times(divisor.mapped(Rational::negate));
    }

    boolean divides(Monomial other) {
      return exponents.keySet().stream()
          .allMatch(count -> exponent(count).compareTo(other.exponent(count)) <= 0);
    }

    private Monomial mapped(UnaryOperator<Rational> function) {
      Map<Integer, Rational> changed = new TreeMap<>(exponents);
      changed.replaceAll((count, power) -> function.apply(power));
      return new Monomial(changed);
    }
  }

  /** The numbers from {@code low} to {@code high}. */
  public record Coefficient(Rational low, Rational high) {
    static final Coefficient ZERO = new Coefficient(Rational.ZERO, Rational.ZERO);

    Coefficient plus(Coefficient other) {
      return new Coefficient(low.add(other.low), high.add(other.high));
    }

    Coefficient times(Coefficient other) {
      return times(other.low).or(times(other.high));
    }

    Coefficient times(Rational factor) {
      return factor.signum() < 0
          ? new Coefficient(high.multiply(factor), low.multiply(factor))
          : new Coefficient(low.multiply(factor), high.multiply(factor));
    }

    Coefficient or(Coefficient other) {
      return new Coefficient(
          low.compareTo(other.low) < 0 ? low : other.low,
          high.compareTo(other.high) > 0 ? high : other.high);
    }

    public boolean isPoint() {
      return low.compareTo(high) == 0;
    }

    private boolean isZero() {
      return low.signum() == 0 && high.signum() == 0;
    }
  }

  public static IntervalPolynomial of(Real constant) {
    if (constant.isInfinite()) {
      throw new Undecided("it can be infinite");
    }
    Real plain = constant.plain();
    return plain instanceof Rational exact
        ? sum(Monomial.ONE, new Coefficient(exact, exact))
        : between(plain.lower(), plain.upper());
  }

  public static IntervalPolynomial between(double low, double high) {
    if (!Double.isFinite(low) || !Double.isFinite(high)) {
      throw new Undecided("it reads something that has no bound");
    }
    return sum(Monomial.ONE, new Coefficient(Rational.of(low), Rational.of(high)));
  }

  public static IntervalPolynomial count(int number) {
    return sum(Monomial.of(number, 1), new Coefficient(Rational.ONE, Rational.ONE));
  }

  private static IntervalPolynomial sum(Monomial monomial, Coefficient coefficient) {
    return coefficient.isZero() ? ZERO : new IntervalPolynomial(Map.of(monomial, coefficient));
  }

  /** The sum of a function of each term. */
  private IntervalPolynomial sum(BiFunction<Monomial, Coefficient, IntervalPolynomial> function) {
    Map<Monomial, Coefficient> sum = new LinkedHashMap<>();
    terms.forEach(
        (monomial, coefficient) ->
            function
                .apply(monomial, coefficient)
                .terms
                .forEach((key, part) -> sum.merge(key, part, Coefficient::plus)));
    return tidied(sum);
  }

  private static IntervalPolynomial tidied(Map<Monomial, Coefficient> terms) {
    terms.values().removeIf(Coefficient::isZero);
    if (terms.size() > MAX_TERMS) {
      throw new Undecided("its rates have too many terms to be bounded");
    }
    return new IntervalPolynomial(terms);
  }

  public Coefficient coefficient(Monomial monomial) {
    return terms.getOrDefault(monomial, Coefficient.ZERO);
  }

  public double degree() {
    return terms.keySet().stream().mapToDouble(Monomial::degree).max().orElse(0);
  }

  private IntervalPolynomial merged(IntervalPolynomial other, BinaryOperator<Coefficient> merge) {
    Map<Monomial, Coefficient> merged = new LinkedHashMap<>(terms);
    merged.putAll(other.terms);
    merged.replaceAll((key, any) -> merge.apply(coefficient(key), other.coefficient(key)));
    return tidied(merged);
  }

  public IntervalPolynomial plus(IntervalPolynomial other) {
    return merged(other, Coefficient::plus);
  }

  public IntervalPolynomial minus(IntervalPolynomial other) {
    return plus(other.negate());
  }

  /** Encloses a function that lies between two others at each point. */
  public IntervalPolynomial or(IntervalPolynomial other) {
    return merged(other, Coefficient::or);
  }

  public IntervalPolynomial negate() {
    return times(of(Real.of(-1)));
  }

  public IntervalPolynomial times(IntervalPolynomial other) {
    return sum((left, a) -> other.sum((right, b) -> sum(left.times(right), a.times(b))));
  }

  /** Encloses the lesser of two functions. If one grows more slowly, it gives the upper bound. */
  public IntervalPolynomial min(IntervalPolynomial other) {
    if (other.degree() < degree()) {
      return other.min(this);
    }
    return merged(other, (own, theirs) -> new Coefficient(own.or(theirs).low, own.high));
  }

  /**
   * Encloses the quotient where it is defined. Each term is divided by the greatest term of the
   * divisor that divides it, which bounds a Hill function by a constant.
   */
  public IntervalPolynomial over(IntervalPolynomial divisor) {
    Coefficient constant = divisor.coefficient(Monomial.ONE);
    if (divisor.degree() == 0 && constant.low.signum() * constant.high.signum() > 0) {
      var inverse = new Coefficient(constant.high.reciprocal(), constant.low.reciprocal());
      return times(sum(Monomial.ONE, inverse));
    }
    if (divisor.terms.values().stream().anyMatch(each -> each.low.signum() < 0)) {
      throw nearZero();
    }
    return sum(divisor::dividing);
  }

  private IntervalPolynomial dividing(Monomial monomial, Coefficient coefficient) {
    Monomial best =
        terms.keySet().stream()
            .filter(own -> own.divides(monomial) && coefficient(own).low.signum() > 0)
            .max(Comparator.comparingDouble(Monomial::degree))
            .orElse(null);
    // A sum of monomials in whole numbers that is not 0 is at least its least coefficient.
    Rational least =
        best != null
            ? coefficient(best).low
            : terms.values().stream()
                .map(Coefficient::low)
                .min(Rational::compareTo)
                .orElse(Rational.ZERO);
    if (least.signum() == 0) {
      throw nearZero();
    }
    return sum(
        best == null ? monomial : monomial.over(best),
        coefficient.times(new Coefficient(Rational.ZERO, least.reciprocal())));
  }

  private static Undecided nearZero() {
    return new Undecided("a divisor is not known to stay away from 0");
  }

  /** Encloses a power, where it is defined. */
  public IntervalPolynomial power(Rational exponent) {
    if (Math.abs(exponent.value()) > HIGHEST_POWER) {
      throw new Undecided("a power is too high to be bounded");
    }
    IntervalPolynomial product = of(Rational.ONE);
    if (exponent.signum() < 0) {
      return product.over(power(exponent.negate()));
    }
    if (exponent.isWhole()) {
      for (int k = 0; k < exponent.value(); k++) {
        product = product.times(this);
      }
      return product;
    }
    // The power f of a sum of n terms lies between 1 and n^(f - 1) times the sum of their powers.
    double f = exponent.value();
    double spread = Math.pow(terms.size(), f - 1);
    boolean positive = terms.values().stream().allMatch(each -> each.low.signum() >= 0);
    return sum(
        (monomial, each) -> {
          double low = positive ? Math.pow(each.low.value(), f) * Math.min(1, spread) : 0;
          double high = Math.pow(Math.max(0, each.high.value()), f) * Math.max(1, spread);
          return between(low * (1 - 1e-9), high * (1 + 1e-9) + Double.MIN_NORMAL)
              .times(
                  sum(
                      monomial.mapped(exponent::multiply),
                      new Coefficient(Rational.ONE, Rational.ONE)));
        });
  }

  /** An enclosure with whole exponents, since n^f lies between 0 and the next whole power. */
  public IntervalPolynomial withWholePowers() {
    return sum(
        (monomial, each) -> {
          Monomial whole = monomial.mapped(power -> Rational.of(power.negate().floor().negate()));
          return sum(whole, whole.equals(monomial) ? each : each.or(Coefficient.ZERO));
        });
  }

  /**
   * Encloses a function that is this one wherever a count is at least {@code threshold}, and
   * elsewhere lies between this one and another. The difference no longer grows with that count.
   */
  public IntervalPolynomial exceptBelow(int count, long threshold, IntervalPolynomial other) {
    IntervalPolynomial lows =
        other.merged(this, (theirs, own) -> point(theirs.low.subtract(own.low))).withWholePowers();
    IntervalPolynomial highs =
        other
            .merged(this, (theirs, own) -> point(theirs.high.subtract(own.high)))
            .withWholePowers();
    return plus(
        lows.below(count, threshold)
            .merged(
                highs.below(count, threshold), (low, high) -> new Coefficient(low.low, high.high)));
  }

  private static Coefficient point(Rational value) {
    return new Coefficient(value, value);
  }

  /** Encloses both 0 and this function where a count is below a threshold. */
  private IntervalPolynomial below(int count, long threshold) {
    IntervalPolynomial hull = ZERO;
    if (threshold > HIGHEST_POWER) {
      return hull.or(with(count, between(0, (double) threshold)));
    }
    for (long value = 0; value < threshold; value++) {
      hull = hull.or(with(count, of(Real.of(value))));
    }
    return hull;
  }

  private IntervalPolynomial with(int count, IntervalPolynomial value) {
    return sum(
        (monomial, each) -> {
          Rational power = monomial.exponent(count);
          return sum(monomial.over(new Monomial(Map.of(count, power))), each)
              .times(value.power(power));
        });
  }
}
