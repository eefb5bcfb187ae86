package dev.mkv.model.declared;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.chain.Explorer;
import dev.mkv.chain.StateSet;
import dev.mkv.chain.Time;
import dev.mkv.check.ChainDefinition;
import dev.mkv.check.Operator;
import dev.mkv.check.Term;
import dev.mkv.check.Terms;
import dev.mkv.check.Type;
import dev.mkv.check.Variable;
import dev.mkv.eval.Arithmetic;
import dev.mkv.eval.Env;
import dev.mkv.eval.StateSpace;
import dev.mkv.model.Explored;
import dev.mkv.model.HiddenMarkov;
import dev.mkv.model.Memo;
import dev.mkv.model.Model;
import dev.mkv.model.RareMoveSearch;
import dev.mkv.model.Schedule;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.model.Workspace;
import dev.mkv.model.far.FarStates;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RareMoves;
import dev.mkv.model.rules.RowReader;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.model.rules.RuleCompilation;
import dev.mkv.model.rules.RuleSchedule;
import dev.mkv.model.sampler.Sampler;
import dev.mkv.number.Exact;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.simulation.Walker;
import dev.mkv.syntax.Line;
import dev.mkv.value.Fields;
import dev.mkv.value.Lists;
import dev.mkv.value.Notation;
import dev.mkv.value.Num;
import dev.mkv.value.Unknown;
import dev.mkv.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A member of a declared family of chains. */
public class DeclaredModel extends Model
    implements RuleBased,
        Sampler.Source,
        Schedule.Source,
        HiddenMarkov,
        SelfLoops,
        RareMoveSearch.Source {
  private final ChainDefinition definition;
  private final Env script;
  private final Map<String, Value> given;

  /** Each parameter's value, which may be {@link Unknown}. */
  private final Map<Variable, Value> parameters = new LinkedHashMap<>();

  private @Nullable ChainRules declaredRules;
  private @Nullable Sampler madeSampler;
  private @Nullable Boolean infinite;

  DeclaredModel(
      Workspace workspace, ChainDefinition definition, Env script, Map<String, Value> given) {
    super(workspace);
    this.definition = definition;
    this.script = script;
    this.given = given;
    Env env = script;
    for (ChainDefinition.Parameter parameter : definition.parameters()) {
      Value value = given.get(parameter.variable().name());
      Term byDefault = parameter.byDefault();
      if (value == null) {
        value =
            byDefault == null || Terms.mentions(byDefault, unknowns())
                ? Unknown.PARAMETER
                : workspace.evaluator().evaluate(byDefault, env);
      }
      value = workspace.numbers().parameter(parameter.variable(), value);
      parameters.put(parameter.variable(), value);
      env = env.with(parameter.variable(), value);
    }
  }

  /** Another member of a family, which shares nothing that is built. */
  public DeclaredModel(Workspace workspace, DeclaredModel family, Map<String, Value> changes) {
    this(workspace, family, family.script, changes);
  }

  public DeclaredModel(
      Workspace workspace, DeclaredModel family, Env script, Map<String, Value> changes) {
    this(workspace, family.definition, script, merged(family.given, changes));
  }

  /** A declared chain at its defaults. */
  public static Model declare(Workspace workspace, ChainDefinition definition, Env script) {
    return member(workspace, definition, script, Map.of());
  }

  /** Equal members of a family are one model, so that they share what is built. */
  private static DeclaredModel member(
      Workspace workspace, ChainDefinition definition, Env script, Map<String, Value> given) {
    var model = new DeclaredModel(workspace, definition, script, given);
    var key = new Memo.Key(List.of(definition.states().state()), model.identity());
    return (DeclaredModel) workspace.member(key, model);
  }

  private static Map<String, Value> merged(Map<String, Value> given, Map<String, Value> changes) {
    Map<String, Value> merged = new HashMap<>(given);
    merged.putAll(changes);
    return merged;
  }

  /** Each parameter's value, in the order of the declaration. */
  public final Map<Variable, Value> parameters() {
    return parameters;
  }

  /** The unknown parameters, less those whose defaults only follow from others. */
  public final List<Variable> open() {
    List<Variable> open = unknowns();
    for (ChainDefinition.Parameter parameter : definition.parameters()) {
      if (parameter.byDefault() != null && !given.containsKey(parameter.variable().name())) {
        open.remove(parameter.variable());
      }
    }
    return open;
  }

  /** What tells it from other members: its values, and which would follow a change of others. */
  List<Value> identity() {
    List<Value> identity = new ArrayList<>(parameters.values());
    List<Variable> all = List.copyOf(parameters.keySet());
    for (ChainDefinition.Parameter parameter : definition.parameters()) {
      Term byDefault = parameter.byDefault();
      if (byDefault != null && Terms.mentions(byDefault, all)) {
        identity.add(Value.of(given.containsKey(parameter.variable().name())));
      }
    }
    return identity;
  }

  /** Every term in its declaration. */
  public final List<Term> terms() {
    return definition.terms();
  }

  @Override
  public DeclaredModel within(Workspace other, Env otherScript) {
    return member(other, definition, otherScript, given);
  }

  private List<Variable> unknowns() {
    List<Variable> unknowns = new ArrayList<>(parameters.keySet());
    unknowns.removeIf(variable -> parameters.get(variable) != Unknown.PARAMETER);
    return unknowns;
  }

  final ChainRules declaredRules() {
    if (declaredRules == null) {
      List<String> unknown = Lists.mapped(unknowns(), Variable::name);
      if (!unknown.isEmpty()) {
        String settings = String.join(", ", Lists.mapped(unknown, name -> name + " = ..."));
        throw new Failure(
            definition.name()
                + " has no value for "
                + Words.list(Lists.mapped(unknown, name -> "`" + name + "`"), "and"),
            "ask it `of "
                + definition.name()
                + "("
                + settings
                + ")`, or give a default where the chain is declared");
      }
      Env env = script;
      for (Map.Entry<Variable, Value> parameter : parameters.entrySet()) {
        env = env.with(parameter.getKey(), parameter.getValue());
      }
      declaredRules = new ChainRules(this, definition, env);
    }
    return declaredRules;
  }

  @Override
  public Value member(Fields changes) {
    Map<String, Value> changed = new HashMap<>(given);
    for (String name : changes.names()) {
      changed.put(name, changes.field(name));
    }
    return member(workspace, definition, script, changed);
  }

  @Override
  public String title() {
    var settings = new StringJoiner(", ", "(", ")").setEmptyValue("");
    parameters.forEach(
        (variable, value) -> {
          String text = settingText(variable, value);
          settings.add(variable.name() + " = " + (text.length() > 40 ? "[...]" : text));
        });
    return definition.name() + settings;
  }

  /** A fraction is shown as it was written, and an unknown as it is given. */
  private static String settingText(Variable parameter, Value value) {
    if (!(value instanceof Num number)) {
      return Notation.of(value);
    }
    Real real = number.value();
    boolean decimal = real instanceof Rational fraction && Notation.decimalDigits(fraction) > 0;
    String text = Notation.of(decimal ? real.plain() : real);
    return Exact.isFormula(real) && text.equals(parameter.name()) ? "?" : text;
  }

  @Override
  public Time time() {
    return definition.time();
  }

  @Override
  public StateSpace space() {
    return declaredRules().space;
  }

  @Override
  public Term meaning(String name) {
    return Objects.requireNonNull(definition.members().get(name));
  }

  @Override
  public Env env() {
    return declaredRules().env;
  }

  @Override
  public Transitions row(long[] digits) {
    requireSteady();
    Sampler sampler = sampler();
    return sampler != null ? sampler.row(digits) : new RowReader(declaredRules(), digits, 0).row();
  }

  @Override
  public boolean emits() {
    return definition.members().containsKey(Type.Chain.EMISSION);
  }

  @Override
  public boolean usesStep() {
    return definition.dynamics().usesStep();
  }

  @Override
  public boolean isInfinite() {
    if (infinite == null) {
      infinite =
          space().isEndless()
              && !(reachableOnly()
                  && !usesStep()
                  && FarStates.of(this).encloses(start().orElseThrow().states()));
    }
    return infinite;
  }

  @Override
  public boolean drawsWithoutEnd() {
    return declaredRules().drawsWithoutEnd();
  }

  @Override
  public Optional<RareMoveSearch> rareMoves(Model holder) {
    return Optional.of(new RareMoves(declaredRules(), holder));
  }

  @Override
  protected String describeRecurrence() {
    return FarStates.of(this).recurrence().describe();
  }

  @Override
  public boolean mayLoop() {
    return declaredRules().mayLoop();
  }

  @Override
  public Real selfLoopRate(long[] digits) {
    Real rate =
        mayLoop() ? new RowReader(declaredRules(), digits, 0).selfLoopRate() : Rational.ZERO;
    // A proposal to stay has the ratio 1, which Barker's rule accepts half of the time.
    ChainDefinition.Sampler sampler = definition.dynamics().sampler();
    return sampler != null && sampler.method() == Line.Method.BARKER
        ? rate.dividedBy(Real.of(2))
        : rate;
  }

  @Override
  public @Nullable ChainRules rules() {
    return definition.dynamics().sampler() == null ? declaredRules() : null;
  }

  @Override
  public Schedule schedule() {
    return isSampler() ? new Schedule(this) : new RuleSchedule(declaredRules());
  }

  /** Whether its rules, if it has any, only propose its moves. */
  final boolean isSampler() {
    return definition.dynamics().sampler() != null;
  }

  @Override
  public Supplier<Walker> walkers() {
    Sampler sampler = sampler();
    return sampler == null ? super.walkers() : sampler.walkers(super.walkers());
  }

  @Override
  public final @Nullable Sampler sampler() {
    ChainDefinition.Sampler line = definition.dynamics().sampler();
    if (madeSampler == null && line != null) {
      madeSampler = new Sampler(declaredRules(), line);
    }
    return madeSampler;
  }

  @Override
  public Optional<SparseDistribution> start() {
    return declaredRules().start();
  }

  @Override
  public boolean allows(long[] digits) {
    return declaredRules().allows(digits);
  }

  @Override
  public boolean reachableOnly() {
    return definition.states().reachableOnly();
  }

  @Override
  public boolean needsWhole(List<long[]> starts) {
    return super.needsWhole(starts)
        || (space().packing().boxSize() <= StateSet.MOST_STATES && drawsWithoutEnd());
  }

  @Override
  protected void check(Explored whole) {
    Sampler sampler = sampler();
    if (sampler != null) {
      sampler.requireMass(whole.stateSet());
    }
  }

  @Override
  public StateSet declaredStates() {
    return declaredRules().declaredStates();
  }

  @Override
  public long size() {
    if (isInfinite() || reachableOnly() || !Terms.isTrue(definition.states().where())) {
      return super.size();
    }
    Value size = Value.of(1);
    for (StateSpace.Axis axis : space().axes()) {
      size =
          Arithmetic.apply(
              Operator.MULTIPLY,
              size,
              Arithmetic.apply(
                  Operator.POWER, Value.of(axis.domain().size()), Value.of(axis.cells())));
    }
    return size.asLong();
  }

  @Override
  public Explorer explorer(double rows) {
    requireSteady();
    return isSampler() ? rowByRow() : new RuleCompilation(declaredRules()).explorer(rows);
  }

  private void requireSteady() {
    if (usesStep()) {
      throw changesWithStep();
    }
  }
}
