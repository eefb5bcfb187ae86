package dev.mkv.numeric.lattice;

import dev.mkv.numeric.infinite.LatticeCriteria;
import dev.mkv.numeric.infinite.RecurrenceVerdict;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a walk other than 0, with their rates. A walk in discrete time is taken as the
 * continuous one whose rates are its probabilities. The two visit the same points in the same
 * order, and stay at each for the same mean time.
 */
public final class StepLaw {
  private final int dimension;
  private final Map<LatticePoint, Real> rates = new LinkedHashMap<>();
  private final List<LatticePoint> steps;
  private @Nullable StepSet stepSet;

  /** Steps that are the same are merged, and those of 0 are dropped. */
  public StepLaw(int dimension, List<LatticePoint> steps, List<Real> weights) {
    this.dimension = dimension;
    for (int k = 0; k < steps.size(); k++) {
      if (!steps.get(k).isZero()) {
        rates.merge(steps.get(k), weights.get(k), Real::plus);
      }
    }
    this.steps = List.copyOf(rates.keySet());
  }

  /** The walk that a linear map makes of this one. */
  public StepLaw mapped(int newDimension, UnaryOperator<LatticePoint> map) {
    return new StepLaw(newDimension, steps.stream().map(map).toList(), rates());
  }

  public int dimension() {
    return dimension;
  }

  public List<LatticePoint> steps() {
    return steps;
  }

  public List<Real> rates() {
    return List.copyOf(rates.values());
  }

  /** The rate of a step, which is 0 if the walk does not have it. */
  Real rate(LatticePoint step) {
    return rates.getOrDefault(step, Rational.ZERO);
  }

  public Real totalRate() {
    return Reals.sum(rates.values());
  }

  /** The mean of a power of the step along an axis, for a unit of time. */
  Real moment(int axis, int power) {
    return Reals.sum(
        steps.stream()
            .map(step -> rate(step).times(Reals.power(Real.of(step.get(axis)), power)))
            .toList());
  }

  public StepSet stepSet() {
    if (stepSet == null) {
      stepSet = new StepSet(dimension, steps);
    }
    return stepSet;
  }

  public RecurrenceVerdict verdict() {
    return LatticeCriteria.verdict(
        steps.stream().map(step -> step.coordinates().toArray()).toList(), rates());
  }

  /**
   * Whether every cycle has the same product of rates in both directions (Kolmogorov). It is enough
   * to try a basis of the ways in which steps can sum to 0.
   */
  public boolean isReversible() {
    if (!steps.stream().allMatch(step -> rates.containsKey(step.times(-1)))) {
      return false;
    }
    List<LatticePoint> forward =
        steps.stream().filter(step -> step.get(step.leadingAxis()) > 0).toList();
    boolean proved = true;
    for (LatticePoint cycle : new Sublattice(forward).relations()) {
      Real ratio = Rational.ONE;
      for (int k = 0; k < forward.size(); k++) {
        Real odds = rate(forward.get(k)).dividedBy(rate(forward.get(k).times(-1)));
        ratio = cycle.get(k) == 0 ? ratio : ratio.times(Reals.power(odds, cycle.get(k)));
      }
      Real gap = ratio.minus(Rational.ONE);
      if (!gap.isZero() && gap.hasSign()) {
        return false;
      }
      proved &= gap.isZero();
    }
    if (!proved) {
      throw new Undecided(
          "the weights round a cycle are too near to balance to tell, as they are not exact",
          "write the weights as fractions");
    }
    return true;
  }
}
