package dev.mkv.inference.hidden;

import dev.mkv.base.Failure;
import dev.mkv.base.Memory;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.solve.optimise.Coordinates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The whole matrices of a chain in continuous time over many lengths of time, and their derivatives
 * by the rates. Entry {@code i * size + j} is the probability of j from i.
 *
 * <p>P(t) is the mean of R^k, where R = I + Q / λ and k is Poisson with mean λt. The powers serve
 * every length, and no term is negative, so a small probability keeps its digits.
 */
public final class Transit {
  private static final int MOST_TICKS = 5000;
  private static final double NEGLIGIBLE = 1e-17;
  private static final double UNDERFLOW = 1e-300;

  private final int size;
  private final int[] from;
  private final int[] to;
  private final double[] lengths;
  private final Monitor monitor;
  private final double[] stays;
  private final double[] chances;
  private final double pace;
  private final double longest;
  private final List<double[]> powers = new ArrayList<>();

  /** By length, the Poisson weights of the ticks from {@code firstTicks} on. */
  private final double[][] weights;

  private final int[] firstTicks;
  private double[] scratch = new double[0];

  /** Takes the rates of the moves between different states. */
  public Transit(
      int size, int[] from, int[] to, double[] rates, double[] lengths, Monitor monitor) {
    this.size = size;
    this.from = from;
    this.to = to;
    this.lengths = lengths;
    this.monitor = monitor;
    stays = new double[size];
    double fastest = 0;
    for (int entry = 0; entry < from.length; entry++) {
      stays[from[entry]] += rates[entry];
      fastest = Math.max(fastest, stays[from[entry]]);
    }
    longest = Arrays.stream(lengths).max().orElse(1);
    pace = Math.max(fastest, 0.01 / longest);
    Arrays.setAll(stays, state -> (pace - stays[state]) / pace);
    chances = new double[from.length];
    Arrays.setAll(chances, entry -> rates[entry] / pace);
    weights = new double[lengths.length][];
    firstTicks = new int[lengths.length];
  }

  boolean isWithinReach() {
    return pace * longest <= MOST_TICKS && HiddenChain.areWeights(chances);
  }

  /** The chain that moves as this does from one observation to the next. */
  public HiddenChain chain(double[] start, List<Emission> emissions, double[] numbers) {
    if (!isWithinReach()) {
      throw new Failure(
          "the fastest hidden state would be left more than "
              + Words.count(MOST_TICKS, "time")
              + " in the longest gap of the data, which is the limit",
          "break the paths at such gaps, or merge the states that are passed so quickly");
    }
    Memory.require(
        16.0 * size * size * (10.0 * lengths.length + 2 * pace * longest + size + 200),
        "the matrices of " + Words.count(size, "hidden state") + " in continuous time",
        "use fewer states, or round the times");
    int[] rows = new int[size * size];
    int[] columns = new int[rows.length];
    Arrays.setAll(rows, entry -> entry / size);
    Arrays.setAll(columns, entry -> entry % size);
    double[][] matrices = new double[lengths.length][];
    Arrays.setAll(matrices, this::matrix);
    return new HiddenChain(start, rows, columns, matrices, emissions, numbers);
  }

  /** The relative error of the {@link #chain}'s probabilities, given that of the rates. */
  public double doubt(double ofRates) {
    return 2 * powers.size() * (ofRates + (size + 2) * Trellis.ROUNDING);
  }

  private double[] power(int tick) {
    while (powers.size() <= tick) {
      monitor.progress(Trellis.STAGE, Double.NaN);
      double[] next = new double[size * size];
      for (int row = 0; row < size; row++) {
        if (powers.isEmpty()) {
          next[row * size + row] = 1;
        } else {
          carry(powers.get(powers.size() - 1), row * size, from, to, next);
        }
      }
      powers.add(next);
    }
    return powers.get(tick);
  }

  /** Adds a row times R, or with the ends of the moves exchanged, times its transpose. */
  private void carry(double[] matrix, int row, int[] sources, int[] targets, double[] sum) {
    for (int state = 0; state < size; state++) {
      sum[row + state] += matrix[row + state] * stays[state];
    }
    for (int entry = 0; entry < chances.length; entry++) {
      sum[row + targets[entry]] += matrix[row + sources[entry]] * chances[entry];
    }
  }

  /** Sums outward from the mode, until the weights are negligible beside the least entry. */
  private double[] matrix(int gap) {
    if (gap % 64 == 0) {
      monitor.progress(Trellis.STAGE, Double.NaN);
    }
    double mean = pace * lengths[gap];
    int low = (int) mean;
    int high = low;
    double[] sum = new double[size * size];
    double mass = take(high, 1, sum);
    for (double weight = 1; high < size || matters(weight, sum); ) {
      weight *= mean / ++high;
      mass += take(high, weight, sum);
    }
    for (double weight = 1; low > 0 && weight > UNDERFLOW; ) {
      weight *= low-- / mean;
      mass += take(low, weight, sum);
    }
    firstTicks[gap] = low;
    weights[gap] = Arrays.copyOfRange(scratch, low, high + 1);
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

  private double take(int tick, double weight, double[] sum) {
    if (tick >= scratch.length) {
      scratch = Arrays.copyOf(scratch, 2 * tick + 64);
    }
    scratch[tick] = weight;
    Coordinates.add(sum, weight, power(tick));
    return weight;
  }

  private static void divide(double[] numbers, double divisor) {
    for (int k = 0; k < numbers.length; k++) {
      numbers[k] /= divisor;
    }
  }

  /** The chain rule: adds to the derivatives by the rates, given those by each length's matrix. */
  void pull(IntFunction<double[]> byMatrix, double[] byRate) {
    double[][] byPower = new double[powers.size()][size * size];
    for (int gap = 0; gap < lengths.length; gap++) {
      double[] slopes = byMatrix.apply(gap);
      for (int k = 0; k < weights[gap].length; k++) {
        Coordinates.add(byPower[firstTicks[gap] + k], weights[gap][k], slopes);
      }
    }
    for (int tick = byPower.length - 2; tick >= 0; tick--) {
      double[] later = byPower[tick + 1];
      double[] power = powers.get(tick);
      for (int row = 0; row < later.length; row += size) {
        carry(later, row, to, from, byPower[tick]);
        for (int entry = 0; entry < from.length; entry++) {
          double gain = later[row + to[entry]] - later[row + from[entry]];
          byRate[entry] += power[row + from[entry]] * gain / pace;
        }
      }
    }
  }
}
