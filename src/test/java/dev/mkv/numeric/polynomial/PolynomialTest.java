package dev.mkv.numeric.polynomial;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Monitor;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PolynomialTest {
  private static final List<Polynomial> UNKNOWNS =
      List.of(unknown("a"), unknown("b"), unknown("c"));

  private static Polynomial unknown(String name) {
    return Polynomial.of(new Symbol(name, Symbol.Range.UNIT, Monitor.NONE));
  }

  private static Polynomial number(long value) {
    return Polynomial.of(BigInteger.valueOf(value));
  }

  private static Polynomial random(SplittableRandom random, int unknowns, long largest) {
    Polynomial sum = Polynomial.ZERO;
    for (int terms = random.nextInt(1, 6); terms > 0 || sum.isZero(); terms--) {
      Polynomial term = number(random.nextLong(-largest, largest));
      for (Polynomial unknown : UNKNOWNS.subList(0, unknowns)) {
        term = term.times(unknown.power(random.nextInt(3)));
      }
      sum = sum.plus(term);
    }
    return sum;
  }

  @Test
  void lehmerAgreesWithTheLibrary() {
    var random = new Random(1);
    for (int trial = 0; trial < 1000; trial++) {
      var common = new BigInteger(random.nextInt(200), random);
      BigInteger a = new BigInteger(random.nextInt(900), random).multiply(common);
      BigInteger b = new BigInteger(random.nextInt(900), random).multiply(common).negate();
      assertEquals(a.gcd(b), Integers.gcd(a, b));
    }
  }

  /** The numbers u v + 1 and v have no common divisor. */
  @Test
  void findsAPlantedDivisorAndNoMore() {
    var random = new SplittableRandom(2);
    for (int trial = 0; trial < 400; trial++) {
      int unknowns = 1 + trial % 3;
      long largest = trial % 2 == 0 ? 4 : 1L << 50;
      Polynomial planted = random(random, unknowns, largest);
      Polynomial v = random(random, unknowns, largest);
      Polynomial coprime = random(random, unknowns, largest).times(v).plus(Polynomial.ONE);
      assertEquals(planted.normal(), Gcd.of(planted.times(coprime), planted.times(v)));
    }
  }

  @Test
  void factorsMultiplyBack() {
    var random = new SplittableRandom(3);
    for (int trial = 0; trial < 150; trial++) {
      int unknowns = 1 + trial % 3;
      Polynomial whole =
          random(random, unknowns, 5)
              .times(random(random, unknowns, 5).power(1 + trial % 2))
              .times(UNKNOWNS.get(0).plus(number(trial - 70)));
      Polynomial rest = whole;
      for (Factoring.Power factor : Factoring.of(whole)) {
        rest = rest.over(factor.base().power(factor.exponent()));
      }
      assertTrue(rest.isConstant());
    }
  }

  @Test
  void aProvedSignHoldsAtPointsInTheRange() {
    var random = new SplittableRandom(4);
    int proved = 0;
    for (int trial = 0; trial < 400; trial++) {
      Polynomial polynomial = random(random, 2, 9);
      int sign = Signs.of(polynomial);
      proved += Math.abs(sign);
      for (int point = 0; point < 30 && sign != 0; point++) {
        double value = valueAt(polynomial, random.nextDouble(), random.nextDouble());
        assertEquals(sign, (int) Math.signum(value));
      }
    }
    assertTrue(proved > 100 && proved < 400);
  }

  private static double valueAt(Polynomial polynomial, double a, double b) {
    double value = polynomial.isConstant() ? polynomial.leading().doubleValue() : 0;
    for (int k = 0; k < polynomial.powers.length; k++) {
      double point = polynomial.main().name.equals("a") ? a : b;
      value += valueAt(polynomial.coefficients[k], a, b) * Math.pow(point, polynomial.powers[k]);
    }
    return value;
  }
}
