package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.junit.jupiter.api.Test;

/**
 * Drifts and generating functions of random chains, against sums in doubles over large finite
 * parts. For a long run, pass {@code -Ddrift.trials=300}.
 */
class DriftTest {
  private static final int TRIALS = Integer.getInteger("drift.trials", 4);

  /**
   * A move of a walk in the quadrant, whose rate is {@code rate + perX * x}. It stops at the walls.
   */
  private record Move(int dx, int dy, int rate, int perX) {
    String text() {
      return "(max(x + %d, 0), max(y + %d, 0)) : %d + %d * x".formatted(dx, dy, rate, perX);
    }
  }

  private record Height(String text, DoubleBinaryOperator at) {}

  private static Height height(SplittableRandom random) {
    int a = random.nextInt(1, 4);
    int b = random.nextInt(-2, 3);
    int c = random.nextInt(1, 4);
    return switch (random.nextInt(4)) {
      case 0 ->
          new Height(
              "%d * x^2 + %d * x * y + %d * y^2".formatted(a, b, c),
              (x, y) -> a * x * x + b * x * y + c * y * y);
      case 1 ->
          new Height(
              "%d * 1.125^x + %d * 1.0625^y".formatted(a, c),
              (x, y) -> a * Math.pow(1.125, x) + c * Math.pow(1.0625, y));
      case 2 ->
          new Height(
              "max(%d * x, %d * y)^2".formatted(a, c),
              (x, y) -> Math.pow(Math.max(a * x, c * y), 2));
      default ->
          new Height(
              "%d * x + %d * y + %d * min(x, y)".formatted(a, c, b),
              (x, y) -> a * x + c * y + b * Math.min(x, y));
    };
  }

  @Test
  void exceptionsInTheQuadrantAreThoseOfALargeSquare() {
    var random = new SplittableRandom(71);
    int proofs = 0;
    for (int trial = 0; trial < 3 * TRIALS; trial++) {
      List<Move> moves = new ArrayList<>();
      moves.add(new Move(-1, random.nextInt(2), random.nextInt(3, 9), random.nextInt(4) / 3));
      moves.add(new Move(0, -1, random.nextInt(5, 12), 0));
      moves.add(new Move(random.nextInt(1, 3), random.nextInt(-1, 2), random.nextInt(1, 3), 0));
      moves.add(new Move(random.nextInt(-2, 2), random.nextInt(-2, 2), random.nextInt(3), 0));
      Height height = height(random);
      String script =
          "continuous chain C { states x in 0..inf, y in 0..inf; when true -> "
              + String.join(", ", moves.stream().map(Move::text).toList())
              + " }\nlet f = foster("
              + height.text
              + ")";
      Session session = declare(script);
      DoubleBinaryOperator drift =
          (x, y) ->
              moves.stream()
                  .mapToDouble(
                      move ->
                          (move.rate + move.perX * x)
                              * (height.at.applyAsDouble(
                                      Math.max(x + move.dx, 0), Math.max(y + move.dy, 0))
                                  - height.at.applyAsDouble(x, y)))
                  .sum();
      if (value(session, "f.proved").asBoolean()) {
        proofs++;
        assertExceptions(
            value(
                session, "[1000000 * e[0] + e[1] for e in f.exceptions if max(e[0], e[1]) < 150]"),
            drift,
            script);
        for (int k = 0; k <= 4000; k++) {
          assertTrue(drift.applyAsDouble(k, 4000) < 0 && drift.applyAsDouble(4000, k) < 0, script);
          assertTrue(
              Math.min(height.at.applyAsDouble(k, 4000), height.at.applyAsDouble(4000, k)) > -100,
              script);
        }
      } else {
        assertTrue(
            IntStream.rangeClosed(0, 2520)
                .anyMatch(
                    k ->
                        drift.applyAsDouble(k, 2520) >= 0
                            || drift.applyAsDouble(2520, k) >= 0
                            || height.at.applyAsDouble(k, 2520) < -100),
            script);
      }
    }
    assertTrue(proofs >= TRIALS / 2, proofs + " proofs");
  }

  private static void assertExceptions(Result listed, DoubleBinaryOperator drift, String script) {
    Set<Long> exceptions = listed.asList().stream().map(Result::asLong).collect(Collectors.toSet());
    for (int x = 0; x < 150; x++) {
      for (int y = 0; y < 150; y++) {
        double truth = drift.applyAsDouble(x, y);
        if (truth == 0 || Math.abs(truth) > 1e-9) {
          assertEquals(truth >= 0, exceptions.contains(1_000_000L * x + y), script);
        }
      }
    }
  }

  @Test
  void lindleysRecursionIsProvedExactlyWhenItsDriftFalls() {
    var random = new SplittableRandom(72);
    for (int trial = 0; trial < TRIALS / 2; trial++) {
      double mean = random.nextInt(5, 22) / 10.0;
      double success = random.nextInt(30, 45) / 100.0;
      boolean square = random.nextBoolean();
      DoubleUnaryOperator height = x -> square ? x * x : Math.pow(1.125, x);
      String script =
          "chain C { states x in 0..inf; x -> max(x + u - s, 0) for u ~ poisson("
              + mean
              + ") for s ~ geometric("
              + success
              + ") }\nlet f = foster("
              + (square ? "x^2" : "1.125^x")
              + ")";
      Session session = declare(script);
      IntPredicate rises = x -> lindleyMean(mean, success, height, x) >= height.applyAsDouble(x);
      if (rises.test(3000)) {
        assertFalse(value(session, "f.proved").asBoolean(), script);
      } else {
        assertEquals(
            IntStream.range(0, 80).filter(rises).mapToObj(x -> (long) x).toList(),
            value(session, "[x for x in f.exceptions if x < 80]").asList().stream()
                .map(Result::asLong)
                .toList(),
            script);
      }
    }
  }

  private static double lindleyMean(
      double mean, double success, DoubleUnaryOperator height, int x) {
    double sum = 0;
    double arrivals = Math.exp(-mean);
    for (int u = 0; u < 30; u++) {
      double service = success;
      for (int s = 0; s < 120; s++) {
        sum += arrivals * service * height.applyAsDouble(Math.max(x + u - s, 0));
        service *= 1 - success;
      }
      arrivals *= mean / (u + 1);
    }
    return sum;
  }

  @Test
  void generatingFunctionsAreTheSumsOfTheirSeries() {
    var random = new SplittableRandom(73);
    for (int trial = 0; trial < TRIALS; trial++) {
      int top = trial % 2 == 0 ? random.nextInt(3, 9) : 400;
      double[] steps = {
        random.nextInt(10, 30) / 100.0,
        random.nextInt(20, 40) / 100.0,
        0,
        random.nextInt(5, 15) / 100.0,
        random.nextInt(8) / 100.0
      };
      steps[2] = 1 - Arrays.stream(steps).sum();
      String end = top == 400 ? "inf" : Integer.toString(top);
      String script =
          "chain C { states n in 0..%s; n -> max(n - 2, 0) : %s, max(n - 1, 0) : %s, %s : %s, %s : %s, n : rest }"
              .formatted(
                  end,
                  steps[0],
                  steps[1],
                  top == 400 ? "n + 1" : "min(n + 1, " + top + ")",
                  steps[3],
                  top == 400 ? "n + 2" : "min(n + 2, " + top + ")",
                  steps[4]);
      Session session = declare(script);
      for (double s : new double[] {-1.02, -0.7, 1.01, 1.05, 2.5}) {
        double[] series = series(steps, top, s);
        if (series[1] < 1e-13) {
          Result answer = value(session, "pgf(passage from 3 to 0, " + s + ")");
          assertEquals(series[0], answer.asDouble(), answer.bound() + 1e-11, script + " at " + s);
        } else if (series[1] > 1e30 && s > 0) {
          assertEquals(
              Double.POSITIVE_INFINITY,
              value(session, "pgf(passage from 3 to 0, " + s + ")").asDouble(),
              script);
        }
      }
    }
  }

  /**
   * A partial sum of the series for the passage from 3 to 0, and the size of the tilted mass that
   * is still on its way.
   */
  private static double[] series(double[] steps, int top, double s) {
    double[] mass = new double[top + 1];
    mass[3] = 1;
    double sum = 0;
    double left = 1;
    for (int time = 0; time < 3000 && left > 1e-20 && left < 1e40; time++) {
      double[] next = new double[top + 1];
      for (int n = 1; n <= top; n++) {
        for (int k = 0; k < steps.length; k++) {
          next[Math.max(0, Math.min(top, n + k - 2))] += s * steps[k] * mass[n];
        }
      }
      sum += next[0];
      next[0] = 0;
      mass = next;
      left = Math.abs(Arrays.stream(mass).limit(20).sum());
    }
    return new double[] {sum, left};
  }

  /**
   * With a forward sweep on the way out, the observed state would be the highest or the lowest far
   * too often.
   */
  @Test
  void ranksOfASweepAreUniformUnderTheNull() {
    int draws = 1500;
    List<Result> tests =
        value(
                declare(
                    "chain C { states x in 0..5, y in 0..5; gibbs sweep 0.4^((x - y)^2) }\n"
                        + "let draws = (sample("
                        + draws
                        + ") seed 1).states"),
                "[rank_test(x) from draws[j] steps 1 runs 4 seed j for j in 0..length(draws) - 1]")
            .asList();
    var random = new SplittableRandom(74);
    int[] ranks = new int[5];
    for (Result test : tests) {
      ranks[
          (int)
              (test.field("above").asLong() + random.nextLong(test.field("ties").asLong() + 1))]++;
    }
    double expected = draws / 5.0;
    double statistic =
        Arrays.stream(ranks).mapToDouble(count -> Math.pow(count - expected, 2) / expected).sum();
    assertTrue(
        ChiSquaredDistribution.of(4).survivalProbability(statistic) > 1e-4, Arrays.toString(ranks));
  }

  private static Session declare(String script) {
    Session session = Mkv.create().session();
    session.eval(script);
    return session;
  }

  private static Result value(Session session, String query) {
    return session.eval(query).get(0).value();
  }
}
