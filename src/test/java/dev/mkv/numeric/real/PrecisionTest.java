package dev.mkv.numeric.real;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.SplittableRandom;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;

class PrecisionTest {
  private static final MathContext DIGITS = new MathContext(200);

  private static Rational scaled(BigInteger whole, long exponent) {
    BigInteger power = BigInteger.ONE.shiftLeft((int) Math.abs(exponent));
    return exponent < 0 ? Rational.of(whole, power) : Rational.of(whole.multiply(power));
  }

  private static void assertHolds(Rational truth, BigBall ball, int goodBits) {
    Rational miss = truth.subtract(scaled(ball.centre(), ball.exponent()));
    Rational radius = scaled(ball.radius(), ball.exponent());
    assertTrue(
        miss.compareTo(radius) <= 0 && miss.negate().compareTo(radius) <= 0, "" + truth.value());
    assertTrue(ball.magnitude() - ball.radiusMagnitude() >= goodBits);
  }

  private static Rational random(SplittableRandom random) {
    return Rational.of(random.nextLong(-100_000, 100_000) | 1, random.nextLong(1, 1000));
  }

  /** Taylor's series in 200 decimal digits, with no cancellation. */
  private static Rational exp(Rational x) {
    BigDecimal size = x.decimal(DIGITS).abs();
    BigDecimal sum = BigDecimal.ZERO;
    BigDecimal term = BigDecimal.ONE;
    for (int k = 1; k < 200 + 5 * size.intValue(); k++) {
      sum = sum.add(term, DIGITS);
      term = term.multiply(size, DIGITS).divide(BigDecimal.valueOf(k), DIGITS);
    }
    return x.signum() < 0 ? Rational.of(sum).reciprocal() : Rational.of(sum);
  }

  @Test
  void arithmeticEnclosesTheExactResult() {
    var random = new SplittableRandom(1);
    for (int trial = 0; trial < 2000; trial++) {
      Rational a = random(random).multiply(scaled(BigInteger.ONE, random.nextInt(-90, 90)));
      Rational b = random(random);
      int bits = random.nextInt(40, 120);
      BigBall x = BigBall.of(a, bits);
      BigBall y = BigBall.of(b, bits);
      assertHolds(a.add(b), x.add(y, bits), 0);
      assertHolds(a.multiply(b), x.multiply(y, bits), bits - 6);
      assertHolds(a.multiply(b.reciprocal()), x.divide(y, bits), bits - 6);
    }
  }

  @Test
  void functionsEncloseTheirSeriesAndInverses() {
    var random = new SplittableRandom(2);
    for (int trial = 0; trial < 40; trial++) {
      Rational x = Rational.of(random.nextLong(-90_000, 90_000) | 1, random.nextLong(900, 1000));
      assertHolds(exp(x), BigFunctions.exp(BigBall.of(x, 300), 300), 280);
      assertHolds(x, BigFunctions.log(BigBall.of(exp(x), 300), 300), 270);
      Rational size = x.signum() < 0 ? x.negate() : x;
      assertHolds(size, BigFunctions.sqrt(BigBall.of(x.multiply(x), 300), 300), 280);
    }
  }

  @Test
  void theNormalCdfAgreesWithTheLibraryAndAcrossItsTwoSeries() {
    NormalDistribution law = NormalDistribution.of(0, 1);
    for (double x = -37; x < 9; x += 0.73) {
      BigBall rough = BigFunctions.normalCdf(BigBall.of(x), 128);
      // The library rounds x / sqrt(2), which costs it about x^2 roundings.
      assertEquals(1, rough.toBall().value() / law.cumulativeProbability(x), 4e-16 * (4 + x * x));
      // With this many bits it is the central series, even far out.
      BigBall fine = BigFunctions.normalCdf(BigBall.of(x), 1100);
      assertHolds(scaled(fine.centre(), fine.exponent()), rough, 100);
    }
  }

  @Test
  void aDifferenceIsSettledOrFoundToCancel() {
    for (int x = 20; x < 600; x += 37) {
      Real power = Reals.exp(Real.of(x));
      Real share = power.dividedBy(Rational.ONE.plus(power));
      Real rest = Precision.settled(Rational.ONE.minus(share), 1e-12);
      assertEquals(1, rest.value() * (1 + Math.exp(x)), 1e-12);
      Real other = Rational.ONE.dividedBy(Rational.ONE.plus(power));
      assertTrue(Precision.settled(Rational.ONE.minus(share).minus(other), 1e-12).isZero());
    }
  }

  @Test
  void aRoughInputIsNotImproved() {
    Real a = Precision.tracked(Real.within(0.25, 1e-15));
    Real b = Precision.tracked(Real.within(0.75, 1e-15));
    Real left = Precision.settled(Rational.ONE.minus(a).minus(b), 1e-12);
    assertFalse(left.hasSign());
    assertTrue(left.bound() >= 2e-15);
  }
}
