package dev.mkv.lang.check;

import dev.mkv.base.Words;
import dev.mkv.lang.syntax.ChainLine;
import dev.mkv.lang.syntax.Expr;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.syntax.Statement;
import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.chain.TimeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Types a chain that has parts. It declares the states of all the parts first, then the {@code
 * let}s, and only then types the rules and the arguments, which may read any of these.
 */
final class PartsChecker {
  private final ChainChecker whole;
  private final ExprChecker exprs;
  private final Scope scope;

  /** The lines that stand in no part. */
  private final Body own;

  private final Map<String, Body> bodies = new HashMap<>();
  private final List<Declared> parts = new ArrayList<>();
  private final List<ChainDefinition.StateVariable> variables = new ArrayList<>();
  private final List<Let> lets = new ArrayList<>();
  private final Set<String> events = new LinkedHashSet<>();
  private final Map<String, Span> together = new LinkedHashMap<>();
  private boolean usesStep;

  /** A part whose state is declared, and whose rules or arguments are still to be typed. */
  private interface Declared {
    Composition.Part check();
  }

  private record Let(ChainLine.Let line, Body owner) {}

  /** Lines with the scope in which they are read. The chain's own have no name. */
  private record Body(Expr.@Nullable Name name, List<ChainLine> lines, Scope scope) {}

  PartsChecker(ChainChecker whole) {
    this.whole = whole;
    exprs = whole.exprs;
    scope = whole.scope;
    own = new Body(null, whole.chain.lines(), scope);
  }

  static boolean isNeeded(Statement.Chain chain) {
    return chain.lines().stream().anyMatch(line -> partName(line) != null);
  }

  private static Expr.@Nullable Name partName(ChainLine line) {
    if (line instanceof ChainLine.Part part) {
      return part.name();
    }
    return line instanceof ChainLine.WrittenPart part ? part.name() : null;
  }

  ChainChecker.Checked check() {
    List<ChainDefinition.Parameter> parameters = whole.parameters();
    reserve(own);
    for (String name : List.of(StatesChecker.WHOLE, "step")) {
      scope.own().putIfAbsent(name, notYet(name));
    }
    var action = new ActionChecker(exprs, scope, own.lines);
    lets.removeIf(this::definesConstant);
    exprs.errors.all(own.lines, this::declare);
    Term state = whole.declareState(variables);
    declareAction(action);
    lets.forEach(this::forbidEarlyUse);
    lets.forEach(this::define);
    List<Composition.Part> checked =
        exprs.errors.attempt(() -> exprs.errors.all(parts, Declared::check));
    var list = new Variable("states", new Type.ListOf(state.type()));
    var rules =
        new RuleChecker(exprs, scope, whole.time, variables, state, whole.step, others(variables));
    boolean sound =
        exprs.errors.passes(() -> exprs.errors.all(own.lines, line -> ofWhole(line, rules)));
    ChainDefinition.Dynamics dynamics = rules.dynamics();
    Map<String, Term> members = whole.members(list, rules.emission());
    Type.Chain type =
        whole.type(state, parameters, members, usesStep || dynamics.usesStep(), events);
    if (checked == null || !sound) {
      return new ChainChecker.Checked(type, null);
    }
    Expr.Name name = whole.chain.name();
    var states =
        new ChainDefinition.States(name.span(), variables, state, list, Term.TRUE, List.of(), true);
    var definition =
        new ChainDefinition(
            name.span(),
            name.text(),
            whole.time,
            parameters,
            whole.constants,
            states,
            dynamics,
            members,
            null,
            new Composition(checked, together));
    return new ChainChecker.Checked(type, exprs.errors.attempt(() -> action.addedTo(definition)));
  }

  /** Declares the action, if there is one, after those of the chain's lets that it may read. */
  private void declareAction(ActionChecker action) {
    List<ChainLine.Let> early = new ArrayList<>();
    lets.stream().filter(let -> let.owner.name == null).forEach(let -> early.add(let.line));
    whole.varying.addAll(
        action.declare(
            early,
            (line, value) -> {
              lets.removeIf(let -> let.line.equals(line));
              scope.own().remove(line.name().text());
              whole.define(line, value);
            }));
  }

  /** Finds the {@code let}s and the events, and keeps the names of parts and variables from use. */
  private void reserve(Body body) {
    events.addAll(ChainChecker.events(body.lines));
    for (ChainLine line : body.lines) {
      Expr.Name part = partName(line);
      if (part != null && scope.own().putIfAbsent(part.text(), notYet(part.text())) != null) {
        throw ChainChecker.declaredTwice(part);
      }
      if (line instanceof ChainLine.Let let) {
        lets.add(new Let(let, body));
      } else if (line instanceof ChainLine.States states) {
        reserveVariables(states);
      } else if (line instanceof ChainLine.WrittenPart written) {
        var inner = new Body(written.name(), written.lines(), scope.inner(Scope.Level.CHAIN));
        bodies.put(written.name().text(), inner);
        reserve(inner);
      } else if (line instanceof ChainLine.Broken) {
        throw new ErrorCollector.Abandoned();
      }
    }
  }

  private void reserveVariables(ChainLine.States line) {
    for (String name : StatesChecker.variableNames(line)) {
      if (scope.own().putIfAbsent(name, notYet(name)) != null) {
        throw ChainChecker.declaredTwice(new Expr.Name(line.span(), name));
      }
    }
  }

  private static NameBinding notYet(String name) {
    return new NameBinding.Forbidden(
        "which parts and states there are cannot depend on `" + name + "`",
        "read it only in a rule, in a later `let`, or in a real argument of a chain");
  }

  /** Defines a {@code let} now if it needs no state, so that the parts can be declared with it. */
  private boolean definesConstant(Let let) {
    Term value = exprs.errors.trial(() -> exprs.check(let.line.value(), let.owner.scope)).term();
    String name = let.line.name().text();
    if (value != null) {
      define(let, value);
    } else if (scope.own().putIfAbsent(name, notYet(name)) != null) {
      throw ChainChecker.declaredTwice(let.line.name());
    }
    return value != null;
  }

  private void forbidEarlyUse(Let let) {
    String name = let.line.name().text();
    scope
        .own()
        .put(
            name,
            new NameBinding.Forbidden(
                "here `" + name + "` is the chain's own `let`, which is not defined yet",
                "a `let` reads only earlier ones; if a part's state of that name is meant, rename"
                    + " the `let`"));
  }

  private void define(Let let) {
    Term value =
        exprs.errors.attempt(
            () -> Terms.limited(exprs.check(let.line.value(), let.owner.scope), let.line.span()));
    scope.own().remove(let.line.name().text());
    define(let, value);
  }

  private void define(Let let, @Nullable Term value) {
    whole.define(let.line, value);
    String name = let.line.name().text();
    if (let.owner.name != null) {
      scope.declare(
          let.owner.name.text() + "." + name, Objects.requireNonNull(scope.own().get(name)));
    }
  }

  private ChainLine declare(ChainLine line) {
    if (line instanceof ChainLine.Part part) {
      declareInstances(part);
    } else if (line instanceof ChainLine.WrittenPart part) {
      declareWritten(Objects.requireNonNull(bodies.get(part.name().text())));
    } else if (line instanceof ChainLine.States states && states.equals(statesLine(own))) {
      if (StatesChecker.variableNames(states).isEmpty()) {
        throw new ScriptError(
            states.span(),
            "beside parts, the chain's own states need a name",
            "write them as in `states x in 0..K` or `states mode in {up, down}`");
      }
      declareWritten(own);
    }
    return line;
  }

  private void declareInstances(ChainLine.Part line) {
    var checker = new InstancesChecker(exprs, scope, whole.time, line);
    variables.add(new ChainDefinition.StateVariable(checker.state(), null));
    events.addAll(checker.events());
    for (Variable column : checker.columns()) {
      whole.varying.add(column);
      scope.declare(column.name(), new NameBinding.Bound(column.read(), Type.Kind.STATE_FUNCTION));
    }
    parts.add(
        () -> {
          Composition.Instances part = checker.check(whole.varying);
          usesStep |= checker.usesStep() || Terms.mentions(part.chains(), List.of(whole.step));
          return part;
        });
  }

  private ChainLine.States statesLine(Body body) {
    List<ChainLine.States> found =
        body.lines.stream()
            .filter(ChainLine.States.class::isInstance)
            .map(ChainLine.States.class::cast)
            .toList();
    if (found.size() > 1) {
      throw new ScriptError(
          found.get(1).span(),
          "a chain or a part has only one `states` line",
          "put all its variables on one, as in `states x in 0..K, y in 0..K`");
    }
    if (found.isEmpty()) {
      Expr.Name name = Objects.requireNonNull(body.name);
      throw new ScriptError(
          name.span(),
          "the part `" + name.text() + "` does not say what its states are",
          "add a line such as `states up, down` or `states i in 0..N`");
    }
    return found.get(0);
  }

  private void declareWritten(Body body) {
    ChainLine.States line = statesLine(body);
    List<ChainDefinition.StateVariable> declared = new StatesChecker(exprs, scope).check(line);
    Expr.Name name = body.name;
    boolean unnamed = StatesChecker.variableNames(line).isEmpty();
    List<ChainDefinition.StateVariable> mine =
        name != null && unnamed
            ? List.of(
                new ChainDefinition.StateVariable(
                    new Variable(name.text(), declared.get(0).variable().type()),
                    declared.get(0).domain()))
            : declared;
    variables.addAll(mine);

    Term state =
        NamedStates.whole(line.span(), Lists.mapped(mine, ChainDefinition.StateVariable::variable));
    var list = new Variable("states", new Type.ListOf(state.type()));
    if (name != null) {
      body.scope.declare(
          StatesChecker.WHOLE, new NameBinding.Bound(state, Type.Kind.STATE_VARIABLE));
      body.scope.declare("states", new NameBinding.Bound(list.read()));
    }
    if (name != null && !unnamed) {
      scope.declare(name.text(), new NameBinding.Bound(state, Type.Kind.STATE_FUNCTION));
      for (ChainDefinition.StateVariable each : mine) {
        Variable variable = each.variable();
        scope.declare(
            name.text() + "." + variable.name(),
            new NameBinding.Bound(variable.read(), Type.Kind.STATE_FUNCTION));
      }
    }
    var states =
        new ChainDefinition.States(line.span(), mine, state, list, Term.TRUE, List.of(), false);
    parts.add(() -> written(body, line, states));
  }

  /** The variables that change as the chain moves, less some of them and the step. */
  private List<Variable> others(List<ChainDefinition.StateVariable> mine) {
    List<Variable> others = new ArrayList<>(whole.varying);
    others.remove(whole.step);
    others.removeAll(Lists.mapped(mine, ChainDefinition.StateVariable::variable));
    return others;
  }

  private Composition.Part written(
      Body body, ChainLine.States line, ChainDefinition.States states) {
    List<Variable> others = others(states.variables());
    var rules =
        new RuleChecker(
            exprs, body.scope, whole.time, states.variables(), states.state(), whole.step, others);
    Expr condition = line.where();
    Term where = condition == null ? Term.TRUE : rules.fixedInTime(condition);
    if (Terms.mentions(where, others)) {
      throw new ScriptError(
          line.span(),
          "this `where` reads another part, but can restrict only the variables on its line",
          "put the condition in the rules, with `when`");
    }
    List<ChainLine> lines = new ArrayList<>(body.lines);
    lines.removeIf(each -> body.name == null && !isAboutMoves(each));
    exprs.errors.all(lines, each -> rules.add(allowedInPart(each)));
    ChainDefinition.Dynamics dynamics = rules.dynamics();
    usesStep |= dynamics.usesStep();
    Expr.Name name = body.name == null ? whole.chain.name() : body.name;
    var started =
        new ChainDefinition.States(
            line.span(),
            states.variables(),
            states.state(),
            states.list(),
            where,
            rules.start(),
            rules.reachableOnly());
    return new Composition.Written(
        new ChainDefinition(
            name.span(),
            name.text(),
            whole.time,
            List.of(),
            List.of(),
            started,
            dynamics,
            Map.of()),
        body.name == null);
  }

  /** Whether a line says how some variables start or move. */
  private static boolean isAboutMoves(ChainLine line) {
    return line instanceof ChainLine.Rule
        || line instanceof ChainLine.BirthDeath
        || line instanceof ChainLine.Matrix
        || line instanceof ChainLine.Scaling
        || line instanceof ChainLine.Start
        || line instanceof ChainLine.Reachable;
  }

  private static ChainLine allowedInPart(ChainLine line) {
    if (partName(line) != null || line instanceof ChainLine.Together) {
      throw new ScriptError(
          line.span(),
          "a part that is written in place has no parts of its own",
          "declare it as a chain, and write `part a = CHAIN`");
    }
    if (line instanceof ChainLine.Emit
        || line instanceof ChainLine.Sampler
        || line instanceof ChainLine.Action) {
      throw new ScriptError(
          line.span(),
          "this line is about a whole chain, so it cannot stand in a part",
          "move it out of the part");
    }
    return line;
  }

  /** Types a line if it is about the whole chain. */
  private ChainLine ofWhole(ChainLine line, RuleChecker rules) {
    if (line instanceof ChainLine.Absorbing || line instanceof ChainLine.Emit) {
      rules.add(line);
    } else if (line instanceof ChainLine.Together listed) {
      exprs.errors.all(listed.events(), this::synchronise);
    } else if (line instanceof ChainLine.Sampler) {
      throw new ScriptError(
          line.span(),
          "a chain with parts cannot be a sampler",
          "write its variables on one `states` line");
    } else if (isAboutMoves(line)
        && own.lines.stream().noneMatch(ChainLine.States.class::isInstance)) {
      throw new ScriptError(
          line.span(),
          "this line is about the chain's own variables, but it has only parts",
          line instanceof ChainLine.Start || line instanceof ChainLine.Reachable
              ? "the chain starts where its parts start; to ask from another state, give the query"
                  + " a `from`"
              : "move the line into a part, or add a line such as `states x in 0..K`");
    }
    return line;
  }

  private Expr.Name synchronise(Expr.Name event) {
    if (whole.time == TimeKind.DISCRETE) {
      throw new ScriptError(
          event.span(),
          "in discrete time all the parts step at once, so `together` has nothing to add",
          "remove the line, or declare a `continuous chain`");
    }
    if (!events.contains(event.text())) {
      String otherwise =
          events.isEmpty()
              ? "name a rule's moves, as in `on " + event.text() + ": RULE`"
              : "the events are " + Words.list(events, "and");
      throw new ScriptError(
          event.span(),
          "no part has an event named `" + event.text() + "`",
          Words.suggest(event.text(), events, otherwise));
    }
    together.put(event.text(), event.span());
    return event;
  }
}
