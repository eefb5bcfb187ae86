package dev.mkv.library.functions;

import static dev.mkv.library.call.Builtin.function;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.CallSite;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Signature;
import dev.mkv.lang.check.Trait;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.eval.Arithmetic;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.lang.value.ValueOrder;
import dev.mkv.library.call.Builtin;
import dev.mkv.library.call.Invocation;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;

/** Functions of one or a few numbers. */
public final class NumberFunctions {
  private static final Signature.Parameter X = Signature.Parameter.of("x", Type.REAL);
  private static final Signature.Parameter N = Signature.Parameter.of("n", Type.INT);
  private static final Real HALF = Rational.of(1, 2);

  private NumberFunctions() {}

  public static List<Builtin> all() {
    return List.of(
        function("abs", Signature.Parameter.any("x"))
            .is(Intrinsic.ABS)
            .with(Trait.HAS_KINKS)
            .help("The size of a number, without its sign.")
            .example("abs(-3)")
            .typed(site -> alike(site, "x"), NumberFunctions::abs),
        function("floor", X)
            .is(Intrinsic.FLOOR)
            .help("Rounds down to an int.")
            .example("floor(-2.5)")
            .gives(Type.INT, call -> Value.of(Reals.floor(call.real("x")))),
        function("ceil", X)
            .is(Intrinsic.CEIL)
            .help("Rounds up to an int.")
            .example("ceil(2.1)")
            .gives(Type.INT, call -> Value.of(-Reals.floor(call.real("x").negate()))),
        function("round", X, Signature.Parameter.of("digits", Type.INT).optional())
            .is(Intrinsic.ROUND)
            .help(
                "Rounds to the nearest int, and a half away from 0. With `digits`, gives a real"
                    + " with that many decimals.")
            .example("[round(2.5), round(pi, 2)]")
            .typed(site -> site.has("digits") ? Type.REAL : Type.INT, NumberFunctions::round),
        function(
                "clamp",
                Signature.Parameter.any("x"),
                Signature.Parameter.any("low"),
                Signature.Parameter.any("high"))
            .is(Intrinsic.CLAMP)
            .with(Trait.HAS_KINKS)
            .help("The nearest number to x from `low` to `high`.")
            .example("clamp(12, 0, 10)")
            .typed(site -> alike(site, "x", "low", "high"), NumberFunctions::clamp),
        function("sqrt", X)
            .is(Intrinsic.SQRT)
            .with(Trait.GIVES_NONNEGATIVE)
            .help("The square root.")
            .example("sqrt(2)")
            .gives(Type.REAL, call -> Value.of(Reals.sqrt(call.real("x")))),
        function("exp", X)
            .is(Intrinsic.EXP)
            .with(Trait.GIVES_NONNEGATIVE)
            .help("The exponential.")
            .example("1 - exp(-1e-20)")
            .gives(Type.REAL, call -> Value.of(Reals.exp(call.real("x")))),
        function("log", X)
            .is(Intrinsic.LOG)
            .help("The natural logarithm.")
            .example("log(10)")
            .gives(Type.REAL, call -> Value.of(Reals.log(call.real("x")))),
        function("log10", X)
            .is(Intrinsic.LOG10)
            .help("The logarithm to base 10.")
            .example("log10(1000)")
            .gives(Type.REAL, call -> Value.of(Reals.log10(call.real("x")))),
        function("sin", X)
            .is(Intrinsic.SIN)
            .help("The sine of an angle in radians.")
            .example("sin(pi / 6)")
            .gives(Type.REAL, call -> Value.of(Reals.sin(call.real("x")))),
        function("cos", X)
            .is(Intrinsic.COS)
            .help("The cosine of an angle in radians.")
            .example("cos(1)")
            .gives(Type.REAL, call -> Value.of(Reals.cos(call.real("x")))),
        function("logistic", X)
            .is(Intrinsic.LOGISTIC)
            .with(Trait.GIVES_PROBABILITY)
            .help("The probability whose log odds are x: 1 / (1 + exp(-x)).")
            .example("logistic(2)")
            .gives(Type.REAL, call -> Value.of(Reals.logistic(call.real("x")))),
        function("logit", Signature.Parameter.of("p", Type.REAL))
            .is(Intrinsic.LOGIT)
            .help("The log odds of a probability: log(p / (1 - p)).")
            .example("logit(0.2)")
            .gives(Type.REAL, call -> Value.of(Reals.logit(call.real("p")))),
        function("choose", N, Signature.Parameter.of("k", Type.INT))
            .help(
                "The number of ways to choose k of n, as a real. It is 0 if k is below 0 or above"
                    + " n.")
            .example("choose(52, 5)")
            .gives(Type.REAL, call -> Value.of(choose(call))),
        function("factorial", N)
            .help("n!, as a real.")
            .example("factorial(20)")
            .gives(Type.REAL, call -> Value.of(factorial(call))),
        function("pi")
            .help("The number π.")
            .example("pi")
            .gives(Type.REAL, call -> Value.of(Reals.PI)),
        function("inf")
            .help("Infinity.")
            .example("1 / inf")
            .gives(Type.REAL, call -> Value.of(Real.infinity())));
  }

  /** Converts some numbers to one type: int if all are, and else real. */
  private static Type alike(CallSite site, String... names) {
    Type type = Type.INT;
    for (String name : names) {
      type = site.type(name) == Type.INT ? type : Type.REAL;
    }
    for (String name : names) {
      site.require(name, type);
    }
    return type;
  }

  private static Value abs(Invocation call) {
    Value x = call.value("x");
    if (x instanceof Int whole) {
      return whole.value() < 0 ? Arithmetic.apply(Operator.SUBTRACT, Value.of(0), x) : x;
    }
    return Value.of(x.asReal().abs());
  }

  private static Value round(Invocation call) {
    Real scale = Reals.power(Real.of(10), call.has("digits") ? call.integer("digits") : 0);
    Real x = call.real("x").times(scale);
    Real raised = x.abs().plus(HALF);
    return call.has("digits")
        ? Value.of(Reals.wholePart(raised).times(Real.of(x.signum())).dividedBy(scale))
        : Value.of(Reals.floor(raised) * x.signum());
  }

  private static Value clamp(Invocation call) {
    Value low = call.value("low");
    Value high = call.value("high");
    if (ValueOrder.sorting(low, high) > 0) {
      throw new Failure(
          "`clamp` has `low` " + Notation.of(low) + " above `high` " + Notation.of(high),
          "write `clamp(x, low, high)`");
    }
    return Aggregates.smaller(Aggregates.larger(call.value("x"), low), high);
  }

  /**
   * Each partial product is itself a binomial coefficient, so it overflows only if the result does.
   */
  private static Real choose(Invocation call) {
    long n = call.count("n");
    long k = call.integer("k");
    Real ways = k < 0 || k > n ? Rational.ZERO : call.one();
    for (long j = 0; j < Math.min(k, n - k); j++) {
      call.monitor().progress("multiplying", Double.NaN);
      ways = ways.times(Rational.of(n - j, j + 1));
    }
    return ways;
  }

  private static Real factorial(Invocation call) {
    long n = call.count("n");
    Real product = call.one();
    for (long k = 2; k <= n; k++) {
      call.monitor().progress("multiplying", Double.NaN);
      product = product.times(Real.of(k));
    }
    return product;
  }
}
