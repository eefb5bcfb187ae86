package dev.mkv.numeric.analysis;

import static dev.mkv.numeric.analysis.Sample.set;
import static dev.mkv.numeric.chain.TimeKind.CONTINUOUS;
import static dev.mkv.numeric.chain.TimeKind.DISCRETE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Closed forms, and the cases that the graph or rounding makes special. */
class AnalysisTest {
  private static final BitSet NONE = new BitSet();

  private final Log log = new Log();

  private ChainAnalysis analyse(Sample sample) {
    return analyse(sample.chain());
  }

  private ChainAnalysis analyse(FiniteChain chain) {
    return new ChainAnalysis(chain, new ComputeSettings(1e-6, log), new PlanCache());
  }

  private static void assertNear(double expected, Real answer) {
    assertEquals(expected, answer.value(), 1e-11 * Math.abs(expected));
  }

  @Test
  void oneFactorisationServesEveryQueryAndStartOfTheRuin() {
    int last = 200;
    ChainAnalysis ruin = analyse(Sample.line(DISCRETE, last, 0.5, 0.5).absorbing(0, last));
    for (int k = 1; k < last; k++) {
      double rest = last - k;
      Absorption end = ruin.absorb(InitialLaw.at(k));
      assertNear(1.0 * k / last, ruin.reach(InitialLaw.at(k), set(last), NONE));
      assertNear(rest / last, end.into(0));
      assertNear(rest / last, end.intoAll().get(0));
      assertNear(k * rest, end.time().mean());
      assertNear(k * rest * (k * k + rest * rest - 2) / 3, end.time().variance());
    }
    assertEquals(List.of("elimination"), log.methods);
  }

  @Test
  void manyClosedClassesTakeOneSolve() {
    int inner = 40;
    var comb = new Sample(CONTINUOUS, 2 * inner);
    for (int state = 0; state < inner; state++) {
      comb.move(state, (state + 1) % inner, 1).move(state, inner + state, 1);
    }
    Absorption end = analyse(comb).absorb(InitialLaw.at(0));
    Vector shares = end.intoAll();
    for (int k = 0; k < inner; k++) {
      double expected = Math.pow(0.5, k + 1) / (1 - Math.pow(0.5, inner));
      assertNear(expected, shares.get(k));
      assertNear(expected, end.into(end.reachedClasses()[k]));
    }
    assertEquals(List.of("elimination"), log.methods);
  }

  @Test
  void aProbabilityNearOneKeepsItsComplement() {
    ChainAnalysis fork = analyse(new Sample(CONTINUOUS, 3).move(0, 1, 1).move(0, 2, 1e-40));
    assertNear(1e-40, Rational.ONE.minus(fork.reach(InitialLaw.at(0), set(1), NONE)));
    StateLaw law = analyse(new Sample(CONTINUOUS, 2).move(0, 1, 1e-40).move(1, 0, 1)).stationary();
    assertNear(1e-40, Rational.ONE.minus(law.probability(0)));
    assertNear(1e-40, Rational.ONE.minus(law.probability(set(0))));
    assertEquals(Rational.ONE, law.probability(set(0, 1)));
  }

  @Test
  void aCertainTimeHasNoVarianceAndANearlyCertainOneKeepsItsDigits() {
    int layers = 3000;
    for (double stay : new double[] {0, 1e-30, 0x1p-30}) {
      var lattice = new Sample(DISCRETE, 2 * layers + 2);
      for (int state = 0; state < 2 * layers; state++) {
        lattice.move(state, state / 2 * 2 + 2, 0.25).move(state, state / 2 * 2 + 3, 0.75 - stay);
      }
      double[] stays = new double[lattice.size()];
      Arrays.fill(stays, stay);
      Moves listed = lattice.chain().moves();
      var moves = new Moves(listed.start(), listed.target(), listed.weight(), 2e-16);
      var chain = new FiniteChain(DISCRETE, moves, new Vector(stays, 2e-16), Integer::toString);
      Real variance = analyse(chain).absorb(InitialLaw.at(0)).time().variance();
      double expected = layers * stay / (1 - stay) / (1 - stay);
      assertEquals(expected, variance.value(), 1e-6 * expected);
      assertEquals(stay == 0, variance.isZero());
    }
  }

  @Test
  void aLongSumOfExponentialsKeepsItsVariance() {
    int stages = 100_000;
    var line = new Sample(CONTINUOUS, stages + 1);
    for (int state = 0; state < stages; state++) {
      line.move(state, state + 1, 3);
    }
    assertEquals(
        stages / 9.0, analyse(line).absorb(InitialLaw.at(0)).time().variance().value(), 1e-4);
  }

  @Test
  void boundsOnlyAddUpAlongManyComponents() {
    int pairs = 20_000;
    var line = new Sample(CONTINUOUS, 2 * pairs + 1);
    for (int state = 0; state < 2 * pairs; state += 2) {
      line.move(state, state + 1, 1).move(state + 1, state, 1).move(state + 1, state + 2, 1);
    }
    TimeLaw time = analyse(line).absorb(InitialLaw.at(0)).time();
    assertEquals(3.0 * pairs, time.mean().value(), time.mean().bound());
    assertEquals(7.0 * pairs, time.variance().value(), time.variance().bound());
  }

  @Test
  void aRareClimbIsNearlyExponential() {
    TimeLaw climb = analyse(Sample.line(CONTINUOUS, 29, 1, 9)).passage(InitialLaw.at(0), set(29));
    double mean = (Math.pow(9, 30) - 9) / 64 - 29.0 / 8;
    assertNear(mean, climb.mean());
    assertNear(mean * mean, climb.variance());
  }

  @Test
  void onlyWhatTheStartReachesCanOverflow() {
    var sample = Sample.line(CONTINUOUS, 401, 1, 9).absorbing(400, 401).move(401, 400, 4);
    ChainAnalysis analysis = analyse(sample);
    Failure failure =
        assertThrows(Failure.class, () -> analysis.passage(InitialLaw.at(0), set(400)).mean());
    assertTrue(failure.reason().contains("overflow"), failure.reason());
    assertNear(0.25, analysis.passage(InitialLaw.at(401), set(400)).mean());
  }

  @Test
  void aFaintMoveCountsOnTheGraphAndDecidesNoDigit() {
    Sample sample = Sample.line(CONTINUOUS, 3, 1, 1).absorbing(0, 3);
    sample.rows.get(2).put(3, Moves.FAINT);
    ChainAnalysis analysis = analyse(sample);
    Real chance = analysis.reach(InitialLaw.at(1), set(3), NONE);
    assertFalse(chance.isZero());
    assertTrue(chance.lower() <= 0 && chance.upper() >= Moves.FAINT);
    sample.rows.get(1).remove(0);
    assertThrows(Failure.class, () -> analyse(sample).absorb(InitialLaw.at(1)).time().mean());
    Sample alone = new Sample(CONTINUOUS, 2).move(0, 1, Moves.FAINT);
    assertThrows(Failure.class, () -> analyse(alone).absorb(InitialLaw.at(0)).time().mean());
  }

  @Test
  void aChanceThatNothingDecidesMattersOnlyAsMuchAsItIsMet() {
    var sample = new Sample(CONTINUOUS, 4).move(0, 1, 1e-30).move(0, 2, 1).move(0, 3, 3);
    ChainAnalysis analysis = analyse(sample.move(1, 2, Moves.FAINT).move(1, 3, Moves.FAINT));
    assertNear(0.25, analysis.reach(InitialLaw.at(0), set(2), NONE));
    assertThrows(Failure.class, () -> analysis.reach(InitialLaw.at(1), set(2), NONE));
  }

  @Test
  void severalClosedClassesAreNamed() {
    ChainAnalysis ruin = analyse(Sample.line(DISCRETE, 10, 0.5, 0.5).absorbing(0, 10));
    Failure failure = assertThrows(Failure.class, ruin::stationary);
    assertTrue(failure.reason().contains("{s0} and {s10}"), failure.reason());
    assertTrue(failure.remedy().contains("`from s1`"), failure.remedy());
  }

  @Test
  void periodsCountStaysAndReturns() {
    var sample = new Sample(DISCRETE, 8).move(0, 1, 1).move(1, 2, 0.5).move(1, 4, 0.5);
    sample.move(2, 3, 1).move(4, 3, 1).move(3, 1, 1).move(5, 6, 1).move(6, 5, 0.5);
    ClassStructure structure = analyse(sample).structure();
    assertEquals(OptionalInt.empty(), structure.period(0));
    assertEquals(OptionalInt.of(3), structure.period(1));
    assertEquals(OptionalInt.of(1), structure.period(2));
    assertEquals(OptionalInt.of(1), structure.period(3));
    assertArrayEquals(new int[][] {{1}, {2, 4}, {3}}, structure.cyclicClasses(1).toArray());
    assertArrayEquals(new int[] {1, 2, 3}, structure.closedClasses());
  }

  @Test
  void reachabilityHonoursStopsAndSteps() {
    Moves moves = Sample.line(DISCRETE, 9, 0.5, 0.5).chain().moves();
    assertEquals(set(3, 4, 5, 6, 7), Reachability.from(moves, new int[] {4}, set(3), 3));
    assertEquals(set(1, 4), Reachability.from(moves, new int[] {1, 4}, NONE, 0));
  }

  @Test
  void doublyStochasticMeansBalancedColumns() {
    assertTrue(analyse(Sample.line(DISCRETE, 9, 0.3, 0.3)).doublyStochastic());
    assertFalse(analyse(Sample.line(DISCRETE, 9, 0.3, 0.3 + 1e-12)).doublyStochastic());
  }

  @Test
  void theStationaryLawBalancesUnderAnyLabels() {
    var random = new SplittableRandom(1);
    int size = 101;
    Sample sample = Sample.random(random, size, 6);
    int[] label = new int[size];
    for (int state = 0; state < size; state++) {
      sample.move(state, (state + 1) % size, 0.01);
      label[state] = (37 * state + 5) % size;
    }
    double[] law = analyse(sample).stationary().probabilities().values();
    StateLaw relabelled = analyse(sample.relabelled(label)).stationary();
    for (int state = 0; state < size; state++) {
      double in = 0;
      double out = 0;
      for (int other = 0; other < size; other++) {
        in += law[other] * sample.rows.get(other).getOrDefault(state, 0.0);
        out += law[state] * sample.rows.get(state).getOrDefault(other, 0.0);
      }
      assertEquals(in, out, 1e-12 * in);
      assertNear(law[state], relabelled.probability(label[state]));
    }
  }

  @Test
  void aCancelledQueryCanBeAskedAgain() {
    int stages = 5000;
    var line = new Sample(CONTINUOUS, stages + 1);
    for (int state = 0; state < stages; state++) {
      line.move(state, state + 1, 1);
    }
    for (int patience = 0; patience < 4; patience++) {
      ChainAnalysis analysis = analyse(line);
      log.patience = patience;
      assertThrows(Failure.class, () -> analysis.absorb(InitialLaw.at(0)).time().mean());
      log.patience = Integer.MAX_VALUE;
      assertNear(stages, analysis.absorb(InitialLaw.at(0)).time().mean());
    }
  }

  private static final class Log implements Monitor {
    final List<String> methods = new ArrayList<>();
    int patience = Integer.MAX_VALUE;

    @Override
    public synchronized void progress(String stage, double fraction) {
      if (patience-- <= 0) {
        throw new Failure("cancelled", "ask again");
      }
    }

    @Override
    public void used(String method, long states) {
      methods.add(method);
    }
  }
}
