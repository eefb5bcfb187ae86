package dev.mkv.numeric.simulation;

/**
 * Turns one simulated run into one number, its outcome. One instance serves one thread, and one
 * {@link Run}.
 */
interface Trial {
  /** Walks a run that has begun. NaN says that the run does not count. */
  double play();

  /** The steps that the last run needed, less any that depend on when a trap was noticed. */
  default long steps(Run run) {
    return run.steps();
  }
}
