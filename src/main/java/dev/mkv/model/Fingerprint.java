package dev.mkv.model;

import dev.mkv.numeric.real.Rational;
import java.math.BigInteger;

/**
 * A fraction's numerator and denominator modulo two primes, so that it stays short through any
 * arithmetic. Equal fractions always match. Unequal ones match only if both primes divide their
 * difference, which is a coincidence of one in 10^30.
 */
final class Fingerprint {
  static final int BYTES = 48;
  static final Fingerprint ZERO = new Fingerprint(0, 1, 0, 1);
  static final Fingerprint ONE = new Fingerprint(1, 1, 1, 1);

  /** Primes with no pattern in binary or decimal, below 2^50 so that doubles find a quotient. */
  private static final long P = 1_093_847_561_029_409L;

  private static final long Q = 1_057_392_846_174_001L;

  private final long topP;
  private final long bottomP;
  private final long topQ;
  private final long bottomQ;

  private Fingerprint(long topP, long bottomP, long topQ, long bottomQ) {
    this.topP = topP;
    this.bottomP = bottomP;
    this.topQ = topQ;
    this.bottomQ = bottomQ;
  }

  static Fingerprint of(Rational fraction) {
    BigInteger top = fraction.numerator();
    BigInteger bottom = fraction.denominator();
    return new Fingerprint(
        residue(top, P), residue(bottom, P), residue(top, Q), residue(bottom, Q));
  }

  Fingerprint times(Fingerprint other) {
    return new Fingerprint(
        product(topP, other.topP, P),
        product(bottomP, other.bottomP, P),
        product(topQ, other.topQ, Q),
        product(bottomQ, other.bottomQ, Q));
  }

  Fingerprint reciprocal() {
    return new Fingerprint(bottomP, topP, bottomQ, topQ);
  }

  Fingerprint plus(Fingerprint other) {
    return new Fingerprint(
        (product(topP, other.bottomP, P) + product(other.topP, bottomP, P)) % P,
        product(bottomP, other.bottomP, P),
        (product(topQ, other.bottomQ, Q) + product(other.topQ, bottomQ, Q)) % Q,
        product(bottomQ, other.bottomQ, Q));
  }

  boolean matches(Fingerprint other) {
    return product(topP, other.bottomP, P) == product(other.topP, bottomP, P)
        && product(topQ, other.bottomQ, Q) == product(other.topQ, bottomQ, Q);
  }

  private static long residue(BigInteger whole, long prime) {
    return whole.mod(BigInteger.valueOf(prime)).longValue();
  }

  /** The quotient is off by at most 1, so the remainder survives the products' overflow. */
  private static long product(long a, long b, long prime) {
    long quotient = (long) ((double) a * b / prime);
    return Math.floorMod(a * b - quotient * prime, prime);
  }
}
