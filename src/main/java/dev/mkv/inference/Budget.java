package dev.mkv.inference;

import dev.mkv.base.Monitor;
import org.jspecify.annotations.Nullable;

/**
 * A function that adds up the {@linkplain Likelihood#cost cost} of its evaluations, and has no
 * value where one would cost too much. Work is counted and never timed, so a search repeats
 * exactly.
 */
final class Budget implements Likelihood {
  private final Likelihood function;
  private final Monitor monitor;
  private double spent;
  private double maxCost = Double.POSITIVE_INFINITY;
  private double lastCost;
  private boolean tooCostly;

  Budget(Likelihood function, Monitor monitor) {
    this.function = function;
    this.monitor = monitor;
  }

  double spent() {
    return spent;
  }

  /** Sets the most that one evaluation may cost. */
  void limit(double cost) {
    maxCost = cost;
  }

  /** Whether the last evaluation was refused for its cost. */
  boolean wasTooCostly() {
    return tooCostly;
  }

  @Override
  public double cost(double[] values) {
    double cost = function.cost(values);
    lastCost = Double.isNaN(cost) ? lastCost : cost;
    return lastCost;
  }

  private boolean pay(double[] values) {
    monitor.progress("fitting", Double.NaN);
    tooCostly = cost(values) > maxCost;
    spent += Math.min(lastCost, maxCost);
    return !tooCostly;
  }

  @Override
  public double at(double[] values, double[] gradient) {
    return pay(values) ? function.at(values, gradient) : Double.NaN;
  }

  /** As {@link #at} strictly inside the constraints, and minus infinity wherever that fails. */
  double ifFeasible(double[] values, double[] gradient) {
    double height =
        pay(values) && walls(values).hold() ? function.at(values, gradient) : Double.NaN;
    return Double.isFinite(height + Coordinates.largest(gradient))
        ? height
        : Double.NEGATIVE_INFINITY;
  }

  @Override
  public Walls walls(double[] values) {
    return function.walls(values);
  }

  @Override
  public double @Nullable [] units(double[] values) {
    return function.units(values);
  }

  @Override
  public double[] characteristicValues(double[] values, int k) {
    return function.characteristicValues(values, k);
  }
}
