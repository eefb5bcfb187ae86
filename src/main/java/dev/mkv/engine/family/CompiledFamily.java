package dev.mkv.engine.family;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.lang.eval.Env;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.FamilyInputs;
import dev.mkv.model.rules.RowFormulas;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.small.SmallPass;
import dev.mkv.numeric.small.SmallRows;
import dev.mkv.numeric.small.StepValues;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import dev.mkv.query.Quantity;
import dev.mkv.query.StartingPoint;
import dev.mkv.query.StateCondition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The compiled rows of a family, which hold the numbers of one member at a time. The questions
 * about a member share its rows, and those that stop nowhere share one pass.
 */
final class CompiledFamily {
  /** The most moves that a pass may have, over all its steps. */
  private static final int MAX_WORK = 200_000;

  final StateSet states;
  final SmallPass pass;

  private final ChainRules rules;
  private final Formulas formulas;
  private final SmallRows rows;
  private final CompiledQuantities quantities;
  private final StepValues[] nowhere;
  private final @Nullable SparseDistribution commonStart;

  private DeclaredModel member;
  private Env values;

  /** For how many steps the rows are those of the member. */
  private int loaded;

  private @Nullable SparseDistribution start;
  private Vector law;

  /** The last step of the pass, if it is that of the member and the start and stops nowhere. */
  private int passed = -1;

  CompiledFamily(DeclaredModel sample, Env values, FamilyInputs inputs) {
    member = sample;
    this.values = values;
    RowFormulas written = RowFormulas.of(sample, sample.definition(), values, inputs);
    rules = written.rules;
    states = rules.declaredStates();
    Monitor monitor = sample.workspace.settings().monitor();
    monitor.listing(states.size());
    formulas = new Formulas(rules.evaluator, rules.env, inputs, rules.definition.dynamics().step());
    List<RowFormulas.Move> moves = new ArrayList<>();
    int[] firstMoves = new int[states.size() + 1];
    var complete = new BitSet();
    for (int state = 0; state < states.size(); state++) {
      RowFormulas.Row row = written.row(state);
      moves.addAll(row.moves());
      firstMoves[state + 1] = moves.size();
      complete.set(state, row.complete());
    }
    int[] targets = moves.stream().mapToInt(RowFormulas.Move::target).toArray();
    StepValues[] weights = new StepValues[targets.length];
    Arrays.setAll(weights, move -> formulas.compile(moves.get(move).weight()));
    rows = new SmallRows(firstMoves, targets, weights, complete);
    pass = new SmallPass(rows);
    quantities = new CompiledQuantities(rules, inputs.variables(), firstMoves, targets);
    nowhere = new StepValues[states.size()];
    Arrays.fill(nowhere, StepValues.ZERO);
    commonStart = written.commonStart().orElse(null);
    law = Vector.indicator(new BitSet(), states.size());
    monitor.used("stepping a compiled family", states.size());
  }

  void turnTo(DeclaredModel other, Env itsValues) {
    if (!other.equals(member)) {
      member = other;
      values = itsValues;
      loaded = 0;
      passed = -1;
    }
  }

  /** The number of moves in a pass to this step. */
  long work(int last) {
    return (last + 1L) * Math.max(rows.moves(), states.size());
  }

  /** Makes the {@link #pass} to a step, and says whether it is sure. */
  boolean run(StartingPoint from, int last, StateCondition target, StateCondition avoided) {
    if (work(last) > MAX_WORK || !load(last + 1) || !startAt(from)) {
      return false;
    }
    // The other engines read all rows of a chain that does not change, and the whole of a matrix.
    if ((!changes() || rules.matrix != null) && !rows.areSure(Math.max(last, 1))) {
      return false;
    }
    boolean free = target.isAbsent() && avoided.isAbsent();
    if (free && passed >= last) {
      return true;
    }
    passed = -1;
    Monitor monitor = member.workspace.settings().monitor();
    monitor.progress("following the steps", Double.NaN);
    monitor.spending((double) work(last));
    StepValues[] arrivals = select(target, last);
    StepValues[] losses = select(avoided, last);
    boolean sure = arrivals != null && losses != null && pass.run(law, last, arrivals, losses);
    passed = sure && free ? last : -1;
    return sure;
  }

  private boolean changes() {
    return rules.definition.dynamics().usesStep();
  }

  private boolean load(int steps) {
    if (loaded < steps) {
      loaded = 0;
      if (!formulas.load(values, steps)) {
        return false;
      }
      rows.check(steps);
      loaded = steps;
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // Members share the very same law, or else seldom any.
  private boolean startAt(StartingPoint from) {
    if (commonStart != null) {
      from.knowOwn(member, commonStart);
    }
    SparseDistribution given;
    try {
      given = from.require();
    } catch (ScriptError | Failure leftToOtherEngines) {
      return false;
    }
    if (given != start) {
      Real[] masses = Vectors.zeros(states.size());
      for (int k = 0; k < given.size(); k++) {
        int state = states.indexOf(given.states().get(k));
        masses[state] = masses[state].plus(given.weights().get(k));
      }
      law = Vector.of(masses);
      start = given;
      passed = -1;
    }
    return true;
  }

  /** A quantity at each state or on each move, up to a step, or null if it is not compiled. */
  StepValues @Nullable [] measure(Quantity quantity, int last) {
    StepValues[] measured = quantities.measure(quantity, values, last + 1);
    if (measured == null) {
      return null;
    }
    if (quantity.onMoves() && rules.matrix != null && !rows.areSure(last + 1)) {
      return null;
    }
    // The other engines read a quantity at all states of a chain that does not change.
    return changes() || Arrays.stream(measured).allMatch(each -> each.isKnown(0)) ? measured : null;
  }

  /** Whether each state is in a set, up to a step, or null if that is not compiled. */
  StepValues @Nullable [] select(StateCondition set, int last) {
    if (set.isAbsent()) {
      return nowhere;
    }
    if (set.isComplemented()) {
      return null;
    }
    if (set.test().isPresent()) {
      return measure(set.test().get(), last);
    }
    if (set.members() instanceof IntRange range
        && (range.isEndless() || range.count() > states.size())) {
      return null;
    }
    StepValues[] chosen = nowhere.clone();
    for (Value state : set.members()) {
      long[] valuation = rules.space.valuation(state);
      int index = valuation == null ? -1 : states.indexOf(valuation);
      if (index < 0) {
        return null;
      }
      chosen[index] = StepValues.ONE;
    }
    return chosen;
  }
}
