package dev.mkv.numeric.infinite;

import dev.mkv.base.Lazy;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A number for each state of a tail, which is known at any one t and as a {@link PowerExpansion}
 * for all large t. It is a formula, a sum that {@link Summation} gives, or is made from such.
 */
final class TailSequence {
  private final LongFunction<Real> values;
  private final Supplier<PowerExpansion> expansion;
  private final @Nullable TailFunction formula;
  private final int divergence;

  private TailSequence(
      LongFunction<Real> values,
      Supplier<PowerExpansion> expansion,
      @Nullable TailFunction formula,
      int divergence) {
    this.values = values;
    this.expansion = Lazy.of(expansion);
    this.formula = formula;
    this.divergence = divergence;
  }

  static TailSequence of(LongFunction<Real> values, Supplier<PowerExpansion> expansion) {
    return new TailSequence(values, expansion, null, 0);
  }

  static TailSequence of(TailFunction given) {
    TailFunction formula = given.reduced();
    return new TailSequence(
        t -> formula.at(Real.of(t)),
        () -> {
          if (formula.hasUnknowns()) {
            throw Summation.noClosedForm();
          }
          return PowerExpansion.of(formula);
        },
        formula,
        0);
  }

  /** The sum of a series that diverges with this sign. */
  static TailSequence infinite(int sign) {
    return new TailSequence(
        t -> sign > 0 ? Real.infinity() : Real.infinity().negate(),
        () -> {
          throw new IllegalStateException("an infinite sum has no expansion");
        },
        null,
        sign);
  }

  boolean isInfinite() {
    return divergence != 0;
  }

  boolean isZero() {
    return formula != null && formula.isZero();
  }

  /** The rational function that it equals, if one is known. */
  @Nullable TailFunction formula() {
    return formula;
  }

  Real at(long t) {
    return values.apply(t);
  }

  PowerExpansion expansion() {
    return expansion.get();
  }

  /** A power of t that it does not outgrow. */
  int degree() {
    return formula != null ? formula.degree() : expansion().degree;
  }

  /** Encloses the limit of its ratio to t^{@link #degree}. */
  Real lead() {
    return formula != null ? formula.lead() : expansion().coefficient(degree());
  }

  /** Encloses the c with which it is {@link #lead} t^{@link #degree} (1 + c / t + ...). */
  Real correction() {
    return formula != null
        ? formula.correction()
        : expansion().coefficient(degree() - 1).dividedBy(lead());
  }

  /** The sum of two finite sequences. */
  TailSequence plus(TailSequence other) {
    if (formula != null && other.formula != null) {
      return of(formula.plus(other.formula));
    }
    if (isZero() || other.isZero()) {
      return isZero() ? other : this;
    }
    return of(t -> at(t).plus(other.at(t)), () -> expansion().plus(other.expansion()));
  }

  /** The product with a finite sequence, which must be positive if this one is infinite. */
  TailSequence times(TailSequence other) {
    if (formula != null && other.formula != null) {
      return of(formula.times(other.formula));
    }
    if (isInfinite() || isZero() || other.isZero()) {
      return other.isZero() ? other : this;
    }
    return of(t -> at(t).times(other.at(t)), () -> expansion().times(other.expansion()));
  }

  TailSequence plus(long constant) {
    return plus(of(TailFunction.of(constant)));
  }

  TailSequence times(TailFunction factor) {
    return times(of(factor));
  }

  /** Its value at the t where an excursion begins, times base^t. */
  Function<Excursions.Entrance, Real> timesPower(Real base) {
    return entrance ->
        isInfinite() ? at(entrance.t()) : at(entrance.t()).times(Reals.power(base, entrance.t()));
  }

  /** Its value at t + 1, if it is finite. */
  TailSequence next() {
    return formula != null
        ? of(formula.shifted(Rational.ONE))
        : of(t -> at(t + 1), () -> expansion().next());
  }
}
