package dev.mkv.numeric.simulation;

import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.source64.SplitMix64;
import org.apache.commons.rng.core.source64.XoShiRo256PlusPlus;

/**
 * The source of a job's random numbers. Each run has a stream that depends only on the seed and the
 * run's number, so it does not matter which thread or process makes the run.
 */
public record Seed(long value) {
  /** A new generator, at the start of a run's stream. */
  public UniformRandomProvider stream(long run) {
    return stream(run, 0);
  }

  /** As {@link #stream(long)}, for one of several independent parts of a run. */
  public UniformRandomProvider stream(long run, long part) {
    long ofSeed = new SplitMix64(value).nextLong();
    long ofRun = new SplitMix64(ofSeed ^ run).nextLong();
    var ofPart = new SplitMix64(ofRun ^ part);
    return new XoShiRo256PlusPlus(ofPart.nextLong(), ofPart.nextLong(), ofRun, ofSeed);
  }
}
