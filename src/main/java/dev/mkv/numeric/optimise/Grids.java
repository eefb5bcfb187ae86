package dev.mkv.numeric.optimise;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The values at which a {@link LineScan} looks. Each grid is sorted. */
final class Grids {
  /** Logarithms of factors from 1.02 to about 1e15, which lie closest for factors up to 150. */
  private static final double[] LOG_FACTORS =
      DoubleStream.iterate(
              0.02,
              t -> t < 35,
              t -> t + (t < 5 ? Math.min(t / 2 + 0.02, 0.25) : Math.min(t / 8, 1.5)))
          .flatMap(t -> DoubleStream.of(-t, t))
          .sorted()
          .toArray();

  private Grids() {}

  /** Factors by which to multiply positive numbers. */
  static double[] factors() {
    return Arrays.stream(LOG_FACTORS).map(Math::exp).toArray();
  }

  /**
   * The whole range of one parameter: on its unbounded scale about a typical value, ever closer to
   * its present value, and at and between its characteristic values.
   */
  static double[] of(Parameter.Range range, double value, double typical, double[] special) {
    DoubleStream wide =
        switch (range) {
          case REAL -> Arrays.stream(factors()).flatMap(x -> DoubleStream.of(-x, x));
          case RATE -> Arrays.stream(factors()).map(x -> x * typical);
          case PROB ->
              DoubleStream.concat(
                  Arrays.stream(LOG_FACTORS).map(range::shrink),
                  IntStream.range(0, 64).mapToDouble(k -> (k + 0.47) / 64));
        };
    DoubleStream close =
        DoubleStream.iterate(1e-5, x -> x < 1, x -> 2 * x)
            .flatMap(x -> DoubleStream.of(value * (1 - x), value * (1 + x)));
    return DoubleStream.concat(DoubleStream.concat(wide, close), around(special))
        .filter(x -> x > range.low() && x < range.high())
        .sorted()
        .toArray();
  }

  /**
   * Points to each side of each value. On the value itself a formula often has a corner or pole.
   */
  private static DoubleStream around(double[] special) {
    DoubleStream.Builder points = DoubleStream.builder();
    for (int k = 0; k < special.length; k++) {
      double below = k > 0 ? special[k] - special[k - 1] : Double.POSITIVE_INFINITY;
      double above =
          k + 1 < special.length ? special[k + 1] - special[k] : Double.POSITIVE_INFINITY;
      double gap = special.length == 1 ? Math.abs(special[k]) : Math.min(below, above);
      points.add(special[k] - 0.011 * gap).add(special[k] + 0.013 * gap);
      points.add(special[k] + 0.49 * gap);
    }
    return points.build();
  }
}
