package dev.mkv.fit.likelihood;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.data.Histories;
import dev.mkv.numeric.optimise.Parameter;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Raftery's mixture transition model, fitted with weights that are at least 0. It has the entries
 * of {@link MixtureLikelihood}.
 */
public final class MixtureFit {
  private static final int MAX_PARAMETERS = 1000;

  private final Histories seen;
  private final InitialHistories initialHistories;
  private final MixtureLikelihood mixture;

  private final SimplexParameters shares;
  private final Maximum maximum;

  public MixtureFit(Histories seen, Monitor monitor) {
    this.seen = seen;
    initialHistories = InitialHistories.of(seen, false);
    mixture = new MixtureLikelihood(seen);
    int[] starts = mixture.starts();
    long count = mixture.entries() - (Arrays.stream(starts).distinct().count() - 1);
    if (count > MAX_PARAMETERS) {
      throw new Failure(
          "this mixture has "
              + Words.count(count, "parameter")
              + ", and the limit is "
              + Words.grouped(MAX_PARAMETERS),
          "merge some states, or use `order`");
    }
    double[] near = mixture.nearTop(monitor);
    shares = new SimplexParameters(starts, entry -> near[entry], this::name);
    maximum =
        Maximiser.maximise(
            shares.parameters, this::loglik, List.of(shares.values(entry -> near[entry])), monitor);
  }

  private String name(int entry) {
    return entry < seen.order()
        ? "weight of lag " + (entry + 1)
        : seen.labels().get(mixture.source(entry)) + " -> " + seen.labels().get(target(entry));
  }

  private double loglik(double[] values, double[] gradient) {
    double[] byEntry = new double[mixture.entries()];
    double loglik = mixture.at(shares.entries(values), byEntry);
    shares.pull(byEntry, gradient);
    return loglik;
  }

  public Histories histories() {
    return seen;
  }

  public InitialHistories initialHistories() {
    return initialHistories;
  }

  public Maximum maximum() {
    return maximum;
  }

  /** The entries of a row of Q run from this up to that of the next. Before row 0 come the lags. */
  public int start(int row) {
    return mixture.start(row + 1);
  }

  public int target(int entry) {
    return mixture.target(entry);
  }

  /** The entries at some values of the parameters. */
  public List<Real> entries(List<Real> values) {
    return shares.entries(values::get);
  }

  /** How many observations each entry accounts for, at the estimates. */
  public double[] expectedCounts() {
    return mixture.expectedCounts(shares.entries(maximum.values()));
  }

  /** The estimate, error and interval of a cell of Q or, in row -1, of a lag's weight. */
  public ConfidenceInterval interval(int row, int column, double level) {
    int entry = start(row);
    while (entry < start(row + 1) && (row < 0 ? entry : target(entry)) != column) {
      entry++;
    }
    if (entry == start(row + 1)) {
      return unseen(row, level);
    }
    double[] gradient = shares.gradient(entry);
    List<Integer> involved =
        IntStream.range(0, gradient.length).filter(k -> gradient[k] != 0).boxed().toList();
    if (shares.restBeside(entry) != entry) {
      return maximum.interval(involved.get(0), level);
    }
    Real estimate = shares.entries(maximum::estimate).get(entry);
    Real variance = maximum.covarianceOf(gradient, gradient);
    if (!variance.isZero()) {
      return ConfidenceInterval.wald(Parameter.Range.PROB, estimate, variance, level);
    }
    // It is 1, and can lose what the rest of its block can gain.
    Real loss =
        !involved.isEmpty()
            ? maximum.highestSum(involved, level)
            : row < 0 ? Rational.ZERO : unseen(row, level).high();
    return new ConfidenceInterval(estimate, variance, Rational.ONE.minus(loss), estimate);
  }

  /** Wilson's interval for a count of 0, among the observations that a row accounts for. */
  private ConfidenceInterval unseen(int row, double level) {
    double size = Arrays.stream(expectedCounts(), start(row), start(row + 1)).sum();
    double high = ConfidenceInterval.wilson(Rational.ZERO, size, level).high().value();
    return new ConfidenceInterval(
        Rational.ZERO, Rational.ZERO, Rational.ZERO, Real.within(high, 1e-8 * high));
  }
}
