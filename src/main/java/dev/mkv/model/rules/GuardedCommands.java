package dev.mkv.model.rules;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.RowCompletion;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Value;
import dev.mkv.lang.value.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The moves of a chain in the one form that every reader of rules takes: {@link Lowering} makes it,
 * and {@link Rewrites} turn it into that of a derived chain. Every constant in its terms has been
 * worked out.
 *
 * @param span the place of the chain's declaration
 * @param state the whole state, as a term over the variables of {@code space}
 * @param where which combinations of the variables' values are states
 * @param absorbing where the chain stops, whatever the guards say
 * @param general the commands that name no source, in the order in which they were written
 * @param bySource the other commands, by their sources
 * @param joints the moves that several parts make at once. The rules that {@link RuleBased} gives
 *     have none.
 */
public record GuardedCommands(
    Span span,
    StateSpace space,
    Term state,
    Term where,
    Term absorbing,
    List<Command> general,
    Map<Value, List<Command>> bySource,
    List<JointCommand> joints,
    RowCompletion completion) {
  /** Every command: with a source or without, and in a part of a joint move. */
  public List<Command> all() {
    List<Command> all = new ArrayList<>(general);
    bySource.values().forEach(all::addAll);
    joints.forEach(joint -> all.addAll(joint.commands()));
    return all;
  }

  Stream<Command.Branch> branches() {
    return all().stream().flatMap(command -> command.branches().stream());
  }

  /** The commands whose guards decide what happens in a state that is not absorbing. */
  List<Command> candidates(Value current) {
    List<Command> named = bySource.get(current);
    if (named == null) {
      return general;
    }
    List<Command> both = new ArrayList<>(named);
    both.addAll(general);
    return both;
  }

  /** A command that names a source, as one whose guard tests for that state. */
  Command withSourceInGuard(Command command) {
    Term here =
        Term.Primitive.of(
            command.span(),
            Type.BOOL,
            Operator.EQUAL,
            state,
            Objects.requireNonNull(command.source()));
    return new Command(
        command.span(), command.event(), null, Term.and(here, command.guard()), command.branches());
  }

  /** Whether some branch may lead back to the state that it leaves. */
  boolean mayLoop() {
    return all().stream()
        .anyMatch(
            command ->
                !command.branches().stream().allMatch(branch -> surelyMoves(command, branch)));
  }

  /** Whether the form of a branch shows that it changes the state. */
  boolean surelyMoves(Command command, Command.Branch branch) {
    for (Command.Update update : branch.updates()) {
      StateSpace.Axis axis = space.axes().get(update.variable());
      if (update.value() instanceof Term.Primitive sum
          && (sum.operator() == Operator.ADD || sum.operator() == Operator.SUBTRACT)
          && isOldValue(sum.operands().get(0), axis, update)
          && sum.operands().get(1) instanceof Term.Constant step
          && !step.value().asReal().isZero()) {
        return true;
      }
      if (command.direction() != 0 && update.value() instanceof Term.Primitive) {
        // This is the next or the previous state, by its position.
        return true;
      }
      if (update.isWhole()
          && update.value() instanceof Term.Constant to
          && excludes(command.guard(), axis.variable(), to.value())) {
        return true;
      }
      if (update.isWhole()
          && command.source() instanceof Term.Constant from
          && update.value() instanceof Term.Constant to) {
        long[] valuation = space.valuation(from.value());
        if (valuation == null || !axis.value(valuation).equals(to.value())) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isOldValue(Term term, StateSpace.Axis axis, Command.Update update) {
    return update.isWhole()
        ? term.equals(axis.variable().read())
        : term instanceof Term.Primitive entry
            && entry.operator() == Operator.INDEX
            && update.path().size() == 1
            && entry.operands().equals(List.of(axis.variable().read(), update.path().get(0)));
  }

  /** Whether a guard requires a variable to equal a constant other than {@code value}. */
  private static boolean excludes(Term guard, Variable variable, Value value) {
    if (guard instanceof Term.If both && both.otherwise().equals(Term.FALSE)) {
      return excludes(both.condition(), variable, value) || excludes(both.then(), variable, value);
    }
    return guard instanceof Term.Primitive test
        && test.operator() == Operator.EQUAL
        && test.operands().get(0).equals(variable.read())
        && test.operands().get(1) instanceof Term.Constant other
        && !ValueOrder.isInexact(other.value())
        && !ValueOrder.isInexact(value)
        && !ValueOrder.equal(other.value(), value);
  }
}
