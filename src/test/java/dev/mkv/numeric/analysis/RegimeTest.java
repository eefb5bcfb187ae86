package dev.mkv.numeric.analysis;

import static dev.mkv.numeric.analysis.Oracle.assertCovers;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Returns, stays, visits and the stationary regime, against the {@link Oracle} and each other. */
class RegimeTest {
  private static final int CHAINS = Integer.getInteger("chains", 30);
  private static final MathContext DIGITS = new MathContext(300);

  @Test
  void irreducibleChainsAgreeWithTheOracleHoweverIllConditioned() {
    for (int seed = 0; seed < CHAINS; seed++) {
      var random = new SplittableRandom(seed);
      int size = random.nextInt(2, 8);
      int decades = seed % 3 * 14;
      Sample sample = Sample.random(random, size, decades);
      for (int state = 0; state < size; state++) {
        sample.move(state, (state + 1) % size, 0.03 * Math.pow(10, -random.nextInt(decades + 1)));
      }
      var trial = new Trial(sample, "seed " + seed);
      trial.checkKemenyAndFundamental();
      trial.checkReturnsAndStays(random.nextInt(size), random.nextInt(size));
      trial.checkFluctuations(random.ints(size, -9, 10).asDoubleStream().toArray());
    }
  }

  @Test
  void visitsAddUpToTheTimeToAbsorption() {
    for (int seed = 0; seed < CHAINS; seed++) {
      Sample sample = Sample.random(new SplittableRandom(seed), 9, seed % 3 * 14).absorbing(8);
      ChainAnalysis analysis = analysis(sample);
      Real total = Rational.ZERO;
      for (int state : analysis.structure().transientStates()) {
        total = total.plus(analysis.visits(InitialLaw.at(0)).to(state));
      }
      assertCovers(new Oracle(sample).mean(analysis.structure().recurrent())[0], total, "visits");
    }
  }

  /** The steepest grid needs wide numbers, and the line has no fronts. */
  @Test
  void kemenyOnSparseChainsIsTheMeanPassageTimeFromAnyStart() {
    var random = new SplittableRandom(1);
    for (double up : new double[] {1, 1e-3, 1e-16}) {
      for (int width : new int[] {1, 9}) {
        ChainAnalysis analysis = analysis(grid(random, width, 10, up));
        InitialLaw start = InitialLaw.at(random.nextInt(10 * width));
        Real mean = Rational.ZERO;
        for (int state = 0; state < 10 * width; state++) {
          Real time = analysis.passage(start, Sample.set(state)).mean();
          mean = mean.plus(time.times(analysis.stationary().probability(state)));
        }
        assertEquals(1, analysis.regime().kemeny().dividedBy(mean).value(), 1e-10);
      }
    }
  }

  @Test
  void conductancesAreReversibleUntilOneCycleIsTilted() {
    var random = new SplittableRandom(2);
    double[] mass = random.doubles(50, -60, 0).map(Math::exp).toArray();
    var sample = new Sample(TimeKind.CONTINUOUS, mass.length);
    for (int i = 0; i < mass.length; i++) {
      for (int j : new int[] {(i + 1) % mass.length, random.nextInt(mass.length)}) {
        double conductance = random.nextDouble();
        sample.move(i, j, conductance / mass[i]).move(j, i, conductance / mass[j]);
      }
    }
    assertTrue(analysis(sample).balancedInDetail());
    assertFalse(analysis(sample.move(0, 1, 1e-10 / mass[0])).balancedInDetail());
  }

  private static Sample grid(SplittableRandom random, int width, int height, double up) {
    var grid = new Sample(TimeKind.CONTINUOUS, width * height);
    for (int state = 0; state < grid.size(); state++) {
      for (int next : new int[] {(state + 1) % width == 0 ? state : state + 1, state + width}) {
        if (next < grid.size()) {
          grid.move(state, next, up * random.nextDouble(0.5, 2));
          grid.move(next, state, random.nextDouble(0.5, 2));
        }
      }
    }
    return grid;
  }

  private static ChainAnalysis analysis(Sample sample) {
    return new ChainAnalysis(sample.chain(), ComputeSettings.DEFAULT, new PlanCache());
  }

  /** An irreducible chain, whose truths all follow from its mean passage times. */
  private static final class Trial {
    private final Sample sample;
    private final String name;
    private final ChainAnalysis analysis;
    private final boolean discrete;
    private final BigDecimal[] law;

    /** By target, and then by start. */
    private final BigDecimal[][] timeTo;

    Trial(Sample sample, String name) {
      this.sample = sample;
      this.name = name;
      analysis = analysis(sample);
      discrete = sample.time == TimeKind.DISCRETE;
      var oracle = new Oracle(sample);
      law = new BigDecimal[sample.size()];
      timeTo = new BigDecimal[sample.size()][];
      Arrays.setAll(law, state -> oracle.longRun(state)[0]);
      Arrays.setAll(timeTo, state -> oracle.mean(Sample.set(state)));
    }

    private BigDecimal sum(IntFunction<BigDecimal> term) {
      return IntStream.range(0, law.length).mapToObj(term).reduce(ZERO, BigDecimal::add);
    }

    private BigDecimal mean(IntFunction<BigDecimal> function) {
      return sum(state -> law[state].multiply(function.apply(state), DIGITS));
    }

    private BigDecimal fundamental(int from, int to) {
      return law[to].multiply(ONE.add(mean(i -> timeTo[to][i])).subtract(timeTo[to][from]), DIGITS);
    }

    void checkKemenyAndFundamental() {
      for (int i = 0; i < law.length; i++) {
        int from = i;
        assertCovers(mean(to -> timeTo[to][from]), analysis.regime().kemeny(), name);
        for (int to = 0; to < law.length; to++) {
          assertCovers(fundamental(from, to), analysis.regime().fundamental(from, to), name);
        }
      }
    }

    /** Kac's formula, and a mean stay as the set's probability over the flow out of it. */
    void checkReturnsAndStays(int base, int other) {
      BigDecimal rate = discrete ? law[base] : law[base].multiply(sum(j -> sample.weight(base, j)));
      var alone = new Sojourns(analysis, Sample.set(base));
      assertCovers(ONE.divide(rate, DIGITS), alone.returnLaw(alone.typical()).mean(), name);
      assertCovers(
          law[other].divide(rate, DIGITS),
          ExpectedVisits.between(analysis, base).apply(other),
          name);
      BitSet set = Sample.set(base, other);
      var spells = new Sojourns(analysis, set);
      BigDecimal mass = mean(i -> set.get(i) ? ONE : ZERO);
      BigDecimal flow = mean(i -> sum(j -> set.get(i) && !set.get(j) ? sample.weight(i, j) : ZERO));
      if (discrete) {
        assertCovers(ONE.divide(mass, DIGITS), spells.returnLaw(spells.typical()).mean(), name);
      }
      if (flow.signum() > 0) {
        BitSet outside = BitSets.complement(set, analysis.chain().size());
        TimeLaw stay = analysis.passage(spells.entrance(), outside);
        assertCovers(mass.divide(flow, DIGITS), stay.mean(), name);
      }
    }

    void checkFluctuations(double[] values) {
      BigDecimal average = mean(i -> new BigDecimal(values[i]));
      IntFunction<BigDecimal> f = i -> new BigDecimal(values[i]).subtract(average);
      BigDecimal variance = mean(i -> f.apply(i).pow(2));
      BigDecimal half =
          mean(i -> f.apply(i).multiply(sum(j -> fundamental(i, j).multiply(f.apply(j)))));
      var function = new Vector(values, 0);
      assertCovers(
          half.add(half).subtract(discrete ? variance : ZERO),
          analysis.regime().asymptoticVariance(function),
          name);
      if (discrete && Arrays.stream(values).distinct().count() > 1) {
        IntFunction<BigDecimal> drift =
            i -> sum(j -> sample.weight(i, j).multiply(f.apply(j).subtract(f.apply(i))));
        assertCovers(
            ONE.add(mean(i -> f.apply(i).multiply(drift.apply(i))).divide(variance, DIGITS)),
            analysis.regime().autocorrelation(function).after(Rational.ONE),
            name);
      }
    }
  }
}
