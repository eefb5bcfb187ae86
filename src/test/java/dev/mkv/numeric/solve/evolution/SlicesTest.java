package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.analysis.Model.assertEncloses;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.analysis.Model;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The Chebyshev series and the test for a settled mass, against powers in 80 digits. */
class SlicesTest {
  private final SplittableRandom random = new SplittableRandom(11);

  private static Propagator propagator(FiniteChain chain) {
    boolean discrete = chain.time() == TimeKind.DISCRETE;
    return new Propagator(
        chain.moves(), discrete ? chain.stays() : null, new BitSet(), 0, ComputeSettings.DEFAULT);
  }

  private static PayoffMean mean(Propagator propagator, long time, Payoff payoff) {
    PayoffMean mean =
        new SlicedMeans(propagator, MassVector.at(0))
            .mean(new PayoffQuery(Rational.of(time, 1), payoff, 0), 1e9, 1e9);
    assertNotNull(mean);
    return mean;
  }

  @Test
  void theBoundHoldsAfterEverySliceHoweverMuchIsLost() {
    int tight = 0;
    for (int number = 0; number < 240; number++) {
      TimeKind kind = number % 3 == 0 ? TimeKind.DISCRETE : TimeKind.CONTINUOUS;
      Model model = Model.random(random, kind, number % 4 * 2);
      Propagator propagator = propagator(model.chain(number % 2 * 1e-12, random));
      if (propagator.kernel.exit(0) == 0) {
        continue;
      }
      long steps = 1 + random.nextLong(1L << random.nextInt(6, 18));
      Rational time = Rational.of(steps, 1);
      BigDecimal[] truth = model.after(BigDecimal.valueOf(steps))[0];
      var mass = new SlicedMass(propagator, MassVector.at(0));
      var run = new SlicedRun(mass, number % 3 == 1, Math.pow(10, -random.nextInt(2, 20)));
      double bound = 1;
      for (int slices = 0; slices < 20 && !mass.time().equals(time); slices++) {
        run.attempt(time);
        Slice rest = Slice.settled(mass.chain(), mass.moving(), mass.ticksTo(time), 1e-5);
        for (int state = 0; state < truth.length; state++) {
          var ceiling = new PayoffCeiling(propagator.kernel, new Payoff.Single(state));
          ceiling.sharpen(mass.commonest(), time.value(), 1000, Monitor.NONE);
          Real mean = mass.meanAfter(rest, ceiling, time.value());
          assertEncloses(truth[state], mean);
          bound = mean.bound();
        }
      }
      tight += bound < 1e-7 ? 1 : 0;
    }
    assertTrue(tight > 80, tight + " were tight");
  }

  /** A chain that seldom climbs away from state 0, and seldom falls into the sink 5. */
  private Model climber(int number) {
    TimeKind kind = number % 3 == 0 ? TimeKind.DISCRETE : TimeKind.CONTINUOUS;
    var model = new Model(kind, 6);
    for (int state = 0; state < 4; state++) {
      model.move(state, state + 1, random.nextInt(1, 10) + "e-" + random.nextInt(2, 7));
      model.move(state + 1, random.nextInt(state + 1), "0." + random.nextInt(1, 5));
    }
    return model.move(random.nextInt(5), 5, "1e-" + random.nextInt(2, 30));
  }

  @Test
  void aSharpenedCeilingHoldsFromEveryState() {
    int sharper = 0;
    for (int number = 0; number < 60; number++) {
      Model model = climber(number);
      int time = random.nextInt(10, 100_000);
      var ceiling =
          new PayoffCeiling(propagator(model.chain(1e-12, random)).kernel, new Payoff.Single(5));
      sharper += ceiling.sharpen(0, time, random.nextInt(400, 4000), Monitor.NONE) ? 1 : 0;
      BigDecimal[][] truth = model.after(BigDecimal.valueOf(time));
      for (int state = 0; state < 5; state++) {
        assertTrue(truth[state][5].doubleValue() <= ceiling.at(state, time));
      }
    }
    assertTrue(sharper > 30, sharper + " were sharper");
  }

  @Test
  void aRareSinkKeepsItsDigits() {
    for (int number = 0; number < 60; number++) {
      Model model = climber(number);
      long time = random.nextLong(1000, 1_000_000);
      assertEncloses(
          model.after(BigDecimal.valueOf(time))[0][5],
          mean(propagator(model.chain(1e-15, random)), time, new Payoff.Single(5)).mean(),
          1e-6);
    }
  }

  /** Forty fast switches and sixty slow ones, all off at first, flip independently. */
  @Test
  void aStiffChainMeetsItsClosedForm() {
    int fast = 41;
    int slow = 61;
    var model = new Model(TimeKind.CONTINUOUS, fast * slow);
    double[] product = new double[model.size()];
    for (int state = 0; state < model.size(); state++) {
      int i = state % fast;
      int j = state / fast;
      model.move(state, state + 1, Integer.toString(fast - 1 - i));
      model.move(state, state - 1, Integer.toString(9 * i));
      model.move(state, state + fast, (slow - 1 - j) + "e-3");
      model.move(state, state - fast, 4 * j + "e-3");
      product[state] = i * j;
    }
    Real mean = mean(propagator(model.chain()), 100, new Payoff.Part(product, 1, 2400)).mean();
    assertEquals(4 * 12 * -Math.expm1(-0.5), mean.value(), mean.bound());
    assertTrue(mean.bound() < 1e-6 * mean.value());
  }
}
