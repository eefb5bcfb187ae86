package dev.mkv.numeric.lattice;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * The trapezoidal rule for the mean over angles θ of a tilted walk's characteristic function, which
 * is exp(t z(θ)) at time t. At a late time it is tiny except near θ = 0, so boxes of nodes are cut
 * in two until they are single nodes or can be left out. The grid has an odd number of nodes along
 * each axis, and a node stands also for its mirror image, whose value is the conjugate.
 */
final class FourierGrid {
  /** Takes one node. It must not keep the array. */
  interface Visitor {
    /** Takes the angles, their weight in the mean, z there, and a bound on the error of z. */
    void visit(double[] theta, double share, Complex z, double error);
  }

  private final Tilt tilt;
  private final long[] sizes;
  private final double time;
  private final WorkLimit work;
  private final double share;

  /** For each axis and direction, the turns by which its phase moves from one node to the next. */
  private final double[][] turns;

  /** For each direction, the middle and half the width of its phases over a box, in turns. */
  private final double[] centre;

  private final double[] radius;

  private final double[] drift;
  private final double[] driftError;
  private final double[] curvatureError;
  private final double[] theta;
  private final long[] first;
  private final long[] last;

  /** The grid with some numbers of nodes, for use at a time or later. */
  FourierGrid(Tilt tilt, long[] sizes, double time, WorkLimit work) {
    this.tilt = tilt;
    this.sizes = sizes;
    this.time = time;
    this.work = work;
    int dimension = sizes.length;
    share =
        Arrays.stream(sizes).mapToDouble(size -> 1.0 / (double) size).reduce(1, (a, b) -> a * b);
    turns = new double[dimension][];
    Arrays.setAll(
        turns,
        axis ->
            tilt.jumps.directions().stream()
                .mapToDouble(step -> (double) step.get(axis) / (double) sizes[axis])
                .toArray());
    centre = new double[tilt.both.length];
    radius = new double[centre.length];
    drift = byAxis(tilt::drift);
    driftError = byAxis(axis -> tilt.driftError(axis) + tilt.error * Math.abs(drift[axis]));
    curvatureError = byAxis(axis -> tilt.error * dimension * tilt.variance(axis));
    theta = new double[dimension];
    first = Arrays.stream(sizes).map(size -> -(size / 2)).toArray();
    last = Arrays.stream(sizes).map(size -> size / 2).toArray();
  }

  private double[] byAxis(IntToDoubleFunction entry) {
    double[] entries = new double[sizes.length];
    Arrays.setAll(entries, entry);
    return entries;
  }

  /**
   * Visits the nodes, but for boxes that add less than {@code negligible} to the mean of |exp(t
   * z)|. It gives a bound on all that those boxes add.
   */
  double visit(double negligible, Visitor visitor) {
    first[0] = 0;
    last[0] = 0;
    double omitted = visitBox(share, negligible, visitor);
    first[0] = 1;
    last[0] = sizes[0] / 2;
    return last[0] == 0 ? omitted : omitted + visitBox(2 * share, negligible, visitor);
  }

  private double visitBox(double weight, double negligible, Visitor visitor) {
    work.add(time == 0 ? 1 : centre.length);
    double mass = weight;
    int widest = 0;
    for (int axis = 0; axis < sizes.length; axis++) {
      mass *= (double) (last[axis] - first[axis] + 1);
      widest = last[axis] - first[axis] > last[widest] - first[widest] ? axis : widest;
    }
    double bound = time == 0 ? mass : mass * Math.exp(-time * leastDecay());
    if (bound <= negligible) {
      return bound;
    }
    long low = first[widest];
    long high = last[widest];
    if (low == high) {
      visitNode(weight, visitor);
      return 0;
    }
    last[widest] = low + (high - low) / 2;
    double omitted = visitBox(weight, negligible, visitor);
    first[widest] = last[widest] + 1;
    last[widest] = high;
    omitted += visitBox(weight, negligible, visitor);
    first[widest] = low;
    return omitted;
  }

  /** A lower bound on −Re z over the box. */
  private double leastDecay() {
    Arrays.fill(centre, 0);
    Arrays.fill(radius, 0);
    for (int axis = 0; axis < sizes.length; axis++) {
      double middle = (double) (first[axis] + last[axis]) / 2;
      double width =
          (double) (last[axis] - first[axis]) / 2 * (1 + tilt.error)
              + tilt.error * Math.abs(middle);
      double[] along = turns[axis];
      for (int k = 0; k < along.length; k++) {
        centre[k] += along[k] * middle;
        radius[k] += Math.abs(along[k]) * width;
      }
    }
    double sum = 0;
    for (int k = 0; k < centre.length; k++) {
      double gap = Math.abs(centre[k] - Math.rint(centre[k])) - radius[k];
      // This is π max(0, gap), with no branch.
      double half = Math.PI / 2 * (gap + Math.abs(gap));
      double square = half * half;
      // The series of the sine, cut off after a negative term.
      double sine = half * (1 - square * (1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040))));
      sum += 2 * tilt.both[k] * sine * sine;
    }
    return sum * (1 - 2 * tilt.error);
  }

  private void visitNode(double weight, Visitor visitor) {
    work.add(3 * centre.length + 12);
    double re = 0;
    double im = 0;
    double error = 0;
    for (int axis = 0; axis < sizes.length; axis++) {
      theta[axis] = 2 * Math.PI * (double) first[axis] / (double) sizes[axis];
      im += drift[axis] * theta[axis];
      error +=
          Math.abs(theta[axis]) * (driftError[axis] + curvatureError[axis] * Math.abs(theta[axis]));
    }
    for (int k = 0; k < centre.length; k++) {
      double phase = tilt.jumps.directions().get(k).dot(theta);
      double sine = Math.sin(phase / 2);
      re -= 2 * tilt.both[k] * sine * sine;
      im += tilt.net[k] == 0 ? 0 : tilt.net[k] * sineExcess(phase);
    }
    visitor.visit(theta, weight, new Complex(re, im), error);
  }

  /** The value of sin y − y, which keeps its digits near 0. */
  private static double sineExcess(double y) {
    if (Math.abs(y) > 0.1) {
      return Math.sin(y) - y;
    }
    double sum = 0;
    for (int n = 13; n >= 3; n -= 2) {
      sum = -(sum + 1) * y * y / (n * (n - 1));
    }
    return sum * y;
  }
}
