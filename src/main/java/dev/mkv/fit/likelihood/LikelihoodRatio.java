package dev.mkv.fit.likelihood;

import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.data.SuccessorCounts;
import dev.mkv.data.SumTable;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;

/**
 * The likelihood ratio statistic of multinomial samples, each free, against given laws.
 *
 * <p>A sample has the cells that its law allows, whether or not they were seen. So an empty cell
 * counts unless the hypothesis itself empties it, and a history that was never seen has none.
 */
public final class LikelihoodRatio {
  /** Cochran's rule: no expected count under 1, and at most a fifth under 5. */
  private static final double ENOUGH = 5;

  private static final double SMALL_SHARE = 0.2;

  /** In standard deviations. So much makes a test at 5% reject about 8% of the time. */
  private static final double MAX_BIAS = 0.25;

  /** A generous bound on the relative error of the library's tail probabilities. */
  private static final double TAIL_ERROR = 1e-10;

  /** A test is simulated with as many random tables as this work allows, within the two limits. */
  private static final double WORK = 2e7;

  private static final int MIN_TABLES = 199;
  private static final int MAX_TABLES = 9999;

  /** The p of χ² stands if it is within this factor of the simulated one, beyond chance. */
  private static final double AGREEMENT = 1.2;

  private final Monitor monitor;
  private final List<RandomTable> tables = new ArrayList<>();
  private Real half = Rational.ZERO;
  private long df;

  /** Williams's estimate of how far the mean of the statistic is above df. */
  private double bias;

  private long cells;
  private long smallCells;
  private double least = Double.POSITIVE_INFINITY;

  /** A p-value, and how it was found if that was not from χ² alone. */
  public record Significance(Real p, List<String> notes) {}

  public LikelihoodRatio(Monitor monitor) {
    this.monitor = monitor;
  }

  /**
   * Adds samples that should follow one law.
   *
   * @param law the probability of a next state, which is positive if that was seen
   * @param allowed all the positive probabilities, in any order
   */
  public void add(List<SuccessorCounts> samples, IntFunction<Real> law, double[] allowed) {
    add(samples, law, allowed, false);
  }

  private void add(
      List<SuccessorCounts> samples, IntFunction<Real> law, double[] allowed, boolean pooled) {
    if (allowed.length > 1) {
      tables.add(
          new RandomTable(
              samples.stream().mapToDouble(SuccessorCounts::total).toArray(), allowed, pooled));
    }
    double[] rising = allowed.clone();
    Arrays.sort(rising);
    double reciprocals = Arrays.stream(rising).map(chance -> 1 / chance).sum();
    for (SuccessorCounts sample : rising.length > 1 ? samples : List.<SuccessorCounts>of()) {
      monitor.progress("testing", Double.NaN);
      double total = sample.total();
      for (int k = 0; k < sample.next().length; k++) {
        Real count = Rational.of(sample.counts()[k]);
        Real expected = law.apply(sample.next()[k]).times(Rational.of(total));
        half = half.plus(count.times(Reals.log(count.dividedBy(expected))));
      }
      df += rising.length - 1;
      bias += (reciprocals - 1) / (6 * total);
      cells += rising.length;
      smallCells += below(rising, ENOUGH / total * (1 - 1e-12));
      least = Math.min(least, rising[0] * total);
    }
  }

  private static int below(double[] rising, double limit) {
    int found = Arrays.binarySearch(rising, limit);
    return found < 0 ? -found - 1 : found;
  }

  /**
   * Adds samples that should share a law, which is estimated by pooling them. With r samples that
   * show c states in all, that makes (r - 1)(c - 1) degrees of freedom.
   */
  public void addPooled(List<SuccessorCounts> samples) {
    if (samples.size() < 2) {
      return;
    }
    var pooled = new SumTable();
    for (SuccessorCounts sample : samples) {
      for (int k = 0; k < sample.next().length; k++) {
        pooled.add(sample.next()[k], sample.counts()[k]);
      }
    }
    double total = samples.stream().mapToDouble(SuccessorCounts::total).sum();
    double[] shares = Arrays.stream(pooled.sortedKeys()).mapToDouble(pooled::get).toArray();
    Arrays.setAll(shares, k -> shares[k] / total);
    add(samples, next -> Rational.of((long) pooled.get(next), (long) total), shares, true);
    df -= shares.length - 1;
  }

  /** Samples in groups that share the latest {@code length} states of their histories. */
  public static List<List<SuccessorCounts>> sharing(List<SuccessorCounts> samples, int length) {
    List<SuccessorCounts> sorted = new ArrayList<>(samples);
    sorted.sort((a, b) -> compare(a.history(), b.history(), length));
    List<List<SuccessorCounts>> groups = new ArrayList<>();
    int begin = 0;
    for (int end = 1; end <= sorted.size(); end++) {
      if (end == sorted.size()
          || compare(sorted.get(begin).history(), sorted.get(end).history(), length) != 0) {
        groups.add(sorted.subList(begin, end));
        begin = end;
      }
    }
    return groups;
  }

  private static int compare(int[] a, int[] b, int length) {
    return Arrays.compare(a, a.length - length, a.length, b, b.length - length, b.length);
  }

  public Real statistic() {
    return half.times(Real.of(2));
  }

  /** The cells less the samples, and less what pooling estimated. */
  public long df() {
    return df;
  }

  /**
   * The chance of so large a statistic. Where the counts are too small to trust χ², the test is
   * also simulated, and if the two disagree the simulation counts.
   *
   * @param estimated how many parameters of the given laws were fitted to these samples
   */
  public Significance significance(Real statistic, long estimated) {
    Real usual = tail(statistic, df - estimated);
    if (least >= 1 - 1e-12
        && smallCells <= SMALL_SHARE * cells
        && bias <= MAX_BIAS * Math.sqrt(2.0 * df)) {
      return new Significance(usual, List.of());
    }
    double[] draws = simulate();
    double share = shareBeyond(statistic.value(), draws, estimated);
    double error = 3 * Math.sqrt((share + 1.0 / draws.length) * (1 - share) / draws.length);
    String simulation = Words.count(draws.length, "random table");
    if (usual.value() * AGREEMENT >= share - error
        && usual.value() <= (share + error) * AGREEMENT) {
      return new Significance(
          usual, List.of("some counts are small, so p was checked against " + simulation));
    }
    return new Significance(
        Rational.of(Math.round(share * draws.length) + 1, draws.length + 1L),
        List.of("the counts are too small for chi-squared, so p comes from " + simulation));
  }

  /** The seed is fixed, so that the same data always give the same p. */
  private double[] simulate() {
    double work = tables.stream().mapToDouble(RandomTable::work).sum();
    double[] draws = new double[(int) Math.max(MIN_TABLES, Math.min(MAX_TABLES, WORK / work))];
    UniformRandomProvider random = new SplittableRandom(1)::nextLong;
    for (int k = 0; k < draws.length; k++) {
      monitor.progress("simulating the test", (double) k / draws.length);
      for (RandomTable table : tables) {
        draws[k] += table.statistic(random);
      }
    }
    return draws;
  }

  /**
   * The share of the draws that reach a statistic. Nothing is fitted to the draws, and each fitted
   * parameter would take 1 from their mean and 2 from their variance. If there are any, the share
   * is that of the multiple of χ² with the moments that are left.
   */
  private static double shareBeyond(double statistic, double[] draws, long estimated) {
    double mean = Arrays.stream(draws).average().orElseThrow();
    double variance =
        Arrays.stream(draws).map(x -> (x - mean) * (x - mean)).average().orElseThrow();
    double meanLeft = mean - (double) estimated;
    double varianceLeft = variance - 2.0 * estimated;
    if (estimated == 0 || meanLeft <= 0 || varianceLeft <= 0) {
      double tied = statistic - 1e-9 * (1 + statistic);
      return (double) Arrays.stream(draws).filter(x -> x >= tied).count() / draws.length;
    }
    double scale = varianceLeft / (2 * meanLeft);
    return ChiSquaredDistribution.of(meanLeft / scale).survivalProbability(statistic / scale);
  }

  /** The chance that a χ² variable is at least the statistic. */
  public static Real tail(Real statistic, long df) {
    if (statistic.isZero()) {
      return Rational.ONE;
    }
    var law = ChiSquaredDistribution.of((double) df);
    double high = law.survivalProbability(Math.max(0, statistic.lower()));
    double low = law.survivalProbability(statistic.upper());
    return Real.within(
        (low + high) / 2, Math.abs(high - low) / 2 + TAIL_ERROR * high + Double.MIN_NORMAL);
  }
}
