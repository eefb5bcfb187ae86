package dev.mkv.engine.reduced;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.query.ApproximableLaw;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The total variation distance between two laws, of which at least one has infinitely many
 * outcomes. By the triangle inequality, putting an approximation in place of a law changes the
 * distance by no more than the error of that approximation.
 */
public final class TotalVariation {
  /** The share of the tolerance that each approximation may take. */
  private static final double SHARE = 1e-4;

  /** No approximation needs to be closer than this, since rounding costs as much. */
  private static final double FINEST = 1e-16;

  private TotalVariation() {}

  /**
   * The distance, if one of the laws can be approximated. It takes a conversion of their outcomes
   * to one type.
   */
  public static Optional<Real> between(
      Distribution first,
      Distribution second,
      UnaryOperator<Value> common,
      ComputeSettings settings) {
    if (!(first instanceof ApproximableLaw law)) {
      return second instanceof ApproximableLaw
          ? between(second, first, common, settings)
          : Optional.empty();
    }
    if (law.hasLongTail() && second instanceof ListedDistribution && !second.isEndless()) {
      var whole = new ApproximableLaw.Approximation(second.support(), 0);
      return Optional.of(excess(whole, first::probability, 0));
    }
    double aim = SHARE * settings.tolerance();
    Real distance = within(aim, law, second, common);
    double size = Math.max(0, distance.plain().lower());
    return Optional.of(
        size > 0.01 ? distance : within(Math.max(FINEST, aim * size), law, second, common));
  }

  private static Real within(
      double aim, ApproximableLaw first, Distribution second, UnaryOperator<Value> common) {
    if (!(second instanceof ApproximableLaw law)) {
      boolean listed = second instanceof ListedDistribution && !second.isEndless();
      return excess(
          first.approximation(aim),
          listed ? masses(second.support(), common) : second::probability,
          0);
    }
    // A law with a slow tail has no good approximation, but may still give each probability.
    Optional<ApproximableLaw.Approximation> own = attempt(first, aim);
    if (own.isEmpty()) {
      return excess(law.approximation(aim), first::probability, 0);
    }
    return attempt(law, aim)
        .map(other -> excess(own.get(), masses(other.support(), common), other.error()))
        .orElseGet(() -> excess(own.get(), second::probability, 0));
  }

  private static Optional<ApproximableLaw.Approximation> attempt(ApproximableLaw law, double aim) {
    try {
      return law.hasLongTail() ? Optional.empty() : Optional.of(law.approximation(aim));
    } catch (Failure unbounded) {
      return Optional.empty();
    }
  }

  /** The mass by which an approximation exceeds another law, whose own error is given. */
  private static Real excess(
      ApproximableLaw.Approximation own, Function<Value, Real> theirs, double theirError) {
    Distribution.Support support = own.support();
    Real excess = Rational.ZERO;
    for (int k = 0; k < support.size(); k++) {
      Real gap = support.masses().get(k).minus(theirs.apply(support.outcomes().get(k)));
      excess = excess.plus(Reals.max(Rational.ZERO, gap));
    }
    double error = own.error() + theirError;
    return new TruncatedValue(excess, error == 0 ? 0 : Math.nextUp(error)).real();
  }

  private static Function<Value, Real> masses(
      Distribution.Support support, UnaryOperator<Value> common) {
    Map<Value, Real> masses = new HashMap<>();
    for (int k = 0; k < support.size(); k++) {
      masses.put(common.apply(support.outcomes().get(k)), support.masses().get(k));
    }
    return outcome -> masses.getOrDefault(common.apply(outcome), Rational.ZERO);
  }
}
