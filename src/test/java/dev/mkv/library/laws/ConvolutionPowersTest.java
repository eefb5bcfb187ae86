package dev.mkv.library.laws;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Monitor;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Holds the sums of draws from random laws with gaps against counts in whole numbers. */
class ConvolutionPowersTest {
  @Test
  void massesAndSupportsAreThoseOfRepeatedCounting() {
    for (int seed = 0; seed < 8; seed++) {
      var random = new SplittableRandom(seed);
      List<Integer> faces = random.ints(2 + random.nextInt(3), -3, 7).boxed().toList();
      var law =
          new Distribution.Support(
              Lists.mapped(faces, face -> Value.of(face.longValue())),
              Collections.nCopies(faces.size(), Rational.of(1, faces.size())));
      var powers = new ConvolutionPowers(law, true);
      Map<Long, BigInteger> ways = Map.of(0L, BigInteger.ONE);
      for (int n = 1; n <= 70; n++) {
        Map<Long, BigInteger> next = new TreeMap<>();
        ways.forEach(
            (sum, count) -> faces.forEach(face -> next.merge(sum + face, count, BigInteger::add)));
        ways = next;
        if (random.nextInt(4) == 0) {
          check(
              ways,
              BigInteger.valueOf(faces.size()).pow(n),
              powers.power(n, () -> "a sum", Monitor.NONE));
        }
      }
    }
  }

  private static void check(Map<Long, BigInteger> ways, BigInteger all, Distribution.Support sum) {
    assertEquals(List.copyOf(ways.keySet()), Lists.mapped(sum.outcomes(), Value::asLong));
    List<BigInteger> counts = List.copyOf(ways.values());
    for (int k = 0; k < sum.size(); k++) {
      Real mass = sum.masses().get(k);
      Real error = mass.minus(Rational.of(counts.get(k), all));
      assertTrue(error.isZero() || !error.hasSign(), "the mass of " + sum.outcomes().get(k));
      assertTrue(mass.bound() < 1e-11 * mass.value());
    }
  }
}
