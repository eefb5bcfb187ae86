package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.NamedMoves;
import dev.mkv.numeric.chain.ChoiceExplorer;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules of a decision process: the choices of each state, and the row of each choice. */
public abstract class ProcessRules {
  private static final int MAX_SHOWN = 60;

  final ChainRules rules;
  final ChainDefinition.Decision decision;

  /**
   * An action, and its position among the choices of a state, or -1 if the action alone tells which
   * it is.
   */
  public record Choice(Value action, int position) {}

  ProcessRules(ChainRules rules, ChainDefinition.Decision decision) {
    this.rules = rules;
    this.decision = decision;
  }

  /** Takes the rules of a chain whose definition has a decision. */
  public static ProcessRules of(ChainRules rules) {
    ChainDefinition.Decision decision = Objects.requireNonNull(rules.definition.decision());
    return decision.collection() == null
        ? new CommandChoices(rules, decision)
        : new ActionChoices(rules, decision, decision.collection());
  }

  /** The variable that stands for the action. */
  public final Variable action() {
    return decision.action();
  }

  /** The variable that stands for the step. */
  public final Variable step() {
    return rules.dynamics.step();
  }

  /** The condition under which no action is taken. */
  public final Term absorbing() {
    return rules.commands.absorbing();
  }

  /** Whether no action is taken in a state at a step. */
  public final boolean isAbsorbing(long[] valuation, long step) {
    return !absorbing().equals(Term.FALSE) && evaluate(absorbing(), valuation, step).asBoolean();
  }

  /** The value of a term of the process that does not read the action. */
  public final Value evaluate(Term term, long[] valuation, long step) {
    try {
      return rules.evaluator.evaluate(
          term, rules.space.bind(valuation, rules.env.with(step(), Value.of(step))));
    } catch (ScriptError error) {
      throw error.prefixed(place(valuation, step));
    }
  }

  /** How an error in a state begins. */
  public final String place(long[] valuation, long step) {
    return (rules.dynamics.usesStep() ? "at step " + step + ", " : "")
        + "in state "
        + Notation.of(rules.space.state(valuation))
        + ", ";
  }

  /** Every term that the choices and their rows can depend on. */
  public List<Term> terms() {
    return rules.terms();
  }

  /** The actions that are allowed in a state, whether or not it is absorbing. There may be none. */
  public abstract List<Value> actionsIn(long[] valuation, long step);

  /** The choice that an action stands for in a state, or a failure if it is not allowed there. */
  public abstract Choice choose(long[] valuation, long step, Value action);

  /** The row of a choice. */
  public abstract ExactRow row(long[] valuation, long step, Choice choice);

  /**
   * The moves of a choice with their events, before those with one target are added up. There are
   * none if it waits.
   */
  public final List<NamedMoves.Move> namedMoves(long[] valuation, long step, Choice choice) {
    List<LabelledMove> moves = labelledMoves(valuation, step, choice);
    Real total =
        rules.isDiscrete() ? Reals.sum(Lists.mapped(moves, LabelledMove::weight)) : Rational.ONE;
    return Lists.mapped(
        moves,
        move ->
            new NamedMoves.Move(
                move.target(),
                move.weight().dividedBy(total),
                Lists.mapped(move.events(), Command.Event::name)));
  }

  abstract List<LabelledMove> labelledMoves(long[] valuation, long step, Choice choice);

  /** In continuous time, the rate at which a choice leads back to its state. */
  public abstract Real selfLoopRate(long[] valuation, Choice choice);

  /**
   * An explorer of the choices at a step. An absorbing state has the one choice {@link
   * ActionTaken#NONE}.
   *
   * @param known some or all of the states that it will read
   * @param rows about how many states it will read
   * @param rare whether to add the moves that are too rare for a double, as faint ones
   */
  public abstract ChoiceExplorer<Value> explorer(
      StateSet known, double rows, long step, boolean rare);

  /**
   * The rules of the chain that follows a policy, or null if they cannot be written as commands.
   *
   * @param policy an action or a law of actions, as a term over the state
   */
  public abstract @Nullable ChainRules following(Model chain, Term policy);

  /** The condition that a state is absorbing or that the action of a policy is allowed there. */
  public abstract Term permits(Term policy);

  /** Makes each thread's test of which valuations are states. */
  public final Supplier<Predicate<long[]>> allowed(double rows) {
    if (!rules.hasWhere()) {
      return () -> valuation -> true;
    }
    Optional<Supplier<CompiledFunction>> compiled = rules.where.compile(rows);
    // A condition that is not compiled may ask queries, which only one thread may do at a time.
    return compiled.isPresent()
        ? () -> rules.test(compiled)
        : () ->
            valuation -> {
              synchronized (rules.model.workspace) {
                return rules.allows(valuation);
              }
            };
  }

  /**
   * Values for a cell of compiled code that holds the action. If their type does not tell them all,
   * they are those that {@code found} gives.
   */
  public final List<Value> domain(Supplier<Collection<Value>> found) {
    Type type = action().type();
    if (type == Type.INT) {
      return IntRange.endless(0, 1, true, true);
    }
    if (type instanceof Type.Named named) {
      return Lists.mapped(List.copyOf(named.names()), Value::of);
    }
    return type == Type.BOOL
        ? List.of(Value.of(false), Value.of(true))
        : new ArrayList<>(found.get());
  }

  static Failure notAllowed(Value action, List<Value> allowed) {
    String listed = Notation.of(Value.of(allowed));
    return new Failure(
        "the action " + Notation.of(action) + " is not allowed",
        allowed.isEmpty()
            ? "no action is allowed there, so declare the state `absorbing`"
            : "the actions there are "
                + (listed.length() > MAX_SHOWN ? listed.substring(0, MAX_SHOWN) + "..." : listed));
  }
}
