package dev.mkv.fit.hidden;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.optimise.Coordinates;
import dev.mkv.numeric.solve.evolution.PoissonTerms;
import dev.mkv.numeric.solve.evolution.Uniformisation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The whole matrices of a chain in continuous time over many lengths of time, and their derivatives
 * by the rates. Entry {@code i * size + j} is the probability of j from i.
 *
 * <p>One {@link Uniformisation}, begun from every state, serves all the lengths.
 */
public final class TransitionMatrices {
  private static final int MAX_TICKS = 5000;
  private static final double NEGLIGIBLE = 1e-17;
  private static final double UNDERFLOW = 1e-300;

  private final int size;
  private final double[] lengths;
  private final Monitor monitor;
  private final Uniformisation uniformised;
  private final PoissonTerms poisson = new PoissonTerms();

  /** By length, the Poisson weights of the uniformised steps from {@code firstTicks} on. */
  private final double[][] weights;

  private final int[] firstTicks;

  /** Takes the rates of the moves between different states, in the order of {@code from}. */
  public TransitionMatrices(
      int size, int[] from, int[] to, double[] rates, double[] lengths, Monitor monitor) {
    this.size = size;
    this.lengths = lengths;
    this.monitor = monitor;
    double longest = Arrays.stream(lengths).max().orElse(1);
    uniformised = new Uniformisation(size, from, to, rates, new BitSet(), longest);
    weights = new double[lengths.length][];
    firstTicks = new int[lengths.length];
  }

  boolean isWithinReach() {
    return uniformised.mostTicks() <= MAX_TICKS && HiddenChain.areWeights(uniformised.chances());
  }

  /** The chain that moves as this does from one observation to the next. */
  public HiddenChain chain(double[] start, List<Emission> emissions, double[] numbers) {
    if (!isWithinReach()) {
      throw new Failure(
          "the fastest hidden state would be left more than "
              + Words.count(MAX_TICKS, "time")
              + " in the longest gap of the data, which is the limit",
          "break the paths at such gaps, or merge the states that are passed so quickly");
    }
    MemoryLimit.require(
        16.0 * size * size * (10.0 * lengths.length + 2 * uniformised.mostTicks() + size + 200),
        "the matrices of " + Words.count(size, "hidden state") + " in continuous time",
        "use fewer states, or round the times");
    int[] rows = new int[size * size];
    int[] columns = new int[rows.length];
    Arrays.setAll(rows, entry -> entry / size);
    Arrays.setAll(columns, entry -> entry % size);
    uniformised.begin(IntStream.range(0, size).toArray());
    double[][] matrices = new double[lengths.length][];
    Arrays.setAll(matrices, this::matrix);
    return new HiddenChain(start, rows, columns, matrices, emissions, numbers);
  }

  /** The relative error of the {@link #chain}'s probabilities, given that of the rates. */
  public double doubt(double ofRates) {
    return 2 * uniformised.reached() * (ofRates + (size + 2) * Trellis.ROUNDING);
  }

  private double[] power(int tick) {
    while (uniformised.reached() <= tick) {
      monitor.progress(Trellis.STAGE, Double.NaN);
      uniformised.advance();
    }
    return uniformised.laws(tick);
  }

  /** Sums outward from the mode, until the weights are negligible beside the least entry. */
  private double[] matrix(int gap) {
    if (gap % 64 == 0) {
      monitor.progress(Trellis.STAGE, Double.NaN);
    }
    poisson.begin(uniformised.pace() * lengths[gap], 1);
    double[] sum = power(poisson.high()).clone();
    double mass = 1;
    for (double weight = 1; poisson.high() < size || matters(weight, sum); ) {
      weight = poisson.extendUp();
      mass += weight;
      Coordinates.add(sum, weight, power(poisson.high()));
    }
    for (double weight = 1; poisson.low() > 0 && weight > UNDERFLOW; ) {
      weight = poisson.extendDown();
      mass += weight;
      Coordinates.add(sum, weight, power(poisson.low()));
    }
    firstTicks[gap] = poisson.low();
    weights[gap] = poisson.toArray();
    divide(weights[gap], mass);
    divide(sum, mass);
    return sum;
  }

  private static boolean matters(double weight, double[] sum) {
    boolean matters = weight > NEGLIGIBLE;
    for (int entry = 0; entry < sum.length && !matters; entry++) {
      matters = sum[entry] > 0 && weight > Math.max(UNDERFLOW, NEGLIGIBLE * sum[entry]);
    }
    return matters;
  }

  private static void divide(double[] numbers, double divisor) {
    for (int k = 0; k < numbers.length; k++) {
      numbers[k] /= divisor;
    }
  }

  /** The chain rule: adds to the derivatives by the rates, given those by each length's matrix. */
  void pull(IntFunction<double[]> byMatrix, double[] byRate) {
    for (int gap = 0; gap < lengths.length; gap++) {
      double[] slopes = byMatrix.apply(gap);
      for (int k = 0; k < weights[gap].length; k++) {
        Coordinates.add(uniformised.slopes(firstTicks[gap] + k), weights[gap][k], slopes);
      }
    }
    uniformised.pull(byRate);
  }
}
