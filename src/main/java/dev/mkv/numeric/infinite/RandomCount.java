package dev.mkv.numeric.infinite;

import com.google.common.math.LongMath;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A random count, of one of two kinds. Two draws are the same only if they are one object.
 *
 * <p>The first kind has the generating function (1 - b (s - 1))^(-mean / b), where b is the {@code
 * excess} of variance / mean over 1. That is 0 for a Poisson law, -p for a binomial law, and (1 -
 * p) / p for a geometric or negative binomial law. The second is a sum of draws from a listed law.
 */
public final class RandomCount {
  private final TailFunction mean;
  private final Real excess;
  private final @Nullable Summands summands;

  /** Some number of independent draws from a law of counts, whose masses are given by outcome. */
  private record Summands(TailFunction number, Map<Long, Real> masses) {
    Real mean(Function<Long, Real> function) {
      Real mean = Rational.ZERO;
      for (Map.Entry<Long, Real> mass : masses.entrySet()) {
        mean = mean.plus(mass.getValue().times(function.apply(mass.getKey())));
      }
      return mean;
    }

    /**
     * The falling moments of the sum. They are the derivatives at 1 of g = f^number, which follow
     * from f g' = number f' g by Leibniz's rule.
     */
    TailFunction[] fallingMoments(int order) {
      Real[] own = new Real[order + 1];
      Arrays.setAll(own, k -> mean(outcome -> falling(outcome, k)));
      TailFunction[] sum = new TailFunction[order + 1];
      sum[0] = TailFunction.ONE;
      for (int k = 0; k < order; k++) {
        sum[k + 1] = TailFunction.ZERO;
        long choose = 1;
        for (int i = 0; i <= k; i++) {
          long next = choose * (k - i) / (i + 1);
          TailFunction factor = number.times(Real.of(choose)).minus(TailFunction.of(next));
          sum[k + 1] = sum[k + 1].plus(sum[k - i].times(factor).times(own[i + 1]));
          choose = next;
        }
      }
      return sum;
    }

    private static Real falling(long outcome, int order) {
      return order == 0 ? Rational.ONE : Real.of(outcome).times(falling(outcome - 1, order - 1));
    }
  }

  public RandomCount(TailFunction mean, Real excess) {
    this.mean = mean;
    this.excess = excess;
    summands = null;
  }

  /** The sum of a number of draws from a law of counts, in which 0 is possible. */
  public RandomCount(TailFunction number, Map<Long, Real> masses) {
    summands = new Summands(number, masses);
    mean = number.times(summands.mean(Real::of));
    excess = Rational.ZERO;
  }

  TailFunction mean() {
    return mean;
  }

  /** The b of a count that {@link #isEndless}. */
  Real excess() {
    return excess;
  }

  /**
   * Whether a parameter that is being varied moves its law only within one exponential family, so
   * that its Fisher information is the squared slope of its mean over its variance.
   */
  boolean variesOnlyInMean() {
    if (summands != null) {
      return Augmented.among(List.copyOf(summands.masses.values())) == null;
    }
    return excess.isZero()
        || !mean.over(TailFunction.of(excess))
            .top
            .hasCoefficient(each -> each instanceof Augmented varied && !varied.isConstant());
  }

  boolean isEndless() {
    return summands == null && excess.signum() >= 0;
  }

  private TailFunction[] fallingMoments(int order) {
    if (summands != null) {
      return summands.fallingMoments(order);
    }
    TailFunction[] falling = new TailFunction[order + 1];
    falling[0] = TailFunction.ONE;
    for (int k = 1; k <= order; k++) {
      falling[k] = falling[k - 1].times(mean.plus(TailFunction.of(excess.times(Real.of(k - 1L)))));
    }
    return falling;
  }

  /** E[(factor Z)^k] for k from 0 to {@code order}. */
  TailFunction[] moments(Real factor, int order) {
    TailFunction[] moments = new TailFunction[order + 1];
    TailFunction[] falling = fallingMoments(order);
    long[] stirling = new long[order + 1];
    moments[0] = TailFunction.ONE;
    stirling[0] = 1;
    for (int k = 1; k <= order; k++) {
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
    if (summands != null) {
      return summands.number.times(Reals.log(summands.mean(outcome -> Reals.power(s, outcome))));
    }
    Real gap = s.minus(Rational.ONE);
    if (excess.isZero()) {
      return mean.times(gap);
    }
    Real base = Rational.ONE.minus(excess.times(gap));
    return base.lower() > 0 ? mean.times(Reals.log(base).dividedBy(excess).negate()) : null;
  }

  /** The greatest number that divides all its outcomes. */
  long spacing() {
    return summands == null ? 1 : summands.masses.keySet().stream().reduce(0L, LongMath::gcd);
  }

  /** Its greatest outcome, or null if it has none. */
  @Nullable TailFunction largest() {
    if (summands != null) {
      return summands.number.times(Real.of(Collections.max(summands.masses.keySet())));
    }
    return isEndless() ? null : mean.times(Rational.ONE.dividedBy(excess.negate()));
  }

  /** Whether a function of t is a possible outcome at every t from one on. */
  boolean canEqual(TailFunction value, long from) {
    boolean ofOneSummand =
        summands != null
            && summands.masses.keySet().stream()
                .anyMatch(outcome -> value.minus(TailFunction.of(outcome)).isZero());
    return ofOneSummand || (TargetSupport.isMultiple(value, spacing()) && spans(value, from));
  }

  /**
   * Whether a function of t is a possible outcome at each t from one on at which it is a multiple
   * of the spacing. A sum of draws that are at most m can be any such multiple that lies m^2 or
   * more from both its extremes (Nathanson).
   */
  boolean spans(TailFunction value, long from) {
    long gap = 0;
    if (summands != null) {
      long most = Collections.max(summands.masses.keySet());
      gap = summands.masses.size() > most / spacing() ? 0 : LongMath.saturatedMultiply(most, most);
    }
    TailFunction largest = largest();
    TailFunction margin = TailFunction.of(gap);
    return TargetSupport.isNonnegative(value.minus(margin), from)
        && (largest == null
            || TargetSupport.isNonnegative(largest.minus(value).minus(margin), from));
  }
}
