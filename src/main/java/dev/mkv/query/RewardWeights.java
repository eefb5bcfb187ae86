package dev.mkv.query;

import dev.mkv.model.Memo;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import dev.mkv.value.Value;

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

  /** What a reward is worth a step earlier. */
  public Real factor() {
    return Rational.ONE.dividedBy(Rational.ONE.plus(discount));
  }

  /** What tells work with these weights from work with others. */
  public Memo.Key key() {
    return Memo.Key.of(Value.of(discount), Value.of(atEnd));
  }
}
