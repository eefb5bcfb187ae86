package dev.mkv.numeric.decision;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The rewards of the choices, negated for a minimum, so that more is always better. A reward whose
 * sign is not known is both among those that may gain and among those that may lose.
 */
final class SignedRewards {
  /** 1 for a maximum, and -1 for a minimum. */
  final int sign;

  final BitSet mayGain = new BitSet();
  final BitSet mayLose = new BitSet();

  private final @Nullable Vector rewards;
  private final @Nullable Vector plain;

  /** Takes null where no choice earns anything. */
  SignedRewards(@Nullable Vector rewards, Direction direction) {
    this.rewards = rewards;
    sign = direction == Direction.MAXIMUM ? 1 : -1;
    plain = rewards == null ? null : rewards.plain();
    for (int choice = 0; rewards != null && choice < rewards.size(); choice++) {
      if (!rewards.isZero(choice)) {
        int known = sign * knownSign(rewards, choice);
        if (known >= 0) {
          mayGain.set(choice);
        }
        if (known <= 0) {
          mayLose.set(choice);
        }
      }
    }
  }

  private static int knownSign(Vector rewards, int choice) {
    if (rewards.isAugmented()) {
      return rewards.get(choice).hasSign() ? rewards.get(choice).signum() : 0;
    }
    double value = rewards.values()[choice];
    return Math.abs(value) > rewards.bound(choice) ? (int) Math.signum(value) : 0;
  }

  /** Those of some choices that earn exactly nothing. */
  BitSet free(BitSet choices) {
    return BitSets.difference(choices, BitSets.union(mayGain, mayLose));
  }

  boolean hasBothSigns() {
    return !mayGain.isEmpty() && !mayLose.isEmpty();
  }

  double value(int choice) {
    return plain == null ? 0 : sign * plain.values()[choice];
  }

  double bound(int choice) {
    return plain == null ? 0 : plain.bound(choice);
  }

  Real at(int choice) {
    return rewards == null ? Rational.ZERO : signed(rewards.get(choice));
  }

  /** A reward as a gain, or a gain as a reward. */
  Real signed(Real number) {
    return sign > 0 ? number : number.negate();
  }
}
