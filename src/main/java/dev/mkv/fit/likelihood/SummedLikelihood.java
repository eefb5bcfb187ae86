package dev.mkv.fit.likelihood;

import dev.mkv.numeric.optimise.Constraints;
import dev.mkv.numeric.optimise.Coordinates;
import dev.mkv.numeric.optimise.Objective;
import java.util.Arrays;
import java.util.List;

/**
 * A likelihood in which the first of some parameters is replaced by the sum of them all. That the
 * first itself is at least 0 becomes a constraint.
 */
final class SummedLikelihood implements Objective {
  private final Objective plain;
  private final int first;
  private final List<Integer> others;

  SummedLikelihood(Objective plain, List<Integer> summands) {
    this.plain = plain;
    first = summands.get(0);
    others = summands.subList(1, summands.size());
  }

  /** Converts values of the original parameters to values of these. */
  double[] from(double[] values) {
    return adding(values, 1);
  }

  private double[] adding(double[] values, int sign) {
    double[] changed = values.clone();
    others.forEach(k -> changed[first] += sign * values[k]);
    return changed;
  }

  /** Turns a gradient by the plain parameters into one by these. */
  private double[] converted(double[] gradient) {
    double[] changed = gradient.clone();
    others.forEach(k -> changed[k] -= gradient[first]);
    return changed;
  }

  @Override
  public double at(double[] values, double[] gradient) {
    double[] byPlain = new double[values.length];
    double height = plain.at(adding(values, -1), byPlain);
    Coordinates.add(gradient, 1, converted(byPlain));
    return height;
  }

  @Override
  public Constraints constraints(double[] values) {
    double[] point = adding(values, -1);
    Constraints constraints = plain.constraints(point);
    int count = constraints.slacks().length;
    double[] slacks = Arrays.copyOf(constraints.slacks(), count + 1);
    double[][] gradients = Arrays.copyOf(constraints.gradients(), count + 1);
    slacks[count] = point[first];
    gradients[count] = new double[values.length];
    gradients[count][first] = 1;
    Arrays.setAll(gradients, j -> converted(gradients[j]));
    return new Constraints(slacks, gradients);
  }
}
