package dev.mkv.numeric.polynomial;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Kronecker substitution, which replaces an unknown by a large number, the base. A polynomial whose
 * coefficients are under half of the base can be read back from its image, digit by digit.
 */
record Substitution(Symbol unknown, BigInteger base) {
  /** A substitution whose base has more than this many bits. */
  static Substitution of(Symbol unknown, int bits) {
    return new Substitution(
        unknown,
        BigInteger.ONE.shiftLeft(bits).add(BigInteger.valueOf(unknown.arbitrary(bits) % 256 | 1)));
  }

  Polynomial image(Polynomial polynomial) {
    return polynomial.mapped(unknown, this::horner);
  }

  private Polynomial horner(Polynomial part) {
    if (part.isConstant() || !part.main().equals(unknown)) {
      return part;
    }
    SizeLimits.requireBits((double) base.bitLength() * part.degree());
    Polynomial value = Polynomial.ZERO;
    for (int k = part.powers.length - 1; k >= 0; k--) {
      unknown.tick();
      int gap = part.powers[k] - (k == 0 ? 0 : part.powers[k - 1]);
      value = value.plus(part.coefficients[k]).times(Polynomial.of(base.pow(gap)));
    }
    return value;
  }

  /** The polynomial with small coefficients that has this image. The unknown must be its last. */
  Polynomial original(Polynomial image) {
    return image.mapped(unknown, this::digits);
  }

  private Polynomial digits(Polynomial constant) {
    unknown.tick();
    List<Polynomial> digits = new ArrayList<>();
    BigInteger rest = constant.leading();
    while (rest.signum() != 0) {
      BigInteger digit = Integers.balanced(rest, base);
      digits.add(Polynomial.of(digit));
      rest = rest.subtract(digit).divide(base);
    }
    return Polynomial.of(unknown, 0, digits.toArray(new Polynomial[0]));
  }
}
