package dev.mkv.model;

import dev.mkv.chain.Explorer;
import dev.mkv.chain.Successors;
import dev.mkv.check.Command;
import dev.mkv.compile.CompiledFunction;
import dev.mkv.compile.CompiledRules;
import dev.mkv.eval.StateSpace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Gives a rulebook's explorer compiled rules, where that pays. */
final class RuleCompilation {
  /** Up to this many rules for single states are compiled in. More are looked up by state. */
  private static final int MOST_SOURCES = 16;

  private final Rulebook book;

  RuleCompilation(Rulebook book) {
    this.book = book;
  }

  Explorer explorer(double rows) {
    Model model = book.model;
    boolean lookUp = book.commands.bySource().size() > MOST_SOURCES;
    Optional<Supplier<CompiledRules>> compiled =
        book.matrix != null || book.commands.general().isEmpty()
            ? Optional.empty()
            : compile(book.space, rows, lookUp);
    Optional<Supplier<CompiledFunction>> where =
        book.hasWhere() && compiled.isPresent() ? book.where.compile(rows) : Optional.empty();
    Supplier<Successors> steppers =
        () -> {
          ModelSuccessors.Shortcut shortcut =
              compiled.isEmpty() ? null : shortcut(compiled.get().get(), lookUp);
          return new ModelSuccessors(
              model, shortcut, book.hasWhere() ? book.test(where) : digits -> true);
        };
    boolean parallel = compiled.isPresent() && book.hasWhere() == where.isPresent() && !lookUp;
    return new Explorer(
        book.space.packing(), steppers, parallel, model.workspace.effort().monitor());
  }

  /** The compiled rules for one thread, which are given a state's digits and then the step. */
  Optional<ModelSuccessors.Shortcut> withStep(double rows) {
    boolean lookUp = book.commands.bySource().size() > MOST_SOURCES;
    return book.matrix != null || (lookUp && book.commands.general().isEmpty())
        ? Optional.empty()
        : compile(book.space.withClock(book.dynamics.step()), rows, lookUp)
            .map(rules -> shortcut(rules.get(), lookUp));
  }

  private ModelSuccessors.Shortcut shortcut(CompiledRules rules, boolean lookUp) {
    return lookUp
        ? (digits, row) ->
            !book.commands.bySource().containsKey(book.space.state(digits))
                && rules.write(digits, row)
        : rules::write;
  }

  private Optional<Supplier<CompiledRules>> compile(StateSpace read, double rows, boolean lookUp) {
    List<Command> rules = new ArrayList<>(book.commands.general());
    // With death before birth, a row comes out in order and needs no sorting.
    rules.sort(Comparator.comparingInt(Command::direction));
    if (!lookUp) {
      book.commands
          .bySource()
          .values()
          .forEach(
              named -> named.forEach(rule -> rules.add(book.commands.withSourceInGuard(rule))));
    }
    double work = rows;
    for (Command rule : rules) {
      for (Command.Branch branch : rule.branches()) {
        work = branch.loops().isEmpty() ? work : 8 * rows;
      }
    }
    return book.model
        .workspace
        .compilerFor(work)
        .flatMap(
            compiler ->
                compiler.rules(
                    book.space,
                    read,
                    book.env,
                    book.commands.absorbing(),
                    rules,
                    book.commands.completion()));
  }
}
