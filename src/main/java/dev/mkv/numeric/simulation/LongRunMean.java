package dev.mkv.numeric.simulation;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.CorrectDigits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * A long-run mean by batch means, from a few independent runs. Each run is summed in parts by a
 * {@link BatchMeans}, and four parts make a batch.
 *
 * <p>Batches are taken about the mean of all runs, so runs that disagree show as correlation, as a
 * slow drift does. Where even a quarter of a batch is much like the next, the chain has not mixed.
 * Otherwise the variance from whole batches still falls short, by a term that is four times as
 * large for the quarters, and that is put back.
 */
public final class LongRunMean {
  private static final int RUNS = 4;
  private static final int PARTS_PER_BATCH = 4;
  private static final int ALL_PARTS = RUNS * BatchMeans.PARTS;
  private static final int MIN_STEPS = 1000;

  /**
   * The largest accepted correlation between consecutive parts, which is four standard errors for
   * independent parts. It is met when parts last two correlation times.
   */
  private static final double MAX_CORRELATION = 0.35;

  /** How far out, in standard deviations, the first parts of all runs may lie on one side. */
  private static final double MAX_HEAD_START = 1.5;

  /**
   * A variable with more values than this can wander off unseen, as {@link MissedRegionSearch} does
   * not cover it.
   */
  private static final int WIDE = MissedRegionSearch.MAX_STATES;

  /**
   * The largest accepted correlation of such a variable's values at the ends of consecutive parts.
   * It is far beyond chance.
   */
  private static final double MAX_PERSISTENCE = 0.6;

  private final long steps;

  /** The steps in each part of a run. */
  private final long length;

  private final String walked;
  private final List<BatchMeans> runSums;
  private final boolean jumpsEarn;

  private LongRunMean(
      SimulationJob job,
      long steps,
      Supplier<Observable> quantity,
      Supplier<Observable> given,
      boolean onMoves) {
    this.steps = steps;
    walked = Words.count(steps, job.isDiscrete() ? "step" : "jump");
    jumpsEarn = onMoves && !job.isDiscrete();
    length = steps / (RUNS * (BatchMeans.WARM_UP_PARTS + BatchMeans.PARTS));
    runSums =
        new RunRange(1, RUNS)
            .inBlocks(
                job,
                run -> {
                  Observable observable = quantity.get();
                  Observable condition = given.get();
                  return block -> {
                    run.begin(block.first());
                    return new BatchMeans(job, run, length, observable, condition, onMoves);
                  };
                });
  }

  /** The mean of a quantity while a condition holds, or the rate of a reward on moves. */
  public static SimulatedMean of(
      SimulationJob job,
      long steps,
      Supplier<Observable> quantity,
      Supplier<Observable> given,
      boolean onMoves,
      double level) {
    if (steps < MIN_STEPS) {
      throw new Failure(
          "a long-run mean cannot be judged from " + Words.count(steps, "step"),
          "give at least " + Words.grouped(MIN_STEPS) + " `steps`");
    }
    var mean = new LongRunMean(job, steps, quantity, given, onMoves);
    MissedRegionSearch.requireOneRegime(job, mean.landmarks(), steps);
    SimulatedMean found = mean.estimate(level);
    mean.requireSettled(job);
    PhaseSearch.requireOne(
        job, mean.landmarks().get(0), mean.length, quantity, given, onMoves, found);
    job.steps().add(steps);
    return found;
  }

  /**
   * Refuses runs that are still wandering. That need not show in the quantity: a null recurrent
   * chain comes home in bursts, which look like noise about a positive mean.
   */
  private void requireSettled(SimulationJob job) {
    List<long[]> landmarks = landmarks();
    for (int cell = 0; cell < job.packing().cells(); cell++) {
      if (job.packing().radix(cell) > WIDE && persists(landmarks, cell)) {
        throw new Failure(
            "the chain has not mixed in "
                + walked
                + ": its runs are still wandering, one of them from "
                + job.names().apply(landmarks.get(0))
                + " to "
                + job.names().apply(landmarks.get(BatchMeans.PARTS - 1)),
            moreSteps() + ", so ask about it `after` or `within` a time");
      }
    }
  }

  private static boolean persists(List<long[]> landmarks, int cell) {
    double[] values = new double[ALL_PARTS];
    Arrays.setAll(values, k -> (double) (landmarks.get(k)[cell] - landmarks.get(0)[cell]));
    double mean = Arrays.stream(values).sum() / ALL_PARTS;
    double variance = 0;
    double jumps = 0;
    for (int k = 0; k < ALL_PARTS; k++) {
      variance += Math.pow(values[k] - mean, 2) / ALL_PARTS;
      if (k % BatchMeans.PARTS > 0) {
        jumps += Math.pow(values[k] - values[k - 1], 2) / (ALL_PARTS - RUNS);
      }
    }
    // Von Neumann's ratio of the two is twice 1 less the correlation.
    return jumps < 2 * (1 - MAX_PERSISTENCE) * variance;
  }

  private String moreSteps() {
    return "try `steps " + 10 * steps + "`; a chain that is not positive recurrent never settles";
  }

  private List<long[]> landmarks() {
    List<long[]> landmarks = new ArrayList<>();
    runSums.forEach(sums -> landmarks.addAll(sums.landmarks));
    return landmarks;
  }

  private SimulatedMean estimate(double level) {
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    long readings = 0;
    for (BatchMeans sums : runSums) {
      least = Math.min(least, sums.least);
      most = Math.max(most, sums.most);
      readings += sums.readings;
    }
    double time = time();
    if (least == most && (!jumpsEarn || least == 0)) {
      throw new Failure(
          "this was "
              + CorrectDigits.of(least)
              + " throughout "
              + walked
              + ": anything else was never seen, because it is rare or the chain has not mixed",
          "give more `steps`");
    }
    double mean = least + Arrays.stream(excesses(least, time)).sum() / ALL_PARTS;
    double[] parts = excesses(mean, time);
    var quarters = new Moments();
    var batches = new Moments();
    for (int k = 0; k < ALL_PARTS; k++) {
      quarters.add(parts[k]);
      if (k % PARTS_PER_BATCH == 0) {
        batches.add(Arrays.stream(parts, k, k + PARTS_PER_BATCH).sum() / PARTS_PER_BATCH);
      }
    }
    double squares = 0;
    for (BatchMeans sums : runSums) {
      squares += sums.squares(mean);
    }
    double ifIndependent = Math.sqrt(squares) / time;
    // In a chain that moves like clockwork the error is that of one reading too many in each run.
    double floor = RUNS * ifIndependent / Math.sqrt((double) readings);
    double plain = batches.standardError();
    if (quarters.standardError() > floor) {
      requireMixed(parts, quarters.standardError() * Math.sqrt(ALL_PARTS));
    }
    double ratio = plain > 0 ? Math.min(1, quarters.standardError() / plain) : 1;
    double se = Math.max(floor, plain * Math.sqrt(1 + (1 - ratio * ratio) / (PARTS_PER_BATCH - 1)));
    double size = Math.rint(readings * Math.pow(ifIndependent / se, 2));
    return SimulatedMean.ofMean(mean, se, batches, level)
        .restingOn(
            walked
                + " in "
                + RUNS
                + " runs, less a ninth as warm-up; effective sample size "
                + Words.grouped((long) size));
  }

  /** The time that counted. Too little of it is spread over too few batches to judge. */
  private double time() {
    double time = 0;
    int seen = 0;
    for (BatchMeans sums : runSums) {
      for (int part = 0; part < BatchMeans.PARTS; part++) {
        time += sums.spent(part);
        seen += sums.spent(part) > 0 ? 1 : 0;
      }
    }
    if (seen < ALL_PARTS / PARTS_PER_BATCH) {
      throw new Failure(
          "what is `given` was " + (seen == 0 ? "never seen" : "seen too seldom") + " in " + walked,
          "give more `steps`, or a likelier condition");
    }
    return time;
  }

  /** How far each part lies above a mean, run after run. */
  private double[] excesses(double mean, double time) {
    double[] parts = new double[ALL_PARTS];
    Arrays.setAll(
        parts,
        k ->
            runSums.get(k / BatchMeans.PARTS).excess(k % BatchMeans.PARTS, mean)
                / time
                * ALL_PARTS);
    return parts;
  }

  private void requireMixed(double[] parts, double spread) {
    double correlation = 0;
    int headStart = 0;
    for (int k = 0; k < ALL_PARTS; k++) {
      double score = parts[k] / spread;
      if (k % BatchMeans.PARTS > 0) {
        correlation += score * parts[k - 1] / spread / (ALL_PARTS - RUNS);
      } else if (Math.abs(score) > MAX_HEAD_START) {
        headStart += score > 0 ? 1 : -1;
      }
    }
    if (correlation > MAX_CORRELATION || Math.abs(headStart) == RUNS) {
      throw new Failure(
          "the chain has not mixed in "
              + walked
              + ": its "
              + RUNS
              + " runs disagree, or are still drifting",
          moreSteps());
    }
  }
}
