package dev.mkv.numeric.mcmc;

/**
 * Numbered functions of the state, each of which reads few cells. One instance serves one thread.
 */
public interface LocalValues {
  /** A function's value, or NaN where it has none. */
  double at(int function, long[] valuation);
}
