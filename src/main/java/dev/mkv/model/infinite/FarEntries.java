package dev.mkv.model.infinite;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the phases in which one state can jump to every level that is far enough out, as a new
 * lifetime does in a renewal chain. A row cannot show this, since it lists only the outcomes that a
 * double can weigh.
 */
final class FarEntries {
  private final FarPattern pattern;
  private final ChainRules rules;
  private final LevelAxis axis;
  private final long[] state;
  private final Env env;

  FarEntries(FarPattern pattern, long[] state) {
    this.pattern = pattern;
    this.state = state;
    rules = FarStates.of(pattern.model).rules();
    axis = LevelAxis.of(rules.space);
    env = rules.space.bind(state, rules.env);
  }

  /** Those phases on the tail in a direction. */
  IntStream phases(int direction) {
    if (holds(rules.commands.absorbing())) {
      return IntStream.empty();
    }
    List<Command> named =
        rules.commands.bySource().getOrDefault(rules.space.state(state), List.of());
    return Stream.concat(named.stream(), rules.commands.general().stream())
        .filter(rule -> holds(rule.guard()))
        .flatMap(rule -> rule.branches().stream())
        .filter(this::drawsEndlessly)
        .mapToInt(branch -> phaseCovered(branch, direction))
        .filter(phase -> phase >= 0);
  }

  private Value evaluate(Term term) {
    return rules.evaluator.evaluate(term, env);
  }

  private boolean holds(Term condition) {
    return evaluate(condition).asBoolean();
  }

  /**
   * Whether a branch has one draw, from a law with no last outcome, and makes a move on every
   * outcome.
   */
  private boolean drawsEndlessly(Command.Branch branch) {
    if (branch.loops().size() != 1 || !branch.loops().get(0).weighted()) {
      return false;
    }
    Term.Loop loop = branch.loops().get(0);
    Term weight = branch.weight();
    return Terms.isTrue(loop.filter())
        && weight != null
        && !Terms.mentions(weight, List.of(loop.variable()))
        && !evaluate(weight).asReal().mayVanish()
        && ((Distribution) evaluate(loop.source())).isEndless();
  }

  /**
   * The phase that a branch leads to, if its level is the draw plus a constant for all large draws,
   * and else -1.
   */
  private int phaseCovered(Command.Branch branch, int direction) {
    Variable draw = branch.loops().get(0).variable();
    long[] target = state.clone();
    boolean covers = false;
    for (Command.Update update : branch.updates()) {
      StateSpace.Axis updated = rules.space.axes().get(update.variable());
      if (updated.variable().equals(axis.variable())) {
        covers = followsDraw(update.value(), draw, direction);
      } else if (updated.list()
          || Terms.mentions(update.value(), List.of(draw))
          || !updated.write(evaluate(update.value()), target)) {
        return -1;
      }
    }
    return covers ? pattern.phase(target) : -1;
  }

  private boolean followsDraw(Term level, Variable draw, int direction) {
    try {
      TailFunction formula =
          new AsymptoticInterpreter(rules.evaluator, draw, 1)
              .interpret(level, env)
              .amount()
              .formula();
      return formula.times(Real.of(direction)).minus(TailFunction.T).constant() != null;
    } catch (Undecided unreadable) {
      return false;
    }
  }
}
