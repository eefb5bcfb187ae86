package dev.mkv.numeric.polynomial;

import java.math.BigInteger;
import java.util.NavigableSet;

/**
 * Greatest common divisors of polynomials.
 *
 * <p>An image modulo a prime bounds the divisor's degree, which settles most cases at once.
 * Otherwise a candidate is built from more images. It is accepted only if it has that degree and
 * divides both, so an unlucky image costs time and never the answer.
 */
public final class Gcd {
  private static final int FIRST_BASE_BITS = 12;

  private Gcd() {}

  /** The greatest common divisor, with a positive leading coefficient. */
  public static Polynomial of(Polynomial f, Polynomial g) {
    if (f.isOne() || g.isOne()) {
      return Polynomial.ONE;
    }
    if (f.isZero() || g.isZero() || f.equals(g)) {
      return (f.isZero() ? g : f).normal();
    }
    int order = f.compareMains(g);
    if (order != 0) {
      return order < 0 ? withCoefficients(g, f) : withCoefficients(f, g);
    }
    return f.isConstant()
        ? Polynomial.of(Integers.gcd(f.leading(), g.leading()))
        : withOneMain(f, g);
  }

  private static Polynomial withOneMain(Polynomial f, Polynomial g) {
    if (f.powers[0] > 0 || g.powers[0] > 0) {
      return of(f.shifted(-f.powers[0]), g.shifted(-g.powers[0]))
          .times(Polynomial.of(f.main()).power(Math.min(f.powers[0], g.powers[0])));
    }
    int degree = degreeBound(f, g, Integers.LARGEST_PRIME);
    Polynomial content = content(f);
    Polynomial common = withCoefficients(content, g);
    return degree == 0 ? common : common.times(ofPrimitive(f.over(content), primitive(g), degree));
  }

  /** The gcd of the coefficients of the main unknown's powers. */
  static Polynomial content(Polynomial f) {
    return withCoefficients(Polynomial.ZERO, f);
  }

  static Polynomial primitive(Polynomial f) {
    return f.isConstant() ? Polynomial.ONE : f.over(content(f)).normal();
  }

  /** A polynomial divided by the greatest whole number that divides it. */
  static Polynomial withoutNumber(Polynomial f) {
    return f.over(of(f, Polynomial.of(f.leading())));
  }

  private static Polynomial withCoefficients(Polynomial first, Polynomial f) {
    Polynomial shortest = f.coefficients[0];
    for (Polynomial coefficient : f.coefficients) {
      shortest = coefficient.terms < shortest.terms ? coefficient : shortest;
    }
    Polynomial common = of(first, shortest);
    for (int k = f.coefficients.length - 1; k >= 0 && !common.isOne(); k--) {
      f.report(k, common);
      common = of(common, f.coefficients[k]);
    }
    return common;
  }

  private static int degreeBound(Polynomial f, Polynomial g, long prime) {
    int length = new ModularPolynomials(prime).gcd(f, g).length;
    return length > 0 ? length - 1 : Math.min(f.degree(), g.degree());
  }

  private static Polynomial ofPrimitive(Polynomial f, Polynomial g, int degree) {
    Polynomial lower = f.degree() < g.degree() ? f : g;
    Polynomial higher = f.degree() < g.degree() ? g : f;
    if (degree == lower.degree() && higher.quotient(lower) != null) {
      return lower.normal();
    }
    NavigableSet<Symbol> unknowns = f.symbols();
    unknowns.addAll(g.symbols());
    return unknowns.size() == 1 ? byPrimes(f, g) : bySubstitution(f, g, unknowns.last(), degree);
  }

  private static boolean dividesBoth(Polynomial candidate, Polynomial f, Polynomial g) {
    return f.quotient(candidate) != null && g.quotient(candidate) != null;
  }

  /** Reads the divisor back from that of two images with one unknown fewer. */
  private static Polynomial bySubstitution(Polynomial f, Polynomial g, Symbol last, int bound) {
    int degree = bound;
    long prime = Integers.LARGEST_PRIME;
    int bits = FIRST_BASE_BITS + Math.min(f.bits(), g.bits()) / 2;
    while (degree > 0) {
      var substitution = Substitution.of(last, bits);
      Polynomial image = of(substitution.image(f), substitution.image(g));
      if (image.compareMains(f) == 0 && image.degree() == degree) {
        Polynomial candidate = primitive(substitution.original(image));
        if (dividesBoth(candidate, f, g)) {
          return candidate;
        }
      }
      bits *= 2;
      prime = Integers.primeBelow(prime);
      degree = Math.min(degree, degreeBound(f, g, prime));
    }
    return Polynomial.ONE;
  }

  /** In one unknown, joins images by the Chinese remainder theorem until they stop changing. */
  private static Polynomial byPrimes(Polynomial f, Polynomial g) {
    BigInteger leading = Integers.gcd(f.leading(), g.leading());
    Polynomial[] known = Polynomial.zeros(f.degree() + 2);
    BigInteger modulus = BigInteger.ONE;
    for (long prime = Integers.LARGEST_PRIME; ; prime = Integers.primeBelow(prime)) {
      f.main().tick();
      long[] image = new ModularPolynomials(prime).gcd(f, g);
      if (image.length > 0 && image.length < known.length) {
        known = Polynomial.zeros(image.length);
        modulus = BigInteger.ONE;
      }
      if (image.length == known.length) {
        if (!join(known, modulus, image, Integers.residue(leading, prime), prime)) {
          Polynomial candidate = primitive(Polynomial.of(f.main(), 0, known));
          if (dividesBoth(candidate, f, g)) {
            return candidate;
          }
        }
        modulus = modulus.multiply(BigInteger.valueOf(prime));
      }
    }
  }

  /** Makes the known numbers agree with a multiple of an image too, and says if any changed. */
  private static boolean join(
      Polynomial[] known, BigInteger modulus, long[] image, long factor, long prime) {
    long inverse = Integers.inverse(Integers.residue(modulus, prime), prime);
    boolean changed = false;
    for (int k = 0; k < known.length; k++) {
      long gap =
          Math.floorMod(image[k] * factor - Integers.residue(known[k].leading(), prime), prime);
      long step = gap * inverse % prime;
      changed |= step != 0;
      BigInteger balanced = BigInteger.valueOf(step > prime / 2 ? step - prime : step);
      known[k] = known[k].plus(Polynomial.of(modulus.multiply(balanced)));
    }
    return changed;
  }
}
