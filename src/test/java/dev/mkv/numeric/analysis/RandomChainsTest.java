package dev.mkv.numeric.analysis;

import static dev.mkv.numeric.analysis.Oracle.assertCovers;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.Forced;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Holds every answer and its bound to the {@link Oracle}. */
class RandomChainsTest {
  private static final int CHAINS = Integer.getInteger("chains", 60);

  @Test
  void eliminationIsRightHoweverIllConditioned() {
    for (int seed = 0; seed < CHAINS; seed++) {
      check(seed, seed % 3 * 10, new PlanCache());
    }
  }

  @Test
  void iterationAloneIsRightOnModerateChains() {
    for (int seed = 0; seed < CHAINS; seed++) {
      check(seed, seed % 3, Forced.iteration());
    }
  }

  @Test
  void iterationAloneIsRightOrRefusesOnIllConditionedChains() {
    int refused = 0;
    for (int seed = 0; seed < CHAINS; seed++) {
      try {
        check(seed, 6 + seed % 3 * 6, Forced.iteration());
      } catch (Failure refusal) {
        refused++;
      }
    }
    assertTrue(refused <= CHAINS / 10, refused + " refused");
  }

  @Test
  void eliminationTakesOverWhereIterationStalls() {
    for (int seed = 0; seed < CHAINS; seed++) {
      check(seed, 20, Forced.iterationFirst());
    }
  }

  private static void check(int seed, int decades, PlanCache plans) {
    var random = new SplittableRandom(seed);
    Sample sample = Sample.random(random, random.nextInt(2, 15), decades);
    var trial =
        new Trial(
            sample,
            new Oracle(sample),
            new ChainAnalysis(sample.chain(), ComputeSettings.DEFAULT, plans),
            "seed " + seed);
    BitSet target = Sample.set(random.ints(2, 0, sample.size()).toArray());
    trial.classes();
    trial.reach(target, Sample.set(random.ints(seed % 3, 0, sample.size()).toArray()));
    trial.moments(target);
    trial.generatingFunction(target);
    trial.longRun(random.doubles(sample.size(), -1, 1).toArray(), target);
  }

  private record Trial(Sample sample, Oracle oracle, ChainAnalysis analysis, String name) {
    void classes() {
      boolean[][] leads = oracle.leads(new BitSet());
      ClassStructure structure = analysis.structure();
      for (int i = 0, seen = 0; i < sample.size(); i++) {
        boolean closed = true;
        for (int j = 0; j < sample.size(); j++) {
          assertEquals(leads[i][j] && leads[j][i], structure.classOf(i) == structure.classOf(j));
          closed &= !leads[i][j] || leads[j][i];
        }
        assertEquals(closed, structure.closed(structure.classOf(i)), name);
        assertTrue(structure.classOf(i) <= seen, name);
        seen = Math.max(seen, structure.classOf(i) + 1);
      }
    }

    void reach(BitSet target, BitSet avoided) {
      BigDecimal[] truth = oracle.reach(target, avoided, ZERO);
      for (int i = 0; i < sample.size(); i++) {
        Real answer = analysis.reach(InitialLaw.at(i), target, avoided);
        assertCovers(truth[i], answer, name);
        assertEquals(truth[i].signum() == 0, answer.isZero(), name);
        assertTrue(answer.value() <= 1, name);
      }
    }

    void moments(BitSet target) {
      BigDecimal[] ever = oracle.reach(target, new BitSet(), ZERO);
      BigDecimal[] mean = oracle.mean(target);
      BigDecimal[] square = oracle.secondMoment(target);
      var sure = oracle.sure(target);
      for (int i = 0; i < sample.size(); i++) {
        TimeLaw law = analysis.passage(InitialLaw.at(i), target);
        assertCovers(ONE.subtract(ever[i]), law.never(), name);
        assertEquals(sure.test(i), law.never().isZero(), name);
        assertEquals(sure.test(i), !law.mean().isInfinite(), name);
        if (sure.test(i)) {
          assertCovers(mean[i], law.mean(), name);
          assertCovers(square[i].subtract(mean[i].pow(2)), law.variance(), name);
        }
      }
      if (sure.test(0) && sure.test(1)) {
        BigDecimal variance = mixed(square).subtract(mixed(mean).pow(2));
        assertCovers(variance, analysis.passage(mixedStart(), target).variance(), name);
      }
    }

    void generatingFunction(BitSet target) {
      BigDecimal logOfTwo = new BigDecimal("0.69314718055994530941723212145817656807550013436");
      BigDecimal killing = sample.time == TimeKind.DISCRETE ? ONE : logOfTwo;
      assertCovers(
          mixed(oracle.reach(target, new BitSet(), killing)),
          analysis.passage(mixedStart(), target).pgf(Rational.of(1, 2)),
          name);
    }

    void longRun(double[] function, BitSet states) {
      StateLaw law = analysis.longRun(mixedStart());
      Real expectation = law.expect(new Vector(function, 0));
      Real probability = law.probability(states);
      BigDecimal mean = ZERO;
      BigDecimal mass = ZERO;
      for (int state = 0; state < sample.size(); state++) {
        BigDecimal truth = mixed(oracle.longRun(state));
        assertCovers(truth, law.probability(state), name);
        assertCovers(truth, law.probabilities().get(state), name);
        mean = mean.add(truth.multiply(new BigDecimal(function[state])));
        mass = states.get(state) ? mass.add(truth) : mass;
      }
      assertCovers(mean, expectation, name);
      assertCovers(mass, probability, name);
    }

    private static InitialLaw mixedStart() {
      return new InitialLaw(new int[] {0, 1}, List.of(Rational.of(1, 4), Rational.of(3, 4)));
    }

    private static BigDecimal mixed(BigDecimal[] byStart) {
      return byStart[0]
          .multiply(new BigDecimal("0.25"))
          .add(byStart[1].multiply(new BigDecimal("0.75")));
    }
  }
}
