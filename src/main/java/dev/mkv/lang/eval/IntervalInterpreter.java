package dev.mkv.lang.eval;

import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Evaluates terms in interval arithmetic. What it cannot follow is {@link Interval#ANY}. */
public final class IntervalInterpreter extends AbstractInterpreter<Interval> {
  /** The bounds on the members of each collection that has been met, which may be a long one. */
  private final IdentityHashMap<Value, Interval> hulls = new IdentityHashMap<>();

  public IntervalInterpreter(Evaluator evaluator) {
    super(evaluator);
  }

  @Override
  protected Interval constant(Value value) {
    return Interval.of(value);
  }

  @Override
  protected @Nullable Value onlyValue(Interval value) {
    return value.only();
  }

  @Override
  protected Interval unknown(Span span) {
    return Interval.ANY;
  }

  @Override
  protected Interval failed(ScriptError error) {
    return Interval.ANY;
  }

  @Override
  protected Interval sharpened(Term term, Interval value) {
    if (term.type() == Type.INT && value.only() == null && value.low() == value.high()) {
      return Interval.of(Value.of((long) value.low()));
    }
    return term instanceof Term.Call || term instanceof Term.Comprehension
        ? periodicIf(value, inputs(term))
        : value;
  }

  @Override
  protected Interval join(Interval condition, Interval then, Interval otherwise) {
    return then.only() != null && then.only().equals(otherwise.only())
        ? then
        : periodicIf(then.or(otherwise), List.of(condition, then, otherwise));
  }

  @Override
  protected Interval max(Interval first, Interval second) {
    return periodicIf(first.max(second), List.of(first, second));
  }

  @Override
  protected Interval min(Interval first, Interval second) {
    return periodicIf(first.min(second), List.of(first, second));
  }

  /** Any function of periodic operands is periodic. */
  private static Interval periodicIf(Interval result, List<Interval> operands) {
    long period = Interval.commonPeriod(operands);
    return period > 0 && !result.isPeriodic() ? result.repeating((double) period, 0) : result;
  }

  @Override
  protected Interval operator(Term.Primitive term, List<Interval> operands) {
    Interval a = operands.get(0);
    Interval b = operands.get(operands.size() - 1);
    boolean whole = term.type() == Type.INT;
    Interval result =
        switch (term.operator()) {
          case ADD -> a.plus(b, whole);
          case SUBTRACT -> a.plus(b.negate(), whole);
          case MULTIPLY -> a.times(b, whole);
          case DIVIDE -> a.over(b);
          case DIV -> term.operands().get(0).type() == Type.INT ? a.div(b) : Interval.ANY;
          case MOD -> whole ? a.mod(b) : Interval.ANY;
          case POWER -> power(a, b);
          case NEGATE -> a.negate();
          case CONVERT -> Interval.between(a.low(), a.high());
          case NOT, CLOSE -> Interval.between(0, 1);
          case LESS -> Interval.truth(a.high() < b.low(), a.low() >= b.high());
          case AT_MOST -> Interval.truth(a.high() <= b.low(), a.low() > b.high());
          case EQUAL -> Interval.truth(false, a.high() < b.low() || b.high() < a.low());
          case IN -> isIn(a, b.only());
          default -> Interval.ANY;
        };
    return periodicIf(result, operands);
  }

  private static Interval abs(Interval x) {
    return x.max(x.negate()).max(Interval.between(0, 0));
  }

  private static Interval power(Interval signed, Interval exponent) {
    boolean even = exponent.low() == exponent.high() && exponent.low() % 2 == 0;
    Interval base = even ? abs(signed) : signed;
    return base.low() < 0
        ? Interval.ANY
        : Interval.around(
            false,
            Math.pow(base.low(), exponent.low()),
            Math.pow(base.low(), exponent.high()),
            Math.pow(base.high(), exponent.low()),
            Math.pow(base.high(), exponent.high()));
  }

  private Interval isIn(Interval item, @Nullable Value collection) {
    if (collection == null || item.equals(Interval.ANY)) {
      return Interval.between(0, 1);
    }
    Interval members = hulls.computeIfAbsent(collection, any -> hull(collection.items()));
    boolean inside =
        collection.items() instanceof IntRange range
            && Math.abs(range.step()) == 1
            && item.period() > 0
            && item.shift() != 0
            && members.low() <= item.low()
            && item.high() <= members.high();
    return Interval.truth(inside, item.high() < members.low() || members.high() < item.low());
  }

  private static Interval hull(List<Value> items) {
    if (items instanceof IntRange range && !range.isEmpty()) {
      double far = range.step() * Double.POSITIVE_INFINITY;
      return Interval.around(
          true,
          range.lacksFirst() ? -far : (double) range.first(),
          range.lacksLast() ? far : (double) range.last());
    }
    return items.stream()
        .map(Interval::of)
        .reduce(Interval.between(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY), Interval::or);
  }

  @Override
  protected Interval function(Term.Call call) {
    Interval x = interpret(call.argument(0));
    Interval result =
        switch (call.intrinsic()) {
          case ABS -> abs(x);
          case FLOOR -> Interval.between(Math.floor(x.low()), Math.floor(x.high()));
          case CEIL -> Interval.between(Math.ceil(x.low()), Math.ceil(x.high()));
          case SQRT -> rising(x, Math::sqrt);
          case EXP -> rising(x, Math::exp);
          case LOG -> rising(x, Math::log);
          case LOG10 -> rising(x, Math::log10);
          case SIN, COS -> Interval.between(-1, 1);
          case LOGISTIC -> Interval.between(0, 1);
          case ROUND ->
              call.type() == Type.INT
                  ? Interval.between(Math.floor(x.low()), Math.ceil(x.high()))
                  : Interval.ANY;
          default -> Interval.ANY;
        };
    return call.arguments().size() == 1 ? periodicIf(result, List.of(x)) : result;
  }

  private static Interval rising(Interval x, DoubleUnaryOperator function) {
    return Interval.around(
        false, function.applyAsDouble(x.low()), function.applyAsDouble(x.high()));
  }

  /** The values that a loop's variable can take. They repeat if its collection or its law does. */
  public Interval items(Term.Loop loop, Env env) {
    Interval source = interpret(loop.source(), env);
    Value only = source.only();
    Interval items = Interval.ANY;
    if (only instanceof Distribution law) {
      items =
          law.isEndless()
              ? Interval.between(0, Double.POSITIVE_INFINITY)
              : hull(law.support().outcomes());
    } else if (only != null) {
      items = hull(only.items());
    } else if (loop.source() instanceof Term.Primitive range
        && range.operator() == Operator.RANGE) {
      items = interpret(range.operands().get(0), env).or(interpret(range.operands().get(1), env));
    } else if (loop.source() instanceof Term.Call law && law.intrinsic() == Intrinsic.BINOMIAL) {
      items = Interval.between(0, interpret(law.argument(0), env).high());
    }
    return periodicIf(items, List.of(source));
  }
}
