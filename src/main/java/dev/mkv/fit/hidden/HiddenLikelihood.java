package dev.mkv.fit.hidden;

import dev.mkv.base.Monitor;
import dev.mkv.fit.likelihood.FamilyRows;
import dev.mkv.fit.likelihood.RowFamily;
import dev.mkv.fit.likelihood.RowLikelihood;
import dev.mkv.fit.likelihood.StationaryGradient;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.optimise.LevenbergMarquardt;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The log-likelihood of a series, as a function of a hidden family's weights. */
final class HiddenLikelihood implements RowLikelihood {
  /** A state with fewer observations than this can sit on them by chance. */
  private static final double FEW = 6;

  /** A state that has this share of its observations at one value has only that value. */
  private static final double ALL = 0.95;

  /** A law is narrow if its spread is under this share of the widest state's. */
  private static final double NARROW = 0.1;

  /**
   * A law is also narrow if its spread is under this share of the data's range, as when all the
   * states have collapsed.
   */
  private static final double VANISHING = 1e-6;

  private final HiddenFamily family;
  private final ObservationSeries series;
  private final Monitor monitor;
  private @Nullable Trellis trellis;

  HiddenLikelihood(HiddenFamily family, ObservationSeries series, Monitor monitor) {
    this.family = family;
    this.series = series;
    this.monitor = monitor;
  }

  private Trellis trellis() {
    if (trellis == null) {
      trellis = new Trellis(series, family.size(), monitor);
    }
    return trellis;
  }

  /** Frees the working arrays, which a finished fit seldom needs again. */
  synchronized void release() {
    trellis = null;
  }

  @Override
  public synchronized double at(FamilyRows rows, double[] by) {
    int size = family.size();
    double[] weights = rows.weights();
    int entries = family.startAt(rows);
    int numbersAt = family.numbersAt(rows);
    StationaryGradient stationary = family.ownStart() ? null : StationaryGradient.of(rows);
    if (stationary == null && !family.ownStart()) {
      return Double.NaN;
    }
    double[] start =
        stationary == null
            ? Arrays.copyOfRange(weights, entries, numbersAt)
            : stationary.probabilities();
    int[] from = rows.sources();
    int[] to = rows.targets();
    double[] numbers = Arrays.copyOfRange(weights, numbersAt, weights.length);
    TransitionMatrices matrices =
        family.time() == TimeKind.DISCRETE
            ? null
            : new TransitionMatrices(size, from, to, weights, series.lengths(), monitor);
    if (matrices != null && !matrices.isWithinReach()) {
      return Double.NaN;
    }
    double[][] step = {Arrays.copyOf(weights, entries)};
    Trellis work = trellis();
    double loglik =
        work.run(
            matrices == null
                ? new HiddenChain(start, from, to, step, family.emissions(), numbers)
                : matrices.chain(start, family.emissions(), numbers));
    if (!Double.isFinite(loglik)) {
      return loglik;
    }
    if (matrices == null) {
      add(work.byMove(0), by, 0);
    } else {
      matrices.pull(work::byMove, by);
    }
    if (stationary == null) {
      add(work.byStart(), by, entries);
    } else {
      stationary.pull(work.byStart(), by);
    }
    add(work.table.gradient(work.shares()), by, numbersAt);
    return loglik;
  }

  @Override
  public double cost(FamilyRows rows) {
    double fastest = 0;
    for (int entry = 0;
        entry < family.startAt(rows) && family.time() != TimeKind.DISCRETE;
        entry++) {
      fastest = Math.max(fastest, rows.weights()[entry]);
    }
    double ticks = fastest * Arrays.stream(series.lengths()).sum();
    return (20.0 * series.size() + 5 * ticks) * family.size() * family.size();
  }

  @Override
  public double @Nullable [] units(RowFamily rows, double[] values) {
    FamilyRows at = rows.at(values);
    if (at == null) {
      return null;
    }
    var residuals = new WeightResiduals(rows, at.weights(), family.scales(at, at.weights()));
    return LevenbergMarquardt.units(residuals.jacobian(values), values.length);
  }

  private static void add(double[] part, double[] whole, int at) {
    for (int k = 0; k < part.length; k++) {
      whole[at + k] += part[k];
    }
  }

  /** The first observation that the rows last asked about could not give, or -1. */
  int impossibleAt() {
    return trellis().impossibleAt();
  }

  /**
   * A state whose law, at the rows last asked about, has shrunk onto one value or a few
   * observations; or -1. A law that is as wide at {@code other} is taken to be so by design.
   */
  int collapsed(FamilyRows other) {
    Trellis work = trellis();
    double widest = 0;
    for (int state = 0; state < family.size(); state++) {
      widest = Math.max(widest, work.table.spread(state));
    }
    if (Double.isNaN(widest)) {
      return -1;
    }
    var values = Arrays.stream(series.values).filter(x -> !Double.isNaN(x)).summaryStatistics();
    double range = values.getMax() - values.getMin();
    double narrow =
        range == 0 ? Double.POSITIVE_INFINITY : Math.max(NARROW * widest, VANISHING * range);
    double[] shares = work.shares();
    int at = family.numbersAt(other);
    for (int state = 0; state < family.size(); state++) {
      Emission emission = family.emissions().get(state);
      double spread = work.table.spread(state);
      boolean designed =
          spread == Objects.requireNonNull(emission.at(other.weights(), at)).spread();
      if (spread < narrow && !designed && isSparse(shares, state)) {
        return state;
      }
      at += emission.arity();
    }
    return -1;
  }

  private boolean isSparse(double[] shares, int state) {
    double total = 0;
    double most = 0;
    for (int symbol = 0; symbol < series.labels.length; symbol++) {
      boolean shown = !series.isMissing(symbol) && trellis().table.canShow(state, symbol);
      double share = shown ? shares[symbol * family.size() + state] : 0;
      total += share;
      most = Math.max(most, share);
    }
    return total < FEW || most > ALL * total;
  }
}
