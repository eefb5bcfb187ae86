package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Coercion;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Composition;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.PartArguments;
import dev.mkv.lang.check.PartNames;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.ConstantFolder;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.Evaluator;
import dev.mkv.lang.eval.StateLayout;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts the parts of a chain together, at known parameters, into one declaration with ordinary and
 * joint commands. Each variable of each part becomes a variable of its own, and a {@link
 * StateLayout} groups these into the state that a script sees.
 */
final class PartAssembly {
  private static final int MAX_PARTS = 10_000;

  /** The most states that the start may give a chance. */
  private static final int MAX_STARTS = 1 << 20;

  final Model model;
  final Evaluator evaluator;
  final Env env;
  private final ChainDefinition declared;

  /** The parameters that vary, if this chain is itself a part. */
  private final Collection<Variable> outer;

  private final List<Component> components = new ArrayList<>();
  private final List<StateSpace.Axis> axes = new ArrayList<>();
  private final List<StateLayout> layouts = new ArrayList<>();
  private final List<Term> absorbing = new ArrayList<>();
  private final List<Term> conditions = new ArrayList<>();
  private final List<Term> counted = new ArrayList<>();

  /** What the variables that stand for parts, their names and their arguments mean. */
  private final Map<Variable, Term> meanings = new HashMap<>();

  /** The arguments that read the state. */
  private final Map<Variable, Term.Argument> arguments = new LinkedHashMap<>();

  private boolean needsStart;
  private boolean usesStep;
  private int decimals;

  /** A part or a list of parts, with the terms that its names stand for. */
  private record Placed(StateLayout layout, Term state, Map<String, Term> columns) {}

  PartAssembly(Model model, ChainDefinition declared, Env env, Collection<Variable> outer) {
    this.model = model;
    this.declared = declared;
    this.env = env;
    this.outer = outer;
    evaluator = model.workspace.evaluator();
    for (Composition.Part part : declared.composition().parts()) {
      if (part instanceof Composition.Instances instances) {
        addInstances(instances);
      } else {
        addWritten((Composition.Written) part);
      }
    }
    resolveArguments();
  }

  static void requireFew(int parts, Span span) {
    if (parts > MAX_PARTS) {
      throw new ScriptError(
          span,
          "there are more than " + Words.count(MAX_PARTS, "part") + ", which is the limit",
          "hold alike parts as counts, with `copies(CHAIN, n)`");
    }
  }

  Variable step() {
    return declared.dynamics().step();
  }

  /** A term that stands for an argument which reads the state, until all parts are known. */
  Term argument(Variable parameter, Term value, Span span) {
    var variable = new Variable(parameter.name(), parameter.type());
    arguments.put(variable, new Term.Argument(span, value));
    usesStep |= Terms.mentions(value, List.of(step()));
    return variable.read();
  }

  /** The variables of the declaration that stand for states and for the names of parts. */
  private Set<Variable> varying() {
    Set<Variable> varying = new HashSet<>(outer);
    varying.add(step());
    if (declared.decision() != null) {
      varying.add(declared.decision().action());
    }
    declared.states().variables().forEach(each -> varying.add(each.variable()));
    for (Composition.Part part : declared.composition().parts()) {
      if (part instanceof Composition.Instances instances) {
        varying.addAll(instances.columns().values());
      }
    }
    return varying;
  }

  private void addWritten(Composition.Written part) {
    ChainRules rules = PartMatrix.lower(model, part.body(), env, varying());
    for (int k = 0; k < rules.space.axes().size(); k++) {
      layouts.add(new StateLayout.One(axes.size() + k));
    }
    Component component =
        Component.of(
            rules, rules.space.axes(), axes.size(), term -> FixedTerms.closed(term, rules.env));
    // The chain's own rules have no absorbing states, but must not be cut short by those of its
    // parts.
    add(
        component,
        rules,
        part.isOwn() ? Component.not(component.moves().guard()) : component.absorbing());
    conditions.add(component.where());
  }

  private void addInstances(Composition.Instances line) {
    PartArguments.requireRealOnly(line.chains(), varying(), line.span());
    Map<String, Type> columns = new HashMap<>();
    line.columns().forEach((name, column) -> columns.put(name, column.type()));
    Placed placed;
    try {
      placed =
          place(
              line.chains(),
              new Place(line.span(), line.state().name(), line.state().type(), columns, 0));
    } catch (Failure failure) {
      throw new ScriptError(line.span(), failure);
    }
    layouts.add(placed.layout);
    meanings.put(line.state(), placed.state);
    line.columns()
        .forEach(
            (name, column) ->
                meanings.put(column, Objects.requireNonNull(placed.columns.get(name))));
  }

  /** Where a part lies in the lists of its line, with the types of its state and its columns. */
  private record Place(Span span, String name, Type state, Map<String, Type> columns, int depth) {
    Place item(int position) {
      Map<String, Type> inner = new HashMap<>(columns);
      inner.remove(PartNames.positions(depth));
      inner.replaceAll((column, type) -> ((Type.ListOf) type).element());
      return new Place(
          span, name + "[" + position + "]", ((Type.ListOf) state).element(), inner, depth + 1);
    }
  }

  private Placed place(Term chains, Place place) {
    model.workspace.settings().monitor().progress("reading the rules", Double.NaN);
    if (chains.type() instanceof Type.ListOf) {
      return placeList(Objects.requireNonNull(FixedTerms.items(chains, evaluator, env)), place);
    }
    return chains.type() instanceof Type.Tuple
        ? placeCopies(FixedTerms.chosen(chains, evaluator, env), place)
        : placeOne(chains, place);
  }

  private Placed placeList(List<Term> items, Place place) {
    List<Placed> parts = new ArrayList<>();
    for (Term item : items) {
      parts.add(place(item, place.item(parts.size())));
    }
    Map<String, Term> columns = new HashMap<>();
    place.columns.forEach(
        (name, type) ->
            columns.put(
                name,
                name.equals(PartNames.positions(place.depth))
                    ? new Term.Constant(type, Value.of(new IntRange(0, parts.size() - 1L, 1)))
                    : new Term.Primitive(
                        place.span,
                        type,
                        Operator.PARTS,
                        Lists.mapped(
                            parts, part -> Objects.requireNonNull(part.columns.get(name))))));
    return new Placed(
        new StateLayout.Listed(Lists.mapped(parts, Placed::layout)),
        new Term.Primitive(
            place.span, place.state, Operator.PARTS, Lists.mapped(parts, Placed::state)),
        columns);
  }

  private Placed placeOne(Term chain, Place place) {
    var instance = new PartInstance(this, chain, place.span);
    ChainRules rules = instance.rules;
    UnaryOperator<Term> rename = term -> instance.inWhole(term, rules.env);
    Component component = Component.of(rules, instance.rename(place.name), axes.size(), rename);
    add(component, rules, component.absorbing());
    conditions.add(component.where());
    Map<String, Term> columns = new HashMap<>();
    place.columns.forEach(
        (name, type) ->
            columns.put(
                name,
                Coercion.to(
                    type,
                    rename.apply(Objects.requireNonNull(rules.definition.members().get(name))),
                    place.span)));
    return new Placed(component.layout(), component.state(), columns);
  }

  private Placed placeCopies(Term pair, Place place) {
    var instance = new PartInstance(this, Terms.component(place.span, pair, 0), place.span);
    Type state =
        ((Type.ListOf) Objects.requireNonNull(place.columns.get(PartNames.COPY_STATES))).element();
    var copies = new Copies(instance, state, place.name, axes.size(), place.span);
    Component component =
        copies.component(evaluator.evaluate(Terms.component(place.span, pair, 1), env).asLong());
    add(component, instance.rules, component.absorbing());
    counted.add(component.where());
    return new Placed(
        component.layout(),
        component.state(),
        Map.of(PartNames.COPY_STATES, copies.states, PartNames.COUNTS, copies.counts.read()));
  }

  private void add(Component component, ChainRules rules, Term stopped) {
    components.add(component);
    requireFew(components.size(), declared.span());
    axes.addAll(component.axes());
    absorbing.add(stopped);
    needsStart |= rules.definition.states().reachableOnly();
    usesStep |= rules.dynamics.usesStep();
    decimals = Math.max(decimals, rules.dynamics.decimals());
  }

  /** Writes out the arguments that read the state, which may also read each other. */
  private void resolveArguments() {
    Set<Variable> open = varying();
    open.addAll(arguments.keySet());
    axes.forEach(axis -> open.add(axis.variable()));
    var folder = new ConstantFolder(evaluator, env, open);
    Map<Variable, Term> resolved = new HashMap<>();
    arguments.keySet().forEach(argument -> resolve(argument, folder, resolved, new HashSet<>()));
    meanings.replaceAll((variable, term) -> Terms.substitute(term, resolved));
    meanings.putAll(resolved);
  }

  private void resolve(
      Variable variable, ConstantFolder folder, Map<Variable, Term> resolved, Set<Variable> begun) {
    Term.Argument argument = arguments.get(variable);
    if (argument == null || resolved.containsKey(variable)) {
      return;
    }
    if (!begun.add(variable)) {
      throw new ScriptError(
          argument.span(),
          "the argument `" + variable.name() + "` is defined in terms of itself",
          "let it read the parts' states, and not a parameter or a `let` that follows from it");
    }
    Term value = folder.fold(Terms.substitute(argument.term(), meanings));
    Terms.free(value).forEach(other -> resolve(other, folder, resolved, begun));
    resolved.put(variable, Terms.limited(Terms.substitute(value, resolved), argument.span()));
  }

  private Term meaning(Term term) {
    return Terms.substitute(term, meanings);
  }

  StateSpace space() {
    List<String> names =
        Lists.mapped(declared.states().variables(), each -> each.variable().name());
    return StateSpace.ofParts(axes, StateLayout.of(layouts, names), names);
  }

  /** The chain with no parts that moves in the same way. It has its start from {@link #start}. */
  ChainDefinition definition() {
    ChainDefinition.States written = declared.states();
    boolean starts = components.stream().allMatch(component -> component.start() != null);
    List<Term> where = new ArrayList<>(conditions);
    // Moves keep the number of copies, so with a start it needs no test.
    where.addAll(starts ? List.of() : counted);
    where.removeIf(Terms::isTrue);
    var states =
        new ChainDefinition.States(
            written.span(),
            written.variables(),
            meaning(written.state()),
            written.list(),
            Terms.allOf(where),
            List.of(),
            starts);
    Map<String, Term> members = new LinkedHashMap<>(declared.members());
    members.replaceAll((name, term) -> meaning(term));
    return new ChainDefinition(
        declared.span(),
        declared.name(),
        declared.time(),
        declared.parameters(),
        declared.constants(),
        states,
        dynamics(),
        members,
        decision(),
        Composition.NONE);
  }

  private ChainDefinition.@Nullable Decision decision() {
    ChainDefinition.Decision written = declared.decision();
    if (written == null) {
      return null;
    }
    Term collection = written.collection();
    return new ChainDefinition.Decision(
        written.span(),
        written.action(),
        collection == null ? null : meaning(collection),
        meaning(written.where()));
  }

  private ChainDefinition.Dynamics dynamics() {
    List<Command> rules = new ArrayList<>();
    List<JointCommand> joints = new ArrayList<>();
    if (declared.time() == TimeKind.DISCRETE) {
      addStep(joints);
    } else {
      addMoves(rules, joints);
    }
    List<Term.Argument> stops =
        new ArrayList<>(
            Lists.mapped(
                declared.dynamics().absorbing(),
                each -> new Term.Argument(each.span(), meaning(each.term()))));
    if (!absorbing.contains(Term.FALSE)) {
      stops.add(new Term.Argument(declared.span(), meaning(Terms.allOf(absorbing))));
    }
    UnaryOperator<Command> resolved = command -> command.map(this::meaning);
    return new ChainDefinition.Dynamics(
        stops,
        Lists.mapped(rules, resolved),
        Lists.mapped(joints, joint -> joint.mapCommands(resolved)),
        null,
        ChainDefinition.Scaling.NONE,
        decimals,
        false,
        false,
        step(),
        usesStep || declared.dynamics().usesStep(),
        null);
  }

  private void addStep(List<JointCommand> joints) {
    List<JointCommand.Part> parts = new ArrayList<>();
    for (Component component : components) {
      List<JointCommand> inner = component.moves().joints();
      boolean stepsItself = !inner.isEmpty() && inner.get(0).isStep();
      parts.addAll(stepsItself ? inner.get(0).parts() : List.of(component.moves()));
    }
    if (!parts.isEmpty()) {
      joints.add(new JointCommand(declared.span(), null, parts));
    }
  }

  private void addMoves(List<Command> rules, List<JointCommand> joints) {
    Map<String, Span> together = declared.composition().together();
    for (Component component : components) {
      component.moves().commands().stream()
          .filter(rule -> !together.containsKey(Component.name(rule.event())))
          .forEach(rules::add);
      component.moves().joints().stream()
          .filter(joint -> !together.containsKey(Component.name(joint.event())))
          .forEach(joints::add);
    }
    together.forEach(
        (event, span) -> {
          List<JointCommand.Part> parts = new ArrayList<>();
          components.forEach(
              component -> parts.addAll(component.shares().getOrDefault(event, List.of())));
          if (!parts.isEmpty()) {
            joints.add(new JointCommand(span, new Command.Event(event), parts));
          }
        });
  }

  /** The parts start independently. The chain has no start unless each of them has one. */
  @Nullable SparseDistribution start() {
    List<SparseDistribution> starts = new ArrayList<>();
    double size = 1;
    for (Component component : components) {
      SparseDistribution start = component.start();
      if (start == null && needsStart) {
        throw new ScriptError(
            component.span(),
            "this part has no start, but another part of "
                + declared.name()
                + " has only the states that a start reaches",
            "add a `start` line to it");
      }
      if (start == null) {
        return null;
      }
      starts.add(start);
      size *= start.size();
    }
    if (size > MAX_STARTS) {
      throw new ScriptError(
          declared.span(),
          "the parts can start in more than "
              + Words.count(MAX_STARTS, "way")
              + ", too many to list",
          "start each part in one state, and let its first move be the random one");
    }
    List<long[]> states = List.of(new long[space().packing().cells()]);
    List<Real> weights = List.of(Rational.ONE);
    int cell = 0;
    for (SparseDistribution start : starts) {
      List<long[]> longer = new ArrayList<>();
      List<Real> products = new ArrayList<>();
      for (int k = 0; k < states.size() * start.size(); k++) {
        long[] own = start.states().get(k % start.size());
        long[] state = states.get(k / start.size()).clone();
        System.arraycopy(own, 0, state, cell, own.length);
        longer.add(state);
        products.add(weights.get(k / start.size()).times(start.weights().get(k % start.size())));
      }
      cell += start.states().get(0).length;
      states = longer;
      weights = products;
    }
    return new SparseDistribution(states, weights);
  }
}
