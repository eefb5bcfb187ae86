package dev.mkv.numeric.polynomial;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Partly factors a polynomial, so that it prints readably. It finds the factors that are repeated,
 * those that lack one of the unknowns, and those that are linear in the main one. What is left may
 * still be reducible.
 */
final class Factoring {
  private static final int MAX_TERMS = 3000;
  private static final int MAX_DEGREE_FOR_ROOTS = 60;
  private static final int MAX_BITS_FOR_ROOTS = 20_000;

  /**
   * A prime that is small enough to try every residue, and large enough that roots seldom coincide.
   */
  private static final long PRIME = 2003;

  /** A factor that is not constant, and how often it divides. */
  record Power(Polynomial base, int exponent) {}

  private final List<Power> found = new ArrayList<>();

  private Factoring() {}

  /** The factors of a polynomial that is not 0, whose product it is but for a whole number. */
  static List<Power> of(Polynomial polynomial) {
    var factors = new Factoring();
    factors.split(polynomial, 1);
    return factors.found;
  }

  private void split(Polynomial whole, int exponent) {
    if (whole.isConstant()) {
      return;
    }
    if (whole.powers[0] > 0) {
      found.add(new Power(Polynomial.of(whole.main()), whole.powers[0] * exponent));
      split(whole.shifted(-whole.powers[0]), exponent);
      return;
    }
    Polynomial part = whole.terms > MAX_TERMS ? Polynomial.ONE : lackingAnUnknown(whole);
    if (!part.isConstant()) {
      split(part, exponent);
      split(whole.over(part), exponent);
    } else if (whole.terms > MAX_TERMS) {
      found.add(new Power(Gcd.withoutNumber(whole), exponent));
    } else {
      splitRepeated(Gcd.primitive(whole), exponent);
    }
  }

  /** A factor that is free of an unknown still divides when that unknown is given a value. */
  private static Polynomial lackingAnUnknown(Polynomial whole) {
    Polynomial part = Gcd.content(whole);
    for (Symbol unknown : whole.symbols().tailSet(whole.main(), false)) {
      Polynomial image = Substitution.of(unknown, 1).image(whole);
      part = part.isConstant() && !image.isZero() ? Gcd.of(whole, image) : part;
    }
    return part;
  }

  private void splitRepeated(Polynomial whole, int exponent) {
    Polynomial repeated = Gcd.of(whole, derivative(whole));
    Polynomial distinct = whole.over(repeated);
    for (int times = 1; !distinct.isConstant(); times++) {
      Polynomial again = Gcd.of(distinct, repeated);
      splitLinear(distinct.over(again), times * exponent);
      repeated = repeated.over(again);
      distinct = again;
    }
  }

  private static Polynomial derivative(Polynomial f) {
    Polynomial[] dense = f.dense(0, f.degree() + 1);
    for (int k = 0; k < dense.length; k++) {
      dense[k] = dense[k].times(Polynomial.of(BigInteger.valueOf(k)));
    }
    return Polynomial.of(f.main(), -1, dense);
  }

  private void splitLinear(Polynomial whole, int exponent) {
    Polynomial rest = whole;
    for (Polynomial candidate : linearCandidates(whole)) {
      Polynomial quotient = candidate.isConstant() ? null : rest.quotient(candidate);
      if (quotient != null) {
        found.add(new Power(candidate, exponent));
        rest = quotient;
      }
    }
    if (!rest.isConstant()) {
      found.add(new Power(rest, exponent));
    }
  }

  /** Puts large numbers for the other unknowns, and reads a factor back from each root. */
  private static List<Polynomial> linearCandidates(Polynomial whole) {
    List<Polynomial> candidates = new ArrayList<>();
    if (whole.degree() < 2 || whole.degree() > MAX_DEGREE_FOR_ROOTS) {
      return candidates;
    }
    Deque<Substitution> made = new ArrayDeque<>();
    Polynomial image = whole;
    for (Symbol unknown : whole.symbols().tailSet(whole.main(), false).descendingSet()) {
      int bits = image.bits() + 10;
      if ((double) bits * image.degreeIn(unknown) > MAX_BITS_FOR_ROOTS) {
        return candidates;
      }
      made.push(Substitution.of(unknown, bits));
      image = made.element().image(image);
    }
    var residues = new ModularPolynomials(PRIME);
    long[] reduced = residues.image(image);
    Polynomial slope = derivative(image);
    long[] slopes = residues.image(slope);
    for (long root = 0; root < PRIME; root++) {
      if (residues.vanishes(reduced, root) && !residues.vanishes(slopes, root)) {
        Polynomial candidate = lifted(image, slope, root);
        for (Substitution substitution : made) {
          candidate = substitution.original(candidate);
        }
        candidates.add(Gcd.primitive(candidate));
      }
    }
    return candidates;
  }

  /**
   * With c the leading number, c x - c r, for the root r that Newton's method lifts from a residue.
   */
  private static Polynomial lifted(Polynomial f, Polynomial slope, long residue) {
    BigInteger root = BigInteger.valueOf(residue);
    BigInteger modulus = BigInteger.valueOf(PRIME);
    BigInteger inverse = valueAt(slope, root, modulus).modInverse(modulus);
    while (modulus.bitLength() < f.bits() + 4) {
      f.main().tick();
      modulus = modulus.multiply(modulus);
      root = root.subtract(valueAt(f, root, modulus).multiply(inverse)).mod(modulus);
      BigInteger near = valueAt(slope, root, modulus).multiply(inverse);
      inverse = inverse.multiply(BigInteger.TWO.subtract(near)).mod(modulus);
    }
    BigInteger constant = Integers.balanced(root.multiply(f.leading()), modulus).negate();
    return Polynomial.of(f.main()).times(Polynomial.of(f.leading())).plus(Polynomial.of(constant));
  }

  private static BigInteger valueAt(Polynomial f, BigInteger point, BigInteger modulus) {
    Polynomial[] dense = f.dense(0, f.degree() + 1);
    BigInteger value = BigInteger.ZERO;
    for (int k = dense.length - 1; k >= 0; k--) {
      value = value.multiply(point).add(dense[k].leading()).mod(modulus);
    }
    return value;
  }
}
