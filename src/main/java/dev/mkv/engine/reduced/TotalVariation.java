package dev.mkv.engine.reduced;

import dev.mkv.base.ComputeSettings;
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
    double aim = SHARE * settings.tolerance();
    Real distance = within(aim, law, second, common);
    double size = Math.max(0, distance.plain().lower());
    return Optional.of(
        size > 0.01 ? distance : within(Math.max(FINEST, aim * size), law, second, common));
  }

  private static Real within(
      double aim, ApproximableLaw first, Distribution second, UnaryOperator<Value> common) {
    ApproximableLaw.Approximation own = first.approximation(aim);
    double error = own.error();
    Function<Value, Real> theirs = second::probability;
    if (second instanceof ApproximableLaw law) {
      ApproximableLaw.Approximation other = law.approximation(aim);
      error += other.error();
      theirs = masses(other.support(), common);
    } else if (second instanceof ListedDistribution && !second.isEndless()) {
      theirs = masses(second.support(), common);
    }
    Distribution.Support support = own.support();
    Real excess = Rational.ZERO;
    for (int k = 0; k < support.size(); k++) {
      Real gap = support.masses().get(k).minus(theirs.apply(support.outcomes().get(k)));
      excess = excess.plus(Reals.max(Rational.ZERO, gap));
    }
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
