package dev.mkv.model;

import dev.mkv.base.Failure;
import dev.mkv.chain.Packing;
import dev.mkv.chain.StateSet;
import dev.mkv.chain.Time;
import dev.mkv.check.ChainDefinition;
import dev.mkv.check.Operator;
import dev.mkv.check.Step;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Variable;
import dev.mkv.compile.CompiledFunction;
import dev.mkv.eval.Env;
import dev.mkv.eval.Evaluator;
import dev.mkv.eval.Folder;
import dev.mkv.eval.StateSpace;
import dev.mkv.syntax.ScriptError;
import dev.mkv.syntax.Span;
import dev.mkv.value.IntRange;
import dev.mkv.value.Lists;
import dev.mkv.value.Notation;
import dev.mkv.value.Order;
import dev.mkv.value.SetValue;
import dev.mkv.value.Tuple;
import dev.mkv.value.Value;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A chain's definition at known parameters, with all that is constant worked out. */
final class Rulebook {
  /** Past this many rules or absorbing states, those that name one state are looked up by it. */
  private static final int MOST_TRIED = 64;

  final Model model;
  final ChainDefinition definition;
  final ChainDefinition.Dynamics dynamics;
  final Evaluator evaluator;
  final boolean exact;
  final StateSpace space;
  final Env env;
  final StateFunction where;

  /** Whether a state is declared absorbing. */
  final Term absorbing;

  /** The rules that may apply to any state. */
  final List<ChainDefinition.Rule> general = new ArrayList<>();

  /** The rules that name one state, by that state. */
  final Map<Value, List<ChainDefinition.Rule>> bySource = new LinkedHashMap<>();

  /** The {@code matrix} line at step 0. */
  final @Nullable MatrixLine matrix;

  /** That line with its constants worked out, if it reads the step. */
  private final @Nullable Term changingMatrix;

  private @Nullable MatrixLine laterMatrix;
  private long laterStep;

  private @Nullable Boolean drawsWithoutEnd;
  private @Nullable Boolean mayLoop;

  private @Nullable StateSet declared;
  private @Nullable Spread start;
  private @Nullable Sampler sampler;

  Rulebook(Model model, ChainDefinition definition, Env parameters) {
    this.model = model;
    this.definition = definition;
    dynamics = definition.dynamics();
    evaluator = model.workspace.evaluator();
    exact = model.workspace.numbers().isExact();
    Env known = parameters;
    for (Step.Define constant : definition.constants()) {
      known =
          known.with(
              constant.variable(), evaluator.evaluate(constant.value(), known), constant.value());
    }
    ChainDefinition.States states = definition.states();
    Term.Argument rows = dynamics.matrix();
    matrix =
        rows == null
            ? null
            : new MatrixLine(
                rows.span(),
                evaluator.evaluate(rows.term(), known.with(dynamics.step(), Value.of(0))).items());
    space = space(states, known);
    env = known.with(states.list(), Value.of(new DeclaredStates()));
    where = new StateFunction(model.workspace, space, env, states.where(), states.span());

    List<Variable> open = new ArrayList<>(space.variables());
    open.add(dynamics.step());
    var folder = new Folder(evaluator, env, open);
    absorbing = absorbing(folder);
    changingMatrix =
        rows != null && Terms.mentions(rows.term(), List.of(dynamics.step()))
            ? folder.fold(rows.term())
            : null;
    for (ChainDefinition.Rule written : dynamics.rules()) {
      model.workspace.effort().monitor().progress("reading the rules", Double.NaN);
      ChainDefinition.Rule rule = folder.fold(written);
      if (rule.branches().get(0).shift() != 0) {
        requireRising(rule.span());
      }
      if (rule.source() == null) {
        Value only = dynamics.rules().size() > MOST_TRIED ? onlyState(rule.guard()) : null;
        if (only == null) {
          general.add(rule);
        } else {
          var source = new Term.Constant(states.state().type(), only);
          bySource
              .computeIfAbsent(only, state -> new ArrayList<>())
              .add(new ChainDefinition.Rule(rule.span(), source, rule.guard(), rule.branches()));
        }
        continue;
      }
      Value source = evaluator.evaluate(rule.source(), env);
      // A source such as N - 1 may rightly fall outside a small member of the family.
      if (written.source() != null && Terms.free(written.source()).isEmpty()) {
        requireState(source, rule.span());
      }
      bySource.computeIfAbsent(source, state -> new ArrayList<>()).add(rule);
    }
  }

  /** The state that a guard starts by naming, as {@code x == 1 and y == 2} does, if it does. */
  private @Nullable Value onlyState(Term guard) {
    Map<Term, Value> named = new HashMap<>();
    readEqualities(guard, named);
    List<Value> parts = Lists.mapped(space.variables(), variable -> named.get(variable.read()));
    if (parts.contains(null)) {
      return null;
    }
    Value state = parts.size() == 1 ? parts.get(0) : new Tuple(parts);
    return space.digits(state) == null ? null : state;
  }

  /** Notes the leading tests of a variable against a constant, and says whether all were such. */
  private static boolean readEqualities(Term guard, Map<Term, Value> named) {
    if (guard instanceof Term.If both && both.otherwise().equals(Term.FALSE)) {
      return readEqualities(both.condition(), named) && readEqualities(both.then(), named);
    }
    if (guard instanceof Term.Primitive test
        && test.operator() == Operator.EQUAL
        && test.operands().get(0) instanceof Term.Read variable
        && test.operands().get(1) instanceof Term.Constant constant
        && !Order.isInexact(constant.value())) {
      named.put(variable, constant.value());
      return true;
    }
    return false;
  }

  private StateSpace space(ChainDefinition.States states, Env known) {
    List<List<Value>> collections = new ArrayList<>();
    for (ChainDefinition.StateVariable variable : states.variables()) {
      Term domain = variable.domain();
      collections.add(
          domain != null
              ? evaluator.evaluate(domain, known).items()
              : new IntRange(0, Objects.requireNonNull(matrix).size() - 1L, 1));
    }
    try {
      return new StateSpace(
          Lists.mapped(states.variables(), ChainDefinition.StateVariable::variable), collections);
    } catch (Failure failure) {
      throw new ScriptError(states.span(), failure);
    }
  }

  private Term absorbing(Folder folder) {
    Term any = Term.FALSE;
    List<Value> named = new ArrayList<>();
    for (Term.Argument item : dynamics.absorbing()) {
      Term test = folder.fold(item.term());
      if (test.type() == Type.BOOL) {
        any = either(any, test);
        continue;
      }
      if (test instanceof Term.Constant known) {
        requireStates(known.value().items(), item.span());
      }
      if (dynamics.absorbing().size() > MOST_TRIED
          && test instanceof Term.Constant known
          && known.value() instanceof SetValue set) {
        named.addAll(set.items());
      } else {
        any = either(any, among(test, item.span()));
      }
    }
    var set =
        new Term.Constant(new Type.SetOf(definition.states().state().type()), new SetValue(named));
    return named.isEmpty() ? any : either(among(set, definition.span()), any);
  }

  private static Term either(Term first, Term second) {
    return first.equals(Term.FALSE) ? second : Term.or(first, second);
  }

  private Term among(Term states, Span span) {
    return Term.Primitive.of(span, Type.BOOL, Operator.IN, definition.states().state(), states);
  }

  /** Birth goes to the next state in order, which among numbers must be the next larger. */
  private void requireRising(Span rule) {
    if (!space.axes().get(0).domain().rises()) {
      throw new ScriptError(
          rule,
          "`birth` and `death` need the states in rising order",
          "list them from the smallest up");
    }
  }

  /** A range may run past the states at one end. */
  private void requireStates(List<Value> states, Span span) {
    if (!(states instanceof IntRange range)) {
      states.forEach(state -> requireState(state, span));
    } else if (!range.isEmpty()
        && space.digits(Value.of(range.last())) == null
        && range.positionOf(space.state(new long[1]).asLong()) < 0) {
      requireState(range.get(0), span);
    }
  }

  private void requireState(Value state, Span span) {
    if (space.digits(state) == null) {
      throw new ScriptError(
          span, Notation.of(state) + " is not a state of " + model.title(), space.advice(state));
    }
  }

  /** The {@code matrix} line at a step, if there is one. */
  @Nullable MatrixLine matrixAt(long step) {
    if (matrix == null || changingMatrix == null || step == 0) {
      return matrix;
    }
    if (laterStep != step) {
      Value rows = evaluator.evaluate(changingMatrix, env.with(dynamics.step(), Value.of(step)));
      laterMatrix = new MatrixLine(matrix.span, rows.items());
      laterStep = step;
    }
    return laterMatrix;
  }

  /** Every term that a row can depend on. */
  List<Term> terms() {
    List<Term> terms = new ArrayList<>(List.of(absorbing));
    if (changingMatrix != null) {
      terms.add(changingMatrix);
    }
    rules().forEach(rule -> terms.addAll(rule.terms()));
    return terms;
  }

  /** All its rules, with a source or without. */
  List<ChainDefinition.Rule> rules() {
    List<ChainDefinition.Rule> rules = new ArrayList<>(general);
    bySource.values().forEach(rules::addAll);
    return rules;
  }

  /**
   * What its line {@code metropolis}, {@code barker} or {@code gibbs} makes of it, if it has one.
   */
  @Nullable Sampler sampler() {
    if (sampler == null && dynamics.sampler() != null) {
      sampler = new Sampler(this, dynamics.sampler());
    }
    return sampler;
  }

  /** Whether some rule may draw from a law that has no last outcome. */
  boolean drawsWithoutEnd() {
    if (drawsWithoutEnd == null) {
      drawsWithoutEnd =
          rules().stream()
              .flatMap(rule -> rule.branches().stream())
              .anyMatch(RareOutcomes::mayHave);
    }
    return drawsWithoutEnd;
  }

  /** Whether some branch may lead back to the state that it leaves. */
  boolean mayLoop() {
    if (mayLoop == null) {
      mayLoop =
          rules().stream()
              .anyMatch(
                  rule -> !rule.branches().stream().allMatch(each -> surelyMoves(rule, each)));
    }
    return mayLoop;
  }

  private boolean surelyMoves(ChainDefinition.Rule rule, ChainDefinition.Branch branch) {
    for (ChainDefinition.Update update : branch.updates()) {
      StateSpace.Axis axis = space.axes().get(update.variable());
      if (update.value() instanceof Term.Primitive sum
          && (sum.operator() == Operator.ADD || sum.operator() == Operator.SUBTRACT)
          && sum.operands().get(0).equals(axis.variable().read())
          && sum.operands().get(1) instanceof Term.Constant step
          && !step.value().asReal().isZero()) {
        return true;
      }
      if (update.entry() == null
          && rule.source() instanceof Term.Constant from
          && update.value() instanceof Term.Constant to) {
        long[] digits = space.digits(from.value());
        if (digits == null || !axis.value(digits).equals(to.value())) {
          return true;
        }
      }
    }
    return branch.shift() != 0;
  }

  boolean isDiscrete() {
    return definition.time() == Time.DISCRETE;
  }

  boolean hasWhere() {
    return !Terms.isTrue(definition.states().where());
  }

  boolean allows(long[] digits) {
    return !hasWhere() || where.at(digits).asBoolean();
  }

  /** One thread's test of {@code where}. */
  Predicate<long[]> test(Optional<Supplier<CompiledFunction>> compiled) {
    Function<long[], Value> function = where.evaluator(compiled);
    return digits -> function.apply(digits).asBoolean();
  }

  StateSet declaredStates() {
    if (space.isEndless()) {
      throw new Failure(
          model.title() + " has infinitely many states, so they cannot be listed",
          "end each range of states at a number");
    }
    if (declared == null) {
      Packing packing = space.packing();
      Optional<Supplier<CompiledFunction>> compiled =
          hasWhere() ? where.compile(packing.boxSize()) : Optional.empty();
      declared =
          hasWhere()
              ? StateSet.where(
                  packing,
                  () -> test(compiled),
                  compiled.isPresent(),
                  model.workspace.effort().monitor())
              : StateSet.box(packing);
    }
    if (declared.size() == 0) {
      throw new ScriptError(
          definition.states().span(),
          "no state meets this `where`, so the chain has no states",
          "check the condition and the chain's parameters");
    }
    return declared;
  }

  Optional<Spread> start() {
    if (start == null && !definition.states().start().isEmpty()) {
      start = new RowReader(this, new long[space.packing().cells()], 0).start();
    }
    return Optional.ofNullable(start);
  }

  /** What {@code states} means inside the chain. They are listed only if a rule asks. */
  private final class DeclaredStates extends AbstractList<Value> {
    @Override
    public Value get(int index) {
      return space.state(declaredStates().digits(Objects.checkIndex(index, size())));
    }

    @Override
    public int size() {
      return declaredStates().size();
    }
  }
}
