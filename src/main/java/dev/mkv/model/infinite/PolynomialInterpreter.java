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
import dev.mkv.lang.value.Num;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.IntervalPolynomial;
import dev.mkv.numeric.infinite.IntervalPolynomial.Coefficient;
import dev.mkv.numeric.infinite.IntervalPolynomial.Monomial;
import dev.mkv.numeric.infinite.TwoSidedBound;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Encloses terms at all the states of a chain at once, by polynomials in its <em>counts</em>. A
 * count is the distance of a variable from the end of its range, or from 0 if the range is all on
 * one side of that. It fails as {@link Undecided} on a term that it cannot enclose.
 */
final class PolynomialInterpreter extends AbstractInterpreter<IntervalPolynomial> {
  private static final Env NO_VALUES = new Env(Map.of());
  private static final IntervalPolynomial TRUTH = IntervalPolynomial.between(0, 1);

  /** The variable of each count, by its position in the state. */
  final List<Integer> counted = new ArrayList<>();

  /** Each count as a function of its variable's value. */
  private final List<UnaryOperator<IntervalPolynomial>> countOf = new ArrayList<>();

  private final List<Variable> variables;
  private final Set<Variable> opaque = new HashSet<>();
  private final GrowthInterpreter growth;
  private Env known = NO_VALUES;
  private double shift;

  /** The variables that have a finite range count too if {@code countsFinite}. */
  PolynomialInterpreter(Evaluator evaluator, StateSpace space, boolean countsFinite) {
    super(evaluator);
    variables = space.variables();
    growth = new GrowthInterpreter(evaluator, space);
    for (int k = 0; k < variables.size(); k++) {
      StateSpace.Axis axis = space.axes().get(k);
      IntRange range = axis.variable().type() == Type.INT ? axis.domain().range() : null;
      if (range != null && (range.isEndless() || countsFinite)) {
        count(k, range);
      } else if (Types.isNumber(axis.variable().type())) {
        bind(axis.variable(), roughly(axis.variable().read()), NO_VALUES);
      } else {
        ignore(axis.variable());
      }
    }
  }

  private void count(int position, IntRange range) {
    if (range.lacksFirst() && range.lacksLast()) {
      throw new Undecided("a variable is unbounded on both sides");
    }
    long least = Math.min(range.first(), range.last());
    long greatest = Math.max(range.first(), range.last());
    boolean down = range.isEndless() && range.lacksLast() == range.step() < 0;
    long end = down ? Math.max(0, greatest) : Math.min(0, least);
    IntervalPolynomial origin = IntervalPolynomial.of(Real.of(end));
    IntervalPolynomial count = IntervalPolynomial.count(counted.size());
    bind(variables.get(position), down ? origin.minus(count) : origin.plus(count), NO_VALUES);
    counted.add(position);
    countOf.add(value -> down ? origin.minus(value) : value.minus(origin));
    shift += Math.abs((double) end) + (range.isEndless() ? 0 : Math.max(0, (double) greatest));
  }

  /** Leaves a variable open with no enclosure, so that only conditions may read it. */
  void ignore(Variable variable) {
    opaque.add(variable);
    bind(variable, IntervalPolynomial.ZERO, NO_VALUES);
  }

  /** Bounds the difference between the sum of the counts and the size of the state. */
  double shift() {
    return shift;
  }

  IntervalPolynomial enclose(Term term, Env env) {
    known = env;
    return interpret(term, env);
  }

  /** Encloses the change in a count when its variable is given a new value. */
  IntervalPolynomial change(int count, Term value, Env env) {
    return countOf.get(count).apply(enclose(value, env)).minus(IntervalPolynomial.count(count));
  }

  /** Encloses a function that is {@code then} where a condition holds, and 0 elsewhere. */
  IntervalPolynomial where(Term condition, IntervalPolynomial then, Env env) {
    known = env;
    return choose(condition, then, IntervalPolynomial.ZERO);
  }

  private IntervalPolynomial choose(Term test, IntervalPolynomial yes, IntervalPolynomial no) {
    try {
      if (!dependsOnOpen(test)) {
        return evaluator.evaluate(test, known).asBoolean() ? yes : no;
      }
      if (test instanceof Term.If both) {
        return choose(
            both.condition(), choose(both.then(), yes, no), choose(both.otherwise(), yes, no));
      }
      if (test instanceof Term.Primitive not && not.operator() == Operator.NOT) {
        return choose(not.operands().get(0), no, yes);
      }
      return test instanceof Term.Primitive comparison ? compare(comparison, yes, no) : yes.or(no);
    } catch (Undecided | ScriptError unread) {
      return yes.or(no);
    }
  }

  /** A comparison of one count with a constant comes out one way from some threshold on. */
  private IntervalPolynomial compare(
      Term.Primitive test, IntervalPolynomial yes, IntervalPolynomial no) {
    if (!List.of(Operator.LESS, Operator.AT_MOST, Operator.EQUAL).contains(test.operator())
        || !Types.isNumber(test.operands().get(0).type())) {
      return yes.or(no);
    }
    IntervalPolynomial gap =
        interpret(test.operands().get(1), known).minus(interpret(test.operands().get(0), known));
    for (int count = 0; count < counted.size(); count++) {
      Monomial linear = Monomial.of(count, 1);
      Coefficient slope = gap.coefficient(linear);
      if (Set.of(Monomial.ONE, linear).containsAll(gap.terms().keySet())
          && slope.isPoint()
          && slope.low().signum() != 0) {
        boolean rising = slope.low().signum() > 0;
        Coefficient constant = gap.coefficient(Monomial.ONE);
        Rational root =
            (rising ? constant.low() : constant.high()).multiply(slope.low().reciprocal()).negate();
        long threshold = Math.max(0, Reals.floor(root) + 1);
        boolean holds = rising && test.operator() != Operator.EQUAL;
        return Math.abs(root.value()) > 1e15
            ? yes.or(no)
            : (holds ? yes : no).exceptBelow(count, threshold, holds ? no : yes);
      }
    }
    return yes.or(no);
  }

  /** What has no enclosure of its own form may still have a bound on its growth. */
  @Override
  protected IntervalPolynomial interpret(Term term) {
    if (term.type() == Type.BOOL) {
      return TRUTH;
    }
    try {
      return super.interpret(term);
    } catch (Undecided unread) {
      if (Terms.anyFree(term, free -> !variables.contains(free) && dependsOnOpen(free.read()))) {
        throw unread;
      }
      return roughly(term);
    }
  }

  private IntervalPolynomial roughly(Term term) {
    TwoSidedBound bound = growth.interpret(term, known);
    if (Double.isFinite(bound.least()) && Double.isFinite(bound.most())) {
      return IntervalPolynomial.between(bound.least(), bound.most());
    }
    IntervalPolynomial size = IntervalPolynomial.between(1, 1 + shift);
    for (int count = 0; count < counted.size(); count++) {
      size = size.plus(IntervalPolynomial.count(count));
    }
    double most = 2 * bound.growth().size();
    return size.power(Rational.of(bound.growth().degree(), 1))
        .times(IntervalPolynomial.between(bound.least() >= 0 ? 0 : -most, most));
  }

  @Override
  protected IntervalPolynomial constant(Value value) {
    if (!(value instanceof Int || value instanceof Num)) {
      throw noBound();
    }
    return IntervalPolynomial.of(value.asReal());
  }

  private static Undecided noBound() {
    return new Undecided("it reads something that has no bound");
  }

  @Override
  protected @Nullable Value onlyValue(IntervalPolynomial value) {
    return null;
  }

  @Override
  protected IntervalPolynomial unknown(Span span) {
    throw GrowthInterpreter.unbounded(span);
  }

  @Override
  protected IntervalPolynomial failed(ScriptError error) {
    return unknown(error.span());
  }

  @Override
  protected IntervalPolynomial join(
      IntervalPolynomial condition, IntervalPolynomial then, IntervalPolynomial otherwise) {
    return then.or(otherwise);
  }

  @Override
  protected IntervalPolynomial max(IntervalPolynomial first, IntervalPolynomial second) {
    return first.or(second);
  }

  @Override
  protected IntervalPolynomial min(IntervalPolynomial first, IntervalPolynomial second) {
    return first.min(second);
  }

  @Override
  public IntervalPolynomial visitRead(Term.Read read) {
    if (opaque.contains(read.variable())) {
      throw noBound();
    }
    return super.visitRead(read);
  }

  @Override
  public IntervalPolynomial visitLet(Term.Let let) {
    return interpret(Terms.substitute(let.body(), Map.of(let.variable(), let.value())));
  }

  @Override
  public IntervalPolynomial visitIf(Term.If choice) {
    IntervalPolynomial then = interpret(choice.then());
    return choice.otherwise() instanceof Term.Primitive last && last.operator() == Operator.NO_MATCH
        ? then
        : choose(choice.condition(), then, interpret(choice.otherwise()));
  }

  @Override
  protected IntervalPolynomial operator(Term.Primitive term, List<IntervalPolynomial> operands) {
    IntervalPolynomial first = operands.get(0);
    IntervalPolynomial last = operands.get(operands.size() - 1);
    Coefficient exponent = last.coefficient(Monomial.ONE);
    return switch (term.operator()) {
      case ADD -> first.plus(last);
      case SUBTRACT -> first.minus(last);
      case MULTIPLY -> first.times(last);
      case DIVIDE -> first.over(last);
      case DIV -> first.over(last).plus(IntervalPolynomial.between(-1, 0));
      case POWER ->
          last.degree() == 0 && exponent.isPoint()
              ? first.power(exponent.low())
              : unknown(term.span());
      case NEGATE -> first.negate();
      case CONVERT -> first;
      default -> unknown(term.span());
    };
  }

  @Override
  protected IntervalPolynomial function(Term.Call call) {
    return switch (call.intrinsic()) {
      case SQRT -> interpret(call.argument(0)).power(Rational.of(1, 2));
      case FLOOR, CEIL -> interpret(call.argument(0)).plus(IntervalPolynomial.between(-1, 1));
      default -> unknown(call.span());
    };
  }
}
