package dev.mkv.model.drift;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.AbstractInterpreter;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.lang.value.ValueOrder;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.drift.ExponentialBase;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates terms at all the states of a face at once. It fails as {@link Undecided} on a term that
 * has no formula there.
 */
final class FaceInterpreter extends AbstractInterpreter<FaceValue> {
  private static final int HIGHEST_POWER = 32;

  private final FaceComparisons comparisons;

  FaceInterpreter(Evaluator evaluator, FaceComparisons comparisons) {
    super(evaluator);
    this.comparisons = comparisons;
  }

  /** Binds each of some variables, and gives the environment to go on in. */
  Env bindAll(List<Variable> variables, List<FaceValue> values, Env env) {
    Env inner = env;
    for (int k = 0; k < variables.size(); k++) {
      inner = bind(variables.get(k), values.get(k), inner);
    }
    return inner;
  }

  boolean holds(Term condition, Env env) {
    return isTrue(interpret(condition, env));
  }

  private static boolean isTrue(FaceValue truth) {
    return ((FaceValue.Fixed) truth).value().asBoolean();
  }

  @Override
  protected FaceValue constant(Value value) {
    return FaceValue.of(value);
  }

  @Override
  protected @Nullable Value onlyValue(FaceValue value) {
    return value instanceof FaceValue.Fixed fixed ? fixed.value() : null;
  }

  @Override
  protected FaceValue unknown(Span span) {
    throw new Undecided(span.quoted() + " is not made of polynomials and exponentials far out");
  }

  @Override
  protected FaceValue failed(ScriptError error) {
    throw error;
  }

  @Override
  protected FaceValue join(FaceValue condition, FaceValue then, FaceValue otherwise) {
    throw new IllegalStateException("every condition is decided on a face");
  }

  @Override
  protected FaceValue sharpened(Term term, FaceValue value) {
    return Types.isReal(term.type()) && onlyValue(value) instanceof Int whole
        ? FaceValue.of(Value.of(whole.asReal()))
        : value;
  }

  @Override
  protected FaceValue interpret(Term term) {
    if (term instanceof Term.Comprehension list
        && list.type() instanceof Type.ListOf
        && dependsOnOpen(list)) {
      List<FaceValue> items = new ArrayList<>();
      spellOut(list, 0, UnaryOperator.identity(), items);
      return FaceValue.of(items, false);
    }
    return super.interpret(term);
  }

  /**
   * Adds the items of a comprehension from one loop on. {@code scope} binds the variables of the
   * outer loops.
   */
  private void spellOut(
      Term.Comprehension list, int depth, UnaryOperator<Term> scope, List<FaceValue> items) {
    if (depth == list.loops().size()) {
      items.add(interpret(scope.apply(list.element())));
      return;
    }
    Term.Loop loop = list.loops().get(depth);
    Type type = loop.variable().type();
    List<FaceValue> source = interpret(scope.apply(loop.source())).items();
    if (items.size() + source.size() > Face.MAX_PARTS) {
      throw Face.tooMany();
    }
    for (int k = 0; k < source.size(); k++) {
      Term item =
          source.get(k) instanceof FaceValue.Fixed fixed
              ? new Term.Constant(type, fixed.value())
              : Term.Primitive.of(
                  loop.span(),
                  type,
                  Operator.INDEX,
                  loop.source(),
                  new Term.Constant(Type.INT, Value.of(k)));
      UnaryOperator<Term> inner = body -> scope.apply(new Term.Let(loop.variable(), item, body));
      if (isTrue(interpret(inner.apply(loop.filter())))) {
        spellOut(list, depth + 1, inner, items);
      }
    }
  }

  @Override
  protected FaceValue max(FaceValue first, FaceValue second) {
    return isAtMost(second, first) ? first : second;
  }

  @Override
  protected FaceValue min(FaceValue first, FaceValue second) {
    return isAtMost(second, first) ? second : first;
  }

  boolean isAtMost(FaceValue left, FaceValue right) {
    Value low = onlyValue(left);
    Value high = onlyValue(right);
    if (low != null && high != null) {
      return ValueOrder.compare(low, high) <= 0;
    }
    if (left instanceof FaceValue.Compound || right instanceof FaceValue.Compound) {
      throw new Undecided("it orders lists or tuples of unbounded numbers");
    }
    if (low != null && low.asReal().isInfinite()) {
      return low.asReal().signum() < 0;
    }
    if (high != null && high.asReal().isInfinite()) {
      return high.asReal().signum() > 0;
    }
    return comparisons.isNonnegative(right.formula().minus(left.formula()));
  }

  boolean isEqual(FaceValue left, FaceValue right) {
    if (left instanceof FaceValue.Fixed one && right instanceof FaceValue.Fixed other) {
      return ValueOrder.equal(one.value(), other.value());
    }
    if (left instanceof FaceValue.Compound || right instanceof FaceValue.Compound) {
      return left.items().size() == right.items().size()
          && IntStream.range(0, left.items().size())
              .allMatch(k -> isEqual(left.items().get(k), right.items().get(k)));
    }
    return isAtMost(left, right) && isAtMost(right, left);
  }

  /** Whether a value is one of some others, which may be a range with no end. */
  boolean isIn(FaceValue item, List<Value> members) {
    if (item instanceof FaceValue.Fixed fixed) {
      return ValueOrder.contains(Value.of(members), fixed.value());
    }
    if (!(members instanceof IntRange range)) {
      return members.stream().anyMatch(member -> isEqual(item, FaceValue.of(member)));
    }
    ExpRatio perStep = ExpRatio.of(Rational.of(1, range.step()));
    ExpRatio position = item.formula().minus(ExpRatio.of(Real.of(range.first()))).times(perStep);
    return (range.lacksFirst() || comparisons.isNonnegative(position))
        && (range.lacksLast()
            || comparisons.isNonnegative(
                ExpRatio.of(Real.of(range.last())).minus(item.formula()).times(perStep)))
        && comparisons.floor(position).minus(position).isZero();
  }

  @Override
  protected FaceValue operator(Term.Primitive term, List<FaceValue> operands) {
    FaceValue left = operands.get(0);
    FaceValue right = operands.get(operands.size() - 1);
    return switch (term.operator()) {
      case EQUAL -> truth(isEqual(left, right));
      case AT_MOST -> truth(isAtMost(left, right));
      case LESS -> truth(!isAtMost(right, left));
      case IN ->
          truth(
              right instanceof FaceValue.Fixed members
                  ? isIn(left, members.value().items())
                  : right.items().stream().anyMatch(member -> isEqual(left, member)));
      case TUPLE, LIST -> FaceValue.of(operands, term.operator() == Operator.TUPLE);
      case CONVERT -> left;
      case INDEX ->
          left instanceof FaceValue.Compound list
                  && onlyValue(right) instanceof Int index
                  && index.value() >= 0
                  && index.value() < list.items().size()
              ? list.items().get((int) index.value())
              : unknown(term.span());
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, DIV, MOD, NEGATE, POWER ->
          Types.isNumber(term.type())
              ? arithmetic(term, left.formula(), right.formula())
              : unknown(term.span());
      default -> unknown(term.span());
    };
  }

  private static FaceValue truth(boolean holds) {
    return FaceValue.of(Value.of(holds));
  }

  private FaceValue arithmetic(Term.Primitive term, ExpRatio left, ExpRatio right) {
    ExpRatio result =
        switch (term.operator()) {
          case ADD -> left.plus(right);
          case SUBTRACT -> left.minus(right);
          case MULTIPLY -> left.times(right);
          case DIVIDE -> quotient(left, right);
          case DIV -> comparisons.floor(quotient(left, right));
          case MOD -> left.minus(right.times(comparisons.floor(quotient(left, right))));
          case NEGATE -> left.negate();
          default -> power(left, right);
        };
    return result == null ? unknown(term.span()) : FaceValue.of(result, term.type());
  }

  private ExpRatio quotient(ExpRatio above, ExpRatio below) {
    return above.times(comparisons.reciprocal(below));
  }

  private @Nullable ExpRatio power(ExpRatio base, ExpRatio exponent) {
    Real fixedBase = base.constant();
    if (fixedBase != null) {
      return exponent.asExponentOf(ExponentialBase.of(fixedBase));
    }
    if (!(exponent.constant() instanceof Rational whole)
        || !whole.isWhole()
        || Math.abs(whole.value()) > HIGHEST_POWER) {
      return null;
    }
    int times = (int) Math.abs(whole.value());
    return (whole.signum() < 0 ? comparisons.reciprocal(base) : base)
        .map(part -> part.power(times));
  }

  @Override
  protected FaceValue function(Term.Call call) {
    List<FaceValue> arguments = Lists.mapped(Terms.children(call), this::interpret);
    Term closed = withValues(call, arguments);
    if (closed != null) {
      return FaceValue.of(evaluate(closed));
    }
    FaceValue first = arguments.get(0);
    if (arguments.size() > 1) {
      return unknown(call.span());
    }
    if (first instanceof FaceValue.Compound list) {
      return ofList(call, list.items());
    }
    ExpRatio x = first.formula();
    return switch (call.intrinsic()) {
      case ABS -> comparisons.isNonnegative(x) ? first : FaceValue.of(x.negate(), call.type());
      case FLOOR -> FaceValue.of(comparisons.floor(x), call.type());
      case CEIL -> FaceValue.of(comparisons.floor(x.negate()).negate(), call.type());
      case EXP -> FaceValue.of(x.asExponentOf(ExponentialBase.E), call.type());
      default -> unknown(call.span());
    };
  }

  private FaceValue ofList(Term.Call call, List<FaceValue> items) {
    Stream<ExpRatio> numbers = items.stream().map(FaceValue::formula);
    return switch (call.intrinsic()) {
      case LENGTH -> FaceValue.of(Value.of(items.size()));
      case MIN -> items.stream().reduce(this::min).orElseThrow();
      case MAX -> items.stream().reduce(this::max).orElseThrow();
      case SUM -> FaceValue.of(numbers.reduce(ExpRatio.ZERO, ExpRatio::plus), call.type());
      case PRODUCT -> FaceValue.of(numbers.reduce(ExpRatio.ONE, ExpRatio::times), call.type());
      case MEAN ->
          FaceValue.of(
              numbers
                  .reduce(ExpRatio.ZERO, ExpRatio::plus)
                  .times(ExpRatio.of(Rational.of(1, items.size()))),
              call.type());
      default -> unknown(call.span());
    };
  }
}
