package dev.mkv.library.properties;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.prism.OpenConstant;
import dev.mkv.lang.prism.PrismChain;
import dev.mkv.lang.syntax.Span;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.RecordValue;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.StateFunction;
import dev.mkv.model.Workspace;
import dev.mkv.model.decision.NumberedProcess;
import dev.mkv.model.declared.DecisionProcess;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.query.Planner;
import dev.mkv.query.Question;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A PRISM model at values of its constants and of those of its properties, in one arithmetic. */
public final class BoundModel {
  /**
   * The test for a deadlock reads every guard, so it is compiled only for more states than this.
   */
  private static final int MAX_INTERPRETED = 2000;

  final PrismChain source;
  final Model model;
  final Env env;
  private final Workspace workspace;
  private final Planner planner;
  private final Map<Variable, Value> constants;
  private @Nullable NumberedProcess process;

  /** Takes a value for each open constant of the model, and for those that a property needs. */
  public BoundModel(
      PrismChain source, Workspace workspace, Planner planner, Map<Variable, Value> constants) {
    this(source, source.definition(), workspace, planner, constants);
  }

  private BoundModel(
      PrismChain source,
      ChainDefinition definition,
      Workspace workspace,
      Planner planner,
      Map<Variable, Value> constants) {
    this.source = source;
    this.workspace = workspace;
    this.planner = planner;
    this.constants = constants;
    List<Variable> parameters = Lists.mapped(source.openConstants(), OpenConstant::variable);
    Map<Variable, Value> others = new HashMap<>(constants);
    parameters.forEach(others::remove);
    // The rules of a rewritten model may read the constants of a property.
    var family =
        DeclaredModel.declare(
            workspace,
            definition,
            new Env(definition.equals(source.definition()) ? Map.of() : others));
    model =
        (Model)
            family.member(
                new RecordValue(
                    Lists.mapped(parameters, Variable::name),
                    Lists.mapped(parameters, each -> Objects.requireNonNull(constants.get(each)))));
    Env known = model.env();
    for (Map.Entry<Variable, Value> other : others.entrySet()) {
      known = known.with(other.getKey(), other.getValue());
    }
    env = known;
  }

  /** A rewritten form of the model, at the same constants. */
  BoundModel rewritten(ChainDefinition definition) {
    return new BoundModel(source, definition, workspace, planner, constants);
  }

  public Model model() {
    return model;
  }

  /** The states that its initial states reach, which are numbered alike in every arithmetic. */
  ListedChain listed() {
    return ask(new Question.WholeChain(model, true));
  }

  <A> A ask(Question<A> question) {
    return planner.answer(question);
  }

  /** The refusal of something that needs all the states of a model which is taken as infinite. */
  Failure tooManyFor(String what) {
    return new Failure(
        what
            + " needs all the states, but the model's unbounded variables reach more than "
            + Words.count(source.definition().states().searched(), "state"),
        "give each `int` a range, such as `[0..100]`, and guards that keep it there");
  }

  /** The listed process, if the model is an {@code mdp}. */
  NumberedProcess process() {
    if (model.isInfinite()) {
      throw tooManyFor("a property of an `mdp`");
    }
    if (process == null) {
      process = NumberedProcess.of((DecisionProcess) model, List.of());
    }
    return process;
  }

  /** The states of {@link #listed} or of {@link #process}. */
  NumberedStates states() {
    return source.hasDecisions() ? process().states() : listed();
  }

  Value evaluate(Term term, Env known) {
    return workspace.evaluator().evaluate(term, known);
  }

  Real constant(Term term) {
    return evaluate(term, env).asReal();
  }

  /** A term that has no operator of properties, as a function of the state. */
  StateFunction function(Term term, Span span) {
    return new StateFunction(workspace, model.space(), env, term, span);
  }

  /** The value of such a real term in each state. */
  Vector measure(Term term, Span span) {
    NumberedStates states = states();
    return function(term, span).measure(states);
  }

  /**
   * The number of states that have no move, and so were given a self-loop. Those of an infinite
   * model are not counted.
   */
  public int deadlocks() {
    if (source.hasDecisions()) {
      return Collections.frequency(
          process().actions(), Value.of(ChainDefinition.Decision.DEADLOCK));
    }
    if (model.isInfinite()) {
      return 0;
    }
    ListedChain listed = listed();
    return model.attachment(Deadlocks.class, () -> countDeadlocks(listed)).count;
  }

  private record Deadlocks(int count) {}

  private Deadlocks countDeadlocks(ListedChain listed) {
    int[] start = listed.chain().moves().start();
    int[] absorbing =
        IntStream.range(0, listed.size())
            .filter(state -> start[state] == start[state + 1])
            .toArray();
    if (absorbing.length == 0) {
      return new Deadlocks(0);
    }
    StateFunction stuck = function(source.deadlock(), source.definition().span());
    Function<long[], Value> test =
        stuck.evaluator(
            absorbing.length > MAX_INTERPRETED
                ? stuck.compile(absorbing.length)
                : Optional.empty());
    return new Deadlocks(
        (int)
            Arrays.stream(absorbing)
                .filter(state -> test.apply(listed.stateSet().valuation(state)).asBoolean())
                .count());
  }
}
