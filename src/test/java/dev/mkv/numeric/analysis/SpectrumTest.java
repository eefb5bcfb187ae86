package dev.mkv.numeric.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.PlanCache;
import dev.mkv.numeric.solve.spectral.Eigenvalue;
import dev.mkv.numeric.solve.spectral.Eigenvector;
import dev.mkv.numeric.solve.spectral.ExactMatrix;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class SpectrumTest {
  private static final int PLACES = 70;

  /** Weights that are not exact, so that only the rounded methods are in use. */
  private static final ExactMatrix.Entries INEXACT = (row, column) -> Real.within(0, 1);

  /** The rounding in a closed form. */
  private static final double SLACK = 2e-15;

  private static ChainAnalysis analysis(Sample sample) {
    return new ChainAnalysis(sample.chain(), ComputeSettings.DEFAULT, new PlanCache());
  }

  private static Spectrum spectrum(Sample sample) {
    return new Spectrum(analysis(sample), INEXACT);
  }

  /** Each of the true eigenvalues, given as {re, im}, lies in a disc of its own. */
  private static void assertSpectrum(Sample sample, IntFunction<double[]> truth) {
    List<Eigenvalue> discs = new ArrayList<>(spectrum(sample).eigenvalues());
    assertEquals(sample.size(), discs.size());
    for (int k = 0; k < sample.size(); k++) {
      double[] z = truth.apply(k);
      int found = 0;
      while (found < discs.size()
          && Math.hypot(discs.get(found).re() - z[0], discs.get(found).im() - z[1])
              > discs.get(found).radius() + SLACK) {
        found++;
      }
      assertTrue(found < discs.size(), () -> Arrays.toString(z) + " is not in " + discs);
      discs.remove(found);
    }
  }

  private static void assertNear(double truth, Real answer) {
    assertEquals(truth, answer.value(), answer.bound() + SLACK);
    assertTrue(answer.bound() < 1e-7, answer::toString);
  }

  private static Sample cycle(int size, double forward, double back) {
    var cycle = new Sample(TimeKind.DISCRETE, size);
    for (int i = 0; i < size; i++) {
      cycle.move(i, (i + 1) % size, forward).move((i + 1) % size, i, back);
    }
    return cycle;
  }

  @Test
  void cyclesHaveTheirFourierCoefficients() {
    var random = new SplittableRandom(1);
    for (int trial = 0; trial < 30; trial++) {
      int size = random.nextInt(3, 40);
      double forward = random.nextInt(1, 32) / 64.0;
      double back =
          trial % 3 == 0 ? forward : trial % 3 == 1 ? 1 - forward : random.nextInt(1, 32) / 64.0;
      assertSpectrum(
          cycle(size, forward, back),
          k -> {
            double angle = 2 * Math.PI * k / size;
            return new double[] {
              1 + (forward + back) * (Math.cos(angle) - 1), (forward - back) * Math.sin(angle)
            };
          });
    }
  }

  @Test
  void theEhrenfestUrnIsEvenlySpacedThoughItsLawSpansMoreThanADouble() {
    int balls = 2048;
    var urn = new Sample(TimeKind.DISCRETE, balls + 1);
    for (int i = 0; i < balls; i++) {
      urn.move(i, i + 1, (balls - i) / (double) balls).move(i + 1, i, (i + 1.0) / balls);
    }
    assertSpectrum(urn, k -> new double[] {1 - 2.0 * k / balls, 0});
  }

  @Test
  void aPathWithADriftIsSymmetrisedInAnyOrder() {
    int size = 90;
    double up = 0x1p-30;
    int[] label = new int[size];
    Arrays.setAll(label, i -> 7 * i % size);
    Sample line = Sample.line(TimeKind.CONTINUOUS, size - 1, up, 1);
    for (Sample sample : List.of(line, line.relabelled(label))) {
      assertSpectrum(
          sample,
          k ->
              new double[] {
                k == 0 ? 0 : 2 * Math.sqrt(up) * Math.cos(Math.PI * k / size) - 1 - up, 0
              });
    }
  }

  @Test
  void theSecondModulusOfLargeChains() {
    assertNear(
        0.5 + 0.5 * Math.cos(Math.PI / 20_000),
        spectrum(Sample.line(TimeKind.DISCRETE, 19_999, 0.25, 0.25)).secondModulus());
    // The lowest eigenvalue leads on an odd cycle.
    assertNear(Math.cos(Math.PI / 401), spectrum(cycle(401, 0.5, 0.5)).secondModulus());
    var cube = new Sample(TimeKind.DISCRETE, 1 << 11);
    for (int state = 0; state < cube.size(); state++) {
      for (int bit = 0; bit < 11; bit++) {
        cube.move(state, state ^ (1 << bit), (state >> bit & 1) == 0 ? 1.0 / 128 : 5.0 / 128);
      }
    }
    assertNear(1 - 6.0 / 128, spectrum(cube).secondModulus());
  }

  @Test
  void aLargeTransientClassLeadsWithItsPerronRoot() {
    int size = 1500;
    var leaky = new Sample(TimeKind.DISCRETE, size + 1);
    for (int i = 0; i < size; i++) {
      leaky.move(i, (i + 1) % size, 0.5).move(i, 7 * i % size, 0.25).move(i, size, 0.125);
    }
    assertNear(0.875, spectrum(leaky).secondModulus());
  }

  @Test
  void aJordanBlockOfTwoKeepsTheTolerance() {
    // The generator of this cycle has the polynomial z (z + 3)^2.
    var sample = new Sample(TimeKind.CONTINUOUS, 3).move(0, 1, 1).move(1, 2, 1).move(2, 0, 4);
    assertSpectrum(sample, k -> new double[] {k == 0 ? 0 : -3, 0});
  }

  /** The characteristic polynomial is exact, and Newton's method finds its roots to 40 places. */
  @Test
  void randomChainsHoldTheRootsOfTheirPolynomials() {
    var random = new SplittableRandom(2);
    for (int trial = 0; trial < 80; trial++) {
      Sample sample = Sample.random(random, random.nextInt(2, 10), 2);
      double[][] matrix = doubles(matrix(sample));
      BigDecimal[] polynomial = polynomial(matrix(sample));
      Spectrum spectrum = spectrum(sample);
      List<Eigenvalue> values = spectrum.eigenvalues();
      for (int k = 0; k < values.size(); k++) {
        Eigenvalue value = values.get(k);
        if (Eigenvector.isAlone(values, k, value)) {
          assertTrue(distanceToRoot(polynomial, value) <= value.radius() + 1e-40, value::toString);
          assertEigenvector(matrix, value, spectrum.vector(k, false), false);
          assertEigenvector(matrix, value, spectrum.vector(k, true), true);
        }
      }
      if (sample.time == TimeKind.DISCRETE) {
        Real second = spectrum.secondModulus();
        assertEquals(values.get(1).size(), second.value(), second.bound() + 1e-9);
      }
    }
  }

  private static void assertEigenvector(
      double[][] matrix, Eigenvalue value, Eigenvector vector, boolean left) {
    double[] re = vector.re().values();
    double[] im = vector.im().values();
    double length = 0;
    for (int i = 0; i < re.length; i++) {
      double restRe = value.im() * im[i] - value.re() * re[i];
      double restIm = -value.im() * re[i] - value.re() * im[i];
      for (int j = 0; j < re.length; j++) {
        double entry = left ? matrix[j][i] : matrix[i][j];
        restRe += entry * re[j];
        restIm += entry * im[j];
      }
      assertEquals(0, Math.hypot(restRe, restIm), 1e-9);
      length += Math.hypot(re[i], im[i]);
    }
    assertTrue(length > 0.999);
  }

  private static BigDecimal[][] matrix(Sample sample) {
    var matrix = new BigDecimal[sample.size()][sample.size()];
    for (int i = 0; i < matrix.length; i++) {
      BigDecimal own = sample.time == TimeKind.DISCRETE ? BigDecimal.ONE : BigDecimal.ZERO;
      for (int j = 0; j < matrix.length; j++) {
        matrix[i][j] = sample.weight(i, j);
        own = own.subtract(matrix[i][j]);
      }
      matrix[i][i] = own;
    }
    return matrix;
  }

  /** The coefficients from the highest, by Faddeev and LeVerrier. */
  private static BigDecimal[] polynomial(BigDecimal[][] matrix) {
    int size = matrix.length;
    var coefficients = new BigDecimal[size + 1];
    coefficients[0] = BigDecimal.ONE;
    var power = new BigDecimal[size][size];
    Arrays.stream(power).forEach(row -> Arrays.fill(row, BigDecimal.ZERO));
    for (int k = 1; k <= size; k++) {
      var next = new BigDecimal[size][size];
      BigDecimal trace = BigDecimal.ZERO;
      for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
          next[i][j] = matrix[i][j].multiply(coefficients[k - 1]);
          for (int m = 0; m < size; m++) {
            next[i][j] = rounded(next[i][j].add(matrix[i][m].multiply(power[m][j])));
          }
        }
        trace = trace.add(next[i][i]);
      }
      power = next;
      coefficients[k] = trace.divide(BigDecimal.valueOf(-k), PLACES, RoundingMode.HALF_EVEN);
    }
    return coefficients;
  }

  private static double distanceToRoot(BigDecimal[] polynomial, Eigenvalue guess) {
    BigDecimal[] start = {new BigDecimal(guess.re()), new BigDecimal(guess.im())};
    BigDecimal[] z = start.clone();
    for (int step = 0; step < 3; step++) {
      BigDecimal[] value = {BigDecimal.ZERO, BigDecimal.ZERO};
      BigDecimal[] slope = value;
      for (BigDecimal coefficient : polynomial) {
        slope = multiplyAdd(slope, z, value);
        value = multiplyAdd(value, z, coefficient, BigDecimal.ZERO);
      }
      BigDecimal square = slope[0].pow(2).add(slope[1].pow(2));
      BigDecimal[] inverse = {
        slope[0].negate().divide(square, PLACES, RoundingMode.HALF_EVEN),
        slope[1].divide(square, PLACES, RoundingMode.HALF_EVEN)
      };
      z = multiplyAdd(value, inverse, z);
    }
    return Math.hypot(z[0].subtract(start[0]).doubleValue(), z[1].subtract(start[1]).doubleValue());
  }

  private static BigDecimal rounded(BigDecimal x) {
    return x.setScale(PLACES, RoundingMode.HALF_EVEN);
  }

  private static BigDecimal[] multiplyAdd(BigDecimal[] a, BigDecimal[] b, BigDecimal... c) {
    return new BigDecimal[] {
      rounded(a[0].multiply(b[0]).subtract(a[1].multiply(b[1])).add(c[0])),
      rounded(a[0].multiply(b[1]).add(a[1].multiply(b[0])).add(c[1]))
    };
  }

  /** The law of a lazy walk from the end of a line is a sum of cosines. */
  @Test
  void aLongLineMixesWhenItsCosinesSay() {
    int size = 700;
    var sample = new Sample(TimeKind.DISCRETE, size);
    for (int i = 1; i < size; i++) {
      sample.move(i - 1, i, 0.25);
      sample.move(i, i - 1, 0.25);
    }
    Real time = new MixingTime(analysis(sample), INEXACT, Rational.of(0.25)).worst();
    assertEquals(0, time.bound());
    assertTrue(distanceOnLine(size, time.value()) < 0.25);
    assertTrue(distanceOnLine(size, time.value() - 1) > 0.25);
  }

  private static double distanceOnLine(int size, double steps) {
    double distance = 0;
    for (int state = 0; state < size; state++) {
      double excess = 0;
      for (int mode = 1; mode < 20; mode++) {
        double angle = Math.PI * mode / size;
        excess += Math.pow(Math.cos(angle / 2), 2 * steps + 1) * Math.cos(angle * (state + 0.5));
      }
      distance += Math.abs(excess) / size;
    }
    return distance;
  }

  @Test
  void mixingAgreesWithPlainSteppingFromEveryStart() {
    var random = new SplittableRandom(3);
    for (int trial = 0; trial < 25; trial++) {
      int size = random.nextInt(3, 25);
      var sample = new Sample(TimeKind.DISCRETE, size);
      for (int i = 0; i < size; i++) {
        sample.move(i, (i + 1) % size, random.nextDouble(0.05, 0.5));
        sample.move(i, random.nextInt(size), random.nextDouble(0.001, 0.4) / (1 + trial));
      }
      double level = Math.pow(10, -random.nextDouble(0.3, 5));
      double[][] matrix = doubles(matrix(sample));
      double[] stationary = analysis(sample).stationary().probabilities().values();
      var mixing = new MixingTime(analysis(sample), INEXACT, Rational.of(level));
      long worst = 0;
      for (int start = 0; start < size; start++) {
        long steps = stepsToMix(matrix, start, stationary, level);
        worst = Math.max(worst, steps);
        assertEquals(Real.of(steps), mixing.from(InitialLaw.at(start)));
      }
      assertEquals(Real.of(worst), mixing.worst());
    }
  }

  private static double[][] doubles(BigDecimal[][] exact) {
    return Arrays.stream(exact)
        .map(row -> Arrays.stream(row).mapToDouble(BigDecimal::doubleValue).toArray())
        .toArray(double[][]::new);
  }

  private static long stepsToMix(double[][] matrix, int start, double[] stationary, double level) {
    double[] law = new double[matrix.length];
    law[start] = 1;
    for (long steps = 0; ; steps++) {
      double[] next = new double[law.length];
      double distance = 0;
      for (int i = 0; i < law.length; i++) {
        distance += Math.abs(law[i] - stationary[i]) / 2;
        for (int j = 0; j < law.length; j++) {
          next[j] += law[i] * matrix[i][j];
        }
      }
      if (distance <= level) {
        return steps;
      }
      law = next;
    }
  }
}
