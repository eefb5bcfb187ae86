package dev.mkv.model.infinite;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.AbstractInterpreter;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Bool;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads terms as polynomials in some variables that are counts, in any arithmetic. A comparison is
 * decided if the coefficients show that it comes out the same at all their values. It fails as
 * {@link Undecided} on any other term.
 */
public final class CountPolynomials extends AbstractInterpreter<CountPolynomials.Result> {
  private static final int MAX_DEGREE = 8;

  /** The least value of each variable, by its number. */
  private final List<Integer> least = new ArrayList<>();

  /**
   * The value of a term.
   *
   * @param only the value, if it is the same throughout
   * @param terms the coefficients that are not 0, by the numbers of the variables in their products
   */
  record Result(@Nullable Value only, Map<List<Integer>, Real> terms) {
    static final List<Integer> CONSTANT = List.of();

    static Result of(Real constant) {
      return new Result(null, constant.isZero() ? Map.of() : Map.of(CONSTANT, constant));
    }

    Real coefficient(List<Integer> product) {
      return terms.getOrDefault(product, Rational.ZERO);
    }

    Result plus(Result other) {
      Map<List<Integer>, Real> sum = new LinkedHashMap<>(terms);
      other.terms.forEach((product, factor) -> sum.merge(product, factor, Real::plus));
      sum.values().removeIf(Real::isZero);
      return new Result(null, sum);
    }

    Result times(Result other) {
      Result sum = of(Rational.ZERO);
      for (Map.Entry<List<Integer>, Real> own : terms.entrySet()) {
        for (Map.Entry<List<Integer>, Real> theirs : other.terms.entrySet()) {
          List<Integer> product =
              Stream.concat(own.getKey().stream(), theirs.getKey().stream()).sorted().toList();
          if (product.size() > MAX_DEGREE) {
            throw new Undecided("a polynomial is of too high a degree");
          }
          sum =
              sum.plus(new Result(null, Map.of(product, own.getValue().times(theirs.getValue()))));
        }
      }
      return sum;
    }

    Result minus(Result other) {
      return plus(other.times(of(Real.of(-1))));
    }
  }

  CountPolynomials(Evaluator evaluator) {
    super(evaluator);
  }

  /**
   * A function of a chain's one variable as a polynomial, from its constant term up, at all the
   * states from one on. A condition counts as 0 or 1. Gives nothing if it is not known to be one.
   */
  public static Optional<List<Real>> from(int least, Model model, StateFunction function) {
    var reader = new CountPolynomials(model.workspace.evaluator());
    reader.open(model.space().variables().get(0), least, function.env());
    try {
      Result result = reader.interpret(function.term(), function.env());
      int degree = result.terms.keySet().stream().mapToInt(List::size).max().orElse(0);
      return Optional.of(
          Lists.lazy(degree + 1, k -> result.coefficient(Collections.nCopies(k, 0))));
    } catch (Failure unreadable) {
      return Optional.empty();
    }
  }

  /** Leaves open a variable that is a whole number from one on, and gives it the next number. */
  Result open(Variable variable, int from, Env env) {
    var result = new Result(null, Map.of(List.of(least.size()), Rational.ONE));
    least.add(from);
    bind(variable, result, env);
    return result;
  }

  boolean holds(Term condition, Env env) {
    return Objects.requireNonNull(interpret(condition, env).only).asBoolean();
  }

  @Override
  protected Result constant(Value value) {
    boolean number = value instanceof Int || value instanceof Num || value instanceof Bool;
    return new Result(value, number ? Result.of(value.asReal()).terms : Map.of());
  }

  @Override
  protected @Nullable Value onlyValue(Result result) {
    return result.only;
  }

  @Override
  protected Result unknown(Span span) {
    throw new Undecided(span.quoted() + " is not a polynomial");
  }

  @Override
  protected Result failed(ScriptError error) {
    return unknown(error.span());
  }

  @Override
  protected Result join(Result condition, Result then, Result otherwise) {
    throw new IllegalStateException("every condition is decided");
  }

  @Override
  protected Result max(Result first, Result second) {
    return isNonnegative(first.minus(second)) ? first : requiring(second.minus(first), second);
  }

  @Override
  protected Result min(Result first, Result second) {
    return isNonnegative(first.minus(second)) ? second : requiring(second.minus(first), first);
  }

  private Result requiring(Result nonnegative, Result result) {
    if (!isNonnegative(nonnegative)) {
      throw new Undecided("a sign changes with the state");
    }
    return result;
  }

  @Override
  protected Result function(Term.Call call) {
    return unknown(call.span());
  }

  @Override
  protected Result operator(Term.Primitive term, List<Result> operands) {
    Result left = operands.get(0);
    Result right = operands.get(operands.size() - 1);
    if (term.operator() == Operator.IN
        && right.only != null
        && Types.isNumber(term.operands().get(0).type())) {
      return constant(Value.of(isIn(left, right.only.items())));
    }
    for (int k = 0; k < operands.size(); k++) {
      if (!Types.isNumber(term.operands().get(k).type())
          || operands.get(k).coefficient(Result.CONSTANT).isInfinite()) {
        return unknown(term.span());
      }
    }
    return switch (term.operator()) {
      case ADD -> left.plus(right);
      case SUBTRACT -> left.minus(right);
      case MULTIPLY -> left.times(right);
      case NEGATE -> left.times(Result.of(Real.of(-1)));
      case DIVIDE ->
          right.only == null
              ? unknown(term.span())
              : left.times(Result.of(Rational.ONE.dividedBy(right.only.asReal())));
      case POWER -> power(term, left, right.only);
      case CONVERT ->
          term.type() == Type.REAL
              ? left
              : term.type() == Type.RATE ? requiring(left, left) : unknown(term.span());
      case AT_MOST -> constant(Value.of(isAtMost(left, right)));
      case LESS -> constant(Value.of(!isAtMost(right, left)));
      case EQUAL ->
          constant(
              Value.of(
                  !isPositive(left.minus(right))
                      && !isPositive(right.minus(left))
                      && isAtMost(left, right)
                      && isAtMost(right, left)));
      default -> unknown(term.span());
    };
  }

  private Result power(Term.Primitive term, Result base, @Nullable Value exponent) {
    if (exponent == null
        || !(exponent.asReal() instanceof Rational count)
        || !count.isWhole()
        || count.signum() < 0
        || count.value() > MAX_DEGREE) {
      return unknown(term.span());
    }
    return Collections.nCopies((int) count.value(), base).stream()
        .reduce(Result.of(Rational.ONE), Result::times);
  }

  private boolean isIn(Result item, List<Value> members) {
    if (members instanceof IntRange range && range.step() == 1) {
      return (range.lacksLast() || isAtMost(item, Result.of(Real.of(range.last()))))
          && (range.lacksFirst() || isAtMost(Result.of(Real.of(range.first())), item))
          && isWhole(item);
    }
    if (members instanceof IntRange
        || !members.stream().allMatch(member -> isPositive(item.minus(constant(member))))) {
      throw new Undecided("a condition changes with the state");
    }
    return false;
  }

  private static boolean isWhole(Result item) {
    if (!item.terms.values().stream()
        .allMatch(factor -> factor instanceof Rational exact && exact.isWhole())) {
      throw new Undecided("a number may not be whole");
    }
    return true;
  }

  private boolean isAtMost(Result left, Result right) {
    if (isPositive(left.minus(right))) {
      return false;
    }
    requiring(right.minus(left), left);
    return true;
  }

  private boolean isNonnegative(Result polynomial) {
    Real lowest = lowest(polynomial);
    return lowest != null && (lowest.isZero() || isPositive(lowest));
  }

  private boolean isPositive(Result polynomial) {
    Real lowest = lowest(polynomial);
    return lowest != null && isPositive(lowest);
  }

  private static boolean isPositive(Real number) {
    return number.hasSign() && number.signum() > 0;
  }

  /** The least value of a polynomial that rises with each variable, or else null. */
  private @Nullable Real lowest(Result polynomial) {
    Real lowest = Rational.ZERO;
    for (Map.Entry<List<Integer>, Real> term : polynomial.terms.entrySet()) {
      if (!term.getKey().isEmpty() && !isPositive(term.getValue())) {
        return null;
      }
      lowest =
          lowest.plus(
              term.getKey().stream()
                  .map(variable -> Real.of(least.get(variable)))
                  .reduce(term.getValue(), Real::times));
    }
    return lowest;
  }
}
