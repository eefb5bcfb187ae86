package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.junit.jupiter.api.Test;

/** Simulated frequencies against exact laws, and intervals against the coverage that they claim. */
class SimulationTest {
  /** The chance that a correct simulation fails one test here, were its seed changed. */
  private static final double RISK = 1e-4;

  private static final int INTERVALS = 200;

  private static List<Result> results(String script) {
    return Mkv.create().compile("test", script).run().stream().map(Answer::value).toList();
  }

  /** The script ends with counts, and then the probabilities that they should follow. */
  private static void assertFollows(String script) {
    List<Result> results = results(script);
    List<Result> seen = results.get(0).asList();
    List<Result> law = results.get(1).asList();
    double total = seen.stream().mapToDouble(Result::asDouble).sum();
    double statistic = 0;
    int cells = 0;
    for (int k = 0; k < law.size(); k++) {
      double expected = total * law.get(k).asDouble();
      if (expected == 0) {
        assertEquals(0, seen.get(k).asDouble(), script);
      } else {
        statistic += Math.pow(seen.get(k).asDouble() - expected, 2) / expected;
        cells++;
      }
    }
    double p = ChiSquaredDistribution.of(cells - 1).survivalProbability(statistic);
    assertTrue(p > RISK, "p = " + p + " for " + script);
  }

  private static void assertEndsFollow(String chain, String time, String shown) {
    assertFollows(
        chain
            + "\nlet law = distribution("
            + shown
            + ") after "
            + time
            + "\nlet ends = [end(p[length(p) - 1]) for p in (simulate("
            + time
            + ") runs 6000 seed 5).paths]\n"
            + "[sum(1 for e in ends if e == k) for k in 0..7]\n[law[k] for k in 0..7]");
  }

  @Test
  void movesFollowRandomRows() {
    var random = new SplittableRandom(3);
    for (int trial = 0; trial < 6; trial++) {
      int size = random.nextInt(2, 14);
      var rows = new StringJoiner(", ", "[", "]");
      for (int row = 0; row < size; row++) {
        int from = row;
        rows.add(
            IntStream.range(0, size)
                .map(
                    to ->
                        to == (from + 1) % size || to == 0
                            ? 5
                            : random.nextInt(3) * random.nextInt(20))
                .boxed()
                .toList()
                .toString());
      }
      assertFollows(
          "chain C { matrix "
              + rows
              + "; normalize }\nlet c = counts(simulate(100000) from 0 seed 1)\n"
              + "[c[1, j] for j in states]\n[matrix[1, j] for j in states]");
    }
  }

  @Test
  void endsOfRunsFollowTheExactLaw() {
    assertEndsFollow(
        "continuous chain C { states n in 0..7; start 2 : 0.3, 5 : 0.7; birth 1 + n; death 2 * n"
            + " }\n"
            + "fn end(s: int) = s",
        "0.6",
        "n");
    assertEndsFollow(
        "chain C { states n in 0..7; start 3; birth 1 / (step + 2); death 0.3 }\n"
            + "fn end(s: int) = s",
        "4",
        "n");
    assertEndsFollow(
        """
        chain C { states s in {0, 1}^20; start repeat(0, 20)
        s -> {s[k] = 1 - s[k]} : (k + 1) / 40 for k in 0..6
        s -> s : rest }
        fn end(s: [int]) = sum(s)
        """,
        "5",
        "sum(s)");
  }

  @Test
  void drawsFollowTheirLaws() {
    assertFollows(
        """
        let x = draw(binomial(6, 0.4), 5000) seed 1
        [sum(1 for v in x if v == k) for k in 0..7]
        [binomial(6, 0.4)[k] for k in 0..7]
        """);
    assertFollows(
        """
        let x = [floor(5 * w[0]) for w in (draw(dirichlet([0.5, 1, 2]), 4000) seed 1)]
        [sum(1 for v in x if v == k) for k in 0..4]
        [cdf(beta(0.5, 3), (k + 1) / 5) - cdf(beta(0.5, 3), k / 5) for k in 0..4]
        """);
  }

  /** Intervals at the level 0.8 miss often enough to show that they are not too wide, either. */
  private static void assertCovers(String chain, String query, String settings, double truth) {
    String script =
        chain
            + "\n[estimate("
            + query
            + ") "
            + settings
            + " level 0.8 seed k for k in 1.."
            + INTERVALS
            + "]";
    int covered = 0;
    for (Result interval : results(script).get(0).asList()) {
      covered +=
          interval.field("low").asDouble() < truth && truth < interval.field("high").asDouble()
              ? 1
              : 0;
    }
    String message = covered + " intervals covered " + query;
    assertTrue(
        BinomialDistribution.of(INTERVALS, 0.8).cumulativeProbability(covered) > RISK, message);
    assertTrue(
        BinomialDistribution.of(INTERVALS, 0.85).survivalProbability(covered - 1) > RISK, message);
  }

  @Test
  void intervalsAcrossRunsCover() {
    String fair = "chain C { states i in 0..5; absorbing 0, 5; i -> i + 1 : 0.5, i - 1 : 0.5 }";
    assertCovers(fair, "reach from 1 to 5", "runs 200", 0.2);
    assertCovers(fair, "(passage from 1 to {0, 5}).mean", "runs 60", 4);
    assertCovers(fair, "(reach from 1 to 5) / (reach from 4 to 5)", "runs 200", 0.25);
  }

  @Test
  void longRunIntervalsCover() {
    assertCovers(
        "chain C { matrix [[0.95, 0.05], [0.15, 0.85]] }",
        "probability(1) from 1",
        "steps 14400",
        0.25);
    assertCovers(
        "continuous chain C { states n in 0..2; birth 1; death 2 }",
        "expect(n) from 2",
        "steps 5000",
        4.0 / 7);
  }

  @Test
  void theRankTestHoldsItsLevelOnAChainThatHasNotMixed() {
    List<Result> ps =
        results(
                "chain C { states k in 0..29; birth 0.4; death 0.4 }\n"
                    + "[(rank_test(k) from (j mod 30) steps 9 runs 19 seed j).p for j in 1..300]")
            .get(0)
            .asList();
    int rejected = (int) ps.stream().filter(p -> p.asDouble() <= 0.25).count();
    assertTrue(BinomialDistribution.of(300, 0.25).survivalProbability(rejected - 1) > RISK);
    assertTrue(rejected > 30, rejected + " rejected");
  }

  @Test
  void answersDoNotDependOnWhichThreadsHelp() throws Exception {
    String script =
        """
        continuous chain C(a: rate = 1) { states n in 0..600; start 0; birth a; death 2 }
        estimate(total(sqrt(n)) within 3) runs 3000 seed 1
        estimate(expect(n)) steps 50000 seed 1
        (simulate(2) runs 300 seed 1).paths
        [expect(n) of C(a) for a in (draw(beta(2, 2), 40) seed 1)]
        """;
    Supplier<List<String>> answers =
        () -> Mkv.create().compile("test", script).run().stream().map(Answer::json).toList();
    // Tasks forked in a pool of one thread find nobody to help.
    var alone = new ForkJoinPool(1);
    try {
      assertEquals(alone.submit(answers::get).get(), answers.get());
    } finally {
      alone.shutdown();
    }
  }

  @Test
  void aPrintedSeedRepeatsTheRun() {
    String script = "chain C { matrix [[0.5, 0.5], [0.5, 0.5]] }\n(simulate(40) from 0";
    Answer chosen = Mkv.create().compile("test", script + ").states").run().get(0);
    String seed = chosen.text().substring(chosen.text().lastIndexOf(' '));
    assertTrue(chosen.json().contains("\"seeds\":[" + seed.strip() + "]"), chosen.json());
    assertEquals(
        chosen.value().asList().toString(),
        results(script + " seed" + seed + ").states").get(0).asList().toString());
  }
}
