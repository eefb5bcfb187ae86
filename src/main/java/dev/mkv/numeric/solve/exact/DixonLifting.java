package dev.mkv.numeric.solve.exact;

import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.polynomial.Integers;
import dev.mkv.numeric.polynomial.SizeLimits;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Solves a system in fractions by Dixon's p-adic lifting.
 *
 * <p>Each row is scaled to whole numbers, and the matrix is factored once, modulo a prime. Each
 * solve with those factors gives one more digit of the solution in that base. From time to time the
 * digits are read as fractions, which are accepted only if they satisfy the equations. So the work
 * follows the length of the answer, and nothing in between is longer than twice that.
 */
final class DixonLifting {
  private static final String STAGE = "solving in fractions";

  private final Monitor monitor;
  private final int size;
  private final int[][] columns;
  private final BigInteger[][] entries;
  private final BigInteger[] scales;
  private final ModularFactors factors;
  private final BigInteger prime;

  /** Whole numbers over one denominator. */
  private record Fractions(BigInteger[] numerators, BigInteger denominator) {
    static Fractions of(Real[] numbers) {
      BigInteger common = ExactReal.commonDenominator(Arrays.asList(numbers));
      BigInteger[] numerators = new BigInteger[numbers.length];
      for (int k = 0; k < numbers.length; k++) {
        var fraction = (Rational) numbers[k].simplest();
        numerators[k] = fraction.numerator().multiply(common.divide(fraction.denominator()));
      }
      return new Fractions(numerators, common);
    }
  }

  DixonLifting(FillPattern pattern, int[][] columns, Real[][] rows, Monitor monitor) {
    this.monitor = monitor;
    this.columns = columns;
    size = rows.length;
    entries = new BigInteger[size][];
    scales = new BigInteger[size];
    for (int i = 0; i < size; i++) {
      monitor.progress(STAGE, Double.NaN);
      Fractions row = Fractions.of(rows[i]);
      entries[i] = row.numerators;
      scales[i] = row.denominator;
    }
    factors = ModularFactors.of(pattern, columns, entries, monitor);
    prime = BigInteger.valueOf(factors.prime);
    monitor.used("p-adic lifting", size);
  }

  Real[] solve(Real[] side, boolean left) {
    Fractions given = Fractions.of(side);
    BigInteger[] whole = given.numerators;
    for (int i = 0; i < size && !left; i++) {
      whole[i] = whole[i].multiply(scales[i]);
    }
    Fractions solved = lift(whole, left);
    for (int i = 0; i < size && left; i++) {
      solved.numerators[i] = solved.numerators[i].multiply(scales[i]);
    }
    return ExactReal.over(
        solved.numerators, solved.denominator.multiply(given.denominator), monitor);
  }

  private Fractions lift(BigInteger[] side, boolean left) {
    BigInteger[] residual = side.clone();
    List<long[]> digits = new ArrayList<>();
    for (int wanted = 2; ; wanted += wanted / 2) {
      MemoryLimit.require(20.0 * size * wanted, "the exact answer", FillPattern.REMEDY);
      while (digits.size() < wanted) {
        monitor.progress(STAGE, Double.NaN);
        digits.add(nextDigit(residual, left));
      }
      Fractions guess = read(digits);
      if (guess != null && satisfies(guess, side, left)) {
        return guess;
      }
      SizeLimits.requireBits(wanted * prime.bitLength() / 2.0);
    }
  }

  private long[] nextDigit(BigInteger[] residual, boolean left) {
    long[] digit = new long[size];
    for (int i = 0; i < size; i++) {
      digit[i] = Integers.residue(residual[i], factors.prime);
    }
    factors.solve(digit, left);
    BigInteger[] x = new BigInteger[size];
    for (int i = 0; i < size; i++) {
      x[i] = BigInteger.valueOf(digit[i]);
    }
    subtractProduct(residual, x, left);
    for (int i = 0; i < size; i++) {
      residual[i] =
          residual[i].bitLength() < Long.SIZE
              ? BigInteger.valueOf(residual[i].longValue() / factors.prime)
              : residual[i].divide(prime);
    }
    return digit;
  }

  private void subtractProduct(BigInteger[] from, BigInteger[] x, boolean left) {
    for (int i = 0; i < size; i++) {
      if (x[i].bitLength() + scales[i].bitLength() > SizeLimits.LONG_BITS) {
        monitor.progress(STAGE, Double.NaN);
      }
      for (int at = 0; at < columns[i].length; at++) {
        int to = left ? columns[i][at] : i;
        from[to] = from[to].subtract(entries[i][at].multiply(x[left ? i : columns[i][at]]));
      }
    }
  }

  private boolean satisfies(Fractions guess, BigInteger[] side, boolean left) {
    BigInteger[] rest = new BigInteger[size];
    for (int i = 0; i < size; i++) {
      rest[i] = side[i].multiply(guess.denominator);
    }
    subtractProduct(rest, guess.numerators, left);
    boolean all = true;
    for (BigInteger entry : rest) {
      all &= entry.signum() == 0;
    }
    return all;
  }

  /** Short fractions with these digits, or null. Most entries need no new denominator. */
  private @Nullable Fractions read(List<long[]> digits) {
    BigInteger modulus = prime.pow(digits.size());
    int mostBits = modulus.bitLength() / 2 - 1;
    List<BigInteger> squares = new ArrayList<>(List.of(prime));
    while (1 << squares.size() < digits.size()) {
      squares.add(squares.get(squares.size() - 1).pow(2));
    }
    BigInteger denominator = BigInteger.ONE;
    BigInteger[] numerators = new BigInteger[size];
    BigInteger[] soFar = new BigInteger[size];
    // The last unknowns depend on all the others, and so are the first to show too few digits.
    for (int i = size - 1; i >= 0; i--) {
      monitor.progress(STAGE, Double.NaN);
      BigInteger scaled = joined(digits, i, squares).multiply(denominator);
      numerators[i] = Integers.balanced(scaled, modulus);
      if (numerators[i].bitLength() > mostBits) {
        BigInteger more = denominatorOf(numerators[i].mod(modulus), modulus, mostBits);
        denominator = denominator.multiply(more);
        if (denominator.bitLength() > mostBits) {
          return null;
        }
        numerators[i] = Integers.balanced(numerators[i].multiply(more), modulus);
      }
      soFar[i] = denominator;
    }
    for (int i = 0; i < size; i++) {
      monitor.progress(STAGE, Double.NaN);
      numerators[i] = numerators[i].multiply(denominator.divide(soFar[i]));
    }
    return new Fractions(numerators, denominator);
  }

  /** The number with the digits of unknown i. Square k is the prime to the power 2^k. */
  private static BigInteger joined(List<long[]> digits, int i, List<BigInteger> squares) {
    if (digits.size() == 1) {
      return BigInteger.valueOf(digits.get(0)[i]);
    }
    int half = Integer.highestOneBit(digits.size() - 1);
    return joined(digits.subList(half, digits.size()), i, squares)
        .multiply(squares.get(Integer.numberOfTrailingZeros(half)))
        .add(joined(digits.subList(0, half), i, squares));
  }

  /** The least multiplier that makes a residue short, by Euclid's algorithm stopped halfway. */
  private BigInteger denominatorOf(BigInteger residue, BigInteger modulus, int mostBits) {
    BigInteger larger = modulus;
    BigInteger smaller = residue;
    BigInteger before = BigInteger.ZERO;
    BigInteger multiplier = BigInteger.ONE;
    while (smaller.bitLength() > mostBits) {
      monitor.progress(STAGE, Double.NaN);
      BigInteger[] division = larger.divideAndRemainder(smaller);
      BigInteger next = before.add(division[0].multiply(multiplier));
      larger = smaller;
      smaller = division[1];
      before = multiplier;
      multiplier = next;
    }
    return multiplier;
  }
}
