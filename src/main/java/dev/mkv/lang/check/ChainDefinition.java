package dev.mkv.lang.check;

import dev.mkv.lang.syntax.ChainLine;
import dev.mkv.lang.syntax.Span;
import dev.mkv.numeric.chain.TimeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A typed family of chains.
 *
 * @param constants the {@code let}s that depend on no state, each using only those before it
 * @param members every name that a query sees, as a term over the variables here
 * @param composition its parts. If there are any, they hold all its rules and its start.
 */
public record ChainDefinition(
    Span span,
    String name,
    TimeKind time,
    List<Parameter> parameters,
    List<TypedStatement.Define> constants,
    States states,
    Dynamics dynamics,
    Map<String, Term> members,
    @Nullable Decision decision,
    Composition composition) {

  /** A chain that has no parts and takes no decisions. */
  public ChainDefinition(
      Span span,
      String name,
      TimeKind time,
      List<Parameter> parameters,
      List<TypedStatement.Define> constants,
      States states,
      Dynamics dynamics,
      Map<String, Term> members) {
    this(
        span, name, time, parameters, constants, states, dynamics, members, null, Composition.NONE);
  }

  public boolean hasParts() {
    return !composition.parts().isEmpty();
  }

  /**
   * What a policy chooses among in each state of a decision process.
   *
   * @param collection the values that the action may take. If it is null, each enabled command is a
   *     choice instead, and the action is the name of its event.
   * @param where which of those values are allowed
   */
  public record Decision(Span span, Variable action, @Nullable Term collection, Term where) {
    /**
     * Where each command is a choice, this is the action of a state that has no enabled command.
     */
    public static final String DEADLOCK = "(deadlock)";
  }

  /** Every term in it. */
  public List<Term> terms() {
    List<Term> terms = new ArrayList<>(members.values());
    parameters.stream().map(Parameter::byDefault).filter(Objects::nonNull).forEach(terms::add);
    constants.forEach(constant -> terms.add(constant.value()));
    states.variables.stream()
        .map(StateVariable::domain)
        .filter(Objects::nonNull)
        .forEach(terms::add);
    terms.addAll(new Command(span, null, null, states.where, states.start).terms());
    dynamics.absorbing.forEach(absorbing -> terms.add(absorbing.term()));
    dynamics.rules.forEach(rule -> terms.addAll(rule.terms()));
    dynamics.joints.forEach(joint -> joint.commands().forEach(rule -> terms.addAll(rule.terms())));
    if (dynamics.matrix != null) {
      terms.add(dynamics.matrix.term());
    }
    if (decision != null && decision.collection != null) {
      terms.addAll(List.of(decision.collection, decision.where));
    }
    if (dynamics.sampler != null) {
      terms.add(dynamics.sampler.weight);
    }
    composition.parts().forEach(part -> terms.addAll(part.terms()));
    return terms;
  }

  public record Parameter(Variable variable, @Nullable Term byDefault) {}

  /**
   * The states.
   *
   * @param state the whole state, as a term over the variables
   * @param list what the word "states" means inside the chain
   * @param start where the chain starts, as the branches of a move from nowhere; or none
   * @param reachableOnly whether the chain has only the states that its start reaches
   * @param searched how many states a search lists, beyond the usual short one, before such a chain
   *     with an unbounded variable is taken as infinite
   */
  public record States(
      Span span,
      List<StateVariable> variables,
      Term state,
      Variable list,
      Term where,
      List<Command.Branch> start,
      boolean reachableOnly,
      int searched) {
    public States(
        Span span,
        List<StateVariable> variables,
        Term state,
        Variable list,
        Term where,
        List<Command.Branch> start,
        boolean reachableOnly) {
      this(span, variables, state, list, where, start, reachableOnly, 0);
    }
  }

  /** A variable of the state. With no domain, it numbers the rows of the matrix. */
  public record StateVariable(Variable variable, @Nullable Term domain) {}

  /**
   * The moves.
   *
   * @param absorbing conditions, and collections of states
   * @param restStays whether what a row leaves over stays put, as with birth and death
   * @param waits whether a state in which no command is enabled stays put
   * @param decimals the most decimal places written in any weight
   */
  public record Dynamics(
      List<Term.Argument> absorbing,
      List<Command> rules,
      List<JointCommand> joints,
      Term.@Nullable Argument matrix,
      Scaling scaling,
      int decimals,
      boolean restStays,
      boolean waits,
      Variable step,
      boolean usesStep,
      @Nullable Sampler sampler) {}

  /** How the chain is made to have a stationary law proportional to {@code weight}. */
  public record Sampler(Span span, ChainLine.Method method, Term weight) {}

  /** What is done about a row that does not sum to 1. */
  public enum Scaling {
    NONE,
    NORMALIZE,
    ROUNDED
  }
}
