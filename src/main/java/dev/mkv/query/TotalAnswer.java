package dev.mkv.query;

import dev.mkv.numeric.real.Real;

/**
 * The answer to a {@link Question.Accumulation}. It is quickest when it is read at rising times.
 */
public interface TotalAnswer {
  /** The expected sum over the steps before a finite horizon, or the integral up to it. */
  Real within(Real horizon);

  /** The expected sum with no horizon, which may be infinite. */
  Real forever();
}
