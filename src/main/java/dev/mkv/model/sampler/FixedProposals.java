package dev.mkv.model.sampler;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.Intrinsic;
import dev.mkv.lang.check.Term;
import dev.mkv.lang.check.Terms;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.eval.CellDomain;
import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RowReader;
import dev.mkv.numeric.mcmc.CellUpdates;
import dev.mkv.numeric.mcmc.FactorGraph;
import dev.mkv.numeric.mcmc.HastingsCoupling;
import dev.mkv.numeric.mcmc.LocalUpdateIndex;
import dev.mkv.numeric.mcmc.LogWeight;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.simulation.Coupling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A chain's rules as a fixed list of {@link CellUpdates}: every turn of every branch, with a weight
 * and with cells to set that do not depend on the state. A branch whose guard fails changes
 * nothing.
 */
final class FixedProposals implements HastingsCoupling.AcceptanceRule {
  private static final int MAX_EDITS = 1 << 21;

  /** Ordinals pass through doubles, so a cell may have at most this many values. */
  private static final double MAX_VALUES = 0x1p50;

  /** The ordinal of a term's value, or NaN if the cell cannot take it. */
  private record NewOrdinal(Term value, @Nullable Term asReal, CellDomain domain)
      implements LocalFormula {
    @Override
    public void describe(Consumer<Term> terms, FormulaKey key) {
      key.add(domain);
      terms.accept(value);
    }

    @Override
    public double number(Function<Term, Value> values) {
      long ordinal = domain.ordinal(values.apply(value));
      return ordinal < 0 ? Double.NaN : ordinal;
    }

    @Override
    public ToDoubleFunction<long[]> quickly(Function<Term, ToDoubleFunction<long[]>> terms) {
      IntRange range = domain.range();
      if (asReal == null || range == null) {
        return valuation -> Double.NaN;
      }
      ToDoubleFunction<long[]> whole = terms.apply(asReal);
      return valuation -> {
        double number = whole.applyAsDouble(valuation);
        long ordinal = Math.abs(number) < MAX_VALUES ? range.positionOf((long) number) : -1;
        return ordinal < 0 ? Double.NaN : ordinal;
      };
    }
  }

  private final CellVariables cells;
  private final ChainRules rules;
  private final LocalFormulas<NewOrdinal> valuation;
  private final List<int[]> written = new ArrayList<>();
  private final List<Real> weights = new ArrayList<>();
  private boolean guarded;
  private int rests;
  private boolean alwaysApplies;

  private FixedProposals(CellVariables cells) {
    this.cells = cells;
    rules = cells.rules;
    valuation = new LocalFormulas<>(cells);
  }

  /** Each thread's way to move by the rules, if they have that form. */
  static Optional<Function<LogWeight, Coupling>> of(
      CellVariables cells, FactorGraph graph, HastingsCoupling.Acceptance acceptance) {
    var branches = new FixedProposals(cells);
    return branches
        .edits()
        .map(
            edits -> {
              LocalUpdateIndex sites = LocalUpdateIndex.ofEdits(graph, edits);
              return weight ->
                  new HastingsCoupling(
                      edits, sites, branches.valuation.reader(), weight, acceptance, branches);
            });
  }

  @Override
  public RuntimeException fault(long[] state) {
    synchronized (rules.model.workspace) {
      new RowReader(rules, state, 0).row();
    }
    return new IllegalStateException("a branch failed unnoticed");
  }

  @Override
  public boolean allows(long[] state) {
    if (!rules.hasWhere()) {
      return true;
    }
    synchronized (rules.model.workspace) {
      return rules.allows(state);
    }
  }

  private Optional<CellUpdates> edits() {
    boolean fixed =
        rules.matrix == null
            && rules.commands.bySource().isEmpty()
            && rules.commands.absorbing().equals(Term.FALSE);
    for (StateSpace.Axis axis : rules.space.axes()) {
      fixed &= axis.domain().size() < MAX_VALUES;
    }
    for (Command rule : rules.commands.general()) {
      Term guard = new ScopedTerm(cells, rule.guard()).ground();
      alwaysApplies |= Terms.isTrue(guard);
      for (Command.Branch branch : rule.branches()) {
        fixed = fixed && add(branch, guard);
      }
    }
    Real sum = Reals.sum(weights);
    if (!fixed || weights.isEmpty() || (rules.isDiscrete() && !balances(sum))) {
      return Optional.empty();
    }
    if (rules.isDiscrete() && rests == 1) {
      written.add(new int[0]);
      weights.add(Rational.ONE.minus(sum));
    }
    double[] chances =
        weights.stream().mapToDouble(weight -> Math.max(0, weight.plain().value())).toArray();
    return Optional.of(new CellUpdates(written.toArray(new int[0][]), valuation.graph(), chances));
  }

  /** Whether every row is sure to sum to 1, once what is left stays put. */
  private boolean balances(Real sum) {
    Real left = Rational.ONE.minus(sum);
    if (rests > 0) {
      return rests == 1 && alwaysApplies && !(left.hasSign() && left.signum() < 0);
    }
    return !guarded
        && (!left.hasSign() || left.isZero() || rules.commands.completion().normalizes());
  }

  private boolean add(Command.Branch branch, Term guard) {
    Term weight = branch.weight();
    if (weight == null) {
      rests++;
      return Terms.isTrue(guard) && branch.loops().isEmpty() && branch.updates().isEmpty();
    }
    List<ScopedTerm.Turn> turns = new ScopedTerm(cells, weight).turns(branch.loops());
    if (turns == null || weights.size() + turns.size() > MAX_EDITS) {
      return false;
    }
    for (ScopedTerm.Turn turn : turns) {
      if (!(turn.inside().ground() instanceof Term.Constant known)) {
        return false;
      }
      Real chance = known.value().asReal().times(turn.probability());
      boolean sound = chance.hasSign() && chance.signum() > 0 && !chance.isInfinite();
      Term when = Terms.isTrue(turn.guard()) ? guard : Term.and(guard, turn.guard());
      if (!chance.isZero() && !(sound && add(branch, turn.inside(), when, chance))) {
        return false;
      }
    }
    return true;
  }

  private boolean add(Command.Branch branch, ScopedTerm turn, Term guard, Real weight) {
    // The new value of each cell's variable.
    Map<Variable, Term> values = new LinkedHashMap<>();
    for (Command.Update update : branch.updates()) {
      StateSpace.Axis axis = rules.space.axes().get(update.variable());
      for (Term index : update.path()) {
        int position = CellVariables.position(axis, turn.at(index).ground());
        if (position < 0) {
          return false;
        }
        axis = Objects.requireNonNull(cells.place(cells.entry(axis, position)));
      }
      ScopedTerm value = turn.at(update.value());
      boolean placed =
          axis.list()
              ? axis.shape().size() == 1 && swaps(axis, value, values)
              : values.put(axis.variable(), value.ground()) == null;
      if (!placed) {
        return false;
      }
    }
    int[] set = new int[values.size()];
    int count = 0;
    for (Map.Entry<Variable, Term> change : values.entrySet()) {
      Term old = change.getKey().read();
      StateSpace.Axis place = Objects.requireNonNull(cells.place(old));
      Term value =
          Terms.isTrue(guard)
              ? change.getValue()
              : new Term.If(old.type(), guard, change.getValue(), old);
      Term asReal = value.type() == Type.INT ? new Factoriser(branch.span()).real(value) : null;
      valuation.add(new NewOrdinal(value, asReal, place.domain()));
      set[count++] = place.firstCell();
    }
    guarded |= !Terms.isTrue(guard);
    written.add(set);
    weights.add(weight);
    return true;
  }

  /** Notes the entries that a list has moved, if it is the variable itself after fixed swaps. */
  private boolean swaps(StateSpace.Axis axis, ScopedTerm written, Map<Variable, Term> values) {
    ScopedTerm list = written.unwrapped();
    if (!list.calls(Intrinsic.SWAP)) {
      return list.term instanceof Term.Read read && read.variable().equals(axis.variable());
    }
    int first = CellVariables.position(axis, list.argument(1).ground());
    int second = CellVariables.position(axis, list.argument(2).ground());
    if (first < 0 || second < 0 || !swaps(axis, list.argument(0), values)) {
      return false;
    }
    Variable one = entry(axis, first);
    Variable other = entry(axis, second);
    Term held = values.getOrDefault(one, one.read());
    values.put(one, values.getOrDefault(other, other.read()));
    values.put(other, held);
    return true;
  }

  private Variable entry(StateSpace.Axis axis, int position) {
    return ((Term.Read) cells.entry(axis, position)).variable();
  }
}
