package dev.mkv.model.drift;

import dev.mkv.numeric.drift.Domination;
import dev.mkv.numeric.drift.ExpPolynomial;
import dev.mkv.numeric.drift.ExpRatio;
import dev.mkv.numeric.infinite.Undecided;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Decides comparisons at all the states of a face at once. Where one has no single outcome, it
 * throws a request to cut the problem into parts, which are then read afresh. The variables after
 * those of the face stand for draws.
 */
final class FaceComparisons {
  private static final int MAX_ASSUMED = 8;

  /** Asks for the next outcomes of a draw to be taken one by one. */
  static final class SplitDraw extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int variable;
    final long count;

    SplitDraw(int variable, long count) {
      super(null, null, false, false);
      this.variable = variable;
      this.count = count;
    }
  }

  /** Asks for both outcomes of a comparison to be followed, of which only a rare draw gives one. */
  static final class Fork extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient Inequality usual;

    Fork(Inequality usual) {
      super(null, null, false, false);
      this.usual = usual;
    }
  }

  /** Says that a formula is at least 0, or above 0 if it is strict. */
  record Inequality(ExpPolynomial formula, boolean strict) {
    Inequality negated() {
      return new Inequality(formula.negate(), !strict);
    }

    /** The same, with a whole number that is above 0 said to be at least 1. */
    Inequality tightened() {
      return strict && formula.isWhole()
          ? new Inequality(formula.minus(ExpPolynomial.ONE), false)
          : this;
    }

    boolean isEvident() {
      return strict ? Domination.isPositive(formula) : Domination.isNonnegative(formula);
    }
  }

  final Face face;

  /** The first outcome of each draw that is not taken by itself, by the draw's variable. */
  final Map<Integer, Integer> firstOutcomes = new HashMap<>();

  private final int singleOutcomes;
  private final List<Inequality> assumed = new ArrayList<>();

  /**
   * Takes how many outcomes of a draw are taken one by one where it is compared with another draw.
   */
  FaceComparisons(Face face, int singleOutcomes) {
    this.face = face;
    this.singleOutcomes = singleOutcomes;
  }

  /** Does some work for the outcomes at which an inequality holds. */
  <T> T assuming(Inequality fact, Supplier<T> work) {
    if (assumed.size() == MAX_ASSUMED) {
      throw new Undecided("too many conditions depend on its draws");
    }
    assumed.add(fact.tightened());
    try {
      return work.get();
    } finally {
      assumed.remove(assumed.size() - 1);
    }
  }

  boolean isNonnegative(ExpRatio number) {
    Real constant = number.constant();
    if (constant != null) {
      return Reals.compare(constant, Rational.ZERO) >= 0;
    }
    var claim = new Inequality(number.numerator(), false);
    if (follows(claim)) {
      return true;
    }
    if (follows(claim.negated())) {
      return false;
    }
    throw number.numerator().isLinear()
        ? cutLinear(claim)
        : cutByShift(number.numerator(), FaceComparisons::hasOneOutcome);
  }

  private static boolean hasOneOutcome(ExpPolynomial formula) {
    return Domination.isNonnegative(formula) || Domination.isPositive(formula.negate());
  }

  private boolean follows(Inequality claim) {
    if (claim.isEvident()) {
      return true;
    }
    for (Inequality fact : assumed) {
      for (int draw : draws(fact.formula)) {
        Real slope = fact.formula.slope(draw);
        if (slope instanceof Rational
            && !slope.isZero()
            && claim.formula.slope(draw).dividedBy(slope) instanceof Rational multiple
            && multiple.signum() > 0
            && new Inequality(
                    claim.formula.minus(fact.formula.times(multiple)), claim.strict && !fact.strict)
                .isEvident()) {
          return true;
        }
      }
    }
    return false;
  }

  private int[] draws(ExpPolynomial formula) {
    return formula.variables().stream().filter(this::isDraw).toArray();
  }

  private boolean isDraw(int variable) {
    return variable >= face.dimension();
  }

  /**
   * Slopes of both signs are removed by comparing the variables of the steepest two, as in Euclid's
   * algorithm (Elliott's reduction). A draw that works against the state wins only rarely, once the
   * state is far out.
   */
  private RuntimeException cutLinear(Inequality claim) {
    ExpPolynomial line = claim.formula;
    int rising = steepest(line, 1, false);
    int falling = steepest(line, -1, false);
    if (rising >= 0 && falling >= 0) {
      return new Face.Split(face.ordered(rising, falling));
    }
    int up = steepest(line, 1, true);
    int down = steepest(line, -1, true);
    if (rising >= 0 && down >= 0) {
      return new Fork(claim);
    }
    if (falling >= 0 && up >= 0) {
      return new Fork(claim.negated());
    }
    if (up >= 0 && down >= 0) {
      int left = singleOutcomes - firstOutcomes.getOrDefault(up, 0);
      return left > 0 ? new SplitDraw(up, left) : new Fork(claim);
    }
    return cutByShift(line, FaceComparisons::hasOneOutcome);
  }

  /**
   * The variable whose slope is furthest to one side of 0, among the draws or among the others; or
   * -1.
   */
  private int steepest(ExpPolynomial line, int side, boolean draw) {
    return line.variables().stream()
        .filter(variable -> isDraw(variable) == draw && line.slope(variable).signum() == side)
        .boxed()
        .max(Comparator.comparingDouble(variable -> side * line.slope(variable).value()))
        .orElse(-1);
  }

  /**
   * Slices off the small values of a variable that stand in the way of a test. The state is sliced
   * before a draw.
   */
  private RuntimeException cutByShift(ExpPolynomial formula, Predicate<ExpPolynomial> test) {
    BitSet needed = formula.variables();
    long distance =
        Domination.shiftFor(
            ExpRatio.of(formula), needed, shifted -> test.test(shifted.numerator()));
    if (distance <= 0) {
      return new Undecided("a condition has no simple boundary among the far states");
    }
    for (int k = needed.length() - 1; k >= 0; k = needed.previousSetBit(k - 1)) {
      needed.clear(k);
      needed.set(k, !test.test(formula.shifted(needed, distance)));
    }
    int variable = needed.nextSetBit(0);
    return isDraw(variable)
        ? new SplitDraw(variable, distance)
        : new Face.Split(face.sliced(variable, distance));
  }

  ExpRatio reciprocal(ExpRatio divisor) {
    Real constant = divisor.constant();
    if (constant != null) {
      return ExpRatio.of(Rational.ONE.dividedBy(constant));
    }
    ExpPolynomial above = divisor.numerator();
    if (Domination.isPositive(above)) {
      return ExpRatio.of(divisor.denominator(), above);
    }
    if (Domination.isPositive(above.negate())) {
      return ExpRatio.of(divisor.denominator().negate(), above.negate());
    }
    // These cut the face until the divisor has one sign on it, or is 0.
    isNonnegative(divisor);
    isNonnegative(divisor.negate());
    throw cutByShift(
        above,
        shifted -> Domination.isPositive(shifted) || Domination.isPositive(shifted.negate()));
  }

  /**
   * The whole part of a polynomial. The face is cut by remainders until only its constant term has
   * a fraction.
   */
  ExpRatio floor(ExpRatio number) {
    ExpPolynomial formula = number.numerator();
    ExpPolynomial fractional = formula.fractionalTerms();
    if (number.hasDenominator()
        || !formula.isPolynomial()
        || !fractional.coefficients().stream().allMatch(Rational.class::isInstance)) {
      throw new Undecided(
          "it rounds a number that is not a polynomial with fractions as coefficients");
    }
    if (fractional.isZero()) {
      Real offset = formula.offset();
      return ExpRatio.of(
          formula
              .minus(ExpPolynomial.of(offset))
              .plus(ExpPolynomial.of(Real.of(Reals.floor(offset)))));
    }
    int variable = fractional.variables().nextSetBit(0);
    if (isDraw(variable)) {
      throw new Undecided("it rounds, or takes the remainder of, a draw that has no last outcome");
    }
    throw new Face.Split(
        face.byRemainder(
            variable,
            ExactReal.commonDenominator(fractional.coefficients())
                .min(BigInteger.valueOf(Integer.MAX_VALUE))
                .longValueExact()));
  }
}
