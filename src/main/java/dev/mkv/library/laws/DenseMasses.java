package dev.mkv.library.laws;

import dev.mkv.base.Monitor;
import dev.mkv.lang.value.Distribution;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * The masses of consecutive positions in doubles, for long convolutions. All the terms of a
 * convolution are positive, so one relative bound holds for every mass.
 *
 * <p>The masses are held times 2^500. Those below 2^-1200 are dropped from both ends, and all that
 * is dropped or lost to underflow in any power stays far below {@link Distribution#VANISHED}.
 */
final class DenseMasses {
  static final String STAGE = "convolving a law";

  private static final int SCALE = 500;
  private static final double DROPPED = 0x1p-700;

  /** The most products in one convolution, which take about a second. */
  private static final double MAX_PRODUCTS = 2e9;

  /** The largest relative error of a mass that is taken in. */
  private static final double MAX_ERROR = 1e-12;

  private final int first;
  private final double[] scaled;
  private final double error;

  private DenseMasses(int first, double[] scaled, double error) {
    this.first = first;
    this.scaled = scaled;
    this.error = error;
  }

  /**
   * The masses by position from 0, or null unless each is an ordinary number that is well known.
   */
  static @Nullable DenseMasses of(NavigableMap<Long, Real> masses) {
    double[] scaled = new double[Math.toIntExact(masses.lastKey() + 1)];
    double error = 0;
    for (Map.Entry<Long, Real> entry : masses.entrySet()) {
      Real mass = entry.getValue();
      if (mass instanceof Augmented
          || mass.isExact()
          || Precision.isWide(mass)
          || !(mass.bound() < MAX_ERROR * mass.value())) {
        return null;
      }
      scaled[entry.getKey().intValue()] = Math.scalb(mass.value(), SCALE);
      error = Math.max(error, Math.nextUp(mass.bound() / mass.value()));
    }
    return new DenseMasses(0, scaled, error);
  }

  boolean isTooLongFor(DenseMasses other) {
    return (double) scaled.length * other.scaled.length > MAX_PRODUCTS;
  }

  DenseMasses convolved(DenseMasses other, Monitor monitor) {
    double[] longer = scaled.length >= other.scaled.length ? scaled : other.scaled;
    double[] shorter = scaled.length >= other.scaled.length ? other.scaled : scaled;
    double[] sum = new double[longer.length + shorter.length - 1];
    for (int i = 0; i < shorter.length; i++) {
      monitor.progress(STAGE, Double.NaN);
      double factor = shorter[i];
      for (int j = 0; j < longer.length; j++) {
        sum[i + j] += factor * longer[j];
      }
    }
    Arrays.setAll(sum, k -> Math.scalb(sum[k], -SCALE));
    int from = 0;
    int to = sum.length;
    while (sum[from] < DROPPED) {
      from++;
    }
    while (sum[to - 1] < DROPPED) {
      to--;
    }
    // Three relative errors whose sum is e compound to less than e + e^2.
    double total = error + other.error + 2 * (shorter.length + 1) * Real.ROUNDOFF;
    return new DenseMasses(
        first + other.first + from,
        Arrays.copyOfRange(sum, from, to),
        Math.nextUp(total + total * total));
  }

  /** The mass of a position that is possible. */
  Real at(int position) {
    int index = position - first;
    double mass = index < 0 || index >= scaled.length ? 0 : Math.scalb(scaled[index], -SCALE);
    return mass == 0
        ? Distribution.VANISHED
        : Real.within(mass, mass * error + Distribution.VANISHED.bound());
  }
}
