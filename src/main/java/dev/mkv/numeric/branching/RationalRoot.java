package dev.mkv.numeric.branching;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;

/**
 * The root below 1 of f(s) = s, for a law of mean above 1, as a fraction or a formula. Each
 * candidate is put into the equation exactly, and the equation has only one such root.
 */
final class RationalRoot {
  /** The root is narrowed to this many bits, which finds any fraction of up to 100 digits. */
  private static final int MAX_BITS = 700;

  private final Offspring law;
  private final Monitor monitor;

  RationalRoot(Offspring law, Monitor monitor) {
    this.law = law;
    this.monitor = monitor;
  }

  /** Fails if there is no such root. {@code near} encloses the root of a law with no unknowns. */
  Real find(Supplier<Real> near) {
    Real mean = law.mean();
    Real childless = law.at(Rational.ZERO.exactly());
    if (childless instanceof Ball) {
      return search(near.get());
    }
    // (1 - f(s)) / (1 - s) is linear with two children at most, and its reciprocal is for a
    // geometric law.
    Real fertile = Rational.ONE.minus(childless);
    Real linear = childless.dividedBy(mean.minus(fertile));
    for (Real candidate : List.of(linear, linear.times(mean))) {
      if (isRoot(candidate)) {
        return candidate;
      }
    }
    if (ExactReal.isFormula(linear) || ExactReal.isFormula(mean)) {
      throw new Failure(
          "the probability of dying out is the least root of s = f(s), where f is the generating"
              + " function of the children, and no ratio of polynomials was found for it",
          "give values to the unknowns, or ask about one generation with `within`");
    }
    return search(near.get());
  }

  private boolean isRoot(Real s) {
    Real below = Rational.ONE.minus(s);
    if (below.isZero() || (!ExactReal.isFormula(s) && below.signum() < 0)) {
      return false;
    }
    Real image = law.at(s);
    return !(image instanceof Ball) && image.minus(s).isZero();
  }

  /** Narrows the root by the secant method, and tries the simplest fraction near each estimate. */
  private Real search(Real near) {
    Rational now = near.ball().centre();
    Rational before = now.subtract(Rational.of(2 * near.ball().radius() + Double.MIN_VALUE));
    int bits = 0;
    for (int round = 0; round < Long.SIZE && bits < MAX_BITS && !now.equals(before); round++) {
      monitor.progress("seeking an exact root", Double.NaN);
      Rational gap = (Rational) now.subtract(before).abs();
      Rational candidate = simplest(now.subtract(gap), now.add(gap));
      if (isRoot(candidate.exactly())) {
        return candidate.exactly();
      }
      if (!(law.at(now.exactly()) instanceof Rational here)
          || !(law.at(before.exactly()) instanceof Rational there)) {
        break;
      }
      bits = gap.denominator().bitLength() - gap.numerator().bitLength();
      Rational residual = here.subtract(now);
      Rational slope =
          residual.subtract(there.subtract(before)).multiply(now.subtract(before).reciprocal());
      Rational unit = Rational.of(BigInteger.ONE.shiftLeft(2 * Math.max(bits, 0) + Long.SIZE));
      before = now;
      now =
          Rational.of(now.subtract(residual.multiply(slope.reciprocal())).multiply(unit).floor())
              .multiply(unit.reciprocal());
    }
    throw irrational(near);
  }

  /** The fraction with the least denominator in an interval, from continued fractions. */
  private static Rational simplest(Rational low, Rational high) {
    Rational floor = Rational.of(low.floor());
    Rational next = floor.add(Rational.ONE);
    if (low.isWhole() || next.compareTo(high) <= 0) {
      return low.isWhole() ? low : next;
    }
    return floor.add(
        simplest(high.subtract(floor).reciprocal(), low.subtract(floor).reciprocal()).reciprocal());
  }

  private static Failure irrational(Real near) {
    return new Failure(
        "the probability of dying out, about "
            + CorrectDigits.of(near)
            + ", has no exact answer: it is a root of s = f(s), where f is the generating function"
            + " of the children. Such a root is seldom a fraction, and none was found",
        "leave `exact` out");
  }
}
