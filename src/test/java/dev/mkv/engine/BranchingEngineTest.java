package dev.mkv.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.Mkv;
import dev.mkv.Result;
import dev.mkv.Session;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Holds the generating function against two methods that do not use the engine: a finite cut of the
 * same chain, and plain iteration in decimals. {@code -Dmodels=300} makes a long run.
 */
class BranchingEngineTest {
  private static final int MODELS = Integer.getInteger("models", 6);
  private static final MathContext DIGITS = new MathContext(40);

  private static Result ask(Session session, String query) {
    return session.eval(query).get(0).value();
  }

  private static void assertAgrees(double expected, double slack, Session session, String query) {
    Result got = ask(session, query);
    assertEquals(expected, got.asDouble(), got.bound() + slack + 1e-15 * Math.abs(expected), query);
    assertTrue(got.bound() <= 1e-6 * Math.max(Math.abs(expected), 1e-300), query);
  }

  /** A rule whose mean number of children is m. The next state is T. */
  private static String rule(int form) {
    return List.of(
            "T(k) for k ~ poisson(m * n)",
            "T(k) for k ~ binomial(3 * n, m / 3)",
            "T(k) for k ~ negative_binomial(2.5 * n, 2.5 / (2.5 + m))",
            "T(k) for k ~ convolve(categorical([0, 1, 3], [0.9 - (m - 0.1) / 3, 0.1, (m - 0.1) /"
                + " 3]), n)",
            "T(2 * k) for k ~ binomial(n, m / 2)",
            "T(n - d + k) for d ~ binomial(n, 0.5) for k ~ binomial(3 * (n - d), (2 * m - 1) / 3)")
        .get(form);
  }

  @Test
  void agreesWithAFiniteCut() {
    for (int seed = 0; seed < MODELS; seed++) {
      var random = new SplittableRandom(seed);
      double m = (55 + random.nextInt(130)) / 100.0;
      String body = rule(seed % 6);
      Session session = Mkv.create().session();
      session.eval("fn cut(n: int) = min(n, 20)\nfn same(n: int) = n");
      String head = "(m: real = " + m + ") { start 1 : 0.75, 2 : 0.25; states n in 0..";
      session.eval(
          "chain Cut" + head + "20; absorbing 20; n -> " + body.replace("T(", "cut(") + " }");
      session.eval("chain Whole" + head + "inf; n -> " + body.replace("T(", "same(") + " }");
      int t = 2 + random.nextInt(3);
      double escaped = ask(session, "reach of Cut to 20 within " + t).asDouble();
      for (String query :
          List.of(
              "reach of $ to 0 within " + t,
              "(passage of $ to 0)[" + t + "]",
              "probability(n == 2) of $ after " + t,
              "probability(n > 3) of $ after " + t,
              "derivative(reach of $ to 0 within 2, \"m\")")) {
        Result cut = ask(session, query.replace("$", "Cut"));
        assertAgrees(cut.asDouble(), cut.bound() + escaped, session, query.replace("$", "Whole"));
      }
      // A path that is cut at 20 dies out with at most the probability q^20.
      Result cut = ask(session, "reach of Cut to 0");
      double q = ask(session, "reach of Whole from 1 to 0").asDouble();
      assertAgrees(
          cut.asDouble(),
          cut.bound() + Math.pow(q, 20) * (1 - cut.asDouble()),
          session,
          "reach of Whole to 0");
    }
  }

  @Test
  void agreesWithPlainIterationNearCriticality() {
    for (int seed = 0; seed < MODELS / 2; seed++) {
      var random = new SplittableRandom(seed);
      BigDecimal excess =
          BigDecimal.valueOf(
              (seed % 3 - 1L) * (2 + random.nextInt(8)), seed % 3 == 0 ? 4 : 4 + random.nextInt(9));
      BigDecimal[] masses = new BigDecimal[4];
      masses[3] = BigDecimal.valueOf(1 + random.nextInt(15), 2);
      masses[2] = BigDecimal.valueOf(random.nextInt(20), 2);
      masses[0] = masses[2].add(masses[3]).add(masses[3]).subtract(excess);
      masses[1] = BigDecimal.ONE.subtract(masses[0]).subtract(masses[2]).subtract(masses[3]);
      int ancestors = random.nextBoolean() ? 1 : 1 + random.nextInt(50);
      Session session = Mkv.create().session();
      session.eval(
          "import branching\nlet law = passage of Branching(categorical([0, 1, 2, 3], "
              + Arrays.toString(masses)
              + ")) from "
              + ancestors
              + " to 0");
      check(session, masses, ancestors, 15_000 + random.nextInt(15_000), excess);
    }
  }

  private static void check(
      Session session, BigDecimal[] masses, int ancestors, int asked, BigDecimal excess) {
    BigDecimal s = BigDecimal.ZERO;
    BigDecimal before = BigDecimal.ZERO;
    double mean = 0;
    double square = 0;
    double last = excess.signum() < 0 ? Math.max(asked, -32 / excess.doubleValue()) : asked;
    for (int t = 0; t <= last; t++) {
      BigDecimal by = s.pow(ancestors, DIGITS);
      double alive = BigDecimal.ONE.subtract(by).doubleValue();
      mean += alive;
      square += (2.0 * t + 1) * alive;
      if (t == asked) {
        assertAgrees(alive, 0, session, "1 - cdf(law, " + t + ")");
        assertAgrees(by.subtract(before).doubleValue(), 1e-33, session, "law[" + t + "]");
      }
      before = by;
      s =
          masses[3]
              .multiply(s)
              .add(masses[2])
              .multiply(s)
              .add(masses[1])
              .multiply(s)
              .add(masses[0], DIGITS);
    }
    if (excess.signum() < 0) {
      assertAgrees(mean, 1e-10 * mean, session, "law.mean");
      assertAgrees(square - mean * mean, 1e-10 * square, session, "law.variance");
    } else {
      assertEquals(Double.POSITIVE_INFINITY, ask(session, "law.mean").asDouble());
    }
  }
}
