package dev.mkv.numeric.solve.evolution;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.BitSet;
import org.junit.jupiter.api.Test;

/** Checks probabilities and their derivatives against the closed forms of chains of two states. */
class UniformisationTest {
  private static final double UP = 0.7;
  private static final double DOWN = 1.9;
  private static final double TIME = 1.3;

  @Test
  void eachStartHasItsOwnLawAndDerivatives() {
    var chain = chain(new BitSet());
    double total = UP + DOWN;
    double decay = Math.exp(-total * TIME);
    double share = (1 - decay) / total;
    double slope = (TIME * decay - share) / total;
    double[] byRate = new double[2];
    chain.begin(0);
    assertEquals(UP * share, probability(chain, 1, byRate), 1e-14);
    assertArrayEquals(new double[] {share + UP * slope, UP * slope}, byRate, 1e-14);
    byRate = new double[2];
    chain.begin(0, 1);
    assertEquals(DOWN * share, probability(chain, 2, byRate), 1e-14);
    assertArrayEquals(new double[] {DOWN * slope, share + DOWN * slope}, byRate, 1e-14);
  }

  @Test
  void massThatEntersABarredStateIsLost() {
    var barred = new BitSet();
    barred.set(1);
    var chain = chain(barred);
    double[] byRate = new double[2];
    double survival = Math.exp(-UP * TIME);
    chain.begin(0);
    assertEquals(survival, probability(chain, 0, byRate), 1e-14);
    assertArrayEquals(new double[] {-TIME * survival, 0}, byRate, 1e-14);
  }

  private static Uniformisation chain(BitSet barred) {
    return new Uniformisation(
        2, new int[] {0, 1}, new int[] {1, 0}, new double[] {UP, DOWN}, barred, TIME);
  }

  /** Returns one entry of the laws at the time, and adds to its derivatives by the rates. */
  private static double probability(Uniformisation chain, int entry, double[] byRate) {
    var poisson = new PoissonTerms();
    poisson.begin(chain.pace() * TIME, 1);
    while (poisson.tailAbove() > 1e-20) {
      poisson.extendUp();
    }
    while (poisson.low() > 0) {
      poisson.extendDown();
    }
    double total = Arrays.stream(poisson.toArray()).sum();
    double sum = 0;
    for (int tick = 0; tick <= poisson.high(); tick++) {
      if (tick > 0) {
        chain.advance();
      }
      sum += poisson.at(tick) / total * chain.laws(tick)[entry];
      chain.slopes(tick)[entry] += poisson.at(tick) / total;
    }
    chain.pull(byRate);
    return sum;
  }
}
