package dev.mkv.numeric.polynomial;

import java.util.Arrays;

/** Polynomials in one unknown modulo a prime, as their coefficients from the constant up. */
record ModularPolynomials(long prime) {
  /** The image in the main unknown, when the others take the arbitrary values of this prime. */
  long[] image(Polynomial polynomial) {
    long[] image = new long[polynomial.degree() + 1];
    for (int k = 0; k < polynomial.powers.length; k++) {
      image[polynomial.powers[k]] = value(polynomial.coefficients[k]);
    }
    return image;
  }

  private long value(Polynomial polynomial) {
    if (polynomial.isConstant()) {
      return Integers.residue(polynomial.leading(), prime);
    }
    long point = polynomial.main().arbitrary(prime) % prime;
    int[] powers = polynomial.powers;
    long value = 0;
    for (int k = powers.length - 1; k >= 0; k--) {
      long factor = Integers.power(point, powers[k] - (k == 0 ? 0 : powers[k - 1]), prime);
      value = (value + value(polynomial.coefficients[k])) * factor % prime;
    }
    return value;
  }

  boolean vanishes(long[] image, long point) {
    long value = 0;
    for (int k = image.length - 1; k >= 0; k--) {
      value = (value * point + image[k]) % prime;
    }
    return value == 0;
  }

  /**
   * The monic gcd of the images of two polynomials with one main unknown. Their own gcd has no
   * higher degree. It is empty if the prime is unlucky, in that a leading coefficient vanishes.
   */
  long[] gcd(Polynomial f, Polynomial g) {
    long[] a = image(f);
    long[] b = image(g);
    if (a[a.length - 1] == 0 || b[b.length - 1] == 0) {
      return new long[0];
    }
    while (b.length > 0) {
      if (b.length % 64 == 0) {
        f.main().tick();
      }
      long[] remainder = remainder(a, b);
      a = b;
      b = remainder;
    }
    long scale = Integers.inverse(a[a.length - 1], prime);
    for (int k = 0; k < a.length; k++) {
      a[k] = a[k] * scale % prime;
    }
    return a;
  }

  /** The remainder of a divided by b. It overwrites {@code a}. */
  private long[] remainder(long[] a, long[] b) {
    long scale = Integers.inverse(b[b.length - 1], prime);
    int length = a.length;
    while (length >= b.length || (length > 0 && a[length - 1] == 0)) {
      long factor = prime - a[length - 1] * scale % prime;
      for (int k = 0; factor < prime && k < b.length; k++) {
        a[length - b.length + k] = (a[length - b.length + k] + factor * b[k]) % prime;
      }
      length--;
    }
    return Arrays.copyOf(a, length);
  }
}
