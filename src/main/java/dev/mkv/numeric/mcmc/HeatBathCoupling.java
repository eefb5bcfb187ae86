package dev.mkv.numeric.mcmc;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.simulation.Coupling;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * The Gibbs (heat-bath) update as a {@link Coupling}, for states of positive weight. The event is a
 * cell, and the uniform number picks a quantile of that cell's conditional law.
 */
public final class HeatBathCoupling implements Coupling {
  /** Which cells a step redraws. */
  public enum Scan {
    /** One cell, chosen at random. */
    RANDOM,
    /** Every cell, from the first to the last. */
    FORWARD,
    /** Every cell, from the last to the first. This is the time reversal of {@link #FORWARD}. */
    BACKWARD
  }

  private final LocalUpdateIndex sites;
  private final LogWeight weight;
  private final StatePacking packing;
  private final Scan scan;

  /**
   * The cumulative sums of each cached conditional law, and room for one uncached law. A law's last
   * sum is 0 until it has been computed.
   */
  private final double[] sums;

  public HeatBathCoupling(LocalUpdateIndex sites, LogWeight weight, Scan scan) {
    this.sites = sites;
    this.weight = weight;
    this.scan = scan;
    packing = sites.graph.packing;
    long widest = 0;
    for (int cell = 0; cell < packing.cells(); cell++) {
      widest = Math.max(widest, packing.radix(cell));
    }
    sums = new double[sites.entries() + (int) widest];
  }

  @Override
  public int events() {
    return packing.cells();
  }

  @Override
  public int updates() {
    return scan == Scan.RANDOM ? Math.min(1, events()) : events();
  }

  @Override
  public int event(int update, UniformRandomProvider random) {
    return switch (scan) {
      case RANDOM -> (int) Math.multiplyHigh(random.nextLong() >>> 1, 2L * events());
      case FORWARD -> update;
      case BACKWARD -> events() - 1 - update;
    };
  }

  @Override
  public void apply(int cell, double uniform, long[] valuation) {
    int values = (int) packing.radix(cell);
    int law = law(cell, values, valuation);
    // With two values a branch would be mispredicted half of the time.
    valuation[cell] =
        values == 2
            ? 1 - (Double.doubleToRawLongBits(uniform - sums[law]) >>> 63)
            : Coupling.quantile(sums, law, values, uniform);
  }

  @Override
  public double[] cuts(int cell, long[] valuation) {
    int values = (int) packing.radix(cell);
    int law = law(cell, values, valuation);
    return Arrays.copyOfRange(sums, law, law + values);
  }

  @Override
  public int changes(int cell) {
    return 1;
  }

  @Override
  public int changed(int cell, int k) {
    return cell;
  }

  private int law(int cell, int values, long[] valuation) {
    int entry = sites.entry(cell, valuation);
    if (entry >= 0 && sums[entry + values - 1] != 0) {
      return entry;
    }
    int law = entry < 0 ? sites.entries() : entry;
    double[] logs = logs(cell, valuation, false);
    logs = Double.isNaN(largest(logs)) ? logs(cell, valuation, true) : logs;
    System.arraycopy(accumulated(logs), 0, sums, law, values);
    return law;
  }

  private double[] logs(int cell, long[] valuation, boolean slowly) {
    int[] factors = sites.graph.factorsOf[cell];
    double[] logs = new double[(int) packing.radix(cell)];
    long held = valuation[cell];
    for (int ordinal = 0; ordinal < logs.length; ordinal++) {
      valuation[cell] = ordinal;
      logs[ordinal] =
          slowly ? weight.slowly(valuation) : weight.part(factors, factors.length, valuation);
    }
    valuation[cell] = held;
    return logs;
  }

  private static double largest(double[] logs) {
    double largest = Double.NEGATIVE_INFINITY;
    for (double log : logs) {
      largest = Math.max(largest, log);
    }
    return largest;
  }

  /** Turns the logarithms of weights into the running sums of their law. */
  private static double[] accumulated(double[] logs) {
    double largest = largest(logs);
    double sum = 0;
    for (int k = 0; k < logs.length; k++) {
      sum += Math.exp(logs[k] - largest);
      logs[k] = sum;
    }
    for (int k = 0; k < logs.length; k++) {
      logs[k] /= sum;
    }
    return logs;
  }

  /**
   * Works out every cell's law beside all values of its neighbours, if these are few. It says
   * whether they are, and whether every state has a positive weight.
   */
  public boolean tabulate(Monitor monitor) {
    long[] valuation = new long[packing.cells()];
    if (!sites.allNumbered() || !weight.isPositive(valuation)) {
      return false;
    }
    for (LocalUpdateIndex.Kind kind : sites.kinds) {
      int values = (int) packing.radix(kind.example());
      for (int entry = 0; entry < kind.entries(); entry += values) {
        monitor.progress("checking monotonicity", Double.NaN);
        double[] logs = logs(kind.example(), surround(kind, entry, valuation), false);
        if (!Arrays.stream(logs).allMatch(Double::isFinite)) {
          return false;
        }
        System.arraycopy(accumulated(logs), 0, sums, kind.first() + entry, values);
      }
    }
    return true;
  }

  /**
   * Once {@link #tabulate} has succeeded, looks for a neighbour whose rise does not make a cell's
   * law stochastically larger. If there is none the update is monotone, with no list of the states.
   */
  public Optional<Monotonicity.Breach> breach() {
    for (LocalUpdateIndex.Kind kind : sites.kinds) {
      for (int k = 0; k < kind.neighbours().length; k++) {
        int stride = kind.strides()[k];
        long radix = packing.radix(kind.example() + kind.neighbours()[k]);
        for (int entry = stride; entry < kind.entries(); entry++) {
          int at = kind.first() + entry;
          if (entry / stride % radix > 0 && sums[at] > sums[at - stride] + Monotonicity.ROUNDING) {
            long[] low = surround(kind, entry - stride, new long[packing.cells()]);
            long[] high = surround(kind, entry, new long[packing.cells()]);
            var breach = new Monotonicity.Breach(low, high, low.clone(), high.clone());
            double uniform = (sums[at] + sums[at - stride]) / 2;
            apply(kind.example(), uniform, breach.lowNext());
            apply(kind.example(), uniform, breach.highNext());
            return Optional.of(breach);
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Gives the neighbours of a kind's example the ordinals that an entry stands for. */
  private long[] surround(LocalUpdateIndex.Kind kind, int entry, long[] valuation) {
    for (int k = 0; k < kind.neighbours().length; k++) {
      int neighbour = kind.example() + kind.neighbours()[k];
      valuation[neighbour] = entry / kind.strides()[k] % packing.radix(neighbour);
    }
    return valuation;
  }
}
