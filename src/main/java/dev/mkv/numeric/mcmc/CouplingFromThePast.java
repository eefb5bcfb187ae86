package dev.mkv.numeric.mcmc;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Parallel;
import dev.mkv.base.Words;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.simulation.Seed;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.AhrensDieterMarsagliaTsangGammaSampler;

/**
 * Exact draws from a stationary law, by Propp and Wilson's coupling from the past (1996).
 *
 * <p>Copies are released 1, 2, 4, ... steps ago until they have met by now. Each epoch of the past,
 * from 2^k to 2^(k-1) steps ago, has its own stream, so its random numbers are used again without
 * being stored.
 */
public final class CouplingFromThePast {
  /** The most updates in one pass. Giving up on only the slow draws would bias the others. */
  private static final long MAX_UPDATES = 1L << 30;

  private static final int UPDATES_BETWEEN_REPORTS = 1 << 10;
  private static final int CLOCK = -1;

  private final Supplier<CoupledCopies> copies;
  private final Seed seed;
  private final Monitor monitor;
  private final long[][] states;

  /** For each draw, 0 or the first power of 2 steps ago from which the copies met. */
  private final long[] horizons;

  /** Makes the draws. */
  public CouplingFromThePast(
      Supplier<CoupledCopies> copies, int draws, Seed seed, Monitor monitor) {
    this.copies = copies;
    this.seed = seed;
    this.monitor = monitor;
    states = new long[draws][];
    horizons = new long[draws];
    forEachDraw(
        (own, draw) -> {
          while (!meet(own, draw, horizons[draw], true)) {
            horizons[draw] = Math.max(1, 2 * horizons[draw]);
          }
          states[draw] = own.state();
        });
  }

  public List<long[]> states() {
    return Arrays.asList(states);
  }

  /** The most steps that any draw went back. */
  public long furthest() {
    return Arrays.stream(horizons).max().orElse(0);
  }

  /**
   * Each draw's backward coupling time: how long ago the copies must be released to have met by
   * now. This takes a binary search, and so several times the work of the draws.
   */
  public double[] times(TimeKind time) {
    double[] times = new double[horizons.length];
    forEachDraw(
        (own, draw) -> {
          long enough = horizons[draw];
          for (long gap = enough / 4; gap > 0; gap /= 2) {
            enough -= meet(own, draw, enough - gap, false) ? gap : 0;
          }
          times[draw] =
              time == TimeKind.DISCRETE || enough == 0
                  ? (double) enough
                  : AhrensDieterMarsagliaTsangGammaSampler.of(
                              seed.stream(draw, CLOCK), (double) enough, 1)
                          .sample()
                      / own.rate();
        });
    return times;
  }

  private void forEachDraw(ObjIntConsumer<CoupledCopies> work) {
    Parallel.withWorkers(
        horizons.length,
        () -> {
          CoupledCopies own = copies.get();
          return draw -> work.accept(own, draw);
        });
  }

  /** Whether copies released so many steps ago meet. If {@code toNow}, they then go on to now. */
  private boolean meet(CoupledCopies own, int draw, long ago, boolean toNow) {
    own.release();
    long updates = 0;
    long reportAt = 0;
    long left = ago;
    while (left > 0 && (toNow || !own.met())) {
      int epoch = Long.SIZE - Long.numberOfLeadingZeros(left - 1);
      UniformRandomProvider random = seed.stream(draw, epoch);
      for (long unused = (1L << epoch) - left; unused > 0; unused--) {
        own.skip(random);
      }
      for (long end = (1L << epoch) / 2; left > end; left--) {
        if (updates >= reportAt) {
          report(draw, ago, updates);
          reportAt = updates + UPDATES_BETWEEN_REPORTS;
        }
        updates += own.step(random);
      }
    }
    return own.met();
  }

  private void report(int draw, long ago, long updates) {
    monitor.progress("coupling from the past", (double) draw / horizons.length);
    if (updates > MAX_UPDATES) {
      throw new Failure(
          "copies released "
              + Words.count(ago / 2, "step")
              + " ago have not met, so the chain mixes too slowly to be sampled exactly, or never"
              + " mixes",
          "if it can be listed, use `draw(stationary, n)`; else sample a smaller chain, or a weaker"
              + " interaction");
    }
  }
}
