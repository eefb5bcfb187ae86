package dev.mkv.model.rules;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Composition;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.TypedStatement;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Unknown;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One declared chain as a part of another. Its fixed arguments are worked out, and those that read
 * the whole chain's state are left open while its rules are lowered.
 */
final class PartInstance {
  final ChainRules rules;

  /**
   * The terms of the whole chain that its open parameters, its constants and its step stand for.
   */
  private final Map<Variable, Term> open = new LinkedHashMap<>();

  private final PartAssembly whole;
  private final Span span;
  private final Map<String, Term> arguments = new HashMap<>();

  /** Takes a term whose value is a chain, and the place of the part's expression. */
  PartInstance(PartAssembly whole, Term chain, Span span) {
    this.whole = whole;
    this.span = span;
    PartSource source = source(chain);
    ChainDefinition definition = source.definition();
    Env env = source.script();
    for (ChainDefinition.Parameter parameter : definition.parameters()) {
      env = withParameter(source, parameter, env);
    }
    for (TypedStatement.Define constant : definition.constants()) {
      env = with(constant.variable(), constant.value(), env);
    }
    open.keySet().forEach(variable -> requireWeightsOnly(definition, variable));
    var bare =
        new ChainDefinition(
            definition.span(),
            definition.name(),
            definition.time(),
            List.of(),
            List.of(),
            definition.states(),
            definition.dynamics(),
            definition.members(),
            null,
            definition.composition());
    rules = PartMatrix.lower(whole.model, bare, env, open.keySet());
    open.put(definition.dynamics().step(), whole.step().read());
  }

  /** The variables that its lowered rules read beside those of its state. */
  Set<Variable> open() {
    return open.keySet();
  }

  /** One of its terms as a term of the whole chain, given the values that are known. */
  Term inWhole(Term term, Env env) {
    return Terms.substitute(FixedTerms.closed(term, env), open);
  }

  /** Gives it variables of its own, and returns them. */
  List<StateSpace.Axis> rename(String part) {
    List<StateSpace.Axis> axes = new ArrayList<>();
    for (StateSpace.Axis axis : rules.space.axes()) {
      Variable own = axis.variable();
      boolean isState = rules.commands.state().equals(own.read());
      var renamed = new Variable(isState ? part : part + "." + own.name(), own.type());
      open.put(own, renamed.read());
      axes.add(new StateSpace.Axis(renamed, axis.domain(), axis.firstCell(), axis.shape()));
    }
    return axes;
  }

  /** Finds the family, and on the way its arguments. */
  private PartSource source(Term written) {
    Term chain = FixedTerms.chosen(written, whole.evaluator, whole.env);
    if (chain instanceof Term.Primitive member && member.operator() == Operator.MEMBER) {
      Term given = member.operands().get(1);
      List<String> names = ((Type.Fields) given.type()).names();
      for (int k = 0; k < names.size(); k++) {
        arguments.putIfAbsent(names.get(k), ((Term.Primitive) given).operands().get(k));
      }
      return source(member.operands().get(0));
    }
    Value value = whole.evaluator.evaluate(chain, whole.env);
    return value instanceof PartSource source && source.definition().dynamics().sampler() == null
        ? source
        : new ListedPart((Model) value, (Type.Chain) written.type(), arguments, whole, span);
  }

  private Env withParameter(PartSource source, ChainDefinition.Parameter parameter, Env env) {
    Variable variable = parameter.variable();
    Term argument = arguments.get(variable.name());
    if (argument != null && FixedTerms.varies(argument, whole.env)) {
      open.put(variable, whole.argument(variable, argument, span));
      return env;
    }
    Value value =
        argument != null
            ? whole.evaluator.evaluate(argument, whole.env)
            : source.given().get(variable.name());
    Term term = value == null ? parameter.byDefault() : new Term.Constant(variable.type(), value);
    if (term == null || value == Unknown.PARAMETER) {
      String name = variable.name();
      throw new ScriptError(
          span,
          "this part has no value for `" + name + "`",
          "add `" + name + " = ...`; to leave it unknown, pass it a parameter of the whole chain");
    }
    return with(variable, term, env);
  }

  private Env with(Variable variable, Term value, Env env) {
    if (Terms.mentions(value, open.keySet())) {
      open.put(variable, inWhole(value, env));
      return env;
    }
    return env.with(variable, whole.evaluator.evaluate(value, env), value);
  }

  private void requireWeightsOnly(ChainDefinition definition, Variable variable) {
    ChainDefinition.States states = definition.states();
    List<Term> shape = new ArrayList<>(List.of(states.where()));
    states.variables().stream()
        .map(ChainDefinition.StateVariable::domain)
        .filter(Objects::nonNull)
        .forEach(shape::add);
    refuseIn(shape, variable, states.span(), "decides which states the part has");
    for (Command.Branch branch : states.start()) {
      refuseIn(
          Command.always(branch.span(), null, List.of(branch)).terms(),
          variable,
          branch.span(),
          "enters the part's start");
    }
    ChainDefinition.Dynamics dynamics = definition.dynamics();
    for (Term.Argument absorbing : dynamics.absorbing()) {
      refuseIn(
          List.of(absorbing.term()), variable, absorbing.span(), "decides where the part stops");
    }
    List<Command> commands = new ArrayList<>(dynamics.rules());
    dynamics.joints().forEach(joint -> commands.addAll(joint.commands()));
    for (Command command : commands) {
      refuseIn(
          command.withBranches(List.of()).terms(),
          variable,
          command.span(),
          "decides where a rule applies");
      command
          .branches()
          .forEach(
              branch ->
                  refuseIn(
                      targetTerms(branch), variable, branch.span(), "decides where a move leads"));
    }
    for (Composition.Part part : definition.composition().parts()) {
      if (part instanceof Composition.Written written) {
        requireWeightsOnly(written.body(), variable);
      }
    }
  }

  /** The terms of a branch, less its weight and the laws that it draws from. */
  private static List<Term> targetTerms(Command.Branch branch) {
    List<Term> terms = new ArrayList<>();
    for (Term.Loop loop : branch.loops()) {
      terms.add(loop.filter());
      if (!loop.weighted()) {
        terms.add(loop.source());
      }
    }
    for (Command.Update update : branch.updates()) {
      terms.addAll(update.path());
      terms.add(update.value());
    }
    return terms;
  }

  private void refuseIn(List<Term> terms, Variable variable, Span place, String role) {
    if (terms.stream().anyMatch(term -> Terms.mentions(term, List.of(variable)))) {
      throw new ScriptError(
              span,
              "`"
                  + variable.name()
                  + "` changes as the whole chain moves, so it may enter only the part's weights,"
                  + " but it "
                  + role,
              "let it make a weight 0 instead, or write the part in place, as `part a { ... }`")
          .withNote(place, "it is read here");
    }
  }
}
