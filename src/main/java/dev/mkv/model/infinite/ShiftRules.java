package dev.mkv.model.infinite;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.GuardedCommands;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from the form of a chain's rules whether they only add steps that do not read the state.
 */
final class ShiftRules {
  private final StateSpace space;
  private final List<Variable> variables;

  ShiftRules(StateSpace space) {
    this.space = space;
    variables = space.variables();
  }

  boolean onlyShift(GuardedCommands commands) {
    return Terms.isTrue(commands.where())
        && commands.bySource().isEmpty()
        && commands.absorbing() instanceof Term.Constant
        && commands.general().stream()
            .allMatch(
                rule -> isFixed(rule.guard()) && rule.branches().stream().allMatch(this::shifts));
  }

  private boolean shifts(Command.Branch branch) {
    return isFixed(branch.weight())
        && branch.loops().stream()
            .allMatch(loop -> isFixed(loop.source()) && isFixed(loop.filter()))
        && branch.updates().stream().allMatch(this::shifts);
  }

  private boolean shifts(Command.Update update) {
    StateSpace.Axis own = space.axes().get(update.variable());
    Term entry = update.isWhole() ? null : update.path().get(0);
    return own.shape().size() <= 1
        && update.path().size() <= 1
        && isFixed(entry)
        && isShift(update.value(), own, entry);
  }

  private boolean isFixed(@Nullable Term term) {
    return term == null || !Terms.mentions(term, variables);
  }

  /** Whether a term is a variable, or one entry of it, plus something that reads no state. */
  private boolean isShift(Term term, StateSpace.Axis own, @Nullable Term entry) {
    if (term instanceof Term.Let let) {
      Term body =
          isFixed(let.value())
              ? let.body()
              : Terms.substitute(let.body(), Map.of(let.variable(), let.value()));
      return isShift(body, own, entry);
    }
    if (term instanceof Term.If choice) {
      return isFixed(choice.condition())
          && isShift(choice.then(), own, entry)
          && isShift(choice.otherwise(), own, entry);
    }
    if (term instanceof Term.Comprehension list) {
      return entry == null && own.list() && shiftsEachEntry(list, own);
    }
    if (term instanceof Term.Primitive primitive) {
      return isShift(primitive.operator(), primitive.operands(), own, entry);
    }
    return entry == null && term.equals(own.variable().read());
  }

  private boolean isShift(
      Operator operator, List<Term> operands, StateSpace.Axis own, @Nullable Term entry) {
    if (entry == null && own.list()) {
      return operator == Operator.LIST
          && operands.size() == own.cells()
          && IntStream.range(0, own.cells())
              .allMatch(
                  k -> isShift(operands.get(k), own, new Term.Constant(Type.INT, Value.of(k))));
    }
    if (operands.size() != 2) {
      return false;
    }
    Term left = operands.get(0);
    Term right = operands.get(1);
    return switch (operator) {
      case ADD ->
          isFixed(right) ? isShift(left, own, entry) : isFixed(left) && isShift(right, own, entry);
      case SUBTRACT -> isFixed(right) && isShift(left, own, entry);
      case INDEX -> indexesShift(left, right, own, entry);
      default -> false;
    };
  }

  /** The indexed thing is the variable itself, or else a list of targets of which one is chosen. */
  private boolean indexesShift(Term indexed, Term key, StateSpace.Axis own, @Nullable Term entry) {
    if (indexed.equals(own.variable().read())) {
      return entry != null && isSame(key, entry);
    }
    List<Term> items = Terms.listedItems(indexed);
    return isFixed(key)
        && !items.isEmpty()
        && items.stream().allMatch(item -> isShift(item, own, entry));
  }

  /**
   * Whether a list is like {@code [x[k] + s[k] for k in 0..d - 1]} or {@code [v + 1 for v in x]}.
   */
  private boolean shiftsEachEntry(Term.Comprehension list, StateSpace.Axis own) {
    Term.Loop loop = list.loops().get(0);
    if (list.loops().size() != 1 || !Terms.isTrue(loop.filter())) {
      return false;
    }
    Term whole = own.variable().read();
    if (loop.source().equals(whole)) {
      Term position = new Variable("position", Type.INT).read();
      Term item = Term.Primitive.of(list.span(), Type.INT, Operator.INDEX, whole, position);
      return isShift(
          Terms.substitute(list.element(), Map.of(loop.variable(), item)), own, position);
    }
    return loop.source() instanceof Term.Constant positions
        && !loop.weighted()
        && List.copyOf(new IntRange(0, own.cells() - 1L, 1)).equals(positions.value().items())
        && isShift(list.element(), own, loop.variable().read());
  }

  /** Whether two terms are the same but for their places in the script. */
  private static boolean isSame(Term first, Term second) {
    if (first instanceof Term.Primitive a && second instanceof Term.Primitive b) {
      return a.operator() == b.operator()
          && a.operands().size() == b.operands().size()
          && IntStream.range(0, a.operands().size())
              .allMatch(k -> isSame(a.operands().get(k), b.operands().get(k)));
    }
    return first.equals(second);
  }
}
