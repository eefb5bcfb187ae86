package dev.mkv.model.sampler;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RowReader;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Magnitude;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows of a sampler whose rules propose. With r = W(y) q(y, x) / (W(x) q(x, y)), Metropolis
 * accepts a move with probability min(1, r), and Barker with r / (1 + r).
 */
final class HastingsRows {
  private static final long MAX_KEPT_WORDS = 1 << 23;

  /** A ratio whose logarithm is above this is not worked out, since it might overflow. */
  private static final double FAR_ABOVE_ONE = 200;

  /** The chances that a proposal is accepted and that it is not. */
  record Verdict(Real accepted, Real rejected) {}

  private static final Verdict ALWAYS = new Verdict(Rational.ONE, Rational.ZERO);
  private static final Verdict NEVER = new Verdict(Rational.ZERO, Rational.ONE);

  /** A row of the rules, with its targets packed and in order. */
  private record Proposals(List<long[]> codes, List<Real> weights, Real stay) {}

  private final ChainRules rules;
  private final TargetWeight target;
  private final boolean barker;
  private final StatePacking packing;
  private final Map<LongBuffer, Proposals> proposed = new HashMap<>();
  private long keptWords;

  HastingsRows(ChainRules rules, TargetWeight target, boolean barker) {
    this.rules = rules;
    this.target = target;
    this.barker = barker;
    packing = rules.space.packing();
  }

  ExactRow row(long[] valuation) {
    boolean positive = target.at(valuation).signum() > 0;
    ExactRow proposals = proposals(valuation);
    SparseDistribution moves = proposals.moves();
    var row = new DistributionBuilder();
    row.add(valuation, proposals.stay());
    for (int k = 0; k < moves.size(); k++) {
      Real chance = moves.weights().get(k);
      Verdict verdict = positive ? verdict(valuation, moves.states().get(k), chance) : ALWAYS;
      row.add(moves.states().get(k), chance.times(verdict.accepted));
      row.add(valuation, chance.times(verdict.rejected));
    }
    return row.rowOf(valuation, rules.definition.time());
  }

  /** The row that the rules give. */
  ExactRow proposals(long[] valuation) {
    Proposals row = packed(valuation);
    List<long[]> states =
        Lists.mapped(
            row.codes,
            code -> {
              long[] state = new long[valuation.length];
              packing.unpack(code, 0, state);
              return state;
            });
    return new ExactRow(new SparseDistribution(states, row.weights), row.stay);
  }

  private Proposals packed(long[] valuation) {
    LongBuffer key = LongBuffer.wrap(packing.pack(valuation));
    Proposals row = proposed.get(key);
    if (row == null) {
      rules.model.workspace.settings().monitor().progress("reading proposals", Double.NaN);
      ExactRow read = new RowReader(rules, valuation, 0).row();
      row =
          new Proposals(
              Lists.mapped(read.moves().states(), packing::pack),
              read.moves().weights(),
              read.stay());
      keptWords += (row.codes.size() + 4L) * (packing.words() + 4);
      if (keptWords > MAX_KEPT_WORDS) {
        proposed.clear();
        keptWords = 0;
      }
      proposed.put(key, row);
    }
    return row;
  }

  /**
   * The chances of accepting and rejecting a move from a state of positive weight, which the rules
   * propose with probability {@code chance}.
   */
  Verdict verdict(long[] from, long[] to, Real chance) {
    Magnitude gain = target.ratio(to, from);
    if (gain.signum() == 0) {
      return NEVER;
    }
    Proposals back = packed(to);
    int position = Collections.binarySearch(back.codes, packing.pack(from), Arrays::compare);
    if (position < 0) {
      return NEVER;
    }
    Real reverse = back.weights.get(position);
    Magnitude ratio =
        reverse.equals(chance) ? gain : gain.times(proposal(reverse).dividedBy(proposal(chance)));
    if (barker) {
      List<Real> shares = Magnitude.shares(List.of(ratio, Magnitude.ONE));
      return new Verdict(shares.get(0), shares.get(1));
    }
    return metropolis(ratio);
  }

  private Magnitude proposal(Real chance) {
    if (!chance.plain().hasSign()) {
      throw new Failure(
          "a proposal of "
              + rules.model.title()
              + " is too unlikely for its Hastings ratio to be known",
          "give every proposed move a probability above 1e-300");
    }
    return Magnitude.of(chance);
  }

  private static Verdict metropolis(Magnitude ratio) {
    Real accepted = !ratio.isExact() && ratio.size() > FAR_ABOVE_ONE ? Real.of(2) : ratio.real();
    Real rejected = Rational.ONE.minus(accepted);
    if (rejected.isZero() || rejected.hasSign()) {
      return rejected.isZero() || rejected.signum() < 0 ? ALWAYS : new Verdict(accepted, rejected);
    }
    if (rejected instanceof Augmented augmented && !augmented.isConstant()) {
      throw augmented.undecided("whether a move is always accepted");
    }
    // As with the rules, a stay that cannot be told from 0 is no stay.
    return new Verdict(Reals.min(accepted.plain(), Rational.ONE), Rational.ZERO);
  }
}
