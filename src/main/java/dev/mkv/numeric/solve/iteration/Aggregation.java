package dev.mkv.numeric.solve.iteration;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.elimination.EliminationPlan;
import dev.mkv.numeric.sparse.Moves;
import java.util.Arrays;
import java.util.Optional;

/**
 * Finds, pass after pass, the factors on some clusters' masses that balance the flows between them.
 *
 * <p>Where much of what enters a cluster turns straight back, the balancing factors go only part of
 * the way each time. So they are raised to a power, which Aitken's method takes from the last two.
 */
final class Aggregation {
  private static final double MAX_FLOPS = 2e10;
  private static final double AIM = 1e-12;
  private static final double LEAST_POWER = 1.1;
  private static final double MAX_POWER = 100;

  /** A power is tried only on factors that are this close in logarithm. */
  private static final double NEAR = 3;

  private final Monitor monitor;
  private double[] lastSteps = new double[0];
  private double power = 1;

  Aggregation(Monitor monitor) {
    this.monitor = monitor;
  }

  /** The factors, the largest being 1, for the chain whose weights are the flows. */
  double[] factors(Moves flows) {
    Optional<EliminationPlan> plan = EliminationPlan.of(flows, MAX_FLOPS, monitor);
    double[] balancing =
        plan.isPresent()
            ? plan.get().stationary(flows, monitor).values()
            : StationaryIteration.of(flows, flows.size(), AIM, monitor).values();
    double largest = Arrays.stream(balancing).max().orElseThrow();
    double[] factors = Arrays.stream(balancing).map(factor -> factor / largest).toArray();
    choosePower(Arrays.stream(factors).map(StrictMath::log).toArray());
    Arrays.setAll(factors, k -> StrictMath.pow(factors[k], power));
    return factors;
  }

  private void choosePower(double[] logarithms) {
    double mean = Arrays.stream(logarithms).average().orElseThrow();
    double[] steps = Arrays.stream(logarithms).map(step -> step - mean).toArray();
    double along = 0;
    double square = 0;
    for (int k = 0; k < lastSteps.length; k++) {
      along += lastSteps[k] * (lastSteps[k] - steps[k]);
      square += (lastSteps[k] - steps[k]) * (lastSteps[k] - steps[k]);
    }
    double widest = -Arrays.stream(logarithms).min().orElseThrow();
    double proposed = Math.min(power * along / square, Math.min(MAX_POWER, NEAR / widest));
    power = proposed >= LEAST_POWER ? proposed : 1;
    lastSteps = steps;
  }
}
