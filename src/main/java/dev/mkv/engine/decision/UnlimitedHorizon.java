package dev.mkv.engine.decision;

import dev.mkv.model.decision.BestPolicy;
import dev.mkv.model.decision.NumberedProcess;
import dev.mkv.numeric.decision.Criterion;
import dev.mkv.numeric.decision.DecisionSolver;
import dev.mkv.numeric.decision.Direction;
import dev.mkv.numeric.decision.Optimum;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Solves a criterion that has no horizon.
 *
 * <p>Outcomes of a law that are too rare for a double are in no row. They change no number, but
 * they can change which states reach which, so they are listed as faint moves unless they surely do
 * not matter.
 */
record UnlimitedHorizon(NumberedProcess listing, Direction direction) {
  BestPolicy solve(Criterion criterion) {
    if (!listing.process().hasUnboundedDraws() || surelyEnds(criterion)) {
      return solve(listing, criterion);
    }
    if (criterion instanceof Criterion.LongRunMean) {
      // If every state has the same best mean, it is all one where a rare move leads.
      BestPolicy policy = solve(listing, criterion);
      if (commonValue(policy).isPresent()) {
        return policy;
      }
    }
    return solve(listing.withRareMoves(), criterion);
  }

  private BestPolicy solve(NumberedProcess listed, Criterion criterion) {
    Optimum optimum =
        DecisionSolver.solve(listed.listed(), criterion, direction, listed.states().settings());
    return new BestPolicy(step -> listed, optimum, direction, OptionalInt.empty());
  }

  /**
   * Whether the criterion is discounted, or is settled from every state under every policy by the
   * listed moves alone.
   */
  private boolean surelyEnds(Criterion criterion) {
    BitSet ends;
    if (criterion instanceof Criterion.Total total) {
      if (!total.discount().isZero()) {
        return true;
      }
      ends = total.stops();
    } else if (criterion instanceof Criterion.TotalToTarget passage) {
      ends = passage.target();
    } else if (criterion instanceof Criterion.Reach reach) {
      ends = BitSets.union(BitSets.union(reach.target(), reach.avoided()), listing.absorbing());
    } else {
      return false;
    }

    Optimum ending =
        DecisionSolver.solve(
            listing.listed().plain(),
            new Criterion.Reach(ends, new BitSet()),
            Direction.MINIMUM,
            listing.states().settings());
    return IntStream.range(0, listing.listed().size())
        .allMatch(state -> ending.value(state).minus(Rational.ONE).isZero());
  }

  /** The best value, if it is the same from every state as far as the tolerance can tell. */
  static Optional<Real> commonValue(BestPolicy policy) {
    Real first = policy.optimum().value(0);
    double spread = 0;
    for (int state = 1; state < policy.states().size(); state++) {
      Real other = policy.optimum().value(state);
      Real gap = other.minus(first);
      if (!gap.isZero() && (gap.isExact() || gap.hasSign())) {
        return Optional.empty();
      }
      spread =
          gap.isZero() || other.equals(first)
              ? spread
              : Math.max(spread, gap.plain().abs().upper());
    }
    Real common = spread == 0 ? first : first.plus(Real.within(0, spread));
    return spread == 0 || policy.states().settings().accepts(spread, first.plain().value())
        ? Optional.of(common)
        : Optional.empty();
  }
}
