package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import java.util.Locale;

/** Checks that the error bound of an answer is within the tolerance, and fails if it is not. */
public final class Tolerance {
  /** A probability above this is better given as 1 minus its complement. */
  private static final double NEARLY_SURE = 0.999;

  private Tolerance() {}

  public static Real keep(ComputeSettings settings, Real answer) {
    return keep(settings, answer, answer.plain().value());
  }

  /** The answer, if its error is small enough beside {@code scale}. */
  public static Real keep(ComputeSettings settings, Real answer, double scale) {
    if (!answer.isExact()) {
      require(settings, answer.plain(), scale, "");
    }
    return answer;
  }

  static Vector keep(ComputeSettings settings, Vector answers) {
    if (answers.isExact()) {
      return answers;
    }
    if (answers.isAugmented()) {
      keep(settings, answers.plain());
      return answers;
    }
    for (int i = 0; i < answers.size(); i++) {
      double value = answers.values()[i];
      if (!Double.isFinite(value) || !settings.accepts(answers.bound(i), value)) {
        require(settings, answers.finite(i), value, " for one of the probabilities");
      }
    }
    return answers;
  }

  static boolean nearlySure(Real probability) {
    return !probability.isExact()
        && probability.plain().value() > NEARLY_SURE
        && !(probability instanceof Rational);
  }

  /**
   * A probability or 1 minus its complement, whichever has the tighter bound. It is never above 1.
   */
  static Real sharper(Real probability, Real complement) {
    boolean useComplement =
        probability instanceof Augmented
            || complement instanceof Augmented
            || complement.bound() <= probability.bound()
            || probability.value() >= 1;
    return useComplement ? Rational.ONE.minus(complement) : probability;
  }

  /**
   * Fails unless the answer is within the tolerance. {@code part} says which part of the answer
   * this is, if it is not the whole.
   */
  private static void require(ComputeSettings settings, Real answer, double scale, String part) {
    double value = answer.value();
    double bound = answer.bound();
    if (!settings.accepts(bound, scale)) {
      double reached = bound / Math.max(Math.abs(scale), ComputeSettings.SMALLEST);
      throw new Failure(
          "no method kept the tolerance of "
              + CorrectDigits.of(settings.tolerance())
              + part
              + ": the best reached "
              + (Double.isFinite(value + bound)
                  ? CorrectDigits.withBound(Real.within(value, bound))
                  : "no bound at all"),
          reached < 0.1
              ? String.format(Locale.ROOT, "accept less with `--tolerance %.0e`", 2 * reached)
              : "try a smaller chain, or one whose weights differ less");
    }
  }
}
