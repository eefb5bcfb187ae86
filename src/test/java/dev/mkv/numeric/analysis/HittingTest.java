package dev.mkv.numeric.analysis;

import static dev.mkv.numeric.analysis.Model.assertEncloses;
import static dev.mkv.numeric.analysis.Model.real;
import static java.math.BigDecimal.ONE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class HittingTest {
  private static final BigDecimal LOG_2 = new BigDecimal("0.693147180559945309417232121458");

  /** From the first state to the last. */
  private static HittingTime hitting(Model model, int... avoided) {
    var target = new BitSet();
    target.set(model.size() - 1);
    var others = new BitSet();
    for (int state : avoided) {
      others.set(state);
    }
    return new HittingTime(
        model.chain(), InitialLaw.at(0), target, others, ComputeSettings.DEFAULT);
  }

  private static HittingTime waiting(TimeKind time, String weight) {
    return hitting(new Model(time, 2).move(0, 1, weight));
  }

  @Test
  void randomChainsAgreeWithThePowersOfTheStoppedChain() {
    var random = new SplittableRandom(3);
    for (int trial = 0; trial < 200; trial++) {
      TimeKind time = trial % 4 == 0 ? TimeKind.CONTINUOUS : TimeKind.DISCRETE;
      Model model = Model.random(random, time, trial % 3 * 5);
      int last = model.size() - 1;
      int avoided = random.nextInt(1, model.size());
      HittingTime hitting = hitting(model, avoided);
      model.stop(last).stop(avoided);
      var span = BigDecimal.valueOf(1 + random.nextLong(trial % 5 == 0 ? 1L << 40 : 12));
      BigDecimal truth = model.after(span)[0][last];
      assertEncloses(truth, hitting.within(Rational.of(span)), 1e-8);
      if (time == TimeKind.DISCRETE) {
        BigDecimal[] before = model.after(span.subtract(ONE))[0];
        BigDecimal[][] step = model.after(ONE);
        BigDecimal flow = BigDecimal.ZERO;
        for (int state = 0; state < last; state++) {
          flow = flow.add(before[state].multiply(step[state][last]));
        }
        assertEncloses(flow, hitting.at(Rational.of(span)), 1e-8);
      }
    }
  }

  @Test
  void aQuantileIsTheFirstStepThatReachesItsLevel() {
    var random = new SplittableRandom(4);
    for (int trial = 0; trial < 100; trial++) {
      Model model = Model.random(random, TimeKind.DISCRETE, 2);
      int last = model.size() - 1;
      HittingTime hitting = hitting(model);
      BigDecimal ever = model.stop(last).after(new BigDecimal("1e18"))[0][last];
      if (ever.signum() > 0) {
        var level = new BigDecimal(ever.doubleValue() * random.nextDouble());
        var steps = new BigDecimal(hitting.quantile(Rational.of(level), Rational.of(ever)).value());
        boolean exact = steps.doubleValue() < 1e9;
        assertTrue(!exact || model.after(steps)[0][last].compareTo(level) >= 0);
        assertTrue(!exact || model.after(steps.subtract(ONE))[0][last].compareTo(level) < 0);
      }
    }
  }

  @Test
  void wholeStepsHaveMassAndTimesHaveDensity() {
    HittingTime steps = waiting(TimeKind.DISCRETE, "0.5");
    assertEquals(Rational.ZERO, steps.at(real("-1")));
    assertEquals(Rational.ZERO, steps.at(real("0")));
    assertEquals(Rational.ZERO, steps.at(real("1.5")));
    assertEncloses(new BigDecimal("0.5").pow(900), steps.at(real("900")), 1e-10);
    assertEquals(Math.exp(-1), waiting(TimeKind.CONTINUOUS, "1").at(real("1")).value(), 1e-12);
    assertEquals(Rational.ONE, hitting(new Model(TimeKind.CONTINUOUS, 1), 0).at(Rational.ZERO));
    assertEquals(Rational.ONE, waiting(TimeKind.DISCRETE, "1").at(Rational.ONE));
  }

  @Test
  void aLevelThatIsMetExactlyCounts() {
    assertEquals(Real.of(1), waiting(TimeKind.DISCRETE, "0.5").quantile(real("0.5"), Rational.ONE));
    assertEquals(
        Real.of(3), waiting(TimeKind.DISCRETE, "0.5").quantile(real("0.875"), Rational.ONE));
    assertEquals(
        Real.of(2), waiting(TimeKind.DISCRETE, "0.1").quantile(real("0.19"), Rational.ONE));
    assertEquals(
        Real.of(3),
        waiting(TimeKind.DISCRETE, "0.1").quantile(real("0.190000000001"), Rational.ONE));
    Model even =
        new Model(TimeKind.DISCRETE, 3).move(0, 1, "1").move(1, 0, "0.5").move(1, 2, "0.5");
    assertEquals(Real.of(4), hitting(even).quantile(real("0.75"), Rational.ONE));
  }

  @Test
  void theTopLevelIsReachedOnlyIfNoPathCanLinger() {
    assertTrue(waiting(TimeKind.DISCRETE, "0.5").quantile(Rational.ONE, Rational.ONE).isInfinite());
    assertTrue(waiting(TimeKind.CONTINUOUS, "1").quantile(Rational.ONE, Rational.ONE).isInfinite());
    Model forked =
        new Model(TimeKind.DISCRETE, 5).move(0, 1, "0.3").move(0, 4, "0.3").move(0, 2, "0.4");
    forked.move(1, 4, "1").move(2, 3, "1").move(3, 2, "1");
    assertEquals(Real.of(2), hitting(forked).quantile(real("0.6"), real("0.6")));
    assertTrue(hitting(forked).quantile(real("0.7"), real("0.6")).isInfinite());
    assertEquals(Rational.ZERO, hitting(forked).quantile(Rational.ZERO, real("0.6")));
    Model looped =
        new Model(TimeKind.DISCRETE, 3).move(0, 1, "1").move(1, 0, "0.5").move(1, 2, "0.5");
    assertTrue(hitting(looped).quantile(Rational.ONE, Rational.ONE).isInfinite());
  }

  @Test
  void mediansOfLongAndShortWaitsAreBounded() {
    for (int order : new int[] {-12, 0, 9}) {
      Real median = waiting(TimeKind.CONTINUOUS, "1e" + order).quantile(real("0.5"), Rational.ONE);
      assertEncloses(LOG_2.scaleByPowerOfTen(-order), median, 1e-10);
    }
    Real steps = waiting(TimeKind.DISCRETE, "1e-17").quantile(real("0.5"), Rational.ONE);
    assertEncloses(new BigDecimal("69314718055994531"), steps, 1e-10);
    assertEquals(
        Real.of(693_147_181),
        waiting(TimeKind.DISCRETE, "1e-9").quantile(real("0.5"), Rational.ONE));
  }
}
