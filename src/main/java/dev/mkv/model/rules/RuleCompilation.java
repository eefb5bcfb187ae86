package dev.mkv.model.rules;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.compile.CompiledFunction;
import dev.mkv.lang.compile.CompiledRules;
import dev.mkv.lang.compile.MoveListener;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.model.Model;
import dev.mkv.model.ModelSuccessors;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.Successors;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compiles a chain's rules for its explorer, if enough rows will be read to repay the cost. */
public final class RuleCompilation {
  /** Up to this many rules for single states are compiled in. More are looked up by state. */
  private static final int MAX_SOURCES = 16;

  /** A walk is taken to read this many rows, which is enough to compile them in any script. */
  static final int ROWS_OF_WALK = 500;

  private final ChainRules rules;

  /**
   * The compiled rules, once they have been made. They serve both the search for states and their
   * listing.
   */
  private Optional<Supplier<CompiledRules>> made = Optional.empty();

  public RuleCompilation(ChainRules rules) {
    this.rules = rules;
  }

  public Explorer explorer(double rows) {
    Model model = rules.model;
    boolean lookUp = looksUp();
    Optional<Supplier<CompiledRules>> compiled =
        rules.matrix != null
                || (rules.commands.general().isEmpty() && rules.commands.joints().isEmpty())
            ? Optional.empty()
            : made.or(() -> compile(rules.space, rows, lookUp));
    made = compiled;
    Optional<Supplier<CompiledFunction>> where =
        rules.hasWhere() && compiled.isPresent() ? rules.where.compile(rows) : Optional.empty();
    Supplier<Successors> steppers =
        () -> {
          ModelSuccessors.Shortcut shortcut =
              compiled.isEmpty() ? null : shortcut(compiled.get().get(), lookUp);
          return new ModelSuccessors(
              model, shortcut, rules.hasWhere() ? rules.test(where) : valuation -> true);
        };
    boolean parallel = compiled.isPresent() && rules.hasWhere() == where.isPresent() && !lookUp;
    return new Explorer(
        rules.space.packing(), steppers, parallel, model.workspace.settings().monitor());
  }

  /** The compiled rules for one thread, which are given a state's valuation and then the step. */
  Optional<ModelSuccessors.Shortcut> withStep(double rows) {
    return compileWithStep(rows).map(compiled -> shortcut(compiled.get(), looksUp()));
  }

  /** As {@link #withStep}, for any number of threads, each of which has a listener to the moves. */
  Optional<Function<MoveListener, ModelSuccessors.Shortcut>> listened(double rows) {
    return compileWithStep(rows)
        .map(
            compiled ->
                listener -> {
                  CompiledRules own = compiled.get();
                  own.listen(listener);
                  return shortcut(own, looksUp());
                });
  }

  private boolean looksUp() {
    return rules.commands.bySource().size() > MAX_SOURCES;
  }

  private Optional<Supplier<CompiledRules>> compileWithStep(double rows) {
    boolean lookUp = looksUp();
    return rules.matrix != null || (lookUp && rules.commands.general().isEmpty())
        ? Optional.empty()
        : compile(rules.space.withClock(rules.dynamics.step()), rows, lookUp);
  }

  /**
   * The compiled rules of each thread, which are given the cells of {@code read}, if all the rules
   * can be compiled.
   */
  Optional<Supplier<CompiledRules>> reading(StateSpace read, double rows) {
    return rules.matrix != null || rules.commands.bySource().size() > MAX_SOURCES
        ? Optional.empty()
        : compile(read, rows, false);
  }

  /** All the rules, compiled to be given a state's valuation and then the step. */
  Optional<Supplier<CompiledRules>> forWalking() {
    return compile(rules.space.withClock(rules.dynamics.step()), ROWS_OF_WALK, false);
  }

  private ModelSuccessors.Shortcut shortcut(CompiledRules compiled, boolean lookUp) {
    return lookUp
        ? (valuation, row) ->
            !rules.commands.bySource().containsKey(rules.space.state(valuation))
                && compiled.write(valuation, row)
        : compiled::write;
  }

  private Optional<Supplier<CompiledRules>> compile(StateSpace read, double rows, boolean lookUp) {
    List<Command> commands = new ArrayList<>(rules.commands.general());
    // With death before birth, a row comes out in order and needs no sorting.
    commands.sort(Comparator.comparingInt(Command::direction));
    if (!lookUp) {
      rules
          .commands
          .bySource()
          .values()
          .forEach(
              named -> named.forEach(rule -> commands.add(rules.commands.withSourceInGuard(rule))));
    }
    double work = rules.commands.joints().isEmpty() ? rows : 8 * rows;
    for (Command rule : commands) {
      for (Command.Branch branch : rule.branches()) {
        work = branch.loops().isEmpty() ? work : 8 * rows;
      }
    }
    return rules
        .model
        .workspace
        .compilerFor(work)
        .flatMap(
            compiler ->
                compiler.rules(
                    rules.space,
                    read,
                    rules.env,
                    rules.commands.absorbing(),
                    commands,
                    rules.commands.joints(),
                    rules.commands.completion()));
  }
}
