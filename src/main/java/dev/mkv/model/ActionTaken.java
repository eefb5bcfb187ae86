package dev.mkv.model;

import dev.mkv.lang.check.Coercion;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The action that a chain's names may read, and the policy that chooses it.
 *
 * @param policy an action or a law of actions, as a term over the state and {@code step}; or null
 *     in a decision process, where the action is still open
 * @param absorbing the condition under which no action is taken, as a term of the same kind
 */
public record ActionTaken(Variable action, @Nullable Term policy, Term absorbing, Variable step) {
  /** What stands for an action in a state where none is taken. */
  public static final Value NONE = Value.of("(none)");

  /** Whether the policy draws the action from a law. */
  public boolean isRandom() {
    return policy != null && policy.type() instanceof Type.Law;
  }

  /** Whether the policy changes with the step. */
  public boolean usesStep() {
    return policy != null && Terms.mentions(policy, List.of(step));
  }

  /**
   * A term that may read the action, with the policy written in, and with its value where no action
   * is taken. Under a random policy it must be a real, and becomes its mean.
   */
  Term resolve(Term.Argument argument, Variable clock, List<Variable> next) {
    Term term = argument.term();
    if (!Terms.mentions(term, List.of(action))) {
      return term;
    }

    Span span = argument.span();
    Map<Variable, Term> timed = Map.of(step, clock.read());
    Term taken = term;
    if (policy != null) {
      Term chosen = Terms.substitute(policy, timed);
      taken = isRandom() ? mean(term, chosen, span) : new Term.Let(action, chosen, term);
    }
    Term stopped = Terms.substitute(absorbing, timed);
    return stopped.equals(Term.FALSE)
        ? taken
        : new Term.If(term.type(), stopped, new WithoutAction(action, next, span).of(term), taken);
  }

  private Term mean(Term term, Term law, Span span) {
    var drawn = new Variable(action.name(), ((Type.Law) law.type()).outcome());
    Term each = new Term.Let(action, Coercion.to(action.type(), drawn.read(), span), term);
    var sum =
        new Term.Comprehension(
            span,
            Type.Fields.reals(List.of("sum")),
            each,
            List.of(new Term.Loop(span, drawn, law, Term.TRUE)));
    return Term.Primitive.of(
        span, Type.REAL, Operator.FIELD, sum, new Term.Constant(Type.STRING, Value.of("sum")));
  }
}
