package dev.mkv.fit.likelihood;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.numeric.optimise.Coordinates;
import dev.mkv.numeric.solve.evolution.Uniformisation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.ToDoubleFunction;

/**
 * The log-likelihood of pairs of observations that begin in one state, over gaps of many lengths,
 * and its derivatives by the rates. One {@link Uniformisation} serves all the gaps.
 */
final class GapLikelihood {
  private static final int MAX_TICKS = 100_000;
  private static final double MAX_NUMBERS = 2e7;
  private static final double NEGLIGIBLE = 1e-18;
  private static final double UNDERFLOW = 1e-300;

  private final FamilyRows rows;
  private final Uniformisation chain;

  /**
   * The function of the law whose mean is being scored. The arrays below hold, for each uniformised
   * step, its value and the log-likelihood's derivative by that.
   */
  private ToDoubleFunction<double[]> payoff = law -> 0;

  private double[] payoffs = new double[64];
  private double[] worths = new double[64];
  private double[] poisson = new double[64];
  private int read;

  /** Mass that enters a {@code barred} state is lost. No time asked for exceeds {@code longest}. */
  GapLikelihood(FamilyRows rows, BitSet barred, double longest) {
    this.rows = rows;
    chain =
        new Uniformisation(
            rows.size(), rows.sources(), rows.targets(), rows.weights(), barred, longest);
  }

  /** The uniformisation rate. */
  double pace() {
    return chain.pace();
  }

  private double limit() {
    return Math.min(MAX_TICKS, MAX_NUMBERS / rows.size());
  }

  boolean isWithinReach() {
    return chain.mostTicks() <= limit();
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

  /** Starts on the pairs that begin in a state. */
  void begin(int state) {
    chain.begin(state);
  }

  /** The log-likelihood of being in the pairs' last state. */
  double scoreSnapshots(SnapshotLikelihood.Gaps gaps) {
    double score = score(gaps, law -> law[gaps.to()], 1);
    for (int k = 0; k < read; k++) {
      chain.slopes(k)[gaps.to()] += worths[k];
    }
    return score;
  }

  /** The log-likelihood of entering the pairs' last state just then. */
  double scoreEntries(SnapshotLikelihood.Gaps gaps, double[] byWeight) {
    int[] entries = new int[rows.size()];
    double[] rates = new double[rows.size()];
    for (int from = 0; from < rates.length; from++) {
      entries[from] = rows.entry(from, gaps.to());
      rates[from] = entries[from] < 0 ? 0 : rows.weights()[entries[from]];
    }
    double score = score(gaps, law -> Coordinates.dot(law, rates), pace());
    for (int k = 0; k < read; k++) {
      double[] law = chain.laws(k);
      double[] slopes = chain.slopes(k);
      for (int from = 0; from < entries.length; from++) {
        if (entries[from] >= 0) {
          slopes[from] += worths[k] * rates[from];
          byWeight[entries[from]] += worths[k] * law[from];
        }
      }
    }
    return score;
  }

  /** Adds where the pairs were expected to end, given that no barred state was entered. */
  void expect(SnapshotLikelihood.Gaps gaps, double[] expected) {
    double[] ones = new double[rows.size()];
    Arrays.fill(ones, 1);
    score(gaps, law -> Coordinates.dot(law, ones), 1);
    for (int k = 0; k < read; k++) {
      Coordinates.add(expected, worths[k], chain.laws(k));
    }
  }

  /** The sum of the logarithms of a payoff's means, where no payoff exceeds {@code most}. */
  private double score(SnapshotLikelihood.Gaps gaps, ToDoubleFunction<double[]> what, double most) {
    payoff = what;
    read = 0;
    double pace = pace();
    double sum = 0;
    for (int k = 0; k < gaps.lengths().length; k++) {
      sum += score(pace * gaps.lengths()[k], gaps.counts()[k], NEGLIGIBLE / most);
    }
    return sum;
  }

  /**
   * Sums outward from the mode until the weights are negligible beside the sum so far.
   *
   * <p>The recurrence of {@code PoissonTerms} is written out here, in the innermost loop of a fit.
   * Calling that class made the whole run of the snapshots benchmark about 3% slower.
   */
  private double score(double mean, double count, double negligible) {
    int low = (int) mean;
    int high = low;
    readUpTo(high);
    poisson[high] = 1;
    double mass = 1;
    double sum = payoffs[high];
    for (double weight = 1; weight > UNDERFLOW && weight > negligible * Math.abs(sum); ) {
      weight *= mean / ++high;
      if (high >= read) {
        readUpTo(high);
      }
      poisson[high] = weight;
      mass += weight;
      sum += weight * payoffs[high];
    }
    for (double weight = 1;
        low > 0 && weight > UNDERFLOW && weight > negligible * Math.abs(sum); ) {
      weight *= low-- / mean;
      poisson[low] = weight;
      mass += weight;
      sum += weight * payoffs[low];
    }
    double worth = count / sum;
    for (int k = low; k <= high; k++) {
      worths[k] += worth * poisson[k];
    }
    return count * Math.log(sum / mass);
  }

  private void readUpTo(int tick) {
    if (tick >= payoffs.length) {
      payoffs = Arrays.copyOf(payoffs, 2 * tick);
      worths = Arrays.copyOf(worths, 2 * tick);
      poisson = Arrays.copyOf(poisson, 2 * tick);
    }
    for (; read <= tick; read++) {
      if (read == chain.reached()) {
        chain.advance();
      }
      payoffs[read] = payoff.applyAsDouble(chain.laws(read));
      worths[read] = 0;
    }
  }

  /** Adds the derivatives, by the rates, of all that was scored since {@link #begin}. */
  void pull(double[] byWeight) {
    chain.pull(byWeight);
  }
}
