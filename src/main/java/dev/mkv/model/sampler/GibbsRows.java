package dev.mkv.model.sampler;

import dev.mkv.base.MemoryLimit;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.mcmc.LocalUpdateIndex;
import dev.mkv.numeric.real.Magnitude;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a Gibbs sampler. */
final class GibbsRows {
  private static final int BYTES_A_MOVE = 400;

  private final ChainRules rules;
  private final TargetWeight target;
  private final LocalUpdateIndex sites;
  private final StatePacking packing;
  private final Map<Integer, List<Real>> conditionals = new HashMap<>();

  GibbsRows(ChainRules rules, TargetWeight target, LocalUpdateIndex sites) {
    this.rules = rules;
    this.target = target;
    this.sites = sites;
    packing = rules.space.packing();
  }

  /** Redraws one cell, chosen at random. */
  ExactRow scan(long[] valuation) {
    if (valuation.length == 0) {
      return ExactRow.ABSORBING;
    }
    boolean positive = target.at(valuation).signum() > 0;
    var row = new DistributionBuilder();
    Real chance = Rational.of(1, valuation.length);
    double moves = 0;
    for (int cell = 0; cell < valuation.length; cell++) {
      moves += packing.radix(cell);
    }
    requireRoom(moves);
    for (int cell = 0; cell < valuation.length; cell++) {
      redraw(cell, valuation, positive, chance, row);
    }
    return row.rowOf(valuation, TimeKind.DISCRETE);
  }

  /** Redraws each cell in order. */
  ExactRow sweep(long[] valuation) {
    if (!rules.hasWhere() && !rules.model.reachableOnly()) {
      requireRoom(packing.boxSize());
    }
    boolean positive = target.at(valuation).signum() > 0;
    var row = new DistributionBuilder();
    row.add(valuation, Rational.ONE);
    for (int cell = 0; cell < valuation.length; cell++) {
      SparseDistribution before = row.build();
      requireRoom((double) before.size() * packing.radix(cell));
      row = new DistributionBuilder();
      for (int k = 0; k < before.size(); k++) {
        long[] state = before.states().get(k);
        redraw(
            cell, state, positive || target.at(state).signum() > 0, before.weights().get(k), row);
        if (k % 1024 == 1023) {
          rules.model.workspace.settings().monitor().progress("building the chain", Double.NaN);
        }
      }
    }
    return row.rowOf(valuation, TimeKind.DISCRETE);
  }

  private void requireRoom(double moves) {
    MemoryLimit.require(
        moves * (BYTES_A_MOVE + Long.BYTES * packing.cells()),
        "one row of " + rules.model.title(),
        "walk it with `simulate` or `estimate`, which need no rows");
  }

  private void redraw(
      int cell, long[] valuation, boolean positive, Real chance, DistributionBuilder row) {
    List<Real> law = positive ? conditional(cell, valuation) : escape(cell, valuation);
    for (int ordinal = 0; ordinal < law.size(); ordinal++) {
      row.add(changed(valuation, cell, ordinal), law.get(ordinal).times(chance));
    }
  }

  private List<Real> conditional(int cell, long[] valuation) {
    int entry = sites.entry(cell, valuation);
    List<Real> law = conditionals.get(entry);
    if (law == null) {
      law =
          Magnitude.shares(
              Lists.mapped(line(cell, valuation), state -> target.ratio(state, valuation)));
      if (entry >= 0) {
        conditionals.put(entry, law);
      }
    }
    return law;
  }

  /**
   * The weights of a cell's values, from a state of weight 0. If no value of the cell does better,
   * all are equally likely.
   */
  private List<Real> escape(int cell, long[] valuation) {
    List<long[]> line = line(cell, valuation);
    List<Magnitude> weights = Lists.mapped(line, target::at);
    return Magnitude.shares(
        weights.stream().anyMatch(weight -> weight.signum() > 0)
            ? weights
            : Lists.mapped(line, state -> rules.allows(state) ? Magnitude.ONE : Magnitude.ZERO));
  }

  private List<long[]> line(int cell, long[] valuation) {
    return Lists.lazy((int) packing.radix(cell), ordinal -> changed(valuation, cell, ordinal));
  }

  private static long[] changed(long[] valuation, int cell, int ordinal) {
    long[] state = valuation.clone();
    state[cell] = ordinal;
    return state;
  }
}
