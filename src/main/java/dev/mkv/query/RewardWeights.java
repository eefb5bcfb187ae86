package dev.mkv.query;

import dev.mkv.lang.value.Value;
import dev.mkv.model.TermCache;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/**
 * How much each step of a total counts.
 *
 * @param discount the rate of discounting, for a step or a unit of time
 * @param atEnd the share of a step's reward that is read at its end, rather than at its start
 */
public record RewardWeights(Real discount, Real atEnd) {
  public Real atStart() {
    return Rational.ONE.minus(atEnd);
  }

  /** The discount factor: what a reward of 1 is worth a step earlier. */
  public Real factor() {
    return Rational.ONE.dividedBy(Rational.ONE.plus(discount));
  }

  /** The cache key of these weights. */
  public TermCache.Key key() {
    return TermCache.Key.of(Value.of(discount), Value.of(atEnd));
  }
}
