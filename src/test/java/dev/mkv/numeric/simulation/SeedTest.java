package dev.mkv.numeric.simulation;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.junit.jupiter.api.Test;

/** Streams whose numbers differ by one must be independent from their first output on. */
class SeedTest {
  private static final int PAIRS = 20_000;
  private static final int OUTPUTS = 6;
  private static final int BITS = 3;
  private static final int CELLS = 1 << (2 * BITS);

  private static void assertIndependent(IntFunction<UniformRandomProvider> streams) {
    long[][] counts = new long[OUTPUTS][CELLS];
    for (int pair = 0; pair < PAIRS; pair++) {
      UniformRandomProvider one = streams.apply(2 * pair);
      UniformRandomProvider next = streams.apply(2 * pair + 1);
      for (long[] ofOutput : counts) {
        ofOutput[(int) (one.nextLong() >>> -BITS << BITS | next.nextLong() >>> -BITS)]++;
      }
    }
    double expected = (double) PAIRS / CELLS;
    for (long[] ofOutput : counts) {
      double statistic =
          Arrays.stream(ofOutput).mapToDouble(n -> Math.pow(n - expected, 2) / expected).sum();
      double p = ChiSquaredDistribution.of(CELLS - 1).survivalProbability(statistic);
      assertTrue(p > 1e-5 && p < 1 - 1e-5, "p = " + p);
    }
  }

  @Test
  void neighbouringRunsPartsAndSeedsAreIndependent() {
    assertIndependent(run -> new Seed(1).stream(run));
    assertIndependent(k -> new Seed(1).stream(k / 2, k % 2));
    assertIndependent(seed -> new Seed(seed).stream(1));
  }
}
