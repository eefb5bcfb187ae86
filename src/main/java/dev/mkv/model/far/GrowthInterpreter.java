package dev.mkv.model.far;

import dev.mkv.check.Operator;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Types;
import dev.mkv.check.Variable;
import dev.mkv.eval.AbstractInterpreter;
import dev.mkv.eval.Env;
import dev.mkv.eval.Evaluator;
import dev.mkv.eval.StateSpace;
import dev.mkv.infinite.Envelope;
import dev.mkv.infinite.Majorant;
import dev.mkv.infinite.Undecided;
import dev.mkv.syntax.ScriptError;
import dev.mkv.syntax.Span;
import dev.mkv.value.Int;
import dev.mkv.value.IntRange;
import dev.mkv.value.Lists;
import dev.mkv.value.Num;
import dev.mkv.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds terms at all the states of a chain at once, in any dimension, by polynomials in the size
 * of the state. It fails as {@link Undecided} on a term that it cannot bound.
 */
final class GrowthInterpreter extends AbstractInterpreter<Envelope> {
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
        bind(variable, Envelope.variable(variableCount, positive, negative), NO_VALUES);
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
    bind(variable, Envelope.between(0, 0), NO_VALUES);
    return this;
  }

  static Envelope hull(List<Value> numbers) {
    if (numbers instanceof IntRange range && !range.isEndless()) {
      return Envelope.of(Value.of(range.first()).asReal())
          .or(Envelope.of(Value.of(range.last()).asReal()));
    }
    return numbers.stream()
        .map(number -> Envelope.of(number.asReal()))
        .reduce(Envelope::or)
        .orElse(Envelope.between(0, 0));
  }

  /** A condition lies between 0 and 1, whatever it reads. */
  @Override
  protected Envelope interpret(Term term) {
    return term.type() == Type.BOOL ? Envelope.between(0, 1) : super.interpret(term);
  }

  @Override
  protected Envelope constant(Value value) {
    if (!(value instanceof Int || value instanceof Num)) {
      throw noBound();
    }
    return Envelope.of(value.asReal());
  }

  @Override
  protected @Nullable Value onlyValue(Envelope value) {
    return null;
  }

  @Override
  protected Envelope unknown(Span span) {
    throw unbounded(span);
  }

  @Override
  protected Envelope failed(ScriptError error) {
    throw unbounded(error.span());
  }

  static Undecided unbounded(Span span) {
    return new Undecided(span.quoted() + " is not known to be bounded by a polynomial");
  }

  private static Undecided noBound() {
    return new Undecided("it reads something that has no bound");
  }

  @Override
  protected Envelope join(Envelope condition, Envelope then, Envelope otherwise) {
    return then.or(otherwise);
  }

  @Override
  protected Envelope max(Envelope first, Envelope second) {
    return first.max(second);
  }

  @Override
  protected Envelope min(Envelope first, Envelope second) {
    return first.min(second);
  }

  @Override
  public Envelope visitRead(Term.Read read) {
    if (unbounded.contains(read.variable())) {
      throw noBound();
    }
    return super.visitRead(read);
  }

  /** A name may stand for a tuple or a list, which has no envelope although its items have. */
  @Override
  public Envelope visitLet(Term.Let let) {
    return interpret(Terms.substitute(let.body(), Map.of(let.variable(), let.value())));
  }

  /** The end of a {@code match} fails, and so has no value to bound. */
  @Override
  public Envelope visitIf(Term.If choice) {
    return choice.otherwise() instanceof Term.Primitive last && last.operator() == Operator.NO_MATCH
        ? interpret(choice.then())
        : super.visitIf(choice);
  }

  /**
   * Only the operands that a bound needs are read: {@code 2^n mod 3} is bounded, but 2^n is not.
   */
  @Override
  public Envelope visitPrimitive(Term.Primitive term) {
    return operator(
        term, Lists.lazy(term.operands().size(), k -> interpret(term.operands().get(k))));
  }

  @Override
  protected Envelope operator(Term.Primitive term, List<Envelope> operands) {
    Term last = term.operands().get(term.operands().size() - 1);
    return switch (term.operator()) {
      case ADD -> operands.get(0).plus(operands.get(1));
      case SUBTRACT -> operands.get(0).plus(operands.get(1).negate());
      case MULTIPLY -> operands.get(0).times(operands.get(1));
      case DIVIDE -> operands.get(0).times(reciprocal(last));
      case DIV -> operands.get(0).times(reciprocal(last)).plus(Envelope.between(-1, 0));
      case MOD -> operands.get(1).or(Envelope.between(0, 0));
      case POWER -> operands.get(0).power(operands.get(1));
      case NEGATE -> operands.get(0).negate();
      case CONVERT -> operands.get(0);
      case INDEX -> entry(term, term.operands().get(0), last);
      default -> unknown(term.span());
    };
  }

  private Envelope reciprocal(Term divisor) {
    boolean whole =
        divisor.type() == Type.INT
            || (divisor instanceof Term.Primitive widened
                && widened.operator() == Operator.CONVERT
                && widened.operands().get(0).type() == Type.INT);
    return interpret(divisor).reciprocal(whole);
  }

  private Envelope entry(Term.Primitive term, Term collection, Term key) {
    if (collection.type() instanceof Type.ListOf && !dependsOnOpen(collection)) {
      return hull(evaluate(collection).items());
    }
    if (collection instanceof Term.Primitive list && list.operator() == Operator.LIST) {
      return list.operands().stream()
          .map(this::interpret)
          .reduce(Envelope::or)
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
  protected Envelope function(Term.Call call) {
    Term first = call.argument(0);
    return switch (call.intrinsic()) {
      case ABS -> interpret(first).abs();
      case FLOOR, CEIL, ROUND -> interpret(first).plus(Envelope.between(-1, 1));
      case SQRT -> interpret(first).abs().or(Envelope.between(1, 1));
      case LOG -> interpret(first).or(reciprocal(first).negate());
      case EXP -> {
        double most = 2 * Math.exp(interpret(first).most());
        if (Double.isInfinite(most)) {
          throw unbounded(call.span());
        }
        yield Envelope.between(0, Math.max(most, Double.MIN_NORMAL));
      }
      default -> throw unbounded(call.span());
    };
  }
}
