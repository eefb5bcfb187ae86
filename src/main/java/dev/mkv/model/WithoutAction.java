package dev.mkv.model;

import dev.mkv.lang.check.Coercion;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.QueryNames;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Label;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import java.util.List;

/**
 * Rewrites a term that reads the action for an absorbing state, where no action is taken.
 *
 * <p>A condition holds there if the state alone makes it true. A number is 0 there. Where its own
 * {@code if} gives that state another number, either could be meant, and reading it fails.
 */
final class WithoutAction {
  private final Variable action;
  private final List<Variable> next;
  private final Span span;

  /**
   * Takes the variables of the next state, which like the action and the events belong to a move.
   */
  WithoutAction(Variable action, List<Variable> next, Span span) {
    this.action = action;
    this.next = next;
    this.span = span;
  }

  /** What a term that reads the action is where none is taken. */
  Term of(Term term) {
    if (term.type() == Type.BOOL) {
      return surely(term, true);
    }
    return term.type() == Type.INT || Types.isReal(term.type()) ? number(term) : zero(term);
  }

  /** A condition on the state under which another has the wanted value, whatever the move. */
  private Term surely(Term condition, boolean wanted) {
    if (condition instanceof Term.Constant constant) {
      return constant.value().asBoolean() == wanted ? Term.TRUE : Term.FALSE;
    }
    if (!readsMove(condition)) {
      return wanted ? condition : Term.Primitive.of(span, Type.BOOL, Operator.NOT, condition);
    }
    if (condition instanceof Term.Primitive not && not.operator() == Operator.NOT) {
      return surely(not.operands().get(0), !wanted);
    }
    if (condition instanceof Term.Let let && !readsMove(let.value())) {
      return binding(let, surely(let.body(), wanted));
    }
    if (!(condition instanceof Term.If choice)) {
      return Term.FALSE;
    }

    Term then = surely(choice.then(), wanted);
    Term otherwise = surely(choice.otherwise(), wanted);
    if (Terms.isTrue(then)) {
      return choose(surely(choice.condition(), true), Term.TRUE, otherwise);
    }
    if (Terms.isTrue(otherwise)) {
      return choose(surely(choice.condition(), false), Term.TRUE, then);
    }
    Term rest =
        otherwise.equals(Term.FALSE)
            ? Term.FALSE
            : choose(surely(choice.condition(), false), otherwise, Term.FALSE);
    return then.equals(rest) && rest.equals(Term.FALSE)
        ? Term.FALSE
        : choose(surely(choice.condition(), true), then, rest);
  }

  /** A term that is 0, and fails in the states to which the given one assigns another number. */
  private Term number(Term term) {
    Term zero = zero(term);
    if (term instanceof Term.Primitive operation && operation.operator() == Operator.NO_MATCH) {
      return zero;
    }
    if (term instanceof Term.Primitive operation
        && operation.operator() == Operator.CONVERT
        && operation.operands().get(0).type() != Type.LABEL) {
      Term inner = operation.operands().get(0);
      Term checked = number(inner);
      return checked.equals(zero(inner)) ? zero : Coercion.to(term.type(), checked, span);
    }
    if (term instanceof Term.Let let && !readsMove(let.value())) {
      return binding(let, number(let.body()));
    }
    if (term instanceof Term.If choice) {
      return choose(
          surely(choice.condition(), true),
          number(choice.then()),
          readsMove(choice.condition()) ? zero : number(choice.otherwise()));
    }
    boolean isZero = term instanceof Term.Constant constant && constant.value().asReal().isZero();
    return isZero || readsMove(term)
        ? zero
        : Term.Primitive.of(span, term.type(), Operator.ZERO_WHEN_ABSORBED, term);
  }

  private boolean readsMove(Term term) {
    return Terms.anyFree(
        term,
        read -> read.equals(action) || next.contains(read) || QueryNames.eventOf(read) != null);
  }

  private static Term binding(Term.Let let, Term body) {
    return body instanceof Term.Constant ? body : new Term.Let(let.variable(), let.value(), body);
  }

  private static Term choose(Term condition, Term then, Term otherwise) {
    if (condition.equals(Term.FALSE) || then.equals(otherwise)) {
      return otherwise;
    }
    return Terms.isTrue(condition) ? then : new Term.If(then.type(), condition, then, otherwise);
  }

  private static Term zero(Term term) {
    return new Term.Constant(term.type(), nothing(term.type()));
  }

  private static Value nothing(Type type) {
    if (type instanceof Type.Tuple tuple) {
      return new Tuple(Lists.mapped(tuple.items(), WithoutAction::nothing));
    }
    if (type instanceof Type.Fields fields) {
      return new RecordValue(fields.names(), Lists.mapped(fields.types(), WithoutAction::nothing));
    }
    if (Types.element(type) != null) {
      return type instanceof Type.SetOf ? new SetValue(List.of()) : Value.of(List.of());
    }
    if (type == Type.INT || type == Type.BOOL) {
      return type == Type.INT ? Value.of(0) : Value.of(false);
    }
    if (type == Type.LABEL) {
      return Label.matching(ActionTaken.NONE);
    }
    return Types.isReal(type) ? Value.of(Rational.ZERO) : ActionTaken.NONE;
  }
}
