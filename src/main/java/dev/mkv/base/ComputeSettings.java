package dev.mkv.base;

/**
 * The accuracy that a computation must reach, and the monitor to which it reports.
 *
 * @param tolerance the largest error that an answer may have: relative for nonnegative answers down
 *     to {@link #SMALLEST}, relative to E|X| for signed ones, and absolute for distances
 */
public record ComputeSettings(double tolerance, Monitor monitor) {
  /** Below this size an answer's error is judged against this size. */
  public static final double SMALLEST = 1e-300;

  public static final ComputeSettings DEFAULT = new ComputeSettings(1e-6, Monitor.NONE);

  /**
   * Whether an error of {@code bound} is within the tolerance for an answer of size {@code scale}.
   */
  public boolean accepts(double bound, double scale) {
    return bound <= tolerance * Math.max(Math.abs(scale), SMALLEST);
  }
}
