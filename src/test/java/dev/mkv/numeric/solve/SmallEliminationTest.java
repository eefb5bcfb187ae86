package dev.mkv.numeric.solve;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class SmallEliminationTest {
  @Test
  void aGamblerIsRuinedWithTheClassicalChances() {
    // From 1 or 2 of 3, with odds of 2 to 1 on each game, the chances to win are 4/7 and 6/7.
    var ruin = eliminate(new int[][] {{0, 2, 1, 0}, {1, 0, 0, 2}});
    assertEquals(OptionalInt.empty(), ruin.trap());
    assertArrayEquals(
        new Real[][] {
          {Rational.of(3, 7), Rational.of(4, 7)}, {Rational.of(1, 7), Rational.of(6, 7)}
        },
        ruin.exits());
  }

  @Test
  void theMassesOnACycleAreItsHoldingTimes() {
    var cycle = eliminate(new int[][] {{0, 2, 0}, {0, 0, 3}, {5, 0, 0}});
    assertEquals(OptionalInt.of(2), cycle.trap());
    assertEquals(List.of(Rational.of(5, 2), Rational.of(5, 3), Rational.ONE), cycle.masses());
  }

  private static SmallElimination eliminate(int[][] rates) {
    Real[][] weights = new Real[rates.length][];
    Arrays.setAll(
        weights,
        i -> Arrays.stream(rates[i]).mapToObj(rate -> Rational.of(rate, 1)).toArray(Real[]::new));
    return new SmallElimination(weights, Monitor.NONE);
  }
}
