package dev.mkv.model.rules;

import dev.mkv.base.Words;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Operator;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.SetValue;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.TimeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A finite chain that has no rules to read, such as a derived or a loaded one, declared anew with a
 * command for each of its rows so that it can be a part.
 */
final class ListedPart implements PartSource {
  private static final int MAX_STATES = 2000;

  private final Model chain;
  private final Span span;
  private final Variable state;
  private final ChainDefinition definition;

  ListedPart(
      Model family, Type.Chain type, Map<String, Term> arguments, PartAssembly whole, Span span) {
    this.span = span;
    List<String> names = List.copyOf(arguments.keySet());
    if (arguments.values().stream().anyMatch(argument -> FixedTerms.varies(argument, whole.env))) {
      throw new ScriptError(
          span,
          "the arguments of a sampler cannot read the state of the whole chain",
          "give it fixed arguments");
    }
    chain =
        (Model)
            family.member(
                new RecordValue(
                    names,
                    Lists.mapped(
                        names,
                        name ->
                            whole.evaluator.evaluate(
                                Objects.requireNonNull(arguments.get(name)), whole.env))));
    if (chain.isInfinite() || chain.size() > MAX_STATES) {
      throw new ScriptError(
          span,
          "a derived, loaded or sampled chain can be a part only if it has at most "
              + Words.count(MAX_STATES, "state"),
          "declare the part with rules of its own");
    }
    state = new Variable("state", type.state());
    var values =
        new Term.Constant(
            new Type.ListOf(type.state()), Value.of(List.copyOf(chain.stateValues())));
    var states =
        new ChainDefinition.States(
            span,
            List.of(new ChainDefinition.StateVariable(state, values)),
            state.read(),
            new Variable("states", values.type()),
            Term.TRUE,
            chain.start().map(this::branches).orElse(List.of()),
            false);
    List<Command> rules = new ArrayList<>();
    List<Value> stops = new ArrayList<>();
    chain.everyRow();
    values.value().items().forEach(value -> addRow(value, rules, stops));
    var absorbing =
        new Term.Argument(
            span, new Term.Constant(new Type.SetOf(type.state()), new SetValue(stops)));
    var step = new Variable("step", Type.INT);
    var dynamics =
        new ChainDefinition.Dynamics(
            List.of(absorbing),
            rules,
            List.of(),
            null,
            ChainDefinition.Scaling.NONE,
            0,
            false,
            false,
            step,
            false,
            null);
    definition =
        new ChainDefinition(
            span,
            chain.title(),
            chain.time(),
            List.of(),
            List.of(),
            states,
            dynamics,
            members(type, values));
  }

  private void addRow(Value value, List<Command> rules, List<Value> stops) {
    ExactRow row = chain.row(chain.valuationOf(value));
    List<Command.Branch> branches = new ArrayList<>(branches(row.moves()));
    if (branches.isEmpty()) {
      stops.add(value);
    } else if (chain.time() == TimeKind.DISCRETE) {
      branches.add(new Command.Branch(span, List.of(), List.of(), Term.real(row.stay())));
    }
    rules.add(new Command(span, null, new Term.Constant(state.type(), value), Term.TRUE, branches));
  }

  private List<Command.Branch> branches(SparseDistribution law) {
    return List.copyOf(
        Lists.lazy(
            law.size(),
            k -> {
              var target =
                  new Term.Constant(state.type(), chain.space().state(law.states().get(k)));
              return new Command.Branch(
                  span,
                  List.of(),
                  List.of(new Command.Update(0, target)),
                  Term.real(law.weights().get(k)));
            }));
  }

  /** The chain's names, in which each of its variables is looked up by the state. */
  private Map<String, Term> members(Type.Chain type, Term.Constant values) {
    Term position = Term.Primitive.of(span, Type.INT, Operator.COUNTED_STATE, values, state.read());
    Map<Variable, Term> variables = new HashMap<>();
    for (StateSpace.Axis axis : chain.space().axes()) {
      Type each = axis.variable().type();
      var column =
          new Term.Constant(
              new Type.ListOf(each),
              Value.of(
                  Lists.mapped(
                      values.value().items(), value -> axis.value(chain.valuationOf(value)))));
      variables.put(
          axis.variable(), Term.Primitive.of(span, each, Operator.INDEX, column, position));
    }
    Map<String, Term> members = new HashMap<>();
    type.members()
        .keySet()
        .forEach(
            name ->
                members.put(
                    name,
                    Terms.substitute(
                        FixedTerms.closed(chain.meaning(name), chain.env()), variables)));
    return members;
  }

  @Override
  public ChainDefinition definition() {
    return definition;
  }

  @Override
  public Env script() {
    return chain.env();
  }

  @Override
  public Map<String, Value> given() {
    return Map.of();
  }
}
