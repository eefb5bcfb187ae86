package dev.mkv.model.infinite;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.infinite.TailFunction;
import dev.mkv.numeric.infinite.TargetSupport;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Where the draws from endless laws can take one state before the tails, as a new lifetime does in
 * a renewal chain. Its row cannot show this, since it lists only the outcomes that a double can
 * weigh.
 */
final class FarEntries {
  /** The levels in a phase that one branch leads to, on all its draws from some small one on. */
  record Entry(int phase, TargetSupport.Progression levels) {}

  private final List<Entry> entries = new ArrayList<>();
  private final FarPattern pattern;
  private final ChainRules rules;
  private final LevelAxis axis;
  private final long[] state;
  private final Env env;
  private boolean complete = true;

  FarEntries(FarPattern pattern, long[] state) {
    this.pattern = pattern;
    this.state = state;
    rules = FarStates.of(pattern.model).rules();
    axis = LevelAxis.of(rules.space);
    env = rules.space.bind(state, rules.env);
    if (!holds(rules.commands.absorbing())) {
      List<Command> named =
          rules.commands.bySource().getOrDefault(rules.space.state(state), List.of());
      Stream.concat(named.stream(), rules.commands.general().stream())
          .filter(rule -> holds(rule.guard()))
          .flatMap(rule -> rule.branches().stream())
          .filter(branch -> branch.loops().stream().anyMatch(Term.Loop::weighted))
          .forEach(this::read);
    }
  }

  /** Moves that the state surely has. */
  List<Entry> entries() {
    return entries;
  }

  /** Whether the state has no other moves than these and those of its row. */
  boolean isComplete() {
    return complete;
  }

  private Value evaluate(Term term) {
    return rules.evaluator.evaluate(term, env);
  }

  private boolean holds(Term condition) {
    return evaluate(condition).asBoolean();
  }

  private void read(Command.Branch branch) {
    try {
      Optional<Entry> entry = drawsEndlessly(branch) ? entry(branch) : Optional.empty();
      entry.ifPresent(entries::add);
      complete &= entry.isPresent();
    } catch (Undecided | ScriptError unreadable) {
      complete = false;
    }
  }

  /**
   * Whether a branch has one draw, from a law with no last outcome, and makes a move on every
   * outcome.
   */
  private boolean drawsEndlessly(Command.Branch branch) {
    Term.Loop loop = branch.loops().get(0);
    Term weight = branch.weight();
    return branch.loops().size() == 1
        && Terms.isTrue(loop.filter())
        && weight != null
        && !Terms.mentions(weight, List.of(loop.variable()))
        && !evaluate(weight).asReal().mayVanish()
        && ((Distribution) evaluate(loop.source())).isEndless();
  }

  /** Its entry, if the phase does not depend on the draw and the level is linear in it. */
  private Optional<Entry> entry(Command.Branch branch) {
    Term.Loop loop = branch.loops().get(0);
    long[] target = state.clone();
    Optional<TargetSupport.Progression> levels = Optional.empty();
    for (Command.Update update : branch.updates()) {
      StateSpace.Axis updated = rules.space.axes().get(update.variable());
      if (updated.variable().equals(axis.variable())) {
        levels = levels(update.value(), loop);
      } else if (updated.list()
          || Terms.mentions(update.value(), List.of(loop.variable()))
          || !updated.write(evaluate(update.value()), target)) {
        return Optional.empty();
      }
    }
    int phase = pattern.phase(target);
    return levels.filter(any -> phase >= 0).map(found -> new Entry(phase, found));
  }

  private Optional<TargetSupport.Progression> levels(Term level, Term.Loop loop) {
    var far = new AsymptoticInterpreter(rules.evaluator, loop.variable(), 1);
    TailFunction formula = far.interpret(level, env).amount().formula();
    Real slope = formula.shifted(Rational.ONE).minus(formula).constant();
    Real intercept = slope == null ? null : formula.minus(TailFunction.T.times(slope)).constant();
    // The formula holds from some draw on, and the row has the smaller ones unless the law hides
    // its lower tail too.
    var law = (Distribution) evaluate(loop.source());
    if (slope == null
        || intercept == null
        || slope.isZero()
        || LongStream.range(0, far.from())
            .anyMatch(draw -> Moves.isFaint(law.mass(Value.of(draw)).plain()))) {
      return Optional.empty();
    }
    long step = Reals.floor(slope);
    long first = Reals.floor(intercept.plus(slope.times(Real.of(far.from()))));
    return Optional.of(
        new TargetSupport.Progression(
            step > 0 ? first : -TargetSupport.UNBOUNDED,
            step > 0 ? TargetSupport.UNBOUNDED : first,
            first,
            Math.abs(step)));
  }
}
