package dev.mkv.engine.truncated;

import dev.mkv.base.ComputeSettings;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.drift.GeometricDrift;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.infinite.TwoSidedBound;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The generating function of a number X that an infinite chain's state has, where s^X grows
 * exponentially. The outcomes up to some size make a bounded function, whose mean the truncations
 * give. An exponential moment with a larger base bounds the rest.
 */
final class StateTransform {
  /** The largest power of s whose product with an error of the truncations can still be small. */
  private static final double MAX_POWER = 1e280;

  private final TruncatedLaw law;
  private final Real s;
  private final GrowthBound growth;

  /** The size of s^X is at most this to the power of the size of X. */
  private final double base;

  StateTransform(TruncatedLaw law, Real s, TwoSidedBound outcome) {
    this.law = law;
    this.s = s;
    growth = outcome.growth();
    base = base(s, outcome);
  }

  private static double base(Real s, TwoSidedBound outcome) {
    Real size = s.plain().abs();
    double above = outcome.most() > 0 ? size.upper() : 1;
    double below = outcome.least() < 0 ? Rational.ONE.dividedBy(size).upper() : 1;
    return Math.max(1, Math.max(above, below));
  }

  /** Whether s^X is unbounded, with an X that grows at most as the state does. */
  static boolean growsExponentially(TruncatedLaw law, Real s, Supplier<TwoSidedBound> outcome) {
    if (!law.model.isInfinite()
        || Refinement.isAugmented(law.model)
        || s.isZero()
        || s.isInfinite()) {
      return false;
    }
    try {
      return outcome.get().growth().degree() == 1 && base(s, outcome.get()) > 1;
    } catch (Undecided unbounded) {
      return false;
    }
  }

  Real value() {
    if (!law.reading.given().isAbsent()) {
      throw new Undecided("the exponential moments of a conditioned law are not bounded");
    }
    // As |X| is at most c (1 + |x|), the size of s^X is at most r^(1 + |x|) with r = base^c.
    Real r = Reals.power(Rational.of(base), Rational.of(growth.size()));
    GeometricDrift.ExponentialMoment moment = law.exponentialMoment(r.upper());
    Real ratio = r.dividedBy(Rational.of(moment.base()));
    Real scale = r.times(Rational.of(moment.bound()));
    ComputeSettings settings = law.model.workspace.settings();
    double aim = Refinement.SHARE * Refinement.SHARE * settings.tolerance();
    double distance =
        Math.ceil(Math.max(1, Math.log(aim / scale.upper()) / Math.log(ratio.upper())));
    double last = Math.ceil(growth.upTo(distance)) + 1;
    if (ratio.upper() >= 1 || last * Math.log(base) > Math.log(MAX_POWER)) {
      throw new Undecided(
          "its generating function converges too slowly at " + CorrectDigits.of(s),
          "give an s nearer to 1");
    }
    Function<Value, Real> head =
        x -> Math.abs(x.asReal().value()) <= last ? Reals.power(s, x.asReal()) : Rational.ZERO;
    Real value =
        law.mean(
            (support, part) ->
                ((ListedDistribution) law.reading.subjectFrom(support, part)).expect(head),
            Integrand.bounded(
                () -> new GrowthBound(Reals.power(Rational.of(base), (long) last + 1).upper(), 0),
                () -> true));
    double rest = scale.times(Reals.power(ratio, (long) distance)).upper();
    if (!settings.accepts(value.bound() + rest, value.value())) {
      throw new Undecided(
          "its generating function is too near 0 at "
              + CorrectDigits.of(s)
              + " to be given to the tolerance");
    }
    return new TruncatedValue(value, rest).real();
  }
}
