package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/**
 * Tails that are summed as series, against extrapolated partial sums and against large finite cuts.
 * {@code -Dmodels=200} makes a long run.
 */
class SeriesTest {
  private static final int MODELS = Integer.getInteger("models", 1);

  private static final List<String> QUERIES =
      List.of(
          "(stationary of %s)[2]",
          "expect(n) of %s",
          "probability(n >= 7) of %s given n != 1",
          "pgf(stationary of %s, 0.75)",
          "(passage of %s from 9 to 0).mean",
          "(passage of %s from 9 to 0).variance",
          "(return of %s to 3).variance",
          "total(n - 2) of %s from 5 until 0",
          "flow(abs(next.n - n)) of %s",
          "(invariant of %s from 1)[6]");

  private static void trials(long seed, Consumer<SplittableRandom> trial) {
    for (int model = 0; model < MODELS; model++) {
      trial.accept(new SplittableRandom(seed * 1000 + model));
    }
  }

  /** Births over deaths tend to 1 as 1 + θ / n, with θ just beside each of its critical values. */
  @Test
  void fadingDriftsAgreeWithExtrapolatedSums() {
    trials(
        1,
        random -> {
          for (double theta : new double[] {-2.125, -1.125, -1, 1, 1.125}) {
            checkFading(
                random.nextInt(1, 40) / 8.0,
                random.nextInt(24, 80) / 8.0,
                random.nextInt(1, 24) / 8.0,
                theta);
          }
        });
  }

  private static void checkFading(double a, double b, double c, double theta) {
    double d = a + b - c - theta + 2;
    String chain =
        text(
            "chain C { states n in 0..inf; birth (n + %s) * (n + %s) / (n + 20)^2 / 2;"
                + " death (n + %s) * (n + %s) / (n + 20)^2 / 2 }",
            a + 2, b, c, d);
    Session session = declare(chain);
    IntToDoubleFunction birth = n -> (n + a + 2) * (n + b) / Math.pow(n + 20, 2);
    IntToDoubleFunction death = n -> (n + c) * (n + d) / Math.pow(n + 20, 2);
    IntToDoubleFunction ratio = n -> birth.applyAsDouble(n) / death.applyAsDouble(n + 1);
    assertEquals(
        theta > 1 ? "transient" : theta < -1 ? "positive recurrent" : "null recurrent",
        value(session, "recurrence").asString(),
        chain);
    double escape =
        theta > 1
            ? 1 / sum(n -> death.applyAsDouble(n + 1) / birth.applyAsDouble(n + 1), 0, -theta)
            : 0;
    assertNear(1 - escape, session, "reach from 1 to 0", chain);
    double mass = theta < -1 ? sum(ratio, 0, theta) : Double.POSITIVE_INFINITY;
    assertNear(mass, session, "(return to 0).mean", chain);
    if (theta < -1) {
      assertNear(
          theta < -2 ? sum(ratio, 1, theta) / mass : Double.POSITIVE_INFINITY,
          session,
          "expect(n)",
          chain);
    }
  }

  /**
   * The sum of n^power times the product of the first n ratios, which falls as n^exponent.
   * Richardson's method removes the first powers of n from the error of the partial sums.
   */
  private static double sum(IntToDoubleFunction ratio, int power, double exponent) {
    double[] sums = new double[7];
    double term = 1;
    double sum = 0;
    int n = 0;
    for (int level = 0; level < sums.length; level++) {
      for (; n < 400 << level; n++) {
        sum += term * Math.pow(n, power);
        term *= ratio.applyAsDouble(n);
      }
      sums[level] = sum;
    }
    for (int order = 0; order < sums.length - 1; order++) {
      double factor = Math.pow(2, exponent + power + 1 - order);
      for (int level = 0; level < sums.length - 1 - order; level++) {
        sums[level] = (sums[level + 1] - factor * sums[level]) / (1 - factor);
      }
    }
    return sums[0];
  }

  /** The moves of a chain whose stationary law falls as a high power of n, in either time. */
  private static String steepChain(SplittableRandom random, int family) {
    double shift = random.nextInt(1, 12) / 4.0;
    String moves =
        switch (family) {
          case 0 -> text("birth (n + %s) / (n + 30) / 2; death (n + k) / (n + 30) / 2", shift);
          case 1 ->
              text(
                  "n -> n + 1 : (n + %s) / (n + 30), 0 : k / (n + 30), 2 : 1 / (n^2 + 30);"
                      + " normalize",
                  shift);
          default ->
              text(
                  "n -> n + 1 : 0.5, max(n - 1, 0) : %s / 8, 0 : k / (2 * n + 30), 1 : 1 / (n +"
                      + " 9)^2; normalize",
                  shift);
        };
    return text(
            "%s C(k: real = %s) { states n in 0..inf; %s }",
            random.nextBoolean() ? "chain" : "continuous chain",
            13 + random.nextInt(8) / 4.0,
            moves)
        .replaceFirst("(continuous.*); normalize", "$1");
  }

  @Test
  void powerTailsAgreeWithLargeCuts() {
    trials(
        2,
        random -> {
          for (int family = 0; family < 3; family++) {
            String chain = steepChain(random, family);
            Session session = declare(chain + "\nlet cut = restrict(n <= 400) of C");
            for (String query : QUERIES) {
              assertNear(
                  value(session, text(query, "cut")).asDouble(), session, text(query, "C"), chain);
            }
            if (family < 2) {
              String slope =
                  "derivative(" + QUERIES.get(random.nextInt(QUERIES.size())) + ", \"k\")";
              assertNear(
                  value(session, text(slope, "cut")).asDouble(), session, text(slope, "C"), chain);
            }
          }
        });
  }

  @Test
  void runsThatMayNeverEndAgreeWithLargeCuts() {
    trials(
        3,
        random -> {
          String chain =
              text(
                  "continuous chain C { states n in 0..inf; birth 2; death %s;"
                      + " when n > 1 -> 0 : %s / (n + 1)^5, 1 : 50 / (n^6 + 1) }",
                  random.nextInt(3) / 2.0, random.nextInt(1, 2000));
          Session session = declare(chain);
          assertEquals("transient", value(session, "recurrence").asString(), chain);
          assertNear(
              value(session, "reach of (restrict(n <= 1000)) from 4 to 0 avoiding 1000").asDouble(),
              session,
              "reach from 4 to 0",
              chain);
        });
  }

  /** Batches arrive at a server with a random number of phases, which each service begins anew. */
  @Test
  void exactQueuesAgreeWithLargeCuts() {
    trials(
        4,
        random -> {
          int phases = random.nextInt(1, 4);
          String chain =
              text(
                  """
                  continuous chain C {
                    states n in 0..inf, s in 1..%d
                    when true -> {n = n + 1} : (s + 1) / 8, {n = n + %d} : 1 / 8
                    when n > 0 -> {s = r} : (r + %d) / s for r in 1..%1$d
                    when n > 0 -> (n - 1, r) : (s + %d + min(n, 3)) * r / %1$d for r in 1..%1$d
                    when n == 0 -> (0, 1) : 1
                  }
                  let cut = restrict(n <= 150) of C\
                  """,
                  phases, random.nextInt(2, 5), random.nextInt(3), random.nextInt(2));
          Session session = declare(chain);
          for (String query :
              List.of(
                  "expect(n^2 * s) of %s",
                  "probability(n > 4 and s == 1) of %s",
                  "flow(next.s * (n - next.n)^2) of %s",
                  "total(n * s) of %s from (6, 1) until n <= 1",
                  "(passage of %s from (6, 1) to (0, 1)).variance")) {
            double cut = value(session, text(query, "cut")).asDouble();
            assertEquals(
                cut,
                value(session, "exact(" + text(query, "C") + ")").asDouble(),
                1e-9 * cut,
                chain + query);
          }
        });
  }

  private static String text(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }

  private static Session declare(String chain) {
    Session session = Mkv.create().session();
    session.eval(chain);
    return session;
  }

  private static Result value(Session session, String query) {
    return session.eval(query).get(0).value();
  }

  /** The truth is itself extrapolated or cut off, so it has about eight digits. */
  private static void assertNear(double truth, Session session, String query, String chain) {
    Result answer = value(session, query);
    double size = Double.isFinite(truth) ? Math.abs(truth) : 0;
    assertEquals(truth, answer.asDouble(), 1e-8 * size, chain + "\n" + query);
    assertTrue(size == 0 || answer.bound() <= 1e-6 * size, chain + "\n" + query);
  }
}
