package dev.mkv.numeric.branching;

import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A law of counts, held as a formula for its generating function f.
 *
 * <p>A {@link Ball} holds 1 - u without losing a small u. Each formula here is written so that f(s)
 * and 1 - f(s) both keep their relative accuracy, and so that an error in s grows only by f'(s).
 */
public sealed interface Offspring {

  /** f(s), for s from 0 to 1. */
  Real at(Real s);

  /** The coefficients of f in powers of s - 1, up to an order. They are the means of C(X, k). */
  Real[] series(int order);

  /** The power series of f(g(x)), given that of a g whose coefficients are not negative. */
  Real[] of(Real[] g);

  /** The law with the generating function f(q s) / f(q). */
  Offspring tilted(Real q);

  /** The same formula, with a function applied to each of its real parameters. */
  Offspring map(UnaryOperator<Real> function);

  /** A C for which the slope of f(1 - u), that the parameters' slopes give, is at most C u. */
  double sensitivity();

  default Real mean() {
    return series(1)[1];
  }

  /** The sum of a number of independent copies. It must be whole, unless the law is divisible. */
  default Offspring times(Real copies) {
    return copies.isZero() || equals(Fixed.NONE)
        ? Fixed.NONE
        : copies.equals(Rational.ONE) ? this : new Copies(this, Reals.floor(copies));
  }

  /** The sum of this count and an independent one. */
  default Offspring plus(Offspring other) {
    return equals(Fixed.NONE) ? other : other.equals(Fixed.NONE) ? this : new Sum(this, other);
  }

  /**
   * The total count, when each unit of this count is replaced by an independent draw of another.
   */
  default Offspring compounded(Offspring each) {
    if (equals(Fixed.NONE) || each.equals(Fixed.NONE)) {
      return Fixed.NONE;
    }
    return each.equals(Fixed.ONE) ? this : equals(Fixed.ONE) ? each : new Compound(this, each);
  }

  static Offspring bernoulli(Real p) {
    return mixture(List.of(Rational.ONE.minus(p), p), List.of(Fixed.NONE, Fixed.ONE));
  }

  /** One of some laws, chosen with probabilities that sum to 1. */
  static Offspring mixture(List<Real> weights, List<Offspring> parts) {
    List<Real> possible = new ArrayList<>();
    List<Offspring> laws = new ArrayList<>();
    for (int k = 0; k < weights.size(); k++) {
      if (!weights.get(k).isZero()) {
        possible.add(weights.get(k));
        laws.add(parts.get(k));
      }
    }
    return laws.size() == 1 ? laws.get(0) : new Mixture(possible, laws);
  }

  private static double size(Real x) {
    return x.plain().abs().upper();
  }

  private static double slope(Real x) {
    return size(Dual.slope(x));
  }

  /** A count that is not random. */
  record Fixed(long count) implements Offspring {
    public static final Offspring NONE = new Fixed(0);
    public static final Offspring ONE = new Fixed(1);

    @Override
    public Real at(Real s) {
      return count == 1 ? s : Reals.power(s, count);
    }

    @Override
    public Real[] series(int order) {
      return PowerSeries.binomial(Real.of(count), order);
    }

    @Override
    public Real[] of(Real[] g) {
      return PowerSeries.power(g, count);
    }

    @Override
    public Offspring tilted(Real q) {
      return this;
    }

    @Override
    public Offspring map(UnaryOperator<Real> function) {
      return this;
    }

    @Override
    public double sensitivity() {
      return 0;
    }
  }

  /** The Poisson law. */
  record Poisson(@Override Real mean) implements Offspring {
    @Override
    public Real at(Real s) {
      return Reals.exp(mean.times(s.minus(Rational.ONE)));
    }

    @Override
    public Real[] series(int order) {
      return PowerSeries.ofRatios(order, k -> mean.dividedBy(Real.of(k + 1L)));
    }

    @Override
    public Real[] of(Real[] g) {
      return PowerSeries.ofCount(at(g[0]), mean, Rational.ZERO, g);
    }

    @Override
    public Offspring tilted(Real q) {
      return new Poisson(mean.times(q));
    }

    @Override
    public Offspring map(UnaryOperator<Real> function) {
      return new Poisson(function.apply(mean));
    }

    @Override
    public double sensitivity() {
      return slope(mean);
    }

    @Override
    public Offspring times(Real copies) {
      return copies.isZero() ? Fixed.NONE : new Poisson(mean.times(copies));
    }
  }

  /**
   * The law with the generating function (1 + odds (1 - s))^-shape, which is geometric for a shape
   * of 1.
   */
  record NegativeBinomial(Real shape, Real odds) implements Offspring {
    @Override
    public Real at(Real s) {
      return Reals.power(geometricAt(s), shape);
    }

    private Real geometricAt(Real s) {
      Real gap = odds.times(Rational.ONE.minus(s));
      Real value = Rational.ONE.dividedBy(Rational.ONE.plus(gap));
      return !value.isExact() && value.plain().value() == 1
          ? Rational.ONE.minus(gap.times(value))
          : value;
    }

    @Override
    public Real[] series(int order) {
      return PowerSeries.ofRatios(
          order, k -> odds.times(shape.plus(Real.of(k))).dividedBy(Real.of(k + 1L)));
    }

    @Override
    public Real[] of(Real[] g) {
      Real scaled = odds.times(geometricAt(g[0]));
      return PowerSeries.ofCount(at(g[0]), scaled.times(shape), scaled, g);
    }

    @Override
    public Offspring tilted(Real q) {
      return new NegativeBinomial(shape, odds.times(q).times(geometricAt(q)));
    }

    /** A whole shape stays whole, so that its power needs no logarithm. */
    @Override
    public Offspring map(UnaryOperator<Real> function) {
      return new NegativeBinomial(
          shape instanceof Rational count && count.isWhole()
              ? count.plain()
              : function.apply(shape),
          function.apply(odds));
    }

    @Override
    public double sensitivity() {
      return slope(shape) * size(odds) + size(shape) * slope(odds);
    }

    @Override
    public Offspring times(Real copies) {
      return copies.isZero() ? Fixed.NONE : new NegativeBinomial(shape.times(copies), odds);
    }
  }

  /** One of several laws, chosen at random. A listed law is a mixture of fixed counts. */
  record Mixture(List<Real> weights, List<Offspring> parts) implements Offspring {
    @Override
    public Real at(Real s) {
      Real[] values = new Real[parts.size()];
      Real sum = Rational.ZERO;
      for (int k = 0; k < values.length; k++) {
        values[k] = parts.get(k).at(s);
        sum = sum.plus(weights.get(k).times(values[k]));
      }
      if (sum instanceof Rational || sum.isExact() || sum.plain().value() < 0.5) {
        return sum;
      }
      Real complement = Rational.ZERO;
      for (int k = 0; k < values.length; k++) {
        complement = complement.plus(weights.get(k).times(Rational.ONE.minus(values[k])));
      }
      return Rational.ONE.minus(complement);
    }

    @Override
    public Real[] series(int order) {
      Real[] sum = PowerSeries.zero(order);
      for (int k = 0; k < parts.size(); k++) {
        sum = PowerSeries.plus(sum, weights.get(k), parts.get(k).series(order));
      }
      sum[0] = Rational.ONE;
      return sum;
    }

    @Override
    public Real[] of(Real[] g) {
      Real[] sum = PowerSeries.zero(g.length - 1);
      for (int k = 0; k < parts.size(); k++) {
        sum = PowerSeries.plus(sum, weights.get(k), parts.get(k).of(g));
      }
      sum[0] = at(g[0]);
      return sum;
    }

    @Override
    public Offspring tilted(Real q) {
      List<Real> shares =
          IntStream.range(0, parts.size())
              .mapToObj(k -> weights.get(k).times(parts.get(k).at(q)))
              .toList();
      Real sum = Reals.sum(shares);
      return new Mixture(
          shares.stream().map(share -> share.dividedBy(sum)).toList(),
          parts.stream().map(part -> part.tilted(q)).toList());
    }

    @Override
    public Offspring map(UnaryOperator<Real> function) {
      return new Mixture(
          weights.stream().map(function).toList(),
          parts.stream().map(part -> part.map(function)).toList());
    }

    @Override
    public double sensitivity() {
      return IntStream.range(0, parts.size())
          .mapToDouble(
              k ->
                  slope(weights.get(k)) * size(parts.get(k).mean())
                      + size(weights.get(k)) * parts.get(k).sensitivity())
          .sum();
    }
  }

  /** The sum of independent copies of a law. */
  record Copies(Offspring law, long copies) implements Offspring {
    @Override
    public Real at(Real s) {
      return Reals.power(law.at(s), copies);
    }

    @Override
    public Real[] series(int order) {
      return PowerSeries.compose(PowerSeries.binomial(Real.of(copies), order), law.series(order));
    }

    @Override
    public Real[] of(Real[] g) {
      return PowerSeries.power(law.of(g), copies);
    }

    @Override
    public Offspring tilted(Real q) {
      return new Copies(law.tilted(q), copies);
    }

    @Override
    public Offspring map(UnaryOperator<Real> function) {
      return new Copies(law.map(function), copies);
    }

    @Override
    public double sensitivity() {
      return (double) copies * law.sensitivity();
    }
  }

  /** The sum of two independent counts. */
  record Sum(Offspring first, Offspring second) implements Offspring {
    @Override
    public Real at(Real s) {
      return first.at(s).times(second.at(s));
    }

    @Override
    public Real[] series(int order) {
      return PowerSeries.product(first.series(order), second.series(order));
    }

    @Override
    public Real[] of(Real[] g) {
      return PowerSeries.product(first.of(g), second.of(g));
    }

    @Override
    public Offspring tilted(Real q) {
      return new Sum(first.tilted(q), second.tilted(q));
    }

    @Override
    public Offspring map(UnaryOperator<Real> function) {
      return new Sum(first.map(function), second.map(function));
    }

    @Override
    public double sensitivity() {
      return first.sensitivity() + second.sensitivity();
    }
  }

  /** The sum of a random number of independent draws. */
  record Compound(Offspring number, Offspring each) implements Offspring {
    @Override
    public Real at(Real s) {
      return number.at(each.at(s));
    }

    @Override
    public Real[] series(int order) {
      return PowerSeries.compose(number.series(order), each.series(order));
    }

    @Override
    public Real[] of(Real[] g) {
      return number.of(each.of(g));
    }

    @Override
    public Offspring tilted(Real q) {
      return new Compound(number.tilted(each.at(q)), each.tilted(q));
    }

    @Override
    public Offspring map(UnaryOperator<Real> function) {
      return new Compound(number.map(function), each.map(function));
    }

    @Override
    public double sensitivity() {
      return number.sensitivity() * size(each.mean()) + size(number.mean()) * each.sensitivity();
    }
  }
}
