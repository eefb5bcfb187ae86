package dev.mkv.numeric.polynomial;

import java.math.BigInteger;

/** Divisors and residues of whole numbers. A prime here is below 2^31, so products fit a long. */
public final class Integers {
  public static final long LARGEST_PRIME = Integer.MAX_VALUE;

  private static final int LEADING_BITS = 62;

  private Integers() {}

  /**
   * The greatest common divisor, by Lehmer's method: the leading words give many of Euclid's steps
   * at once. On long numbers it is many times as fast as {@link BigInteger#gcd}.
   */
  public static BigInteger gcd(BigInteger first, BigInteger second) {
    if (first.bitLength() <= LEADING_BITS && second.bitLength() <= LEADING_BITS) {
      return first.gcd(second);
    }
    BigInteger large = first.abs().max(second.abs());
    BigInteger small = first.abs().min(second.abs());
    while (small.bitLength() > LEADING_BITS) {
      int shift = large.bitLength() - LEADING_BITS;
      long[] steps =
          sureSteps(large.shiftRight(shift).longValue(), small.shiftRight(shift).longValue());
      boolean none = steps[1] == 0;
      BigInteger next = none ? large.mod(small) : combined(steps[2], large, steps[3], small);
      large = none ? small : combined(steps[0], large, steps[1], small);
      small = next;
    }
    return small.signum() == 0 ? large : small.gcd(large.mod(small));
  }

  /** The matrix of the steps whose quotients the lower words cannot change, row by row. */
  private static long[] sureSteps(long x, long y) {
    long a = 1;
    long b = 0;
    long c = 0;
    long d = 1;
    while (y + c != 0 && y + d != 0 && (x + a) / (y + c) == (x + b) / (y + d)) {
      long quotient = (x + a) / (y + c);
      long nextC = a - quotient * c;
      long nextD = b - quotient * d;
      long nextY = x - quotient * y;
      a = c;
      b = d;
      x = y;
      c = nextC;
      d = nextD;
      y = nextY;
    }
    return new long[] {a, b, c, d};
  }

  private static BigInteger combined(long a, BigInteger x, long b, BigInteger y) {
    return x.multiply(BigInteger.valueOf(a)).add(y.multiply(BigInteger.valueOf(b)));
  }

  public static long residue(BigInteger number, long modulus) {
    return number.bitLength() < Long.SIZE
        ? Math.floorMod(number.longValue(), modulus)
        : number.mod(BigInteger.valueOf(modulus)).longValue();
  }

  /** The residue that is nearest to 0. */
  public static BigInteger balanced(BigInteger number, BigInteger modulus) {
    BigInteger residue = number.mod(modulus);
    return residue.shiftLeft(1).compareTo(modulus) > 0 ? residue.subtract(modulus) : residue;
  }

  static long power(long base, long exponent, long prime) {
    long result = 1;
    long square = base;
    for (long bits = exponent; bits > 0; bits >>= 1) {
      result = (bits & 1) == 1 ? result * square % prime : result;
      square = square * square % prime;
    }
    return result;
  }

  /** The inverse of a residue that is not 0. */
  public static long inverse(long residue, long prime) {
    return power(residue, prime - 2, prime);
  }

  /** The next prime down from a large odd one. */
  public static long primeBelow(long prime) {
    long candidate = prime - 2;
    // No composite below 4,759,123,141 is a strong probable prime to these three bases.
    while (!(passes(candidate, 2) && passes(candidate, 7) && passes(candidate, 61))) {
      candidate -= 2;
    }
    return candidate;
  }

  private static boolean passes(long odd, long base) {
    int twos = Long.numberOfTrailingZeros(odd - 1);
    long x = power(base, (odd - 1) >> twos, odd);
    boolean passes = x == 1;
    for (int k = 0; k < twos; k++) {
      passes |= x == odd - 1;
      x = x * x % odd;
    }
    return passes;
  }
}
