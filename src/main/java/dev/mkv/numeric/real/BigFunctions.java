package dev.mkv.numeric.real;

import java.math.BigInteger;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Functions of a {@link BigBall}. Each sums a series, and adds a bound on its tail to the radius.
 */
final class BigFunctions {
  /** The extra bits that cover the roundings of a series. */
  private static final int GUARD = 24;

  /** The exponential of a number past 2^this would outgrow a {@link BigBall}'s exponent. */
  private static final int MAX_ARGUMENT = 46;

  /** An angle past 2^this would need too many digits of pi. */
  private static final int MAX_ANGLE = 4096;

  /** Pi, by precision in blocks of 256 bits. */
  private static final Map<Integer, BigBall> PI = new ConcurrentHashMap<>();

  private BigFunctions() {}

  /** Halves the argument until Taylor's series is short, and squares the sum as often. */
  static BigBall exp(BigBall x, int bits) {
    if (x.magnitude() > MAX_ARGUMENT) {
      var limit = BigBall.ONE.scale(MAX_ARGUMENT - 2);
      BigBall excess = x.add(limit, bits);
      if (!excess.hasSign() || excess.centre().signum() > 0) {
        throw new BigBall.TooWide();
      }
      return new BigBall(BigInteger.ZERO, BigInteger.ONE, -(1L << (MAX_ARGUMENT - 2)));
    }
    int halvings = (int) Math.max(0, x.magnitude() + (long) Math.sqrt(bits));
    int working = bits + halvings + GUARD;
    BigBall small = x.scale(-halvings);
    BigBall sum = BigBall.ZERO;
    BigBall term = BigBall.ONE;
    for (long k = 1; term.magnitude() > -working; k++) {
      sum = sum.add(term, working);
      term = term.multiply(small, working).divide(BigBall.of(k), working);
    }
    sum = sum.widen(term.scale(1), working);
    for (int k = 0; k < halvings; k++) {
      sum = sum.multiply(sum, working);
    }
    return sum;
  }

  /** With y near the answer and t = x / e^y - 1, it is y + t - t^2 / 2 + t^3 / 3 - ... */
  static BigBall log(BigBall x, int bits) {
    if (!x.hasSign() || x.centre().signum() < 0) {
      throw new BigBall.TooWide();
    }
    int working = bits + GUARD;
    BigBall sum = BigBall.of(x.roughLog());
    BigBall t = x.divide(exp(sum, working), working).subtract(BigBall.ONE, working);
    if (t.magnitude() > -2) {
      throw new BigBall.TooWide();
    }
    BigBall power = t;
    for (long k = 1; power.magnitude() > -working; k++) {
      sum = sum.add(power.divide(BigBall.of(k), working), working);
      power = power.multiply(t.negate(), working);
    }
    return sum.widen(power.scale(1), working);
  }

  static BigBall sqrt(BigBall x, int bits) {
    return exp(log(x, bits + GUARD).scale(-1), bits);
  }

  /**
   * The sine or else the cosine, by Taylor's series after whole turns are taken off. Every
   * derivative is at most 1 in size, so the first term left out bounds the remainder.
   */
  static BigBall sinusoid(BigBall x, boolean sine, int bits) {
    if (x.radiusMagnitude() > 0 || x.magnitude() > MAX_ANGLE) {
      throw new BigBall.TooWide();
    }
    int working = bits + GUARD + (int) Math.max(0, x.magnitude());
    BigBall angle = x;
    if (x.magnitude() > 2) {
      BigBall turn = pi(working).scale(1);
      BigBall turns = x.divide(turn, working);
      BigInteger whole = turns.centre().shiftLeft(Math.toIntExact(turns.exponent()));
      angle = x.subtract(turn.multiply(new BigBall(whole, BigInteger.ZERO, 0), working), working);
    }
    BigBall square = angle.multiply(angle, working).negate();
    BigBall sum = BigBall.ZERO;
    BigBall term = sine ? angle : BigBall.ONE;
    long last = term.magnitude() - working;
    for (long k = sine ? 2 : 1; !term.isZero() && term.magnitude() > last; k += 2) {
      sum = sum.add(term, working);
      term = term.multiply(square, working).divide(BigBall.of(k * (k + 1)), working);
    }
    return sum.widen(term, working);
  }

  /** Machin's formula: 16 atan(1/5) - 4 atan(1/239). */
  static BigBall pi(int bits) {
    return PI.computeIfAbsent(
        bits / 256 + 1,
        blocks -> {
          int working = 256 * blocks + GUARD;
          return arccot(5, working).scale(4).subtract(arccot(239, working).scale(2), working);
        });
  }

  private static BigBall arccot(long n, int bits) {
    BigBall sum = BigBall.ZERO;
    BigBall power = BigBall.ONE.divide(BigBall.of(n), bits);
    for (long k = 1; power.magnitude() > -bits; k += 2) {
      sum = sum.add(power.divide(BigBall.of(k), bits), bits);
      power = power.divide(BigBall.of(-n * n), bits);
    }
    return sum.widen(power, bits);
  }

  /**
   * The standard normal law's cdf. The lower tail cancels up to about {@code bits} bits, so the
   * argument should have twice that many.
   */
  static BigBall normalCdf(BigBall x, int bits) {
    if (x.radiusMagnitude() > -GUARD && x.radiusMagnitude() > x.magnitude() - GUARD) {
      throw new BigBall.TooWide();
    }
    int working = 2 * (bits + GUARD);
    BigBall square = x.multiply(x, working);
    BigBall density =
        exp(square.scale(-1).negate(), working)
            .divide(sqrt(pi(working).scale(1), working), working);
    if (density.magnitude() > -bits - GUARD) {
      return density.multiply(centralSeries(x, square, working), working).add(half(), working);
    }
    BigBall tail = density.multiply(millsRatio(x, square, bits), working).negate();
    return x.centre().signum() < 0 ? tail : tail.add(BigBall.ONE, working);
  }

  private static BigBall half() {
    return BigBall.ONE.scale(-1);
  }

  /** x + x^3 / 3 + x^5 / (3 * 5) + ..., summed until each term is under half of the last. */
  private static BigBall centralSeries(BigBall x, BigBall square, int bits) {
    long falling = 2L << Math.max(0, square.magnitude());
    BigBall sum = BigBall.ZERO;
    BigBall term = x;
    for (long k = 3; k < falling || term.magnitude() > -bits; k += 2) {
      sum = sum.add(term, bits);
      term = term.multiply(square, bits).divide(BigBall.of(k), bits);
    }
    return sum.widen(term.scale(1), bits);
  }

  /** 1 / x - 1 / x^3 + 3 / x^5 - ..., which diverges but is always within its next term. */
  private static BigBall millsRatio(BigBall x, BigBall square, int bits) {
    int working = bits + GUARD;
    BigBall sum = BigBall.ZERO;
    BigBall term = BigBall.ONE.divide(x, working);
    long last = term.magnitude() - bits;
    for (long k = 1; k < 2L * working && term.magnitude() > last; k += 2) {
      sum = sum.add(term, working);
      term = term.multiply(BigBall.of(-k), working).divide(square, working);
    }
    return sum.widen(term, working);
  }
}
