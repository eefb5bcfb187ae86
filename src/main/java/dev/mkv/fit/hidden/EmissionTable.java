package dev.mkv.fit.hidden;

import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.lang.value.LawFamily;
import dev.mkv.numeric.optimise.Coordinates;
import dev.mkv.numeric.sparse.BoundedSum;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * The density of each symbol in each state, divided by the greatest that the symbol has in any
 * state. It holds either these ratios or their logarithms, and is filled anew for each chain.
 */
final class EmissionTable {
  /** A ratio above 0 is raised to at least this. {@link ScaledPass} says why that is harmless. */
  static final double MIN_RATIO = 1e-180;

  private static final double LOG_FLOOR = Math.log(MIN_RATIO);
  private static final int BLOCK = 8192;

  /** By symbol, and then by state. */
  final double[] entries;

  private final ObservationSeries series;
  private final int size;
  private final Monitor monitor;
  private final double[] counts;
  private final double[] logPeaks;
  private final Density[] densities;
  private final Emission[] emissions;

  /** Where each state's numbers begin, and then their count. */
  private final int[] offsets;

  private boolean inLogs;

  EmissionTable(ObservationSeries series, int size, Monitor monitor) {
    this.series = series;
    this.size = size;
    this.monitor = monitor;
    counts = new double[series.labels.length];
    for (int k = 0; k < series.pathCount(); k++) {
      for (int at = series.starts[k]; at < series.starts[k + 1]; at++) {
        counts[series.symbols[at]] += series.weights[k];
      }
    }
    logPeaks = new double[counts.length];
    entries = new double[counts.length * size];
    densities = new Density[size];
    emissions = new Emission[size];
    offsets = new int[size + 1];
  }

  /**
   * Fills the table for a chain, and returns false if some law's parameters are outside its range.
   */
  boolean fill(HiddenChain chain, boolean logs) {
    for (int state = 0; state < size; state++) {
      emissions[state] = chain.emissions().get(state);
      Density density = emissions[state].at(chain.numbers(), offsets[state]);
      if (density == null) {
        return false;
      }
      densities[state] = density;
      offsets[state + 1] = offsets[state] + emissions[state].arity();
    }
    inLogs = logs;
    inBlocks(this::fillBlock);
    return true;
  }

  private int blocks() {
    return (counts.length + BLOCK - 1) / BLOCK;
  }

  private int end(int block) {
    return Math.min(counts.length, (block + 1) * BLOCK);
  }

  private void inBlocks(IntConsumer work) {
    Parallel.withWorkers(blocks(), blocks() > 2, () -> work);
  }

  private void fillBlock(int block) {
    monitor.progress(Trellis.STAGE, Double.NaN);
    Arrays.fill(logPeaks, block * BLOCK, end(block), -Double.MAX_VALUE);
    for (int state = 0; state < size; state++) {
      fillColumn(state, block * BLOCK, end(block));
    }
    for (int state = 0; state < size; state++) {
      scaleColumn(state, block * BLOCK, end(block));
    }
  }

  private void fillColumn(int state, int from, int to) {
    Density density = densities[state];
    Emission emission = emissions[state];
    for (int symbol = from; symbol < to; symbol++) {
      double log = series.isMissing(symbol) ? 0 : density.log(emission.argument(series, symbol));
      entries[symbol * size + state] = log;
      logPeaks[symbol] = Math.max(logPeaks[symbol], log);
    }
  }

  private void scaleColumn(int state, int from, int to) {
    for (int symbol = from; symbol < to; symbol++) {
      double log = entries[symbol * size + state] - logPeaks[symbol];
      if (inLogs) {
        entries[symbol * size + state] = log;
      } else {
        entries[symbol * size + state] =
            log == Double.NEGATIVE_INFINITY ? 0 : Math.exp(Math.max(log, LOG_FLOOR));
      }
    }
  }

  /** The part of the log-likelihood that dividing by each symbol's greatest density takes out. */
  double logPeaks() {
    var sum = new BoundedSum();
    for (int symbol = 0; symbol < counts.length; symbol++) {
      sum.add(counts[symbol] * logPeaks[symbol], 0);
    }
    return sum.value();
  }

  boolean canShow(int state, int symbol) {
    return entries[symbol * size + state] > (inLogs ? Double.NEGATIVE_INFINITY : 0);
  }

  double spread(int state) {
    return densities[state].spread();
  }

  /** The derivatives of the log-likelihood by the laws' numbers, from {@link Trellis#shares}. */
  double[] gradient(double[] shares) {
    double[][] parts = new double[blocks()][];
    inBlocks(
        block -> {
          parts[block] = new double[offsets[size]];
          for (int state = 0; state < size; state++) {
            addColumn(state, block, shares, parts[block]);
          }
        });
    double[] gradient = new double[offsets[size]];
    for (double[] part : parts) {
      Coordinates.add(gradient, 1, part);
    }
    return gradient;
  }

  private void addColumn(int state, int block, double[] shares, double[] byNumber) {
    Density density = densities[state];
    Emission emission = emissions[state];
    int at = offsets[state];
    for (int symbol = block * BLOCK, end = end(block); symbol < end; symbol++) {
      if (series.isMissing(symbol)) {
        continue;
      }
      double x = emission.argument(series, symbol);
      double share = shares[symbol * size + state];
      // What MIN_RATIO alone gives a state would be multiplied by a score of any size.
      if (!canShow(state, symbol)) {
        density.addDerivativeAtZero(x, share * Math.exp(-logPeaks[symbol]), byNumber, at);
      } else if (inLogs ? share > 0 : entries[symbol * size + state] > 2 * MIN_RATIO) {
        density.addScore(x, share, byNumber, at);
      }
    }
  }

  /** To first order, the error that the densities put in the log-likelihood. */
  double error(double[] shares, double[] absoluteErrors) {
    double error = 0;
    double[] score = new double[absoluteErrors.length];
    for (int state = 0; state < size; state++) {
      monitor.progress(Trellis.STAGE, Double.NaN);
      boolean listed = emissions[state].kind() == LawFamily.LISTED;
      for (int symbol = 0; symbol < counts.length; symbol++) {
        double share = shares[symbol * size + state];
        if (share == 0 || series.isMissing(symbol) || !canShow(state, symbol)) {
          continue;
        }
        double x = emissions[state].argument(series, symbol);
        error +=
            share * Trellis.ROUNDING * (densities[state].terms(x) + Math.abs(logPeaks[symbol]));
        densities[state].addScore(x, share, score, offsets[state]);
        int first = offsets[state] + (listed ? (int) x : 0);
        for (int k = first; k < (listed ? first + 1 : offsets[state + 1]); k++) {
          error += absoluteErrors[k] == 0 ? 0 : Math.abs(score[k]) * absoluteErrors[k];
          score[k] = 0;
        }
      }
    }
    return error;
  }
}
