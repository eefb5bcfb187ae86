package dev.mkv.numeric.optimise;

import org.jspecify.annotations.Nullable;

/**
 * A function that adds up the {@linkplain Objective#cost cost} of its evaluations, and has no value
 * where one would cost too much. Work is counted and never timed, so a search repeats exactly.
 */
final class BudgetedObjective implements Objective {
  private final Objective function;
  private final Optimiser optimiser;
  private double spent;
  private double maxCost = Double.POSITIVE_INFINITY;
  private double lastCost;
  private boolean tooCostly;

  BudgetedObjective(Optimiser optimiser) {
    this.optimiser = optimiser;
    function = optimiser.objective();
    spent = -function.overhead();
  }

  double spent() {
    return spent + function.overhead();
  }

  /** Sets the most that one evaluation may cost. */
  void limit(double cost) {
    maxCost = cost;
  }

  double lastCost() {
    return lastCost;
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
    optimiser.progress();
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
        pay(values) && constraints(values).hold() ? function.at(values, gradient) : Double.NaN;
    return Double.isFinite(height + Coordinates.largest(gradient))
        ? height
        : Double.NEGATIVE_INFINITY;
  }

  @Override
  public Constraints constraints(double[] values) {
    return function.constraints(values);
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
