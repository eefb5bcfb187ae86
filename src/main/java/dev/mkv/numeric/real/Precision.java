package dev.mkv.numeric.real;

import dev.mkv.base.Failure;
import dev.mkv.numeric.real.RealExpression.Operation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Works a number out again from its {@link RealExpression}, in more digits and with a wider
 * exponent, where doubles cannot settle it.
 */
public final class Precision {
  private static final int FIRST_BITS = 128;
  private static final int MAX_BITS = 4096;

  /** A number is settled when this many of its bits are known. */
  private static final int SETTLED_BITS = 64;

  /** Numbers between 2^-this and 2^this are held in doubles. */
  private static final int DOUBLE_RANGE = 1000;

  /** A number below 2^this is too small for a double. */
  private static final int UNDERFLOW = -1075;

  private Precision() {}

  /** Whether an irrational number is too large or too small to be held in doubles. */
  public static boolean isWide(Real x) {
    return x instanceof WideReal;
  }

  /** The same number, from which later arithmetic keeps its expression. */
  public static Real tracked(Real x) {
    return x instanceof Ball ball && ball.expression() == null && !x.isInfinite()
        ? ball.madeBy(new RealExpression(Operation.SAME, x))
        : x;
  }

  /** A fraction as a ball, whose arithmetic is quick, and which remembers the fraction. */
  public static Real approximated(Real x) {
    return x instanceof Rational exact && !exact.isExact()
        ? evaluated(new RealExpression(Operation.SAME, x), exact::ball)
        : x;
  }

  /** A positive number that was found quickly, with a formula for it in case more is needed. */
  public static Real definedBy(Real quick, Supplier<Real> formula) {
    return deferred(quick, Operation.SAME, formula);
  }

  /** As {@link #definedBy}, for the standard normal law's cdf at a point. */
  public static Real normalCdf(Real quick, Supplier<Real> point) {
    return deferred(quick, Operation.NORMAL_CDF, point);
  }

  private static Real deferred(Real quick, Operation operation, Supplier<Real> operand) {
    return quick instanceof Ball ball && !quick.isInfinite()
        ? ball.madeBy(RealExpression.deferred(operation, operand))
        : quick;
  }

  /** An operation on two ordinary numbers, at least one of which is not a fraction. */
  static Real apply(Operation operation, Real a, Real b) {
    if (a.isInfinite() || b.isInfinite()) {
      return inDoubles(operation, besideInfinity(a), besideInfinity(b));
    }
    boolean wide = a instanceof WideReal || b instanceof WideReal;
    if (!wide && RealExpression.of(a) == null && RealExpression.of(b) == null) {
      return inDoubles(operation, a, b);
    }
    var expression = new RealExpression(operation, a, b);
    return wide ? widely(expression) : evaluated(expression, () -> inDoubles(operation, a, b));
  }

  private static Real besideInfinity(Real x) {
    return x instanceof WideReal ? Real.of(x.signum()) : x;
  }

  private static Ball inDoubles(Operation operation, Real a, Real b) {
    return switch (operation) {
      case ADD -> a.ball().add(b.ball());
      case MULTIPLY -> a.ball().multiply(b.ball());
      default -> a.ball().divide(b.ball());
    };
  }

  /** The value of an expression: as doubles give it, or else, where they fail, in wider numbers. */
  static Real evaluated(RealExpression expression, Supplier<Real> inDoubles) {
    try {
      return inDoubles.get().ball().madeBy(expression);
    } catch (Failure beyondDoubles) {
      Real wide = search(expression);
      if (wide == null) {
        throw beyondDoubles;
      }
      return wide;
    }
  }

  /** The value of an expression that has a {@link WideReal} among its operands. */
  static Real widely(RealExpression expression) {
    Real value = search(expression);
    if (value == null) {
      throw Ball.overflow();
    }
    return value;
  }

  /**
   * The value at the first precision that gives its sign, or else the best that doubles can hold.
   */
  private static @Nullable Real search(RealExpression expression) {
    BigBall best = null;
    for (int bits = FIRST_BITS; bits <= MAX_BITS; bits *= 2) {
      BigBall value = tryAt(expression, bits);
      if (value == null) {
        continue;
      }
      if (value.hasSign() || value.magnitude() < UNDERFLOW) {
        return real(value, expression);
      }
      if (expression.isIdenticallyZero()) {
        return Rational.ZERO;
      }
      best = value;
    }
    return best == null || best.magnitude() > DOUBLE_RANGE ? null : real(best, expression);
  }

  private static @Nullable BigBall tryAt(RealExpression expression, int bits) {
    try {
      return expression.evaluate(bits);
    } catch (BigBall.TooWide needsMoreBits) {
      return null;
    }
  }

  private static Real real(BigBall value, RealExpression expression) {
    if (value.isZero()) {
      return Rational.ZERO;
    }
    return value.hasSign() && Math.abs(value.magnitude()) > DOUBLE_RANGE
        ? new WideReal(value, expression.isTooLong() ? null : expression)
        : value.toBall().madeBy(expression);
  }

  /**
   * A weight, worked out again if its relative error is above {@code accuracy}. The result is
   * exactly 0 if the weight cancels. It still has no sign if it is too small for a double, or if
   * its inputs are not known well enough.
   */
  public static Real settled(Real x, double accuracy) {
    if (x instanceof Dual dual) {
      return Dual.of(settled(dual.plain(), accuracy), Dual.slope(dual));
    }
    RealExpression expression = x instanceof Ball ? RealExpression.of(x) : null;
    if (expression == null || (x.hasSign() && x.bound() <= accuracy * Math.abs(x.value()))) {
      return x;
    }
    int sign = x.hasSign() ? x.signum() : expression.evidentSign();
    if (sign == 0 && expression.isIdenticallyZero()) {
      return Rational.ZERO;
    }
    return sign >= 0 && x.upper() <= Double.MIN_NORMAL ? x : refined(x, expression, sign == 0);
  }

  /** The sign of a number that doubles leave open, or 0 if it cancels or cannot be settled. */
  static int hiddenSign(Real x) {
    Real settled = x instanceof Ball ? settled(x, 0.5) : x;
    RealExpression expression = RealExpression.of(settled);
    return settled.hasSign() ? settled.signum() : expression == null ? 0 : expression.evidentSign();
  }

  /**
   * Doubles the precision until the number is settled. An identity such as sqrt(2)^2 - 2 never is.
   * It is taken as 0 when it vanishes to four times the bits that the sizes in it span.
   */
  private static Real refined(Real x, RealExpression expression, boolean mayBeZero) {
    boolean exactInputs = expression.hasExactInputs();
    BigBall best = null;
    for (int bits = FIRST_BITS; bits <= MAX_BITS; bits *= 2) {
      BigBall value = tryAt(expression, bits);
      if (value == null) {
        continue;
      }
      boolean stalled =
          !exactInputs && best != null && value.radiusMagnitude() > best.radiusMagnitude() - 8;
      best = value;
      if (stalled || value.magnitude() - value.radiusMagnitude() >= SETTLED_BITS) {
        break;
      }
      if (!value.hasSign() && exactInputs) {
        long enough = 256 + 4 * expression.widestExponent();
        if (mayBeZero && bits >= enough) {
          return Rational.ZERO;
        }
        if (enough > MAX_BITS && value.magnitude() < UNDERFLOW) {
          break;
        }
      }
    }
    Real better = best == null ? x : real(best, expression);
    return better instanceof Ball ball && ball.bound() > x.bound() ? x : better;
  }
}
