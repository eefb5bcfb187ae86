package dev.mkv.model;

import dev.mkv.check.Operator;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Types;
import dev.mkv.check.Variable;
import dev.mkv.eval.Env;
import dev.mkv.eval.Evaluator;
import dev.mkv.infinite.Amount;
import dev.mkv.infinite.Formula;
import dev.mkv.infinite.Undecided;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.number.Reals;
import dev.mkv.syntax.Span;
import dev.mkv.value.IntRange;
import dev.mkv.value.Lists;
import dev.mkv.value.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates terms at all the far states of one tail at once, where the state is direction * t. Each
 * comparison is decided for large t, and pushes {@link #from} out to where that holds.
 */
public final class FarReading {
  private static final int HIGHEST_POWER = 32;

  /** What a term comes to: one value at all those states, or else an amount that varies. */
  record Result(@Nullable Value value, @Nullable Amount varying) {
    static Result of(Value value) {
      return new Result(value, null);
    }

    Amount amount() {
      return varying != null
          ? varying
          : Amount.of(Formula.of(Objects.requireNonNull(value).asReal()));
    }
  }

  private final Evaluator evaluator;
  private final Map<Variable, Amount> varying = new HashMap<>();
  private long from = 1;
  private boolean compared;

  FarReading(Evaluator evaluator, Variable state, int direction) {
    this.evaluator = evaluator;
    varying.put(state, Amount.of(Formula.T.times(Real.of(direction))));
  }

  /** The t from which all that has been read holds. */
  long from() {
    return from;
  }

  /** Whether all that has been read is a formula that holds at every state. */
  boolean holdsEverywhere() {
    return !compared;
  }

  /** The sign of a formula, which then holds from {@link #from} on. */
  int sign(Formula formula, boolean strictly) {
    compared = true;
    from = Math.max(from, formula.settlesFrom(strictly));
    return formula.sign();
  }

  /** Keeps a state out of the tail. */
  void pass(Real state) {
    sign(Formula.T.minus(Formula.of(state.abs())), true);
  }

  Env bind(Variable variable, Result result, Env env) {
    if (result.value != null) {
      varying.remove(variable);
      return env.with(variable, result.value);
    }
    varying.put(variable, result.amount());
    return env;
  }

  boolean holds(Term condition, Env env) {
    return Objects.requireNonNull(read(condition, env).value).asBoolean();
  }

  Result read(Term term, Env env) {
    if (!Terms.mentions(term, varying.keySet())) {
      return Result.of(evaluator.evaluate(term, env));
    }
    if (term instanceof Term.Read name) {
      return new Result(null, varying.get(name.variable()));
    }
    if (term instanceof Term.If choice) {
      return read(holds(choice.condition(), env) ? choice.then() : choice.otherwise(), env);
    }
    if (term instanceof Term.Let let) {
      return read(let.body(), bind(let.variable(), read(let.value(), env), env));
    }
    if (term instanceof Term.Primitive primitive) {
      return primitive(primitive, env);
    }
    if (term instanceof Term.Call call && !call.builtin().query()) {
      return call(call, env);
    }
    throw unreadable(
        term instanceof Term.Call call ? call.span() : ((Term.Comprehension) term).span());
  }

  static Undecided unreadable(Span span) {
    return new Undecided(span.quoted() + " is not a ratio of polynomials far out");
  }

  private static Result result(Amount amount, Type type) {
    Real constant = amount.constant();
    if (constant == null) {
      return new Result(null, amount);
    }
    return Result.of(type == Type.INT ? Value.of(Reals.floor(constant)) : Value.of(constant));
  }

  private Result primitive(Term.Primitive term, Env env) {
    List<Result> operands = Lists.mapped(term.operands(), operand -> read(operand, env));
    if (operands.stream().allMatch(operand -> operand.value != null)) {
      List<Term> known =
          Lists.lazy(operands.size(), k -> constant(term.operands().get(k), operands.get(k)));
      return Result.of(
          evaluator.evaluate(
              new Term.Primitive(term.span(), term.type(), term.operator(), known), env));
    }
    if (term.type() == Type.BOOL) {
      return Result.of(Value.of(test(term, operands.get(0), operands.get(operands.size() - 1))));
    }
    if (!Types.isNumber(term.type())) {
      throw unreadable(term.span());
    }
    return result(
        arithmetic(term, operands.get(0), operands.get(operands.size() - 1)), term.type());
  }

  private static Term constant(Term term, Result result) {
    return new Term.Constant(term.type(), Objects.requireNonNull(result.value));
  }

  private Amount arithmetic(Term.Primitive term, Result left, Result right) {
    return switch (term.operator()) {
      case ADD -> left.amount().plus(right.amount());
      case SUBTRACT -> left.amount().plus(right.amount().negate());
      case MULTIPLY -> left.amount().times(right.amount());
      case DIVIDE -> left.amount().times(Amount.of(reciprocal(right.amount().formula())));
      case NEGATE -> left.amount().negate();
      case CONVERT -> left.amount();
      case POWER -> {
        if (!(right.amount().constant() instanceof Rational exponent)
            || !exponent.isWhole()
            || Math.abs(exponent.value()) > HIGHEST_POWER) {
          throw unreadable(term.span());
        }
        Formula power = left.amount().formula().power(Math.abs(Reals.floor(exponent)));
        yield Amount.of(exponent.signum() < 0 ? reciprocal(power) : power);
      }
      default -> throw unreadable(term.span());
    };
  }

  Formula reciprocal(Formula divisor) {
    if (divisor.constant() == null) {
      sign(divisor, true);
    }
    return Formula.ONE.over(divisor);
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
    Amount gap = right.amount().plus(left.amount().negate());
    return switch (term.operator()) {
      case AT_MOST -> isNonnegative(gap);
      case LESS -> !isNonnegative(gap.negate());
      case EQUAL -> isNonnegative(gap) && isNonnegative(gap.negate());
      default -> throw unreadable(term.span());
    };
  }

  boolean isIn(Formula item, List<Value> members) {
    if (!(members instanceof IntRange range)) {
      boolean found = false;
      for (Value member : members) {
        found |= sign(item.minus(Formula.of(member.asReal())), true) == 0;
      }
      return found;
    }
    long step = range.step();
    boolean inside =
        (range.lacksFirst()
                || isNonnegative(
                    Amount.of(item.minus(Formula.of(range.first())).times(Real.of(step)))))
            && (range.lacksLast()
                || isNonnegative(
                    Amount.of(Formula.of(range.last()).minus(item).times(Real.of(step)))));
    if (inside && Math.abs(step) != 1) {
      throw new Undecided("a range with gaps is neither true nor false far out");
    }
    return inside;
  }

  /** Whether an amount is at least 0 far out, whatever its draws are. */
  private boolean isSurelyNonnegative(Amount amount) {
    return !amount.isHeld()
        && amount.base().sign() >= 0
        && !amount.drawsTowards(-1)
        && sign(amount.base(), false) >= 0;
  }

  private boolean isNonnegative(Amount amount) {
    if (isSurelyNonnegative(amount)) {
      return true;
    }
    if (amount.isHeld() || amount.drawsTowards(1) || sign(amount.base(), true) >= 0) {
      throw new Undecided("a condition depends on a draw from an endless law");
    }
    return false;
  }

  private Result call(Term.Call call, Env env) {
    String name = call.builtin().name();
    Term first = call.arguments().isEmpty() ? Term.TRUE : call.argument(0);
    if ((name.equals("min") || name.equals("max"))
        && first instanceof Term.Primitive list
        && list.operator() == Operator.LIST) {
      List<Amount> amounts = Lists.mapped(list.operands(), item -> read(item, env).amount());
      Amount extreme = amounts.get(0);
      for (Amount next : amounts.subList(1, amounts.size())) {
        extreme = name.equals("max") ? max(extreme, next) : min(extreme, next);
      }
      return result(extreme, call.type());
    }
    if (name.equals("abs")) {
      Amount inside = read(first, env).amount();
      return result(isNonnegative(inside) ? inside : inside.negate(), call.type());
    }
    if (name.equals("clamp")) {
      Amount raised = max(read(first, env).amount(), read(call.argument(1), env).amount());
      return result(min(raised, read(call.argument(2), env).amount()), call.type());
    }
    Value value = ifConstant(call, env);
    if (value == null) {
      throw unreadable(call.span());
    }
    return Result.of(value);
  }

  /** The value of a call, if its arguments no longer vary far out. */
  @Nullable Value ifConstant(Term.Call call, Env env) {
    Map<String, Term.Argument> known = new LinkedHashMap<>();
    for (Map.Entry<String, Term.Argument> entry : call.arguments().entrySet()) {
      Term.Argument argument = entry.getValue();
      Result result = read(argument.term(), env);
      if (result.value == null) {
        return null;
      }
      known.put(
          entry.getKey(), new Term.Argument(argument.span(), constant(argument.term(), result)));
    }
    return evaluator.evaluate(
        new Term.Call(call.span(), call.type(), call.builtin(), known, call.members(), List.of()),
        env);
  }

  private Amount min(Amount first, Amount second) {
    return max(first.negate(), second.negate()).negate();
  }

  private Amount max(Amount first, Amount second) {
    Amount gap = first.plus(second.negate());
    if (isSurelyNonnegative(gap)) {
      return first;
    }
    if (isSurelyNonnegative(gap.negate())) {
      return second;
    }
    Amount random = first.isRandom() ? first : second;
    Real floor = (first.isRandom() ? second : first).constant();
    if (floor == null || random.isHeld()) {
      throw new Undecided("a `min` or `max` depends on a draw from an endless law");
    }
    compared = true;
    return new Amount(random.base(), random.draws(), floor, null);
  }
}
