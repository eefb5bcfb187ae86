package dev.mkv.model.sampler;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Magnitude;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * A factor of a sampler's weight, kept in a form that cannot overflow. Its terms are real, and read
 * only the state. As a {@link LocalFormula} it gives its logarithm, which is NaN if it is negative.
 */
sealed interface WeightFactor extends LocalFormula {
  Magnitude exactly(Function<Term, Value> values);

  @Override
  default double number(Function<Term, Value> values) {
    Magnitude weight = exactly(values);
    return weight.signum() < 0 ? Double.NaN : weight.size();
  }

  static WeightFactor product(List<WeightFactor> factors) {
    return factors.size() == 1 ? factors.get(0) : new Product(factors);
  }

  private static Failure infinite() {
    return new Failure("the weight is infinite", "a sampler needs a finite weight at each state");
  }

  private static Magnitude decided(Magnitude weight) {
    if (!weight.isDecided()) {
      throw new Failure(
          "the weight has a factor of "
              + CorrectDigits.of(weight.real().plain())
              + ", so it is not known whether it is 0",
          "write the weight so that it does not cancel");
    }
    return weight;
  }

  /** The value of a term. */
  record Plain(Term term) implements WeightFactor {
    @Override
    public Magnitude exactly(Function<Term, Value> values) {
      Real value = values.apply(term).asReal();
      if (value.isInfinite()) {
        throw infinite();
      }
      return decided(Magnitude.of(value));
    }

    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      key.add("plain");
      terms.accept(term);
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      ToDoubleFunction<long[]> value = terms.apply(term);
      return valuation -> Math.log(value.applyAsDouble(valuation));
    }
  }

  /** The exponential of a term. */
  record Exp(Term log) implements WeightFactor {
    @Override
    public Magnitude exactly(Function<Term, Value> values) {
      Real value = values.apply(log).asReal();
      if (value.isInfinite() && value.signum() > 0) {
        throw infinite();
      }
      return Magnitude.exp(value);
    }

    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      key.add("exp");
      terms.accept(log);
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      return terms.apply(log);
    }
  }

  record Power(WeightFactor base, Term exponent) implements WeightFactor {
    @Override
    public Magnitude exactly(Function<Term, Value> values) {
      return base.exactly(values).power(values.apply(exponent).asReal());
    }

    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      key.add("power");
      base.describe(terms, key);
      terms.accept(exponent);
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      ToDoubleFunction<long[]> log = base.quickly(terms);
      ToDoubleFunction<long[]> times = terms.apply(exponent);
      return valuation -> {
        double power = times.applyAsDouble(valuation) * log.applyAsDouble(valuation);
        return power == Double.POSITIVE_INFINITY ? Double.NaN : power;
      };
    }
  }

  /**
   * A product. It is 0 if any factor is, even if another factor fails, since the zero may be
   * guarding that one.
   */
  record Product(List<WeightFactor> factors) implements WeightFactor {
    @Override
    public Magnitude exactly(Function<Term, Value> values) {
      return of(Lists.lazy(factors.size(), k -> factors.get(k).exactly(values)));
    }

    /** The product of a lazy list. */
    static Magnitude of(List<Magnitude> factors) {
      Magnitude product = Magnitude.ONE;
      RuntimeException first = null;
      for (int k = 0; k < factors.size() && product.signum() != 0; k++) {
        try {
          product = product.times(factors.get(k));
        } catch (ScriptError | Failure failure) {
          first = first == null ? failure : first;
        }
      }
      if (first != null && product.signum() != 0) {
        throw first;
      }
      return product;
    }

    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      key.add(factors.size());
      factors.forEach(factor -> factor.describe(terms, key));
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      List<ToDoubleFunction<long[]>> logs = Lists.mapped(factors, factor -> factor.quickly(terms));
      return valuation -> {
        double sum = 0;
        for (ToDoubleFunction<long[]> factor : logs) {
          double log = factor.applyAsDouble(valuation);
          if (log == Double.NEGATIVE_INFINITY) {
            return log;
          }
          sum += log;
        }
        return sum;
      };
    }
  }

  /** A mixture. */
  record Sum(WeightFactor first, WeightFactor second) implements WeightFactor {
    @Override
    public Magnitude exactly(Function<Term, Value> values) {
      return decided(first.exactly(values).plus(second.exactly(values)));
    }

    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      key.add("sum");
      first.describe(terms, key);
      second.describe(terms, key);
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      ToDoubleFunction<long[]> one = first.quickly(terms);
      ToDoubleFunction<long[]> other = second.quickly(terms);
      return valuation -> {
        double a = one.applyAsDouble(valuation);
        double b = other.applyAsDouble(valuation);
        return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
      };
    }
  }

  /** A choice between two factors, by a condition whose value is 1 or 0. */
  record Choice(Term condition, WeightFactor then, WeightFactor otherwise) implements WeightFactor {
    @Override
    public Magnitude exactly(Function<Term, Value> values) {
      return (values.apply(condition).asReal().isZero() ? otherwise : then).exactly(values);
    }

    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      key.add("choice");
      terms.accept(condition);
      then.describe(terms, key);
      otherwise.describe(terms, key);
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      ToDoubleFunction<long[]> test = terms.apply(condition);
      ToDoubleFunction<long[]> one = then.quickly(terms);
      ToDoubleFunction<long[]> other = otherwise.quickly(terms);
      return valuation -> {
        double truth = test.applyAsDouble(valuation);
        return Double.isNaN(truth) ? truth : (truth == 0 ? other : one).applyAsDouble(valuation);
      };
    }
  }
}
