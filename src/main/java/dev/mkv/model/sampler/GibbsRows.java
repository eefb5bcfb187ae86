package dev.mkv.model.sampler;

import dev.mkv.base.Memory;
import dev.mkv.chain.Packing;
import dev.mkv.chain.Time;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.number.Magnitude;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.simulation.Sites;
import dev.mkv.value.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a Gibbs sampler. */
final class GibbsRows {
  private static final int BYTES_A_MOVE = 400;

  private final ChainRules rules;
  private final TargetWeight target;
  private final Sites sites;
  private final Packing packing;
  private final Map<Integer, List<Real>> conditionals = new HashMap<>();

  GibbsRows(ChainRules rules, TargetWeight target, Sites sites) {
    this.rules = rules;
    this.target = target;
    this.sites = sites;
    packing = rules.space.packing();
  }

  /** Redraws one cell, chosen at random. */
  Transitions scan(long[] digits) {
    if (digits.length == 0) {
      return Transitions.ABSORBING;
    }
    boolean positive = target.at(digits).signum() > 0;
    var row = new DistributionBuilder();
    Real chance = Rational.of(1, digits.length);
    double moves = 0;
    for (int cell = 0; cell < digits.length; cell++) {
      moves += packing.radix(cell);
    }
    requireRoom(moves);
    for (int cell = 0; cell < digits.length; cell++) {
      redraw(cell, digits, positive, chance, row);
    }
    return row.rowOf(digits, Time.DISCRETE);
  }

  /** Redraws each cell in order. */
  Transitions sweep(long[] digits) {
    if (!rules.hasWhere() && !rules.model.reachableOnly()) {
      requireRoom(packing.boxSize());
    }
    boolean positive = target.at(digits).signum() > 0;
    var row = new DistributionBuilder();
    row.add(digits, Rational.ONE);
    for (int cell = 0; cell < digits.length; cell++) {
      SparseDistribution before = row.spread();
      requireRoom((double) before.size() * packing.radix(cell));
      row = new DistributionBuilder();
      for (int k = 0; k < before.size(); k++) {
        long[] state = before.states().get(k);
        redraw(
            cell, state, positive || target.at(state).signum() > 0, before.weights().get(k), row);
        if (k % 1024 == 1023) {
          rules.model.workspace.effort().monitor().progress("building the chain", Double.NaN);
        }
      }
    }
    return row.rowOf(digits, Time.DISCRETE);
  }

  private void requireRoom(double moves) {
    Memory.require(
        moves * (BYTES_A_MOVE + Long.BYTES * packing.cells()),
        "one row of " + rules.model.title(),
        "walk it with `simulate` or `estimate`, which need no rows");
  }

  private void redraw(
      int cell, long[] digits, boolean positive, Real chance, DistributionBuilder row) {
    List<Real> law = positive ? conditional(cell, digits) : escape(cell, digits);
    for (int digit = 0; digit < law.size(); digit++) {
      row.add(changed(digits, cell, digit), law.get(digit).times(chance));
    }
  }

  private List<Real> conditional(int cell, long[] digits) {
    int entry = sites.entry(cell, digits);
    List<Real> law = conditionals.get(entry);
    if (law == null) {
      law =
          Magnitude.shares(Lists.mapped(line(cell, digits), state -> target.ratio(state, digits)));
      if (entry >= 0) {
        conditionals.put(entry, law);
      }
    }
    return law;
  }

  /** From a state of weight 0. If no value of the cell does better, all are equally likely. */
  private List<Real> escape(int cell, long[] digits) {
    List<long[]> line = line(cell, digits);
    List<Magnitude> weights = Lists.mapped(line, target::at);
    return Magnitude.shares(
        weights.stream().anyMatch(weight -> weight.signum() > 0)
            ? weights
            : Lists.mapped(line, state -> rules.allows(state) ? Magnitude.ONE : Magnitude.ZERO));
  }

  private List<long[]> line(int cell, long[] digits) {
    return Lists.lazy((int) packing.radix(cell), digit -> changed(digits, cell, digit));
  }

  private static long[] changed(long[] digits, int cell, int digit) {
    long[] state = digits.clone();
    state[cell] = digit;
    return state;
  }
}
