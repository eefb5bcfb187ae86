package dev.mkv.numeric.decision;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Vector;

/** The kind of numbers that a problem is posed in. */
enum NumberKind {
  /** Doubles with bounds. */
  FLOATING,
  /** Numbers that carry a derivative. */
  SLOPES,
  /** Fractions and formulas. */
  EXACT;

  static NumberKind of(ListedProcess process) {
    return process.isExact() ? EXACT : process.isAugmented() ? SLOPES : FLOATING;
  }

  /** The arithmetic that also holds these numbers. */
  NumberKind with(Vector numbers) {
    return with(numbers.isExact(), numbers.isAugmented());
  }

  NumberKind with(Real number) {
    return with(number instanceof ExactReal, number instanceof Augmented);
  }

  private NumberKind with(boolean exact, boolean augmented) {
    return exact || this == EXACT ? EXACT : augmented ? SLOPES : this;
  }

  /** A number in the form in which long computations keep it. */
  Real kept(Real number) {
    if (this == EXACT) {
      return ExactReal.of(number);
    }
    return number.isZero() ? number : number.rounded();
  }

  /** The refusal of a formula whose best policy is not the same for all values of its unknowns. */
  static Failure undecided(Real difference) {
    return ((Augmented) difference).undecided("the best policy");
  }

  /** The most that the slope of a number can be, in size. */
  static double steepest(Real number) {
    return Dual.slope(number).plain().abs().upper();
  }

  /** Whether the slope of a number is surely not 0. */
  static boolean isSloped(Real number) {
    return !Dual.slope(number).isZero() && Dual.slope(number).hasSign();
  }

  /** A number whose slope is less certain by this much. */
  static Real widenSlope(Real number, double doubt) {
    return doubt == 0
        ? number
        : Dual.of(number.plain(), Dual.slope(number).plus(Bounds.real(0, doubt)));
  }
}
