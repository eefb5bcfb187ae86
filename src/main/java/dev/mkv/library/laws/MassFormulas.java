package dev.mkv.library.laws;

import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The masses of a {@link CountLaw} as formulas in its parameters, for a weight that needs more
 * digits than the law's own masses have. Nothing is built until one is asked for.
 */
final class MassFormulas {
  private final CountLaw.Ratio ratio;
  private final long first;
  private final long mode;
  private final Real[] relative;
  private @Nullable Real sum;

  /** Covers {@code count} outcomes from {@code first}, among which is the mode. */
  MassFormulas(CountLaw.Ratio ratio, long first, long mode, int count) {
    this.ratio = ratio;
    this.first = first;
    this.mode = mode;
    relative = new Real[count];
  }

  /** The probability of the outcome at a position. */
  synchronized Real mass(int position) {
    if (sum == null) {
      int peak = (int) (mode - first);
      relative[peak] = Precision.approximated(Rational.ONE);
      for (int k = peak - 1; k >= 0; k--) {
        relative[k] = shared(relative[k + 1].dividedBy(ratio.after(first + k)));
      }
      for (int k = peak + 1; k < relative.length; k++) {
        relative[k] = shared(relative[k - 1].times(ratio.after(first + k - 1)));
      }
      sum = shared(Reals.sum(Arrays.asList(relative)));
    }
    return relative[position].dividedBy(sum);
  }

  /** A number that many formulas use, and that counts as one operation in each. */
  private static Real shared(Real x) {
    return Precision.definedBy(x, () -> x);
  }
}
