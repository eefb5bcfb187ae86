package dev.mkv.model;

import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/**
 * Some distinct states, given by their valuations, each with a positive weight. The weights need
 * not sum to 1.
 */
public record SparseDistribution(List<long[]> states, List<Real> weights) {
  public static SparseDistribution at(long[] state) {
    return new SparseDistribution(List.of(state), List.of(Rational.ONE));
  }

  /** The numbered states whose counts are positive, with those counts. */
  public static SparseDistribution ofCounts(
      int size, IntFunction<long[]> valuation, IntToDoubleFunction count) {
    List<long[]> states = new ArrayList<>();
    List<Real> counts = new ArrayList<>();
    for (int state = 0; state < size; state++) {
      if (count.applyAsDouble(state) > 0) {
        states.add(valuation.apply(state));
        counts.add(Rational.of(count.applyAsDouble(state)));
      }
    }
    return new SparseDistribution(states, counts);
  }

  /** Its weights scaled to a sum of 1, or none if it is empty. */
  public Optional<SparseDistribution> shares() {
    if (size() <= 1) {
      return states.isEmpty() ? Optional.empty() : Optional.of(at(states.get(0)));
    }
    return Optional.of(dividedBy(sum()));
  }

  /** The same states, with the last entries of a list as their weights. */
  public SparseDistribution withLast(List<Real> numbers) {
    return new SparseDistribution(states, numbers.subList(numbers.size() - size(), numbers.size()));
  }

  /**
   * This empirical law of {@code observations} observations, smoothed by one more that is shared
   * among the unseen states.
   */
  public SparseDistribution smoothed(double observations, List<long[]> unseen) {
    if (unseen.isEmpty()) {
      return this;
    }
    var law = new DistributionBuilder();
    Real share = Rational.ONE.dividedBy(Rational.of(observations + 1)).ball();
    law.add(this, Rational.ONE.minus(share));
    Real each = share.dividedBy(Real.of(unseen.size()));
    unseen.forEach(state -> law.add(state, each));
    return law.build();
  }

  public int size() {
    return states.size();
  }

  public Real sum() {
    return Reals.sum(weights);
  }

  public SparseDistribution dividedBy(Real divisor) {
    return new SparseDistribution(
        states, Lists.mapped(weights, weight -> weight.dividedBy(divisor)));
  }
}
