package dev.mkv.model.derived;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Variable;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.ListedChain;
import dev.mkv.model.Model;
import dev.mkv.model.RowSum;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.LumpabilityCheck;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lumped chain, whose states are the groups of a partition. It is a Markov chain only if the
 * states of each group all give the same total weight to every other group, and is refused
 * otherwise.
 */
final class LumpedModel extends RestatedModel implements SelfLoops {
  private final Model base;
  private final StateSet members;
  private final int[] groups;
  private final LumpabilityCheck lumping;
  private Real @Nullable [] loopRates;

  /** Whether the states of each group are known to agree exactly, and not only within bounds. */
  private boolean exact = true;

  /** {@code groups} gives each state of the base its position among {@code values}. */
  LumpedModel(Model base, String by, Type state, List<Value> values, int[] groups) {
    super(base, named(base) + " lumped by " + by, new Variable("state", state), values);
    this.base = base;
    this.groups = groups;
    ListedChain whole = base.everyRow();
    members = whole.stateSet();
    lumping = new LumpabilityCheck(whole.chain().plain(), groups, values.size(), monitor());
    compareExactly(lumping.suspects(), by);
    // A weight's augmentation, such as its derivative, must agree too, and doubles do not show it.
    if (!whole.chain().isAugmented() && lumping.isExact()) {
      return;
    }
    compareExactly(BitSets.complement(lumping.suspects(), groups.length), by);
  }

  private void compareExactly(BitSet states, String by) {
    Map<Integer, DistributionBuilder> firstTotals = new HashMap<>();
    for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
      monitor().progress("comparing the states of each group", (double) state / groups.length);
      int first = lumping.first(groups[state]);
      if (state != first) {
        DistributionBuilder expected = firstTotals.computeIfAbsent(first, this::totals);
        DistributionBuilder found = totals(state);
        for (DistributionBuilder either : List.of(expected, found)) {
          for (long[] group : either.build().states()) {
            if (group[0] != groups[state] && !agree(expected.get(group), found.get(group))) {
              throw broken(by, first, state, group);
            }
          }
        }
      }
    }
  }

  private boolean agree(Real a, Real b) {
    Real difference = a.minus(b);
    if (workspace.numbers().isExact()) {
      return difference.isZero();
    }
    Real gap = difference.plain();
    if (!RowSum.isConstant(difference) && (gap.isZero() || !gap.hasSign())) {
      throw new Failure(
          base.title() + " lumps in this way only at this value of the parameter",
          "ask about the chain itself");
    }
    exact &= gap.isZero();
    return gap.isZero() || (!gap.hasSign() && !a.isZero() && !b.isZero());
  }

  private Failure broken(String by, int first, int second, long[] group) {
    Real a = totals(first).get(group);
    Real b = totals(second).get(group);
    String weights = Notation.of(a) + " and " + Notation.of(b);
    if (Notation.of(a).equals(Notation.of(b))) {
      weights = "that differ by " + Notation.of(a.minus(b).plain().abs());
    }
    return new Failure(
        base.title()
            + " does not lump by `"
            + by
            + "`: states "
            + Notation.of(base.space().state(members.valuation(first)))
            + " and "
            + Notation.of(base.space().state(members.valuation(second)))
            + " both have the value "
            + Notation.of(space().state(new long[] {groups[first]}))
            + ", but move to the value "
            + Notation.of(space().state(group))
            + (time() == TimeKind.DISCRETE ? " with probabilities " : " at rates ")
            + weights,
        "lump by something that tells these two apart, or ask `distribution("
            + by
            + ")`, which needs no lumping");
  }

  private DistributionBuilder totals(int state) {
    long[] valuation = members.valuation(state);
    return grouped(DistributionBuilder.of(valuation, base.row(valuation), time()));
  }

  private DistributionBuilder grouped(SparseDistribution distribution) {
    var totals = new DistributionBuilder();
    for (int k = 0; k < distribution.size(); k++) {
      int group = groups[members.indexOf(distribution.states().get(k))];
      totals.add(new long[] {group}, distribution.weights().get(k));
    }
    return totals;
  }

  /** Where states agree only within bounds, each weight's bound covers all of them. */
  @Override
  public ExactRow row(long[] valuation) {
    var row = new DistributionBuilder();
    row.add(
        totals(lumping.first((int) valuation[0])).build(),
        exact ? Rational.ONE : Real.within(1, 2 * lumping.error()));
    return row.rowOf(valuation, time());
  }

  @Override
  public boolean mayLoop() {
    return SelfLoops.possibleIn(base);
  }

  /**
   * The self-loop rate of the group's states, which must agree. A move within the group is not
   * counted.
   */
  @Override
  public Real selfLoopRate(long[] valuation) {
    if (loopRates == null) {
      Real[] rates = new Real[groups.length];
      Arrays.setAll(rates, state -> SelfLoops.rate(base, members.valuation(state)));
      loopRates = rates;
    }
    Real rate = loopRates[lumping.first((int) valuation[0])];
    for (int state = 0; state < groups.length; state++) {
      if (groups[state] == valuation[0] && !agree(rate, loopRates[state])) {
        throw new Failure(
            "the states of "
                + base.title()
                + " with the value "
                + Notation.of(space().state(valuation))
                + " move to themselves at different rates, so the lumped chain has no such rate",
            "ask this `flow` of the chain itself, or count only the moves with `next != state`");
      }
    }
    return rate;
  }

  @Override
  public Optional<SparseDistribution> start() {
    return base.start().map(start -> grouped(start).build());
  }

  @Override
  public Explorer explorer(double rows) {
    return explorer(() -> (valuation, row) -> lumping.write((int) valuation[0], row));
  }
}
