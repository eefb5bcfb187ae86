package dev.mkv.numeric.real;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Holds bounded arithmetic, and the digits that are printed, to exact arithmetic. */
class RealTest {
  private static final MathContext PRECISE = new MathContext(120);

  /** A number, and the exact value that it stands for. */
  private record Pair(Real bounded, Rational truth) {}

  private static Pair draw(SplittableRandom random) {
    Rational truth =
        Rational.of(
            BigDecimal.valueOf(random.nextLong(-999_999, 1_000_000), random.nextInt(-20, 40)));
    if (random.nextBoolean()) {
      truth = truth.add(Rational.ONE);
    }
    double error = Math.abs(truth.value()) * Math.pow(10, -random.nextInt(6, 17));
    return switch (random.nextInt(3)) {
      case 0 -> new Pair(truth, truth);
      case 1 -> new Pair(truth.ball(), truth);
      default ->
          new Pair(
              Real.within(
                  truth.value() + error,
                  1.001 * error + 3 * truth.bound() + Math.ulp(truth.value())),
              truth);
    };
  }

  private static BigDecimal decimal(Rational x) {
    return x.decimal(PRECISE);
  }

  private static void assertHolds(Real bounded, BigDecimal truth) {
    BigDecimal radius =
        new BigDecimal(bounded.ball().radius()).add(truth.abs().scaleByPowerOfTen(-80));
    assertTrue(
        decimal(Reals.guess(bounded)).subtract(truth).abs().compareTo(radius) <= 0,
        bounded + " misses " + truth);
  }

  @Test
  void chainsOfOperationsHoldTheTruth() {
    var random = new SplittableRandom(1);
    for (int trial = 0; trial < 2000; trial++) {
      Pair x = draw(random);
      for (int step = 0; step < 4; step++) {
        Pair y = draw(random);
        x =
            switch (random.nextInt(y.bounded.hasSign() && !y.bounded.isZero() ? 4 : 3)) {
              case 0 -> new Pair(x.bounded.plus(y.bounded), x.truth.add(y.truth));
              case 1 -> new Pair(x.bounded.minus(y.bounded), x.truth.add(y.truth.negate()));
              case 2 -> new Pair(x.bounded.times(y.bounded), x.truth.multiply(y.truth));
              default ->
                  new Pair(x.bounded.dividedBy(y.bounded), x.truth.multiply(y.truth.reciprocal()));
            };
        assertHolds(x.bounded, decimal(x.truth));
        assertPrintsRightly(x);
      }
    }
  }

  /** Digits with no bound after them are the truth rounded; with one, they are within it. */
  private static void assertPrintsRightly(Pair x) {
    String text = CorrectDigits.of(x.bounded);
    BigDecimal truth = decimal(x.truth);
    if (text.startsWith("1 - ")) {
      text = text.substring(4);
      truth = BigDecimal.ONE.subtract(truth);
    }
    String[] parts = text.split(" ± ", -1);
    var shown = new BigDecimal(parts[0]);
    BigDecimal allowed =
        parts.length > 1
            ? new BigDecimal(parts[1])
            : shown.ulp().divide(BigDecimal.valueOf(2)).min(truth.abs().scaleByPowerOfTen(-5));
    assertTrue(shown.subtract(truth).abs().compareTo(allowed) <= 0, text + " for " + truth);
  }

  @Test
  void functionsHoldTheTruth() {
    var random = new SplittableRandom(2);
    for (int trial = 0; trial < 300; trial++) {
      var x = BigDecimal.valueOf(random.nextLong(-99_999, 100_000), random.nextInt(3, 30));
      BigDecimal exponential = exp(x);
      assertHolds(Reals.exp(Rational.of(x)), exponential);
      assertHolds(Reals.log(Rational.of(exponential)), x);
      assertHolds(Reals.sqrt(Rational.of(x.abs()).ball()), x.abs().sqrt(PRECISE));
    }
  }

  /** Taylor's series at x / 1024, squared ten times. */
  private static BigDecimal exp(BigDecimal x) {
    BigDecimal small = x.divide(BigDecimal.valueOf(1024));
    BigDecimal sum = BigDecimal.ONE;
    for (int k = 70; k > 0; k--) {
      sum = BigDecimal.ONE.add(sum.multiply(small).divide(BigDecimal.valueOf(k), PRECISE));
    }
    return sum.pow(1024, PRECISE);
  }

  @Test
  void aTieGetsOneMoreDigit() {
    assertEquals("0.1171875", CorrectDigits.of(Real.within(15.0 / 128, 1e-15)));
    assertEquals("1.23e-14 ± 5e-17", CorrectDigits.of(Real.within(1.232e-14, 2.5e-17)));
    assertEquals("0 ± 2e-16", CorrectDigits.of(Real.within(1e-17, 1.1e-16)));
  }
}
