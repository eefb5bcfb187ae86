package dev.mkv.numeric.lattice;

import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The steps of a walk in doubles, with each step paired with its opposite.
 *
 * @param directions one step of each pair
 * @param forward the rate of each direction
 * @param backward the rate of its opposite, which may be 0
 * @param drift the mean step along each axis, rounded only once
 * @param error a bound on the relative error of a rate, and of any short computation with rates
 */
record PairedSteps(
    List<LatticePoint> directions,
    double[] forward,
    double[] backward,
    List<Real> drift,
    double error) {
  private static final double LEAST_RATE = 1e-60;

  /** The jumps of a walk whose rates are ordinary numbers that sum to 1. */
  static PairedSteps of(StepLaw law) {
    double error = 0;
    for (Real rate : law.rates()) {
      if (Reals.compareGuesses(rate, Rational.of(LEAST_RATE)) < 0) {
        throw new Undecided("one of its steps has less than 1e-60 of the weight of the others");
      }
      error = Math.max(error, rate.bound() / rate.value());
    }
    List<LatticePoint> directions =
        law.steps().stream()
            .filter(step -> step.get(step.leadingAxis()) > 0 || law.rate(step.times(-1)).isZero())
            .toList();
    return new PairedSteps(
        directions,
        directions.stream().mapToDouble(step -> law.rate(step).value()).toArray(),
        directions.stream().mapToDouble(step -> law.rate(step.times(-1)).value()).toArray(),
        IntStream.range(0, law.dimension())
            .mapToObj(axis -> law.moment(axis, 1).rounded())
            .toList(),
        2 * error + (64 + 2 * directions.size() + 8 * law.dimension()) * Real.ROUNDOFF);
  }

  int dimension() {
    return drift.size();
  }

  /** Whether each step changes one coordinate, so that the coordinates are independent. */
  boolean isAlongAxes() {
    return directions.stream()
        .allMatch(step -> step.coordinates().filter(c -> c != 0).count() == 1);
  }

  /** One coordinate of a walk along the axes. */
  PairedSteps along(int axis) {
    int[] own =
        IntStream.range(0, forward.length).filter(k -> directions.get(k).get(axis) != 0).toArray();
    return new PairedSteps(
        Arrays.stream(own).mapToObj(k -> LatticePoint.of(directions.get(k).get(axis))).toList(),
        Arrays.stream(own).mapToDouble(k -> forward[k]).toArray(),
        Arrays.stream(own).mapToDouble(k -> backward[k]).toArray(),
        List.of(drift.get(axis)),
        error);
  }

  /** The positions of as many independent directions as there are axes, the heaviest first. */
  int[] heaviestBasis(double[] weights) {
    List<LatticePoint> chosen = new ArrayList<>();
    int[] basis = new int[dimension()];
    boolean alongAxes = isAlongAxes();
    for (int k :
        IntStream.range(0, weights.length)
            .boxed()
            .sorted(Comparator.comparingDouble(position -> -weights[position]))
            .toList()) {
      if (chosen.size() < basis.length && isIndependent(chosen, directions.get(k), alongAxes)) {
        basis[chosen.size()] = k;
        chosen.add(directions.get(k));
      }
    }
    return basis;
  }

  private static boolean isIndependent(List<LatticePoint> chosen, LatticePoint step, boolean axes) {
    if (axes) {
      int axis = step.leadingAxis();
      return chosen.stream().allMatch(other -> other.get(axis) == 0);
    }
    List<LatticePoint> all = new ArrayList<>(chosen);
    all.add(step);
    return new Sublattice(all).rank() == all.size();
  }
}
