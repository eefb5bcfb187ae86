package dev.mkv.model.infinite;

import dev.mkv.lang.check.Intrinsic;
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
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TailValue;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates terms at all the far states of one tail at once, as rational functions of t, where the
 * state is direction * t. Each comparison is decided for large t, and moves {@link #from} out to
 * where that decision holds. It fails as {@link Undecided} on a term that has no such formula.
 */
final class AsymptoticInterpreter extends AbstractInterpreter<AsymptoticInterpreter.Result> {
  private static final int HIGHEST_POWER = 32;

  /**
   * The value of a term far out on the tail: either one value at all those states, or a number that
   * varies with t.
   */
  record Result(@Nullable Value value, @Nullable TailValue varying) {
    static Result of(Value value) {
      return new Result(value, null);
    }

    TailValue amount() {
      return varying != null
          ? varying
          : TailValue.of(TailFunction.of(Objects.requireNonNull(value).asReal()));
    }
  }

  private long from = 1;
  private boolean compared;

  AsymptoticInterpreter(Evaluator evaluator, Variable state, int direction) {
    super(evaluator);
    bind(
        state,
        new Result(null, TailValue.of(TailFunction.T.times(Real.of(direction)))),
        new Env(Map.of()));
  }

  /** The least t from which all the formulas found so far hold. */
  long from() {
    return from;
  }

  /** Whether all the formulas found so far hold at every state. */
  boolean holdsEverywhere() {
    return !compared;
  }

  /**
   * The sign of a weight or a divisor, which then holds from {@link #from} on. Unknowns are taken
   * to have values that make it positive.
   */
  int sign(TailFunction formula, boolean strictly) {
    compared = true;
    from = Math.max(from, formula.genericFrom(strictly));
    return formula.genericSign();
  }

  /** The sign that decides a comparison, which must be the same for all values of the unknowns. */
  private int provedSign(TailFunction formula, boolean strictly) {
    from = Math.max(from, formula.settlesFrom(strictly));
    return sign(formula, strictly);
  }

  /** Moves the start of the tail beyond a state. */
  void pass(Real state) {
    sign(TailFunction.T.minus(TailFunction.of(state.abs())), true);
  }

  boolean holds(Term condition, Env env) {
    return Objects.requireNonNull(interpret(condition, env).value).asBoolean();
  }

  @Override
  protected Result constant(Value value) {
    return Result.of(value);
  }

  @Override
  protected @Nullable Value onlyValue(Result result) {
    return result.value;
  }

  @Override
  protected Result unknown(Span span) {
    throw unreadable(span);
  }

  /** Every condition is decided, so what is evaluated here is reached at each far state. */
  @Override
  protected Result failed(ScriptError error) {
    throw error;
  }

  @Override
  protected Result join(Result condition, Result then, Result otherwise) {
    throw new IllegalStateException("every condition is decided far out");
  }

  @Override
  protected Result sharpened(Term term, Result result) {
    Real constant = result.varying == null ? null : result.varying.constant();
    if (constant == null) {
      return result;
    }
    return Result.of(
        term.type() == Type.INT ? Value.of(Reals.floor(constant)) : Value.of(constant));
  }

  private static Undecided unreadable(Span span) {
    return new Undecided(span.quoted() + " is not a ratio of polynomials far out");
  }

  @Override
  protected Result operator(Term.Primitive term, List<Result> operands) {
    if (term.type() == Type.BOOL) {
      return Result.of(Value.of(test(term, operands.get(0), operands.get(operands.size() - 1))));
    }
    if (!Types.isNumber(term.type())) {
      throw unreadable(term.span());
    }
    return new Result(null, arithmetic(term, operands.get(0), operands.get(operands.size() - 1)));
  }

  private TailValue arithmetic(Term.Primitive term, Result left, Result right) {
    return switch (term.operator()) {
      case ADD -> left.amount().plus(right.amount());
      case SUBTRACT -> left.amount().plus(right.amount().negate());
      case MULTIPLY -> left.amount().times(right.amount());
      case DIVIDE -> left.amount().times(TailValue.of(reciprocal(right.amount().formula())));
      case NEGATE -> left.amount().negate();
      case CONVERT -> left.amount();
      case POWER -> {
        if (!(right.amount().constant() instanceof Rational exponent)
            || !exponent.isWhole()
            || Math.abs(exponent.value()) > HIGHEST_POWER) {
          throw unreadable(term.span());
        }
        TailFunction power = left.amount().formula().power(Math.abs(Reals.floor(exponent)));
        yield TailValue.of(exponent.signum() < 0 ? reciprocal(power) : power);
      }
      default -> throw unreadable(term.span());
    };
  }

  TailFunction reciprocal(TailFunction divisor) {
    if (divisor.constant() == null) {
      sign(divisor, true);
    }
    return TailFunction.ONE.over(divisor);
  }

  private boolean test(Term.Primitive term, Result left, Result right) {
    if (term.operator() == Operator.IN && right.value != null) {
      return isIn(left.amount().formula(), right.value.items());
    }
    if (right.value != null
        && right.value.asReal().isInfinite()
        && term.operator() != Operator.CLOSE) {
      return term.operator() != Operator.EQUAL && right.value.asReal().signum() > 0;
    }
    TailValue gap = right.amount().plus(left.amount().negate());
    return switch (term.operator()) {
      case AT_MOST -> isNonnegative(gap);
      case LESS -> !isNonnegative(gap.negate());
      case EQUAL -> isNonnegative(gap) && isNonnegative(gap.negate());
      default -> throw unreadable(term.span());
    };
  }

  boolean isIn(TailFunction item, List<Value> members) {
    if (!(members instanceof IntRange range)) {
      boolean found = false;
      for (Value member : members) {
        found |= provedSign(item.minus(TailFunction.of(member.asReal())), true) == 0;
      }
      return found;
    }
    long step = range.step();
    boolean inside =
        (range.lacksFirst()
                || isNonnegative(
                    TailValue.of(item.minus(TailFunction.of(range.first())).times(Real.of(step)))))
            && (range.lacksLast()
                || isNonnegative(
                    TailValue.of(TailFunction.of(range.last()).minus(item).times(Real.of(step)))));
    if (inside && Math.abs(step) != 1) {
      throw new Undecided("a range with gaps is neither true nor false far out");
    }
    return inside;
  }

  /** Whether an amount is at least 0 far out, whatever its draws are. */
  private boolean isSurelyNonnegative(TailValue amount) {
    return !amount.isHeld()
        && amount.base().sign() >= 0
        && !amount.drawsTowards(-1)
        && provedSign(amount.base(), false) >= 0;
  }

  private boolean isNonnegative(TailValue amount) {
    if (isSurelyNonnegative(amount)) {
      return true;
    }
    if (amount.isHeld() || amount.drawsTowards(1) || provedSign(amount.base(), true) >= 0) {
      throw new Undecided("a condition depends on a draw from an endless law");
    }
    return false;
  }

  @Override
  protected Result function(Term.Call call) {
    if (call.intrinsic() == Intrinsic.ABS) {
      TailValue inside = interpret(call.argument(0)).amount();
      return new Result(null, isNonnegative(inside) ? inside : inside.negate());
    }
    Term closed = closed(call, this::interpret);
    return closed == null ? unknown(call.span()) : Result.of(evaluate(closed));
  }

  /** The value of a call, if its arguments no longer vary far out. */
  @Nullable Value ifConstant(Term.Call call, Env env) {
    Term closed = closed(call, argument -> interpret(argument, env));
    return closed == null ? null : evaluator.evaluate(closed, env);
  }

  private @Nullable Term closed(Term.Call call, Function<Term, Result> results) {
    List<Term> arguments = Terms.children(call);
    return withValues(call, Lists.lazy(arguments.size(), k -> results.apply(arguments.get(k))));
  }

  @Override
  protected Result min(Result first, Result second) {
    return new Result(null, greater(first.amount().negate(), second.amount().negate()).negate());
  }

  @Override
  protected Result max(Result first, Result second) {
    return new Result(null, greater(first.amount(), second.amount()));
  }

  private TailValue greater(TailValue first, TailValue second) {
    TailValue gap = first.plus(second.negate());
    if (isSurelyNonnegative(gap)) {
      return first;
    }
    if (isSurelyNonnegative(gap.negate())) {
      return second;
    }
    TailValue random = first.isRandom() ? first : second;
    Real floor = (first.isRandom() ? second : first).constant();
    if (floor == null || random.isHeld()) {
      throw new Undecided("a `min` or `max` depends on a draw from an endless law");
    }
    compared = true;
    return new TailValue(random.base(), random.draws(), floor, null);
  }
}
