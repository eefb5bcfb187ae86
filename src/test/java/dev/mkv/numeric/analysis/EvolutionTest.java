package dev.mkv.numeric.analysis;

import static dev.mkv.numeric.analysis.Model.DIGITS;
import static dev.mkv.numeric.analysis.Model.assertEncloses;
import static dev.mkv.numeric.analysis.Model.real;
import static java.math.BigDecimal.ONE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvolutionTest {
  private final SplittableRandom random = new SplittableRandom(1);
  private final Set<String> methods = new HashSet<>();
  private long calls;
  private long cancelAt = -1;

  private final Monitor monitor =
      new Monitor() {
        @Override
        public synchronized void progress(String stage, double fraction) {
          if (++calls == cancelAt) {
            throw new Failure("stopped", "ask again");
          }
        }

        @Override
        public void used(String method, long states) {
          methods.add(method);
        }
      };

  private TransientAnalysis evolution(Model model) {
    return new TransientAnalysis(model.chain(), new ComputeSettings(1e-6, monitor));
  }

  private StateLaw law(Model model, int from, String time) {
    return evolution(model).after(InitialLaw.at(from), real(time));
  }

  private static Model line(TimeKind time, int size, String up, String down) {
    var model = new Model(time, size);
    for (int state = 0; state + 1 < size; state++) {
      model.move(state, state + 1, up).move(state + 1, state, down);
    }
    return model;
  }

  /** The chance of still waiting, at rate 1. */
  private static BigDecimal expOfMinus(BigDecimal x) {
    return new Model(TimeKind.CONTINUOUS, 2).move(0, 1, "1").after(x)[0][0];
  }

  private static BigDecimal poisson(BigDecimal mean, int count) {
    BigDecimal chance = expOfMinus(mean);
    for (int k = 1; k <= count; k++) {
      chance = chance.multiply(mean).divide(BigDecimal.valueOf(k), DIGITS);
    }
    return chance;
  }

  private static Vector identity(int size, int shift) {
    return new Vector(IntStream.range(0, size).mapToDouble(state -> state - shift).toArray(), 0);
  }

  @Test
  void randomChainsKeepTheirBoundsAtEveryHorizon() {
    for (int trial = 0; trial < 200; trial++) {
      TimeKind time = trial % 2 == 0 ? TimeKind.DISCRETE : TimeKind.CONTINUOUS;
      Model model = Model.random(random, time, trial % 3 * 7);
      var span =
          BigDecimal.valueOf(random.nextLong(1L << random.nextInt(1, trial % 5 < 2 ? 9 : 62)));
      span = time == TimeKind.DISCRETE ? span : span.movePointLeft(1);
      BigDecimal[][] truth = model.after(span);
      TransientAnalysis evolution = evolution(model);
      StateLaw law = evolution.after(InitialLaw.at(0), Rational.of(span));
      List<Vector> rows = evolution.matrixAfter(Rational.of(span));
      for (int to = 0; to < model.size(); to++) {
        assertEncloses(truth[0][to], law.probability(to), 1e-8);
        for (int from = 0; from < model.size(); from++) {
          assertEncloses(truth[from][to], rows.get(from).get(to), 1e-8);
        }
      }
    }
    assertEquals(Set.of("stepping", "uniformisation", "squaring"), methods);
  }

  @Test
  void theErrorDoesNotGrowWithTheHorizon() {
    Model weather = line(TimeKind.DISCRETE, 2, "0.398", "0.166");
    BigDecimal wet = new BigDecimal(398).divide(new BigDecimal(564), DIGITS);
    for (String steps : List.of("1e9", "1e15", "9223372036854775808")) {
      assertEncloses(wet, evolution(weather).matrixAfter(real(steps)).get(0).get(1), 1e-13);
    }
    Model stiff = line(TimeKind.CONTINUOUS, 2, "1000", "3000");
    Model leaky =
        new Model(TimeKind.CONTINUOUS, 3).move(0, 1, "1e3").move(1, 0, "3e3").move(1, 2, "1e-12");
    for (Model model : List.of(stiff, leaky)) {
      assertEncloses(
          model.after(new BigDecimal("1e13"))[0][1], law(model, 0, "1e13").probability(1), 1e-11);
    }
  }

  @Test
  void aPoissonProcessIsRightFarIntoBothTails() {
    StateLaw law = law(line(TimeKind.CONTINUOUS, 20_000, "2.5", "0"), 0, "240");
    var mean = new BigDecimal(600);
    assertEncloses(new BigDecimal(600 - 700), law.expect(identity(20_000, 700)), 1e-8);
    for (int count : new int[] {600, 750, 1200, 0, 1650}) {
      assertEncloses(poisson(mean, count), law.probability(count), 1e-8);
    }
    Vector all = law.probabilities();
    for (int count = 0; count < 2000; count += 111) {
      assertEncloses(poisson(mean, count), all.get(count), 1e-8);
    }
  }

  @Test
  void infinitelyManyServersHoldAPoissonNumberInAnyNumbering() {
    int size = 5003;
    var queue = new Model(TimeKind.CONTINUOUS, size);
    for (int busy = 1; busy < size; busy++) {
      int here = busy * 1009 % size;
      int below = (busy - 1) * 1009 % size;
      queue.move(below, here, "40").move(here, below, Integer.toString(busy));
    }
    TransientAnalysis evolution = evolution(queue);
    for (String time : List.of("0.1", "2", "1e12")) {
      BigDecimal mean =
          new BigDecimal(40).multiply(ONE.subtract(expOfMinus(new BigDecimal(time))), DIGITS);
      StateLaw law = evolution.after(InitialLaw.at(0), real(time));
      assertEncloses(poisson(mean, 50), law.probability(50 * 1009 % size), 1e-7);
    }
  }

  @Test
  void largeChainsReachFarHorizonsWithoutTakingEveryStep() {
    var cycle = new Model(TimeKind.DISCRETE, 4).move(0, 1, "1").move(1, 0, "0.7").move(1, 2, "0.3");
    cycle.move(2, 1, "0.999999999999").move(2, 3, "1e-12");
    for (Model small : List.of(line(TimeKind.CONTINUOUS, 4, "1", "2"), cycle)) {
      Model large = small.blownUp(1500, random);
      var third = new BitSet();
      third.set(3000, 4500);
      assertEncloses(
          small.after(new BigDecimal("1e13"))[0][2],
          law(large, 0, "1e13").probability(third),
          1e-7);
    }
    assertEquals(Set.of("backward bounds"), methods);
  }

  @Test
  void whatTheGraphDecidesIsExact() {
    Model walk = line(TimeKind.DISCRETE, 400, "0.5", "0.5").move(0, 1, "0.5").move(399, 398, "0.5");
    StateLaw law = law(walk, 200, "150");
    assertEquals(Rational.ZERO, law.probability(201));
    assertEquals(Rational.ZERO, law.probability(352));
    assertEncloses(new BigDecimal("0.5").pow(150), law.probability(350), 1e-12);
    var even = new BitSet();
    IntStream.range(0, 200).forEach(half -> even.set(2 * half));
    assertEquals(Rational.ONE, law.probability(even));
  }

  @Test
  void aProbabilityNearOneKeepsItsComplement() {
    Real done = law(line(TimeKind.CONTINUOUS, 2, "1", "0"), 0, "92").probability(1);
    assertEncloses(expOfMinus(new BigDecimal(92)), Rational.ONE.minus(done), 1e-8);
  }

  @Test
  void faintMovesCostOnlyTheStatesThatTheyFeed() {
    Model model = line(TimeKind.DISCRETE, 200, "0.5", "0");
    for (int from = 0; from < 5; from++) {
      for (int to = 10; to < 200; to++) {
        model.move(from, to, "1e-400");
      }
    }
    Vector law = law(model, 0, "3").probabilities();
    assertEncloses(new BigDecimal("0.125"), law.get(3), 1e-12);
    assertEncloses(new BigDecimal("3e-400"), law.get(100), 1e-6);
  }

  @Test
  void theDoubtInATimeAndAStartIsCounted() {
    Model model = line(TimeKind.CONTINUOUS, 2, "1", "0");
    var start = new InitialLaw(new int[] {0, 1}, List.of(Rational.of(1, 3), Rational.of(2, 3)));
    Real waiting = evolution(model).after(start, Real.within(50, 1e-9)).probability(0);
    for (String time : List.of("49.999999999", "50.000000001")) {
      assertEncloses(
          expOfMinus(new BigDecimal(time)).divide(new BigDecimal(3), DIGITS), waiting, 1e-6);
    }
    assertThrows(
        Failure.class, () -> evolution(model).after(start, Real.within(50, 1e-4)).probability(0));
  }

  @Test
  void aTableOfTimesContinuesRatherThanStartsAgain() {
    TransientAnalysis evolution = evolution(line(TimeKind.DISCRETE, 5000, "0.25", "0"));
    Vector position = identity(5000, 0);
    for (int steps = 1; steps <= 500; steps++) {
      Real mean = evolution.after(InitialLaw.at(0), Real.of(steps)).expect(position);
      assertEncloses(BigDecimal.valueOf(steps * 0.25), mean, 1e-8);
    }
    assertTrue(calls < 1000, calls + " steps");
  }

  @Test
  void aCancelledQuestionLeavesTheCachesSound() {
    Model model = line(TimeKind.CONTINUOUS, 8, "1", "0.5");
    for (String time : List.of("40", "1e7")) {
      BigDecimal truth = model.after(new BigDecimal(time))[0][3];
      for (int stop = 1; stop < 60; stop += 7) {
        StateLaw law = law(model, 0, time);
        cancelAt = calls + stop;
        assertThrows(Failure.class, () -> law.probability(3));
        assertEncloses(truth, law.probability(3), 1e-9);
      }
    }
  }

  @Test
  void whatCannotBeDoneIsRefusedWithARemedy() {
    Model walk = line(TimeKind.DISCRETE, 60_000, "0.3", "0.3");
    Failure far = assertThrows(Failure.class, () -> law(walk, 30_000, "1e12").probability(30_000));
    assertTrue(far.remedy().contains("stationary"), far.remedy());
    Failure large = assertThrows(Failure.class, () -> evolution(walk).matrixAfter(Rational.ONE));
    assertTrue(large.reason().contains("memory"), large.reason());
  }
}
