package dev.mkv.model.infinite;

import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.AbstractInterpreter;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Int;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.Majorant;
import dev.mkv.numeric.infinite.TwoSidedBound;
import dev.mkv.numeric.infinite.Undecided;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds terms at all the states of a chain at once, in any dimension, by polynomials in the size
 * of the state. It fails as {@link Undecided} on a term that it cannot bound.
 */
final class GrowthInterpreter extends AbstractInterpreter<TwoSidedBound> {
  private static final Env NO_VALUES = new Env(Map.of());

  private final StateSpace space;

  /** The open variables that have no bounds, and so may be read only inside conditions. */
  private final Set<Variable> unbounded = new HashSet<>();

  /** How many variables range over the states. Each has its own number in a {@link Majorant}. */
  private int variableCount;

  GrowthInterpreter(Evaluator evaluator, StateSpace space) {
    super(evaluator);
    this.space = space;
    ranging(space.variables());
  }

  /** Leaves open some variables that range over the states, and whose sizes count in |x|. */
  GrowthInterpreter ranging(List<Variable> variables) {
    for (int k = 0; k < variables.size(); k++) {
      StateSpace.Axis axis = space.axes().get(k);
      IntRange range = axis.domain().range();
      Variable variable = variables.get(k);
      variableCount++;
      if (range != null && range.isEndless()) {
        if (axis.list()) {
          throw new Undecided("its state is a list of unbounded numbers");
        }
        boolean positive = Math.max(range.first(), range.last()) > 0;
        boolean negative = Math.min(range.first(), range.last()) < 0;
        bind(variable, TwoSidedBound.variable(variableCount, positive, negative), NO_VALUES);
      } else if (Types.isNumber(variable.type())) {
        List<Value> values =
            range != null ? range : Lists.lazy((int) axis.domain().size(), axis.domain()::value);
        bind(variable, hull(values), NO_VALUES);
      } else {
        ignoring(variable);
      }
    }
    return this;
  }

  /** Leaves one more variable open, with no bounds. */
  GrowthInterpreter ignoring(Variable variable) {
    unbounded.add(variable);
    bind(variable, TwoSidedBound.between(0, 0), NO_VALUES);
    return this;
  }

  static TwoSidedBound hull(List<Value> numbers) {
    if (numbers instanceof IntRange range && !range.isEndless()) {
      return TwoSidedBound.of(Value.of(range.first()).asReal())
          .or(TwoSidedBound.of(Value.of(range.last()).asReal()));
    }
    return numbers.stream()
        .map(number -> TwoSidedBound.of(number.asReal()))
        .reduce(TwoSidedBound::or)
        .orElse(TwoSidedBound.between(0, 0));
  }

  /** A condition lies between 0 and 1, whatever it reads. */
  @Override
  protected TwoSidedBound interpret(Term term) {
    return term.type() == Type.BOOL ? TwoSidedBound.between(0, 1) : super.interpret(term);
  }

  @Override
  protected TwoSidedBound constant(Value value) {
    if (!(value instanceof Int || value instanceof Num)) {
      throw noBound();
    }
    return TwoSidedBound.of(value.asReal());
  }

  @Override
  protected @Nullable Value onlyValue(TwoSidedBound value) {
    return null;
  }

  @Override
  protected TwoSidedBound unknown(Span span) {
    throw unbounded(span);
  }

  @Override
  protected TwoSidedBound failed(ScriptError error) {
    throw unbounded(error.span());
  }

  static Undecided unbounded(Span span) {
    return new Undecided(span.quoted() + " is not known to be bounded by a polynomial");
  }

  private static Undecided noBound() {
    return new Undecided("it reads something that has no bound");
  }

  @Override
  protected TwoSidedBound join(
      TwoSidedBound condition, TwoSidedBound then, TwoSidedBound otherwise) {
    return then.or(otherwise);
  }

  @Override
  protected TwoSidedBound max(TwoSidedBound first, TwoSidedBound second) {
    return first.max(second);
  }

  @Override
  protected TwoSidedBound min(TwoSidedBound first, TwoSidedBound second) {
    return first.min(second);
  }

  @Override
  public TwoSidedBound visitRead(Term.Read read) {
    if (unbounded.contains(read.variable())) {
      throw noBound();
    }
    return super.visitRead(read);
  }

  /** A name may stand for a tuple or a list, which has no bounds although its items have. */
  @Override
  public TwoSidedBound visitLet(Term.Let let) {
    return interpret(Terms.substitute(let.body(), Map.of(let.variable(), let.value())));
  }

  /** The end of a {@code match} fails, and so has no value to bound. */
  @Override
  public TwoSidedBound visitIf(Term.If choice) {
    return choice.otherwise() instanceof Term.Primitive last && last.operator() == Operator.NO_MATCH
        ? interpret(choice.then())
        : super.visitIf(choice);
  }

  /**
   * Only the operands that a bound needs are read: {@code 2^n mod 3} is bounded, but 2^n is not.
   */
  @Override
  public TwoSidedBound visitPrimitive(Term.Primitive term) {
    return operator(
        term, Lists.lazy(term.operands().size(), k -> interpret(term.operands().get(k))));
  }

  @Override
  protected TwoSidedBound operator(Term.Primitive term, List<TwoSidedBound> operands) {
    Term last = term.operands().get(term.operands().size() - 1);
    return switch (term.operator()) {
      case ADD -> operands.get(0).plus(operands.get(1));
      case SUBTRACT -> operands.get(0).plus(operands.get(1).negate());
      case MULTIPLY -> operands.get(0).times(operands.get(1));
      case DIVIDE -> operands.get(0).times(reciprocal(last));
      case DIV -> operands.get(0).times(reciprocal(last)).plus(TwoSidedBound.between(-1, 0));
      case MOD -> operands.get(1).or(TwoSidedBound.between(0, 0));
      case POWER -> operands.get(0).power(operands.get(1));
      case NEGATE -> operands.get(0).negate();
      case CONVERT -> operands.get(0);
      case INDEX -> entry(term, term.operands().get(0), last);
      default -> unknown(term.span());
    };
  }

  private TwoSidedBound reciprocal(Term divisor) {
    boolean whole =
        divisor.type() == Type.INT
            || (divisor instanceof Term.Primitive widened
                && widened.operator() == Operator.CONVERT
                && widened.operands().get(0).type() == Type.INT);
    return interpret(divisor).reciprocal(whole);
  }

  private TwoSidedBound entry(Term.Primitive term, Term collection, Term key) {
    if (collection.type() instanceof Type.ListOf && !dependsOnOpen(collection)) {
      return hull(evaluate(collection).items());
    }
    if (collection instanceof Term.Primitive list && list.operator() == Operator.LIST) {
      return list.operands().stream()
          .map(this::interpret)
          .reduce(TwoSidedBound::or)
          .orElseThrow(() -> unbounded(term.span()));
    }
    if (collection instanceof Term.Primitive tuple
        && tuple.operator() == Operator.TUPLE
        && key instanceof Term.Constant position) {
      return interpret(tuple.operands().get((int) position.value().asLong()));
    }
    throw unbounded(term.span());
  }

  @Override
  protected TwoSidedBound function(Term.Call call) {
    Term first = call.argument(0);
    return switch (call.intrinsic()) {
      case ABS -> interpret(first).abs();
      case FLOOR, CEIL, ROUND -> interpret(first).plus(TwoSidedBound.between(-1, 1));
      case SQRT -> interpret(first).abs().or(TwoSidedBound.between(1, 1));
      case LOG -> interpret(first).or(reciprocal(first).negate());
      case EXP -> {
        double most = 2 * Math.exp(interpret(first).most());
        if (Double.isInfinite(most)) {
          throw unbounded(call.span());
        }
        yield TwoSidedBound.between(0, Math.max(most, Double.MIN_NORMAL));
      }
      default -> throw unbounded(call.span());
    };
  }
}
