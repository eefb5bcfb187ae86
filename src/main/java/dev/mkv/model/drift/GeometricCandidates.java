package dev.mkv.model.drift;

import dev.mkv.lang.eval.StateSpace;
import dev.mkv.lang.value.IntRange;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.sparse.Vectors;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Guesses functions V = w z^d that have a geometric drift. Here d adds up the unbounded variables,
 * and the factor w depends on the finite ones, which are the <em>phase</em>. The guesses come from
 * the rows of a few far states, in doubles, and prove nothing.
 */
final class GeometricCandidates {
  private static final int FAR = 400;
  private static final int MAX_SAMPLES = 1024;
  private static final int MAX_ITERATIONS = 3000;

  /**
   * A guess.
   *
   * @param sense 0 if d adds the sizes of the variables; otherwise those with no end on either side
   *     count with this sign
   * @param factors the factor of each phase. The least is 1.
   * @param rate the greatest drift of V, divided by V, among the far states that were tried
   */
  record Candidate(Rational base, int sense, Map<List<Value>, Rational> factors, double rate) {}

  /**
   * The moves of a far state: the weight of each, the phase that it leads to, and what it adds to
   * d.
   */
  private record Sample(int phase, double[] weights, int[] phases, double[] steps) {}

  private final StateSpace space;
  private final int sense;
  private final Map<List<Value>, Integer> phases = new HashMap<>();
  private final List<Sample> samples = new ArrayList<>();

  GeometricCandidates(Model model, int sense, Predicate<long[]> skipped) {
    this.sense = sense;
    space = model.space();
    List<Face> faces = Face.covering(space);
    if (faces.size() * Math.pow(2, faces.get(0).dimension()) > MAX_SAMPLES) {
      throw Face.tooMany();
    }
    for (Face face : faces) {
      for (int subset = 1; subset < 1 << face.dimension(); subset++) {
        long[] point = new long[face.dimension()];
        for (int k = 0; k < point.length; k++) {
          point[k] = (subset >> k & 1) * (long) FAR;
        }
        long[] valuation = face.at(point);
        if (model.allows(valuation) && !skipped.test(valuation)) {
          samples.add(sample(valuation, model.row(valuation).moves()));
        }
      }
    }
  }

  private Sample sample(long[] valuation, SparseDistribution moves) {
    return new Sample(
        phase(valuation),
        moves.weights().stream()
            .mapToDouble(weight -> weight.hasSign() ? weight.value() : 0)
            .toArray(),
        moves.states().stream().mapToInt(this::phase).toArray(),
        moves.states().stream()
            .mapToDouble(next -> distance(next) - distance(valuation))
            .toArray());
  }

  private int phase(long[] valuation) {
    List<Value> phase =
        space.axes().stream()
            .filter(axis -> !axis.domain().isEndless())
            .map(axis -> axis.value(valuation))
            .toList();
    return phases.computeIfAbsent(phase, any -> phases.size());
  }

  static boolean isTwoSided(StateSpace.Axis axis) {
    IntRange range = axis.domain().range();
    return range != null && range.lacksFirst() && range.lacksLast();
  }

  private double distance(long[] valuation) {
    double sum = 0;
    for (StateSpace.Axis axis : space.axes()) {
      for (int k = 0; axis.domain().isEndless() && k < axis.cells(); k++) {
        long value = axis.domain().value(valuation[axis.firstCell() + k]).asLong();
        sum += sense != 0 && isTwoSided(axis) ? sense * value : Math.abs(value);
      }
    }
    return sum;
  }

  /**
   * The guess for a base above 1. The factors are a Perron vector of the tilted moves, found by the
   * power method.
   */
  Candidate at(double base) {
    Rational rounded = Rational.ONE.add(Rational.of(new BigDecimal(base - 1, new MathContext(4))));
    double[][] tilted = new double[samples.size()][phases.size()];
    double fastest = Double.MIN_NORMAL;
    for (int k = 0; k < samples.size(); k++) {
      Sample sample = samples.get(k);
      for (int move = 0; move < sample.weights.length; move++) {
        double weight = sample.weights[move];
        tilted[k][sample.phases[move]] +=
            weight == 0 ? 0 : weight * Math.pow(rounded.value(), sample.steps[move]);
        tilted[k][sample.phase] -= weight;
      }
      fastest = Math.max(fastest, Math.abs(tilted[k][sample.phase]));
    }
    double[] factors = new double[phases.size()];
    Arrays.fill(factors, 1);
    int iterations =
        phases.size() == 1
            ? 0
            : Math.min(MAX_ITERATIONS, 2_000_000 / Math.max(1, samples.size() * phases.size()));
    for (int iteration = 0; iteration < iterations; iteration++) {
      double[] rates = rates(tilted, factors);
      for (int phase = 0; phase < factors.length; phase++) {
        factors[phase] *= 1 + Math.max(-0.5, Math.min(1, rates[phase] / (2 * fastest)));
      }
      double largest = Vectors.largest(factors);
      Arrays.setAll(factors, phase -> Math.max(1e-12, factors[phase] / largest));
    }
    double rate = Arrays.stream(rates(tilted, factors)).max().orElse(Double.NEGATIVE_INFINITY);
    double least = Arrays.stream(factors).min().orElse(1);
    Map<List<Value>, Rational> byPhase = new HashMap<>();
    if (!Double.isNaN(rate)) {
      phases.forEach((phase, number) -> byPhase.put(phase, Rational.of(factors[number] / least)));
    }
    return new Candidate(
        rounded, sense, byPhase, Double.isNaN(rate) ? Double.POSITIVE_INFINITY : rate);
  }

  /** For each phase, the greatest drift divided by V among its samples. */
  private double[] rates(double[][] tilted, double[] factors) {
    double[] rates = new double[factors.length];
    Arrays.fill(rates, Double.NEGATIVE_INFINITY);
    for (int k = 0; k < samples.size(); k++) {
      double drift = 0;
      for (int phase = 0; phase < factors.length; phase++) {
        drift += tilted[k][phase] * factors[phase];
      }
      int own = samples.get(k).phase;
      rates[own] = Math.max(rates[own], drift / factors[own]);
    }
    return rates;
  }

  /**
   * The guess with the least rate among the bases up to a limit. The rate is convex in the
   * logarithm of the base.
   */
  Candidate steepest(double limit) {
    double low = 0;
    double high = Math.log(limit);
    for (int round = 0; round < 24; round++) {
      double third = (high - low) / 3;
      if (at(Math.exp(low + third)).rate <= at(Math.exp(high - third)).rate) {
        high -= third;
      } else {
        low += third;
      }
    }
    return at(Math.exp(high));
  }

  /** About the largest base between two limits whose rate is negative, or the lower limit. */
  double largestStable(double least, double limit) {
    double low = least;
    double high = limit;
    for (int round = 0; round < 16; round++) {
      double middle = Math.sqrt(low * high);
      if (at(middle).rate < 0) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
