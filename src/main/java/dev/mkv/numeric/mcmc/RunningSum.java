package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.simulation.Walker;
import java.util.Arrays;

/** A long sum of local terms, kept up to date as a walker changes a few cells. For one thread. */
public final class RunningSum {
  /** The relative error that is allowed for each term and each addition. */
  private static final double ROUNDING = 0x1p-40;

  private final FactorGraph graph;
  private final LocalValues terms;
  private final double[] values;
  private double sum;
  private double error;

  public RunningSum(FactorGraph graph, LocalValues terms) {
    this.graph = graph;
    this.terms = terms;
    values = new double[graph.cellsOf.length];
  }

  /** Starts again from a state. */
  public void startAt(long[] valuation) {
    Arrays.fill(values, 0);
    sum = 0;
    error = 0;
    for (int term = 0; term < values.length; term++) {
      update(term, valuation);
    }
  }

  /** Updates the sum for the walker's last step. */
  public void follow(Walker walker) {
    for (int k = 0; k < walker.changes(); k++) {
      for (int term : graph.factorsOf[walker.changed(k)]) {
        update(term, walker.valuation());
      }
    }
  }

  private void update(int term, long[] valuation) {
    double value = terms.at(term, valuation);
    if (value != values[term]) {
      sum += value - values[term];
      error += ROUNDING * Math.abs(value) + Math.ulp(sum);
      values[term] = value;
    }
  }

  /** The sum's sign, or 0 if that is in doubt, as it is when a term has no value. */
  public int sign() {
    return sum > error ? 1 : sum < -error ? -1 : 0;
  }
}
