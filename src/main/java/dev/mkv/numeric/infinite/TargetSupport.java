package dev.mkv.numeric.infinite;

import com.google.common.math.LongMath;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values that the target of a far move can take: some that it surely can, and bounds on all.
 */
public record TargetSupport(TailValue target) {
  /** Stands for a missing bound. No state is so far out, and sums of it do not overflow. */
  public static final long UNBOUNDED = 1L << 61;

  /**
   * The numbers from {@code low} to {@code high} that differ from {@code residue} by a multiple of
   * {@code step}, which is positive.
   */
  public record Progression(long low, long high, long residue, long step) {
    static Progression of(long only) {
      return new Progression(only, only, only, 1);
    }

    public boolean holds(long number) {
      return number >= low && number <= high && (number - residue) % step == 0;
    }
  }

  /** The length of the jump, if it is the same each time and at every t. */
  public OptionalLong fixedShift() {
    return target.isRandom() ? OptionalLong.empty() : whole(target.base().minus(TailFunction.T));
  }

  /** The greatest number that divides every jump, as far as the form of the target shows. */
  public long unit() {
    return LongMath.gcd(
        drawSpacing(), Math.abs(whole(target.base().minus(TailFunction.T)).orElse(1)));
  }

  /** The part of the jump that is not drawn, or 0 if that changes with t. */
  public long offset() {
    return whole(target.base().minus(TailFunction.T)).orElse(0);
  }

  /** The part of the target that is not drawn, or 0 if that changes with t. */
  public long landing() {
    return whole(target.base()).orElse(0);
  }

  private static OptionalLong whole(@Nullable TailFunction function) {
    return function != null && function.constant() instanceof Rational number && number.isWhole()
        ? OptionalLong.of(Reals.floor(number))
        : OptionalLong.empty();
  }

  private long drawSpacing() {
    long spacing = 0;
    for (Map.Entry<RandomCount, Real> draw : target.draws().entrySet()) {
      long step =
          whole(
                  TailFunction.of(
                      draw.getValue().plain().abs().times(Real.of(draw.getKey().spacing()))))
              .orElse(1);
      spacing = LongMath.gcd(spacing, step);
    }
    return spacing;
  }

  /**
   * Its least value for a sign of -1 and its greatest for 1, apart from a floor, or null if there
   * is none.
   */
  private @Nullable TailFunction extreme(int sign) {
    TailFunction extreme = target.base();
    for (Map.Entry<RandomCount, Real> draw : target.draws().entrySet()) {
      if (draw.getValue().signum() == sign) {
        TailFunction largest = draw.getKey().largest();
        if (largest == null) {
          return null;
        }
        extreme = extreme.plus(largest.times(draw.getValue()));
      }
    }
    return extreme;
  }

  /** Whether a function is proved to be at least 0 from some t on. */
  static boolean isNonnegative(TailFunction function, long from) {
    try {
      return function.isZero() || (function.sign() > 0 && function.settlesFrom(false) <= from);
    } catch (Undecided unproved) {
      return false;
    }
  }

  /** Whether, from some t on, it never lies on one side of t: below for -1, and above for 1. */
  public boolean neverGoes(int sign, long from) {
    TailFunction extreme = extreme(sign);
    return extreme != null
        && isNonnegative(TailFunction.T.minus(extreme).times(Real.of(sign)), from);
  }

  /** Whether, from some t on, it always lies on one and the same side of t. */
  public boolean neverStays(long from) {
    return !target.isHeld()
        && IntStream.of(-1, 1)
            .anyMatch(
                sign -> {
                  TailFunction extreme = extreme(sign);
                  return extreme != null
                      && isNonnegative(
                          TailFunction.T.minus(extreme)
                              .times(Real.of(sign))
                              .minus(TailFunction.ONE),
                          from);
                });
  }

  /** Whether it can exceed t, at every t from one on. */
  public boolean canRise(long from) {
    return isNonnegative(target.base().minus(TailFunction.T).minus(TailFunction.ONE), from);
  }

  /**
   * Progressions that hold all its values at t, t + stride, t + 2 stride and so on. The stride may
   * be 0.
   */
  public List<Progression> bounds(long t, long stride) {
    OptionalLong shift = whole(target.base().minus(TailFunction.T));
    OptionalLong constant = whole(target.base());
    long step =
        shift.isPresent()
            ? LongMath.gcd(drawSpacing(), stride)
            : constant.isPresent() ? drawSpacing() : 1;
    long residue = shift.isPresent() ? t + shift.getAsLong() : constant.orElse(0);
    long low = bound(-1, t);
    long high = stride > 0 ? whole(extreme(1)).orElse(UNBOUNDED) : bound(1, t);
    Real floor = target.floor();
    if (floor == null || Reals.floor(floor) <= low) {
      return List.of(new Progression(low, high, residue, Math.max(1, step)));
    }
    return List.of(
        new Progression(Reals.floor(floor), high, residue, Math.max(1, step)),
        Progression.of(Reals.floor(floor)));
  }

  private long bound(int sign, long t) {
    TailFunction extreme = extreme(sign);
    if (extreme == null) {
      return sign * UNBOUNDED;
    }
    OptionalLong shift = whole(extreme.minus(TailFunction.T));
    return shift.isPresent()
        ? t + shift.getAsLong()
        : whole(extreme).orElseGet(() -> neverGoes(sign, t) ? t : sign * UNBOUNDED);
  }

  /**
   * Whether it can equal a function of t, at every t from one on. One draw varies, and the others
   * are 0.
   */
  public boolean canEqual(TailFunction value, long from) {
    Real floor = target.floor();
    if (floor != null && !isNonnegative(value.minus(TailFunction.of(floor)), from)) {
      return false;
    }
    TailFunction gap = value.minus(target.base());
    return gap.isZero()
        || target.draws().entrySet().stream()
            .anyMatch(
                draw ->
                    draw.getKey()
                        .canEqual(gap.times(Rational.ONE.dividedBy(draw.getValue())), from));
  }

  /**
   * Whether it can be one above the level, at the level t and at all higher ones that differ from t
   * by a multiple of {@code cycle}.
   */
  boolean canRiseByOne(long t, long cycle) {
    TailFunction next = TailFunction.T.plus(TailFunction.ONE);
    if (canEqual(next, t)) {
      return true;
    }
    TailFunction gap = next.minus(target.base());
    return !target.isHeld()
        && isMultiple(gap, 1)
        && target.draws().entrySet().stream()
            .filter(draw -> draw.getValue().equals(Rational.ONE))
            .map(Map.Entry::getKey)
            .anyMatch(
                draw ->
                    cycle % draw.spacing() == 0
                        && isMultiple(TailFunction.of(gap.at(Real.of(t))), draw.spacing())
                        && draw.spans(gap, t));
  }

  /** Whether a function is a polynomial whose coefficients are all multiples of a number. */
  static boolean isMultiple(TailFunction function, long of) {
    boolean multiple = function.isPolynomial();
    for (int power = 0; multiple && power <= function.degree(); power++) {
      multiple =
          function.coefficient(power).dividedBy(Real.of(of)) instanceof Rational share
              && share.isWhole();
    }
    return multiple;
  }
}
