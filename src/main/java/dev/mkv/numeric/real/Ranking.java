package dev.mkv.numeric.real;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Orders numbers by what their bounds prove. Two that the bounds cannot tell apart are tied. */
public final class Ranking {
  private Ranking() {}

  /**
   * The sign of a - b, or 0 for a tie. An augmented number is compared strictly, since a tie would
   * leave its slope or its formula open.
   */
  public static int compare(Real a, Real b) {
    if (a instanceof Augmented
        || b instanceof Augmented
        || a.isInfinite()
        || b.isInfinite()
        || (a instanceof Rational && b instanceof Rational)) {
      return Reals.compare(a, b);
    }
    Real difference = a.minus(b);
    return difference.hasSign() ? difference.signum() : Precision.hiddenSign(difference);
  }

  /** The positions, in rising order, of the numbers that no other is proved to exceed. */
  public static List<Integer> highest(List<Real> numbers) {
    List<Integer> kept = new ArrayList<>();
    // The leader has the highest lower end so far, so it exceeds whatever any other does.
    Real leader = null;
    for (Real number : numbers) {
      int order = leader == null ? 1 : compare(number, leader);
      if (order > 0 || (order == 0 && hasHigherFloor(number, leader))) {
        leader = number;
      }
    }
    for (int k = 0; leader != null && k < numbers.size(); k++) {
      if (compare(numbers.get(k), leader) >= 0) {
        kept.add(k);
      }
    }
    return kept;
  }

  private static boolean hasHigherFloor(Real a, @Nullable Real b) {
    return b != null && isInDoubles(a) && isInDoubles(b) && a.lower() > b.lower();
  }

  private static boolean isInDoubles(Real x) {
    return x instanceof Ball || (x instanceof Rational exact && exact.bits() < 1000);
  }
}
