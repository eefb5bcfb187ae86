package dev.mkv.engine.reduced;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Value;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.numeric.analysis.TimeLaw;
import dev.mkv.numeric.infinite.TruncatedValue;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.ApproximableLaw;
import dev.mkv.query.StartingPoint;
import java.util.List;
import java.util.function.Supplier;

/**
 * The time that a reversed chain takes from one state i to another j. It is sure to be finite. Its
 * mean is the time that the chain itself takes from i to j and back, times the chance that the
 * stationary chain meets i before j. All else is read from the reversed rows.
 */
record ReversedPassage(BasicQuestions forward, Value from, Value to, Supplier<Distribution> rows)
    implements TimeLaw {
  /**
   * The error of the law that stands in for the stationary one, as a share of the mass of the
   * start.
   */
  private static final double ERROR = 1e-12;

  @Override
  public Real never() {
    return Rational.ZERO;
  }

  @Override
  public Real mean() {
    if (!(forward.stationary() instanceof ApproximableLaw stationary)) {
      return rows.get().mean();
    }
    if (!stationary.hasLongTail()) {
      return mean(stationary);
    }
    try {
      // A long tail is slow to list, and the way from i to j may stay among a few states.
      return rows.get().mean();
    } catch (Failure endless) {
      return mean(stationary);
    }
  }

  private Real mean(ApproximableLaw stationary) {
    // The chance is at least the stationary mass of i, so the error is small beside it.
    ApproximableLaw.Approximation near =
        stationary.approximation(ERROR * stationary.mass(from).plain().lower());
    var start = new DistributionBuilder();
    for (int k = 0; k < near.support().size(); k++) {
      start.add(
          forward.model().valuationOf(near.support().outcomes().get(k)),
          near.support().masses().get(k));
    }
    Real chance =
        forward
            .arrival(StartingPoint.at(forward.model(), start.build()), List.of(from), List.of(to))
            .ever();
    return new TruncatedValue(chance, near.error())
        .real()
        .times(forward.meanPassage(from, to).plus(forward.meanPassage(to, from)));
  }

  @Override
  public Real variance() {
    return rows.get().variance();
  }

  @Override
  public Real at(Real time) {
    return rows.get().mass(Value.of(time));
  }

  @Override
  public Real cdf(Real time) {
    return rows.get().cdf(time);
  }

  @Override
  public Real quantile(Real level) {
    return rows.get().quantile(level).asReal();
  }

  @Override
  public Real pgf(Real s) {
    return rows.get().pgf(s);
  }
}
