package dev.mkv.lang.eval;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;

/**
 * The operators that pass a value on if it meets a requirement of the PRISM language, and else
 * fail.
 */
public final class Requirements {
  /** PRISM takes probabilities whose sum is this close to 1 to have been rounded. */
  public static final double MAX_GAP = 1e-5;

  /** Each initial state is made by the evaluator and kept, which is too slow for more than this. */
  private static final int MAX_INITIAL = 20_000_000;

  private Requirements() {}

  static Value within(Value value, Value low, Value high, String name) {
    if (low.asLong() > high.asLong()) {
      throw new Failure(
          "the range [" + low.asLong() + ".." + high.asLong() + "] of `" + name + "` is empty",
          "write the lower end first, and check the constants that the range reads");
    }
    if (value.asLong() < low.asLong() || value.asLong() > high.asLong()) {
      throw new Failure(
          "this gives `"
              + name
              + "` the value "
              + value.asLong()
              + ", outside its range ["
              + low.asLong()
              + ".."
              + high.asLong()
              + "]",
          "widen the range, or keep the value inside it with a guard or with `min` and `max`");
    }
    return value;
  }

  static Value initialCount(Real count) {
    if (count.value() > MAX_INITIAL) {
      throw new Failure(
          "this model has "
              + (count.value() < 1e15
                  ? Words.count(Math.round(count.value()), "initial state")
                  : "about " + CorrectDigits.of(count) + " initial states")
              + ", and mkv lists at most "
              + Words.count(MAX_INITIAL, "initial state"),
          "fix more of the variables in the `init` block");
    }
    return Value.of(count);
  }

  static Value counted(Real reward) {
    if (!(reward instanceof Rational fraction && fraction.isWhole() && fraction.signum() >= 0)) {
      throw new Failure(
          "mkv does not read a bound on a reward that is negative or not whole, and a move earns "
              + CorrectDigits.of(reward),
          "scale the rewards and the bound so that the rewards are whole numbers");
    }
    return Value.of(Reals.floor(reward));
  }

  static Value zeroWhenAbsorbed(Value reward) {
    if (!reward.asReal().isZero()) {
      throw new Failure(
          "this could be "
              + Notation.of(reward)
              + ", as it is written, or 0, since it reads the action and none is taken in an"
              + " absorbing state",
          "for 0, write that for this state or stop there with `until`; to count it, replace"
              + " `absorbing` with a rule that stays");
    }
    return reward;
  }

  static Value shareOfOne(Value share, Real sum) {
    requireOne(sum);
    return share;
  }

  /**
   * Fails unless the probabilities of a command, which have this sum, sum to 1 but for rounding.
   */
  public static void requireOne(Real sum) {
    boolean varies = sum instanceof Augmented augmented && !augmented.isConstant();
    if (varies || !(Math.abs(sum.plain().value() - 1) <= MAX_GAP)) {
      throw new Failure(
          varies
              ? "the probabilities of this command do not sum to 1 at all values of the constants"
              : "the probabilities of this command sum to "
                  + CorrectDigits.of(sum.plain())
                  + ", not 1",
          "correct them, or write one as 1 minus the others; rates need a `ctmc`");
    }
  }
}
