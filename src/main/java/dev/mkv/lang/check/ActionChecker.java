package dev.mkv.lang.check;

import dev.mkv.lang.syntax.ChainLine;
import dev.mkv.lang.syntax.Expr;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Types the {@code action} line, which makes a chain a decision process. */
final class ActionChecker {
  private final ExprChecker exprs;
  private final Scope scope;
  private ChainLine.@Nullable Action line;
  private @Nullable Term collection;
  private @Nullable Variable action;

  /** Finds the line, if there is one, and reserves the action's name. */
  ActionChecker(ExprChecker exprs, Scope scope, List<ChainLine> lines) {
    this.exprs = exprs;
    this.scope = scope;
    for (ChainLine each : lines) {
      if (each instanceof ChainLine.Action given) {
        reserve(given);
      }
    }
  }

  private void reserve(ChainLine.Action given) {
    String name = given.name().text();
    if (line != null) {
      exprs.errors.add(
          new ScriptError(
              given.span(),
              "a chain has only one `action` line",
              "choose several things at once as a tuple, as in `action a in [(x, y) for x in 0..2"
                  + " for y in bool]`"));
      scope.own().putIfAbsent(name, new NameBinding.Broken());
      return;
    }
    line = given;
    scope.own().putIfAbsent(name, notYetChosen(name));
  }

  private static NameBinding notYetChosen(String name) {
    return new NameBinding.Forbidden(
        "`" + name + "` has no value until an action is chosen, so it cannot be read here",
        "to leave some actions out, end the `action` line with `where CONDITION`");
  }

  /**
   * Declares the action, and gives its variable if there is one. The {@code let}s that do not read
   * it are defined first and taken from the list, so that its collection can read them.
   */
  List<Variable> declare(List<ChainLine.Let> lets, BiConsumer<ChainLine.Let, Term> define) {
    ChainLine.Action given = line;
    if (given == null) {
      return List.of();
    }
    String name = given.name().text();
    if (!notYetChosen(name).equals(scope.own().get(name))) {
      exprs.errors.add(ChainChecker.declaredTwice(given.name()));
      return List.of();
    }

    String written = given.collection().span().text();
    List<String> waiting = new ArrayList<>();
    boolean needed = lets.stream().anyMatch(let -> written.contains(let.name().text()));
    for (Iterator<ChainLine.Let> early = lets.iterator(); needed && early.hasNext(); ) {
      ChainLine.Let let = early.next();
      Term value =
          exprs
              .errors
              .trial(() -> Terms.limited(exprs.check(let.value(), scope), let.span()))
              .term();
      if (value != null) {
        define.accept(let, value);
        early.remove();
      } else if (scope.own().putIfAbsent(let.name().text(), notYetChosen(let.name().text()))
          == null) {
        waiting.add(let.name().text());
      }
    }
    collection = exprs.errors.attempt(() -> collection(given.collection()));
    waiting.forEach(scope.own()::remove);

    if (collection == null) {
      scope.declare(name, new NameBinding.Broken());
      return List.of();
    }
    action = new Variable(name, Objects.requireNonNull(Types.element(collection.type())));
    scope.declare(name, new NameBinding.Bound(action.read(), Type.Kind.ACTION));
    return List.of(action);
  }

  private Term collection(Expr written) {
    Term term = new StatesChecker(exprs, scope).domain(written);
    Type type = Types.element(term.type());
    if (type == null || !Types.isPlain(type) || type == Type.NOTHING) {
      throw new ScriptError(
          written.span(),
          "actions come from a range, a set or a list of plain values, but this is "
              + Types.describe(term.type()),
          "write `action a in {wait, cut}`, `action order in 0..K` or `action stop in bool`");
    }
    return term;
  }

  /** A chain's definition with its decision, if it has one. */
  ChainDefinition addedTo(ChainDefinition chain) {
    if (line == null) {
      return chain;
    }
    Expr condition = line.where();
    var decision =
        new ChainDefinition.Decision(
            line.span(),
            ErrorCollector.need(action),
            collection,
            condition == null ? Term.TRUE : exprs.expect(Type.BOOL, condition, scope));
    checkUses(chain, decision);
    for (Composition.Part part : chain.composition().parts()) {
      if (part instanceof Composition.Written written) {
        checkUses(written.body(), decision);
      }
    }
    return new ChainDefinition(
        chain.span(),
        chain.name(),
        chain.time(),
        chain.parameters(),
        chain.constants(),
        chain.states(),
        chain.dynamics(),
        chain.members(),
        decision,
        chain.composition());
  }

  private static void checkUses(ChainDefinition chain, ChainDefinition.Decision decision) {
    ChainDefinition.States states = chain.states();
    ChainDefinition.Dynamics dynamics = chain.dynamics();
    if (dynamics.sampler() != null || chain.members().containsKey(Type.Chain.EMISSION)) {
      throw new ScriptError(
          decision.span(),
          dynamics.sampler() != null
              ? "a sampler takes no decisions"
              : "a policy reads the state, and `emit` hides it",
          "remove this line, or make the action a parameter of the chain");
    }

    if (dynamics.matrix() != null
        && Terms.anyFree(
            Objects.requireNonNull(decision.collection()),
            read ->
                read.equals(dynamics.step()) || Terms.mentions(states.state(), List.of(read)))) {
      throw new ScriptError(
          decision.span(),
          "beside a `matrix` line, the collection of actions cannot depend on the state or the"
              + " step",
          "give a fixed collection, and leave actions out with `where`");
    }

    refuse(decision, states.where(), states.span(), "which states there are");
    for (Command.Branch start : states.start()) {
      Command.always(start.span(), null, List.of(start))
          .terms()
          .forEach(term -> refuse(decision, term, start.span(), "the start"));
    }
    dynamics
        .absorbing()
        .forEach(item -> refuse(decision, item.term(), item.span(), "which states are absorbing"));
    for (Command rule : dynamics.rules()) {
      if (rule.source() != null) {
        refuse(decision, rule.source(), rule.span(), "the source of a rule");
      }
    }
  }

  private static void refuse(ChainDefinition.Decision decision, Term term, Span span, String what) {
    if (Terms.mentions(term, List.of(decision.action()))) {
      throw new ScriptError(
          span,
          what + " cannot depend on the action `" + decision.action().name() + "`",
          "read the action in a rule's `when`, its targets or its weights");
    }
  }
}
