package dev.mkv.numeric.optimise;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Finds the local maxima of a function along the line {@code base + t * direction}.
 *
 * <p>It evaluates the function on a grid of t. The values and slopes at two neighbours tell whether
 * a maximum lies between them, even one far narrower than the grid, and bisection closes in on it.
 */
final class LineScan {
  private static final int MAX_BRACKETS = 16;
  private static final int MAX_BISECTIONS = 30;

  /** Bisection ends when it could gain no more than this. */
  private static final double SMALL_GAIN = 0.01;

  /** Of the work that is allowed, this share may go on points where the function has no value. */
  private static final double WASTE = 0.1;

  private final BudgetedObjective function;
  private final double[] base;
  private final double[] direction;

  /** The function and its slope at t. Where it has no value, the height is minus infinity. */
  private record Sample(double t, double height, double slope) {}

  /** A maximum lies between these two, and the slope at the higher leads toward the other. */
  private record Bracket(Sample high, Sample other) {
    /** The most that the function could gain over {@code high}, were it concave. */
    double promise() {
      return high.slope * (other.t - high.t);
    }
  }

  LineScan(BudgetedObjective function, double[] base, double[] direction) {
    this.function = function;
    this.base = base;
    this.direction = direction;
  }

  /**
   * The maxima, the highest first. The one beside {@code origin} is left out, unless it is clearly
   * higher than the function there.
   *
   * @param grid values of t, rising
   * @param budget the work that may be spent on the grid
   */
  List<double[]> maxima(double origin, double[] grid, double budget) {
    Sample home = sample(origin);
    List<Sample> found = new ArrayList<>();
    List<Bracket> brackets = new ArrayList<>();
    for (int side = -1; side <= 1; side += 2) {
      List<Sample> samples = walk(home, grid, side, budget / 2);
      boolean away = false;
      for (int k = 1; k < samples.size(); k++) {
        Sample near = samples.get(k - 1);
        Sample far = samples.get(k);
        var bracket = near.height >= far.height ? new Bracket(near, far) : new Bracket(far, near);
        away |= far.height > home.height + 1;
        if (away && bracket.promise() > noise(bracket.high)) {
          brackets.add(bracket);
        }
        away |= far.height < near.height - noise(near);
      }
      // A function that levels off or rises to the end of the grid has no bracket.
      Sample highest = Collections.max(samples, Comparator.comparingDouble(Sample::height));
      if (highest.height > home.height + noise(highest)) {
        found.add(highest);
      }
    }
    brackets.sort(Comparator.comparingDouble(each -> -each.high.height - each.promise() / 4));
    for (Bracket bracket : brackets.subList(0, Math.min(MAX_BRACKETS, brackets.size()))) {
      found.remove(bracket.high);
      found.add(bisect(bracket));
    }
    found.sort(Comparator.comparingDouble(sample -> -sample.height));
    return found.stream().map(sample -> point(sample.t)).toList();
  }

  private static double noise(Sample sample) {
    return 1e-9 + 1e-12 * Math.abs(sample.height);
  }

  /**
   * Goes outward to one side, since far points can cost much more than near ones. It stops where
   * the function has levelled off and only the cost still grows.
   */
  private List<Sample> walk(Sample home, double[] grid, int side, double budget) {
    double[] ahead = Arrays.stream(grid).filter(t -> side * (t - home.t) > 0).toArray();
    List<Sample> samples = new ArrayList<>(List.of(home));
    double begun = function.spent();
    double wasted = 0;
    double lastCost = Double.POSITIVE_INFINITY;
    for (double at = 0; at < ahead.length; ) {
      double before = function.spent();
      Sample last = samples.get(samples.size() - 1);
      Sample sample = sample(ahead[side > 0 ? (int) at : ahead.length - 1 - (int) at]);
      samples.add(sample);
      double cost = function.spent() - before;
      double used = function.spent() - begun;
      wasted += Double.isFinite(sample.height) ? 0 : cost;
      boolean futile =
          Math.abs(sample.height - last.height) < noise(sample)
              && function.lastCost() > 1.1 * lastCost;
      if (function.wasTooCostly() || wasted > WASTE * budget || futile || used >= budget) {
        break;
      }
      lastCost = function.lastCost();
      // Points are skipped evenly if the rest would cost more than is left.
      at += Math.max(1, (ahead.length - at) * used / (samples.size() - 1) / (budget - used));
    }
    return samples;
  }

  private Sample bisect(Bracket first) {
    Bracket bracket = first;
    for (int turn = 0; turn < MAX_BISECTIONS && bracket.promise() > SMALL_GAIN; turn++) {
      Sample middle = sample((bracket.high.t + bracket.other.t) / 2);
      var onward = new Bracket(middle, bracket.other);
      if (middle.height > bracket.high.height) {
        bracket = onward.promise() > 0 ? onward : new Bracket(middle, bracket.high);
      } else {
        bracket = new Bracket(bracket.high, middle);
      }
    }
    return bracket.high;
  }

  private double[] point(double t) {
    return Coordinates.plus(base, t, direction);
  }

  private Sample sample(double t) {
    double[] gradient = new double[base.length];
    double height = function.ifFeasible(point(t), gradient);
    return new Sample(
        t, height, Double.isFinite(height) ? Coordinates.dot(gradient, direction) : 0);
  }
}
