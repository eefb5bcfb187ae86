package dev.mkv.numeric.lattice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.lang.value.Lists;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Holds Green's function and what is built on it against closed forms and large finite cuts, on
 * seeded random walks. {@code -Dseeds=300} makes a long run.
 */
class LatticeWalksTest {
  private static final int SEEDS = Integer.getInteger("seeds", 5);

  /** Coarse accuracies test the bounds, as the errors that they cover are then large. */
  private static final List<Double> ACCURACIES = List.of(1e-2, 1e-5, 1e-8);

  private static void eachSeed(Consumer<SplittableRandom> check) {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        check.accept(new SplittableRandom(seed));
      } catch (AssertionError | Failure failure) {
        throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
      }
    }
  }

  private static GreenFunction.Effort effort(double accuracy) {
    return new GreenFunction.Effort(accuracy, new WorkLimit(Monitor.NONE));
  }

  private static void assertEncloses(double truth, double doubt, Real answer) {
    assertTrue(
        Math.abs(answer.value() - truth) <= answer.bound() + doubt + 1e-13 * Math.abs(truth),
        () -> answer + " misses " + truth);
  }

  private static void assertGreen(double truth, double doubt, StepLaw law, LatticePoint point) {
    Real answer = Rational.ZERO;
    var green = new GreenFunction(law);
    for (double accuracy : ACCURACIES) {
      answer = green.timeAt(point, effort(accuracy));
      assertEncloses(truth, doubt, answer);
    }
    if (answer.bound() > 1e-6 * answer.value()) {
      // An accuracy is only aimed for, and the engine then asks for more in the same way.
      answer = green.timeAt(point, effort(1e-10));
      assertEncloses(truth, doubt, answer);
    }
    assertTrue(answer.bound() <= 1e-6 * answer.value(), answer + " is too loose");
  }

  private static LatticePoint point(SplittableRandom random, int dimension, int reach) {
    return LatticePoint.of(dimension, axis -> random.nextInt(-reach, reach + 1));
  }

  /** A few steps of up to 2 along each axis. */
  private static StepLaw walk(SplittableRandom random, int dimension) {
    List<LatticePoint> steps = new ArrayList<>(List.of(LatticePoint.unit(dimension, 0)));
    for (int count = random.nextInt(1, 3 + dimension); count > 0; count--) {
      steps.add(point(random, dimension, 2));
    }
    return new StepLaw(
        dimension, steps, Lists.mapped(steps, step -> Real.of(random.nextInt(1, 9))));
  }

  /** The walk with more steps along the axes, which leave it this drift along the first. */
  private static StepLaw withDrift(StepLaw law, Real drift) {
    List<LatticePoint> steps = new ArrayList<>(law.steps());
    List<Real> rates = new ArrayList<>(law.rates());
    for (int axis = 0; axis < law.dimension(); axis++) {
      Real gap = (axis == 0 ? drift : Rational.ZERO).minus(law.moment(axis, 1));
      steps.add(LatticePoint.unit(law.dimension(), axis).times(gap.signum()));
      rates.add(gap.abs());
    }
    return new StepLaw(law.dimension(), steps, rates);
  }

  /** A walk whose drift is more than half the root mean square of its step along the first axis. */
  private static StepLaw swiftWalk(SplittableRandom random, int dimension) {
    while (true) {
      StepLaw law = walk(random, dimension);
      double drift = law.moment(0, 1).value();
      if (drift > 0.55 * Math.sqrt(law.moment(0, 2).times(law.totalRate()).value())) {
        return law;
      }
    }
  }

  /**
   * The mean time at each point before some stops, and at a stop the chance of it, step by step.
   */
  private static Map<LatticePoint, Double> followed(StepLaw law, Set<LatticePoint> stops) {
    double total = law.totalRate().value();
    Map<LatticePoint, Double> sums = new HashMap<>();
    Map<LatticePoint, Double> mass = Map.of(LatticePoint.zero(law.dimension()), 1.0);
    while (!mass.isEmpty()) {
      Map<LatticePoint, Double> next = new HashMap<>();
      mass.forEach(
          (point, chance) -> {
            sums.merge(point, stops.contains(point) ? chance : chance / total, Double::sum);
            // Mass that is far downstream, or next to none, is cut off.
            if (!stops.contains(point) && chance > 1e-15 && point.get(0) < 36) {
              for (LatticePoint step : law.steps()) {
                next.merge(point.plus(step), chance * law.rate(step).value() / total, Double::sum);
              }
            }
          });
      mass = next;
    }
    return sums;
  }

  @Test
  void aWalkWithADriftAgreesWithItsFirstSteps() {
    eachSeed(
        random -> {
          StepLaw law = swiftWalk(random, random.nextInt(1, 3));
          Map<LatticePoint, Double> times = followed(law, Set.of());
          for (int k = 0; k < 5; k++) {
            LatticePoint point = point(random, law.dimension(), 3);
            double truth = times.getOrDefault(point, 0.0);
            assertGreen(truth, 1e-10, law, point);
            assertTrue(truth == 0 || law.stepSet().access(point) == StepSet.Access.POSSIBLE);
          }
        });
  }

  @Test
  void theFirstStopAgreesWithTheFirstSteps() {
    eachSeed(
        random -> {
          StepLaw law = swiftWalk(random, random.nextInt(1, 3));
          LatticePoint origin = LatticePoint.zero(law.dimension());
          Set<LatticePoint> stops = new HashSet<>();
          IntStream.range(0, 6).forEach(k -> stops.add(point(random, law.dimension(), 4)));
          stops.remove(origin);
          Map<LatticePoint, Double> sums = followed(law, stops);
          var hit = new FirstHit(new GreenFunction(law), origin, stops);
          for (LatticePoint stop : stops) {
            assertEncloses(
                sums.getOrDefault(stop, 0.0), 1e-10, hit.chance(Set.of(stop), effort(1e-8)));
          }
          Real atOrigin = hit.total(Map.of(origin, Rational.ONE), effort(1e-8));
          assertEncloses(sums.getOrDefault(origin, 0.0), 1e-10, atOrigin);
          assertTrue(atOrigin.bound() < 1e-5 * atOrigin.value());
        });
  }

  /**
   * On the square lattice, the time at the start is an elliptic integral, however slight the drift.
   */
  @Test
  void aNearlyNullWalkAgreesWithAnArithmeticGeometricMean() {
    eachSeed(
        random -> {
          double tilt = Math.scalb(1.0, -random.nextInt(3, 40));
          double across = random.nextInt(1, 30) / 8.0;
          long shear = random.nextInt(-3, 4);
          List<LatticePoint> steps =
              List.of(
                  LatticePoint.of(2, shear),
                  LatticePoint.of(-2, -shear),
                  LatticePoint.of(1, 7),
                  LatticePoint.of(-1, -7));
          List<Real> rates =
              Lists.mapped(List.of(1 + tilt, 1 - tilt, across, across), rate -> Rational.of(rate));
          double along = 2 * Math.sqrt(1 - tilt * tilt);
          double lost = 4 * tilt * tilt / (2 + along);
          double a = Math.sqrt((lost + 4 * across) * (lost + 2 * along));
          double b = Math.sqrt(lost * (lost + 2 * along + 4 * across));
          for (int k = 0; k < 20; k++) {
            double mean = (a + b) / 2;
            b = Math.sqrt(a * b);
            a = mean;
          }
          assertGreen(1 / a, 0, new StepLaw(2, steps, rates), LatticePoint.zero(2));
        });
  }

  /** The values are Watson's, in the closed forms of Watson and of Glasser and Zucker. */
  @Test
  void theCubicLatticesGiveWatsonsIntegrals() {
    double[] watson = {1.516386059151978, 1.344661183165145, 1.393203929685677};
    for (int moved = 1; moved <= 3; moved++) {
      List<LatticePoint> steps = new ArrayList<>();
      for (int code = 0; code < 27; code++) {
        LatticePoint step = LatticePoint.of(code % 3 - 1L, code / 3 % 3 - 1L, code / 9 - 1L);
        if (step.length() == moved) {
          steps.add(step);
        }
      }
      List<Real> rates = Lists.mapped(steps, step -> Rational.of(1, steps.size()));
      assertGreen(watson[moved - 1], 0, new StepLaw(3, steps, rates), LatticePoint.zero(3));
    }
  }

  /** The flow into a point is that out of it, less 1 at the start. */
  @Test
  void theKernelOfAWalkWithLittleOrNoDriftIsHarmonic() {
    eachSeed(
        random -> {
          int dimension = random.nextInt(1, 4);
          Real drift =
              random.nextBoolean() ? Rational.ZERO : Rational.of(1, 1L << random.nextInt(20));
          StepLaw full = withDrift(walk(random, dimension), drift);
          var green = new GreenFunction(full);
          StepLaw law = green.reduced().law;
          LatticePoint point = point(random, law.dimension(), 1);
          for (double accuracy : List.of(1e-2, 1e-7)) {
            Real here = green.kernel(point, effort(accuracy));
            Real balance = Real.of(point.isZero() ? 1 : 0);
            for (LatticePoint step : law.steps()) {
              Real before = green.kernel(point.minus(step), effort(accuracy));
              balance = balance.plus(law.rate(step).times(before.minus(here)));
            }
            assertEncloses(0, 0, balance);
            assertTrue(
                balance.bound()
                    <= 100 * accuracy * (1 + law.totalRate().value() * Math.abs(here.value())));
          }
        });
  }

  /** Reflecting ends far away change the chances by next to nothing, as the walk forgets them. */
  @Test
  void aFairWalkOnALineAgreesWithALongSegment() {
    eachSeed(
        random -> {
          StepLaw law = withDrift(walk(random, 1), Rational.ZERO);
          int target = random.nextInt(1, 6);
          int avoided = -random.nextInt(1, 6);
          int half = 60;
          double[][] rows = new double[2 * half + 1][2 * half + 2];
          for (int place = -half; place <= half; place++) {
            double[] row = rows[place + half];
            boolean stop = place == target || place == avoided;
            row[place + half] = stop ? 1 : law.totalRate().value();
            row[2 * half + 1] = place == target ? 1 : 0;
            for (LatticePoint step : stop ? List.<LatticePoint>of() : law.steps()) {
              int next = Math.max(-half, Math.min(half, place + (int) step.get(0)));
              row[next + half] -= law.rate(step).value();
            }
          }
          Set<LatticePoint> stops = Set.of(LatticePoint.of(target), LatticePoint.of(avoided));
          Real chance =
              new FirstHit(new GreenFunction(law), LatticePoint.zero(1), stops)
                  .chance(Set.of(LatticePoint.of(target)), effort(1e-8));
          assertEncloses(GaussJordan.solve(rows)[half], 1e-8, chance);
          assertTrue(chance.bound() < 1e-6);
        });
  }

  @Test
  void accessAndPeriodAgreeWithASearch() {
    eachSeed(
        random -> {
          StepLaw law = walk(random, 2);
          LatticePoint origin = LatticePoint.zero(2);
          Set<LatticePoint> reached = new HashSet<>(List.of(origin));
          Set<LatticePoint> now = Set.of(origin);
          long period = 0;
          for (int time = 1; time <= 100; time++) {
            Set<LatticePoint> next = new HashSet<>();
            now.forEach(point -> law.steps().forEach(step -> next.add(point.plus(step))));
            next.removeIf(point -> point.length() > 14);
            period = next.contains(origin) ? Rational.gcd(period, time) : period;
            reached.addAll(next);
            now = next;
          }
          assertEquals(period, law.stepSet().period());
          for (int k = 0; k < 25; k++) {
            LatticePoint point = LatticePoint.of(k % 5 - 2L, k / 5 - 2L);
            assertEquals(
                reached.contains(point) ? StepSet.Access.POSSIBLE : StepSet.Access.IMPOSSIBLE,
                law.stepSet().access(point));
          }
        });
  }
}
