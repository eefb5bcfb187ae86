package dev.mkv.fit.model;

import dev.mkv.base.Failure;
import dev.mkv.data.Counts;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.optimise.LevenbergMarquardt;
import dev.mkv.numeric.optimise.Parameter;
import dev.mkv.numeric.real.Rational;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds values at which a discrete family's next states are, on average, those in the data.
 *
 * <p>A law such as {@code poisson(m)} gives a count of 200 no probability that a double can hold
 * until m is near it, so the likelihood itself shows no way there.
 */
final class MomentStart implements LevenbergMarquardt.Residuals {
  /** A derivative is a difference over this much of a parameter's size. */
  private static final double STEP = 1e-6;

  private final TracedFamily family;
  private final Counts counts;
  private final List<long[]> valuations;
  private final int[] rows;

  /** Takes the valuation of each state of the counts. */
  MomentStart(TracedFamily family, Counts counts, List<long[]> valuations) {
    this.family = family;
    this.counts = counts;
    this.valuations = valuations;
    int[] left =
        IntStream.range(0, valuations.size()).filter(k -> counts.rowTotal(k) > 0).toArray();
    int taken = Math.min(left.length, 2 + 2 * family.parameters().size());
    rows = IntStream.range(0, taken).map(k -> left[k * left.length / taken]).toArray();
  }

  double[] values() {
    return LevenbergMarquardt.minimise(family.parameters(), this, family.inside());
  }

  @Override
  public double[][] jacobian(double[] values, double[] here) {
    double[][] jacobian = new double[here.length][values.length];
    for (int k = 0; k < values.length; k++) {
      double[] moved = values.clone();
      moved[k] += STEP * (isReal(k) ? 1 + Math.abs(values[k]) : -values[k]);
      double[] there = at(moved);
      for (int row = 0; there != null && row < here.length; row++) {
        jacobian[row][k] = (there[row] - here[row]) / (moved[k] - values[k]);
      }
    }
    return jacobian;
  }

  /** The distances between the expected and the observed mean of each row's next state. */
  @Override
  public double @Nullable [] at(double[] values) {
    try {
      Model member = family.member(k -> Rational.of(values[k]).ball());
      DoubleStream.Builder distances = DoubleStream.builder();
      for (int from : rows) {
        long[] state = valuations.get(from);
        SparseDistribution row =
            DistributionBuilder.of(state, member.row(state), TimeKind.DISCRETE);
        for (int cell = 0; cell < state.length; cell++) {
          distances.add(expected(row, cell, state[cell]) - observed(from, cell));
        }
      }
      return distances.build().toArray();
    } catch (ScriptError | Failure noChain) {
      return null;
    }
  }

  /** A real may be an exponent, and to overshoot there would mean listing a very long law. */
  @Override
  public double maxStep(double[] values, int k) {
    return isReal(k) ? 1 + Math.abs(values[k]) / 3 : Double.POSITIVE_INFINITY;
  }

  private boolean isReal(int k) {
    return family.parameters().get(k).range() == Parameter.Range.REAL;
  }

  private double observed(int from, int cell) {
    double sum = 0;
    for (int to : counts.targets(from)) {
      sum +=
          counts.get(from, to) * (double) (valuations.get(to)[cell] - valuations.get(from)[cell]);
    }
    return sum / counts.rowTotal(from);
  }

  private static double expected(SparseDistribution row, int cell, long origin) {
    double sum = 0;
    for (int k = 0; k < row.size(); k++) {
      sum += row.weights().get(k).value() * (double) (row.states().get(k)[cell] - origin);
    }
    return sum;
  }
}
