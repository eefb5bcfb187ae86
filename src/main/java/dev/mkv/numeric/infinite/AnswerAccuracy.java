package dev.mkv.numeric.infinite;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/** Judges an answer from a closed form, which may have lost digits by cancelling or underflow. */
public final class AnswerAccuracy {
  private AnswerAccuracy() {}

  /** Whether a value is exact, or is within the tolerance with its bound times {@code margin}. */
  public static boolean isAccurate(Real answer, double margin, ComputeSettings settings) {
    Real plain = answer.plain();
    return answer.isExact()
        || plain.isInfinite()
        || plain instanceof Rational
        || Precision.isWide(plain)
        || settings.accepts(margin * plain.bound(), plain.value());
  }
}
