package dev.mkv.numeric.mcmc;

import org.apache.commons.rng.UniformRandomProvider;

/** Copies of a chain that share their random numbers. One instance serves one thread. */
public interface CoupledCopies {
  /** Puts the copies at their starts. */
  void release();

  /** Moves the copies one step, and gives the number of updates that it took. */
  int step(UniformRandomProvider random);

  /** Draws the numbers of one step, and moves nothing. */
  void skip(UniformRandomProvider random);

  /** Whether every start has led to the same state. */
  boolean met();

  /** The state in which the copies have met. */
  long[] state();

  /** In continuous time, the rate at which steps are taken. */
  double rate();
}
