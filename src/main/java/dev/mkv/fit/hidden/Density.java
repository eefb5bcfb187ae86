package dev.mkv.fit.hidden;

/** The probability or the density of what a state shows, at known numbers of its law. */
interface Density {
  /** Its logarithm, which is minus infinity for what the law cannot give. */
  double log(double x);

  /**
   * Adds a multiple of the derivatives of {@link #log} by the law's numbers, from {@code at} on.
   */
  void addScore(double x, double times, double[] byNumber, int at);

  /** Where it is 0, adds a multiple of its own derivatives, as its logarithm has none. */
  default void addRise(double x, double times, double[] byNumber, int at) {
    // Most laws are 0 only where they are 0 whatever their numbers.
  }

  /** The size of all whose rounding reaches {@link #log}, that of {@code x} included. */
  double terms(double x);

  /** The standard deviation of a law that has a density. Only such a law can collapse. */
  default double spread() {
    return Double.NaN;
  }
}
