package dev.mkv.numeric.small;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.numeric.small.StepValues.Operation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

/** Each operation's bound must hold at the ends of its operands' bounds, in exact arithmetic. */
class StepValuesTest {
  private static final MathContext DIGITS = new MathContext(60);

  private static StepValues apply(Operation operation, StepValues a, StepValues b) {
    var result = new StepValues(false);
    result.compute(operation, a, b, b, 0, 1);
    return result;
  }

  /** Taylor's series, for an argument of a few units. */
  private static BigDecimal exp(BigDecimal x) {
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = BigDecimal.ONE;
    for (int k = 1; k < 80; k++) {
      term = term.multiply(x).divide(BigDecimal.valueOf(k), DIGITS);
      sum = sum.add(term, DIGITS);
    }
    return sum;
  }

  /** One step of Newton's method doubles the digits of a double's logarithm. */
  private static BigDecimal log(BigDecimal x) {
    var near = new BigDecimal(Math.log(x.doubleValue()));
    return near.add(x.divide(exp(near), DIGITS)).subtract(BigDecimal.ONE);
  }

  private static StepValues draw(SplittableRandom random) {
    double value = random.nextDouble(0.1, 1.5) * (random.nextBoolean() ? 1 : 1e-4);
    return StepValues.constant(
        value, random.nextBoolean() ? 0 : value * Math.pow(10, -random.nextInt(5, 17)));
  }

  private static BigDecimal anEnd(StepValues number, SplittableRandom random) {
    double error = random.nextBoolean() ? number.error(0) : -number.error(0);
    return new BigDecimal(number.value(0)).add(new BigDecimal(error));
  }

  @Test
  void boundsHold() {
    Map<Operation, BinaryOperator<BigDecimal>> truths = new EnumMap<>(Operation.class);
    truths.put(Operation.ADD, BigDecimal::add);
    truths.put(Operation.SUBTRACT, BigDecimal::subtract);
    truths.put(Operation.MULTIPLY, BigDecimal::multiply);
    truths.put(Operation.DIVIDE, (x, y) -> x.divide(y, DIGITS));
    truths.put(Operation.POWER, (x, y) -> exp(y.multiply(log(x))));
    truths.put(Operation.EXP, (x, y) -> exp(x));
    truths.put(Operation.ONE_MINUS_EXP, (x, y) -> BigDecimal.ONE.subtract(exp(x)));
    truths.put(Operation.LOG, (x, y) -> log(x));
    truths.put(Operation.MIN, BigDecimal::min);
    truths.put(Operation.MAX, BigDecimal::max);
    var random = new SplittableRandom(1);
    truths.forEach(
        (operation, truth) -> {
          for (int trial = 0; trial < 100; trial++) {
            StepValues a = draw(random);
            StepValues b = draw(random);
            StepValues found = apply(operation, a, b);
            BigDecimal miss =
                truth
                    .apply(anEnd(a, random), anEnd(b, random))
                    .subtract(new BigDecimal(found.value(0)));
            assertTrue(miss.abs().compareTo(new BigDecimal(found.error(0))) <= 0, operation.name());
          }
        });
  }

  @Test
  void whatIsNotCertainIsUnknown() {
    StepValues nearZero = StepValues.constant(1e-20, 1e-16);
    assertFalse(apply(Operation.DIVIDE, StepValues.ONE, nearZero).isKnown(0));
    assertFalse(apply(Operation.LESS, StepValues.ZERO, nearZero).isKnown(0));
    assertFalse(apply(Operation.LOG, nearZero, nearZero).isKnown(0));
    StepValues overflow = apply(Operation.EXP, StepValues.constant(800, 0), StepValues.ONE);
    assertFalse(apply(Operation.MULTIPLY, StepValues.ZERO, overflow).isKnown(0));
    assertFalse(apply(Operation.MIN, StepValues.ZERO, overflow).isKnown(0));
  }
}
