package dev.mkv.inference;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.solve.optimise.Coordinates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Probabilities at many times from one state, and their derivatives by the rates.
 *
 * <p>P(t) is the mean of R^k, where R = I + Q / λ and k is Poisson with mean λt. The laws after k
 * ticks serve every time, and one pass back through them gives the whole gradient. No term is
 * negative, so a small probability keeps its digits.
 */
final class Uniformised {
  private static final int MOST_TICKS = 100_000;
  private static final double MOST_NUMBERS = 2e7;
  private static final double NEGLIGIBLE = 1e-18;
  private static final double UNDERFLOW = 1e-300;

  private final Rows rows;
  private final BitSet barred;
  private final double pace;
  private final double mostTicks;
  private final double[] stays;
  private final double[] chances;
  private final List<Tick> ticks = new ArrayList<>();
  private int reached;

  /** What is being scored, as a function of the law; and by tick, its value and its worth. */
  private ToDoubleFunction<double[]> reading = law -> 0;

  private double[] readings = new double[64];
  private double[] worths = new double[64];
  private double[] poisson = new double[64];
  private int read;

  /** The law after some ticks, which lies from low to high, and the score's derivatives by it. */
  private static final class Tick {
    final double[] law;
    final double[] by;
    int low;
    int high;

    Tick(int size) {
      law = new double[size];
      by = new double[size];
    }
  }

  /** Mass that enters a {@code barred} state is lost. No time asked for exceeds {@code longest}. */
  Uniformised(Rows rows, BitSet barred, double longest) {
    this.rows = rows;
    this.barred = barred;
    stays = new double[rows.size()];
    chances = new double[rows.start(rows.size())];
    for (int from = 0; from < stays.length; from++) {
      for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
        stays[from] += rows.weights()[entry];
      }
    }
    pace = Math.max(Coordinates.largest(stays), 0.01 / longest);
    mostTicks = pace * longest;
    for (int from = 0; from < stays.length; from++) {
      stays[from] = (pace - stays[from]) / pace;
    }
    for (int entry = 0; entry < chances.length; entry++) {
      chances[entry] = barred.get(rows.target(entry)) ? 0 : rows.weights()[entry] / pace;
    }
  }

  /** The rate of the ticks. */
  double pace() {
    return pace;
  }

  private double limit() {
    return Math.min(MOST_TICKS, MOST_NUMBERS / stays.length);
  }

  boolean isWithinReach() {
    return mostTicks <= limit();
  }

  void requireWithinReach() {
    if (!isWithinReach()) {
      throw new Failure(
          "the fastest state would be left more than "
              + Words.count((long) limit(), "time")
              + " in the longest gap of the data, which is the limit for this chain",
          "break the paths at such gaps, or merge the states that are passed so quickly");
    }
  }

  /** Turns to the pairs that begin in a state. */
  void begin(int state) {
    reached = 0;
    Tick first = fresh();
    first.law[state] = 1;
    first.low = state;
    first.high = state;
  }

  private Tick fresh() {
    if (reached == ticks.size()) {
      ticks.add(new Tick(stays.length));
    }
    Tick tick = ticks.get(reached++);
    Arrays.fill(tick.law, 0);
    Arrays.fill(tick.by, 0);
    return tick;
  }

  private void advance() {
    Tick now = ticks.get(reached - 1);
    Tick next = fresh();
    next.low = now.low;
    next.high = now.high;
    for (int from = now.low; from <= now.high; from++) {
      next.law[from] += now.law[from] * stays[from];
      for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
        int to = rows.target(entry);
        next.law[to] += now.law[from] * chances[entry];
        next.low = Math.min(next.low, to);
        next.high = Math.max(next.high, to);
      }
    }
  }

  /** The log-likelihood of being in the pairs' last state. */
  double scoreSnapshots(Snapshots.Gaps gaps) {
    double score = score(gaps, law -> law[gaps.to()], 1);
    for (int k = 0; k < read; k++) {
      ticks.get(k).by[gaps.to()] += worths[k];
    }
    return score;
  }

  /** The log-likelihood of entering the pairs' last state just then. */
  double scoreEntries(Snapshots.Gaps gaps, double[] byWeight) {
    int[] entries = new int[stays.length];
    double[] rates = new double[stays.length];
    for (int from = 0; from < rates.length; from++) {
      entries[from] = rows.entry(from, gaps.to());
      rates[from] = entries[from] < 0 ? 0 : rows.weights()[entries[from]];
    }
    double score = score(gaps, law -> Coordinates.dot(law, rates), pace);
    for (int k = 0; k < read; k++) {
      Tick tick = ticks.get(k);
      for (int from = tick.low; from <= tick.high; from++) {
        if (entries[from] >= 0) {
          tick.by[from] += worths[k] * rates[from];
          byWeight[entries[from]] += worths[k] * tick.law[from];
        }
      }
    }
    return score;
  }

  /** Adds where the pairs were expected to end, given that no barred state was entered. */
  void expect(Snapshots.Gaps gaps, double[] expected) {
    double[] ones = new double[stays.length];
    Arrays.fill(ones, 1);
    score(gaps, law -> Coordinates.dot(law, ones), 1);
    for (int k = 0; k < read; k++) {
      Coordinates.add(expected, worths[k], ticks.get(k).law);
    }
  }

  /** The sum of the logarithms of a reading's means, where no reading exceeds {@code most}. */
  private double score(Snapshots.Gaps gaps, ToDoubleFunction<double[]> what, double most) {
    reading = what;
    read = 0;
    double sum = 0;
    for (int k = 0; k < gaps.lengths().length; k++) {
      sum += score(pace * gaps.lengths()[k], gaps.counts()[k], NEGLIGIBLE / most);
    }
    return sum;
  }

  /** Sums outward from the mode until the weights are negligible beside the sum so far. */
  private double score(double mean, double count, double negligible) {
    int low = (int) mean;
    int high = low;
    readUpTo(high);
    poisson[high] = 1;
    double mass = 1;
    double sum = readings[high];
    for (double weight = 1; weight > UNDERFLOW && weight > negligible * Math.abs(sum); ) {
      weight *= mean / ++high;
      if (high >= read) {
        readUpTo(high);
      }
      poisson[high] = weight;
      mass += weight;
      sum += weight * readings[high];
    }
    for (double weight = 1;
        low > 0 && weight > UNDERFLOW && weight > negligible * Math.abs(sum); ) {
      weight *= low-- / mean;
      poisson[low] = weight;
      mass += weight;
      sum += weight * readings[low];
    }
    double worth = count / sum;
    for (int k = low; k <= high; k++) {
      worths[k] += worth * poisson[k];
    }
    return count * Math.log(sum / mass);
  }

  private void readUpTo(int tick) {
    if (tick >= readings.length) {
      readings = Arrays.copyOf(readings, 2 * tick);
      worths = Arrays.copyOf(worths, 2 * tick);
      poisson = Arrays.copyOf(poisson, 2 * tick);
    }
    for (; read <= tick; read++) {
      if (read == reached) {
        advance();
      }
      readings[read] = reading.applyAsDouble(ticks.get(read).law);
      worths[read] = 0;
    }
  }

  /** Adds the derivatives, by the rates, of all that was scored since {@link #begin}. */
  void pull(double[] byWeight) {
    for (int k = reached - 2; k >= 0; k--) {
      Tick now = ticks.get(k);
      double[] later = ticks.get(k + 1).by;
      for (int from = now.low; from <= now.high; from++) {
        now.by[from] += stays[from] * later[from];
        for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
          int to = rows.target(entry);
          now.by[from] += chances[entry] * later[to];
          double gain = (barred.get(to) ? 0 : later[to]) - later[from];
          byWeight[entry] += now.law[from] * gain / pace;
        }
      }
    }
  }
}
