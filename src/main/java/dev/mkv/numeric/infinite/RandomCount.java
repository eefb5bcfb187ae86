package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import org.jspecify.annotations.Nullable;

/**
 * A random count with the generating function (1 - b (s - 1))^(-mean / b), where b is the {@code
 * excess} of variance / mean over 1. That is 0 for a Poisson law, -p for a binomial law and the
 * mean for a geometric law. Two draws are the same only if they are one object.
 */
public final class RandomCount {
  private final TailFunction mean;
  private final Real excess;

  public RandomCount(TailFunction mean, Real excess) {
    this.mean = mean;
    this.excess = excess;
  }

  TailFunction mean() {
    return mean;
  }

  boolean isEndless() {
    return excess.signum() >= 0;
  }

  /** E[(factor Z)^k] for k from 0 to {@code order}. */
  TailFunction[] moments(Real factor, int order) {
    TailFunction[] moments = new TailFunction[order + 1];
    TailFunction[] falling = new TailFunction[order + 1];
    long[] stirling = new long[order + 1];
    moments[0] = TailFunction.ONE;
    falling[0] = TailFunction.ONE;
    stirling[0] = 1;
    for (int k = 1; k <= order; k++) {
      falling[k] = falling[k - 1].times(mean.plus(TailFunction.of(excess.times(Real.of(k - 1L)))));
      TailFunction sum = TailFunction.ZERO;
      for (int i = k; i > 0; i--) {
        stirling[i] = i * stirling[i] + stirling[i - 1];
        sum = sum.plus(falling[i].times(Real.of(stirling[i])));
      }
      stirling[0] = 0;
      moments[k] = sum.times(Reals.power(factor, k));
    }
    return moments;
  }

  /** The logarithm of E[s^Z] for a positive s, or null if that mean may be infinite. */
  @Nullable TailFunction logPgf(Real s) {
    Real gap = s.minus(Rational.ONE);
    if (excess.isZero()) {
      return mean.times(gap);
    }
    Real base = Rational.ONE.minus(excess.times(gap));
    return base.lower() > 0 ? mean.times(Reals.log(base).dividedBy(excess).negate()) : null;
  }
}
