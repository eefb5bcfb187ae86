package dev.mkv.model.declared;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.ConstantFolder;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ActionTaken;
import dev.mkv.model.ExactRow;
import dev.mkv.model.RowSchedule;
import dev.mkv.model.Workspace;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.ProcessRules;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.ReachedStates;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.simulation.Walker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A declared chain that takes decisions. It has states and a start, but no rows until a policy is
 * given, so anything that reads a row is refused.
 */
public final class DecisionProcess extends DeclaredModel {
  /**
   * With an unbounded variable, a process counts as infinite if it reaches more states than this.
   */
  private static final int MAX_SEARCHED = 1 << 20;

  private @Nullable ProcessRules choices;
  private @Nullable ReachedStates<Value> reached;
  private @Nullable Boolean infinite;

  DecisionProcess(
      Workspace workspace, ChainDefinition definition, Env script, Map<String, Value> given) {
    super(workspace, definition, script, given);
  }

  /** The choices of each state, and their rows. */
  public ProcessRules choices() {
    if (choices == null) {
      choices = ProcessRules.of(declaredRules());
    }
    return choices;
  }

  /** The refusal of a query that has no answer until a policy is given. */
  public Failure needsPolicy() {
    return new Failure(
        title() + " is a decision process, so this depends on how its actions are chosen",
        "ask for the best policy with `minimize(QUERY)` or `maximize(QUERY)`, or give one with"
            + " `follow(ACTION)`, and ask of the chain that results");
  }

  @Override
  public ActionTaken actionTaken() {
    return attachment(
        ActionTaken.class,
        () ->
            new ActionTaken(
                choices().action(), null, closed(choices().absorbing(), env()), choices().step()));
  }

  /**
   * A term with the values of its variables written in, but for those of the state and the step.
   */
  public Term closed(Term term, Env env) {
    List<Variable> open = new ArrayList<>(space().variables());
    open.add(choices().step());
    Term folded = new ConstantFolder(workspace.evaluator(), env, open).fold(term);

    Map<Variable, Term> known = new HashMap<>();
    for (Variable variable : Terms.free(folded)) {
      if (!open.contains(variable)) {
        known.put(variable, new Term.Constant(variable.type(), env.get(variable)));
      }
    }
    return Terms.substitute(folded, known);
  }

  @Override
  public boolean usesStep() {
    ChainDefinition definition = declaredRules().definition;
    ChainDefinition.Decision decision = Objects.requireNonNull(definition.decision());
    List<Variable> step = List.of(definition.dynamics().step());
    return super.usesStep()
        || Terms.mentions(decision.where(), step)
        || (decision.collection() != null && Terms.mentions(decision.collection(), step));
  }

  /** All the states that some policy reaches from some starts. */
  public ReachedStates<Value> explore(List<long[]> starts) {
    return explore(starts, Double.POSITIVE_INFINITY).orElseThrow();
  }

  /** All its states, with their choices if the search for them has just read those. */
  public ReachedStates<Value> exploreAll() {
    StateSet states = states();
    return reached != null ? reached : ReachedStates.of(states);
  }

  private Optional<ReachedStates<Value>> explore(List<long[]> starts, double most) {
    if (usesStep()) {
      throw new Failure(
          title()
              + " changes with `step`, so the states that it reaches cannot be listed once and for"
              + " all",
          "make the time a state variable");
    }
    StatePacking packing = space().packing();
    double rows = packing.boxSize();
    // A search follows the rare outcomes of unbounded draws, which a listing leaves out.
    boolean keepRows = !hasUnboundedDraws() && !workspace.isAugmented();
    return choices()
        .explorer(StateSet.of(packing, starts), rows, 0, hasUnboundedDraws())
        .explore(packing, starts, choices().allowed(rows), most, keepRows);
  }

  @Override
  public boolean isInfinite() {
    if (infinite == null) {
      if (space().isEndless() && listedWhole() && !usesStep() && !hasUnboundedDraws()) {
        reached =
            explore(
                    start().orElseThrow().states(),
                    Math.max(MAX_SEARCHED, declaredRules().definition.states().searched()))
                .orElse(null);
      }
      infinite = space().isEndless() && reached == null;
    }
    return infinite;
  }

  /** False, since {@link #declaredStates} are already the ones that its start reaches. */
  @Override
  public boolean reachableOnly() {
    return false;
  }

  @Override
  public boolean listedWhole() {
    return super.reachableOnly();
  }

  @Override
  public StateSet declaredStates() {
    if (reached == null && listedWhole()) {
      reached = explore(start().orElseThrow().states());
    }
    return reached != null ? reached.states() : super.declaredStates();
  }

  @Override
  public long size() {
    return listedWhole() ? states().size() : super.size();
  }

  @Override
  protected String describeRecurrence() {
    return "is a decision process";
  }

  @Override
  public ExactRow row(long[] valuation) {
    throw needsPolicy();
  }

  @Override
  public Explorer explorer(double rows) {
    throw needsPolicy();
  }

  @Override
  public Supplier<Walker> walkers() {
    throw needsPolicy();
  }

  @Override
  public RowSchedule schedule() {
    throw needsPolicy();
  }

  @Override
  public Real selfLoopRate(long[] valuation) {
    throw needsPolicy();
  }

  @Override
  public @Nullable ChainRules rules() {
    return null;
  }

  @Override
  public List<ReportBlock> report() {
    return List.of(
        new ReportBlock.Remark(title() + " is a decision process in " + time().word() + " time"));
  }
}
