package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.analysis.Model.assertEncloses;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.analysis.ChainAnalysis;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.analysis.Model;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.solve.PlanCache;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Each method's bound must hold even where it is pushed to be loose: that is where it matters. */
class MethodsTest {
  private static final MassVector ORIGIN = MassVector.at(0);
  private static final Stepper.Budget ANY = new Stepper.Budget(0, 1e12, 1);

  private final SplittableRandom random = new SplittableRandom(7);

  /** A random chain whose weights are as wrong as they are allowed to be. */
  private final class Trial {
    final Model model;
    final FiniteChain chain;
    final Propagator propagator;
    final StoppedMoves kernel;

    Trial(int number, int orders, double error) {
      boolean discrete = number % 2 == 0;
      model = Model.random(random, discrete ? TimeKind.DISCRETE : TimeKind.CONTINUOUS, orders);
      chain = model.chain(error, random);
      propagator =
          new Propagator(
              chain.moves(),
              discrete ? chain.stays() : null,
              new BitSet(),
              0,
              ComputeSettings.DEFAULT);
      kernel = propagator.kernel;
    }

    MassVector stepped(long time, double cutoff) {
      return propagator.stepper.advance(
          ORIGIN, Rational.of(time, 1), cutoff * MassVector.UNIT, ANY);
    }

    BigDecimal[] truth(Rational time) {
      return model.after(new BigDecimal(time.numerator()))[0];
    }

    void check(MassVector mass) {
      BigDecimal[] truth = truth(mass.time());
      for (int state = 0; state < truth.length; state++) {
        assertEncloses(truth[state], mass.mean(only(state)).mean());
      }
    }
  }

  private static Payoff only(int state) {
    var set = new BitSet();
    set.set(state);
    return new Payoff.Indicator(set, true);
  }

  private Rational farTime() {
    return Rational.of(1_000_000 + random.nextLong(1L << random.nextInt(1, 62)), 1);
  }

  @Test
  void aProductHasEveryTermOfRowsOfAnyLength() {
    for (int size : new int[] {1, 3, 50, 2049, 5000}) {
      int[] lengths = random.ints(size, 0, size == 50 ? 4 : 40).toArray();
      double[] diagonal = random.ints(size, 0, 100).asDoubleStream().toArray();
      double[] in = random.ints(size, 1, 100).asDoubleStream().toArray();
      var matrix = new EllpackMatrix(diagonal, lengths);
      double[] expected = new double[size];
      for (int row = 0; row < size; row++) {
        expected[row] = diagonal[row] * in[row];
        for (int k = 0; k < lengths[row]; k++) {
          int column = random.nextInt(size);
          matrix.put(row, column, k + 1);
          expected[row] += (k + 1) * in[column];
        }
      }
      double[] out = new double[size];
      matrix.multiply(in, out);
      assertArrayEquals(expected, out);
    }
  }

  @Test
  void steppingCountsWhatItDrops() {
    for (int number = 0; number < 150; number++) {
      var trial = new Trial(number, 3, 1e-12);
      trial.check(trial.stepped(random.nextInt(600), Math.pow(10, -random.nextInt(2, 30))));
    }
  }

  @Test
  void squaringCountsTheWeightsErrorAndWhatLeavesItsRegion() {
    for (int number = 0; number < 200; number++) {
      var trial = new Trial(number, number % 3 * 8, 1e-12);
      MassVector base = trial.stepped(random.nextInt(3), 1e-9).above(1e-9 * MassVector.UNIT);
      LocalRegion region =
          trial.propagator.finder.around(base.states(), random.nextInt(2, 12), Double.MAX_VALUE);
      trial.check(
          new Squaring(trial.kernel, region, Monitor.NONE)
              .advance(List.of(base), farTime())
              .get(0));
    }
  }

  @Test
  void sparseSquaringCountsTheWeightsErrorAndWhatItDrops() {
    int leapt = 0;
    for (int number = 0; number < 150; number++) {
      var trial = new Trial(number, number % 3, 1e-12);
      double cutoff = Math.pow(10, -random.nextInt(3, 30)) * MassVector.UNIT;
      MassVector mass =
          new SparseSquaring(trial.propagator, cutoff, 0)
              .advance(
                  ORIGIN,
                  Rational.of(random.nextInt(200, 5000), 1),
                  new SparseSquaring.Plan(random.nextInt(5), 1e12));
      // The oracle takes whole times, and a fast chain's period is a fraction.
      if (mass.time().signum() > 0 && mass.time().denominator().bitLength() == 1) {
        trial.check(mass);
        leapt++;
      }
    }
    assertTrue(leapt > 100, leapt + " leapt");
  }

  @Test
  void bandSquaringCountsTheWeightsErrorForFewRowsAndForMany() {
    for (int number = 0; number < 100; number++) {
      var trial = new Trial(number, number % 3, 1e-12);
      if (trial.kernel.fastest > 0) {
        LocalRegion region = trial.propagator.finder.around(ORIGIN.states(), 100, Double.MAX_VALUE);
        List<MassVector> starts = Collections.nCopies(number % 4 < 2 ? 1 : 500, ORIGIN);
        Rational time = Rational.of(random.nextInt(1 << random.nextInt(1, 20)), 1);
        MassVector mass = new BandSquaring(trial.propagator, region).advance(starts, time).get(0);
        trial.check(mass);
        assertTrue(mass.loss() < 1e-4);
      }
    }
  }

  @Test
  void everyOutlookHoldsBeforeAndAfterItCloses() {
    int closed = 0;
    for (int number = 0; number < 200; number++) {
      var trial = new Trial(number, number % 3 * 4, 1e-12);
      MassVector base = trial.stepped(random.nextInt(4), 1e-9).above(1e-9 * MassVector.UNIT);
      LocalRegion region =
          trial.propagator.finder.around(base.states(), random.nextInt(2, 12), Double.MAX_VALUE);
      Rational time = farTime();
      int state = random.nextInt(trial.model.size());
      if (region.fastest(trial.kernel) > 0) {
        BigDecimal truth = trial.truth(time)[state];
        var settling =
            new BackwardIteration(
                trial.kernel, base, region, only(state), 1e-60 * MassVector.UNIT, Monitor.NONE);
        double bound = 1;
        for (int look = 0; look < 20; look++) {
          DecayBounds outlook = settling.next(time);
          if (outlook.covers(time)) {
            PayoffMean estimate = outlook.estimate(outlook.at(time), 0);
            assertEncloses(truth, estimate.mean());
            bound = estimate.mean().bound();
          }
        }
        closed += bound < 1e-6 ? 1 : 0;
      }
    }
    assertTrue(closed > 50, closed + " closed");
  }

  @Test
  void aMassNearTheLongRunStaysThere() {
    int settled = 0;
    for (int number = 0; number < 100; number++) {
      var trial = new Trial(number, 0, 1e-13);
      var analysis = new ChainAnalysis(trial.chain, ComputeSettings.DEFAULT, new PlanCache());
      var approach =
          new SteadyStateDetection(
              trial.propagator,
              ORIGIN.states(),
              () -> analysis.longRun(InitialLaw.at(0)).probabilities());
      if (trial.kernel.fastest > 0) {
        MassVector mass =
            approach.mass(trial.stepped(200, 1e-20), farTime(), 1e-20 * MassVector.UNIT);
        if (mass != null) {
          trial.check(mass);
          settled++;
        }
      }
    }
    assertTrue(settled > 60, settled + " settled");
  }

  @Test
  void theSupportIsExactAtAnyTimeInAnyOrder() {
    for (int number = 0; number < 100; number++) {
      var trial = new Trial(2 * number, 0, 0);
      var support = new TransientSupport(trial.kernel, ORIGIN.states(), Monitor.NONE);
      for (int ask = 0; ask < 6; ask++) {
        Rational time = ask == 3 ? farTime() : Rational.of(random.nextInt(12), 1);
        BigDecimal[] truth = trial.truth(time);
        BitSet possible = support.at(time);
        for (int state = 0; state < truth.length; state++) {
          assertEquals(truth[state].signum() > 0, possible.get(state));
        }
      }
    }
  }
}
