package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.model.TestChains;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.Undecided;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random reaction networks and vast lines, against finite cuts that are listed whole. {@code
 * -Dseeds=200} makes a long run.
 */
class ReactionsTest {
  /** Each is a rate, a guard, and the changes in x and y. */
  private static final List<List<String>> REACTIONS =
      List.of(
          List.of("x", "true", "1", "0"),
          List.of("x", "true", "0", "1"),
          List.of("y", "true", "2", "-1"),
          List.of("x * (x - 1) / 4", "x >= 2", "-2", "1"),
          List.of("x * y / 4", "true", "-1", "1"),
          List.of("x * y / 4", "true", "-1", "-1"),
          List.of("x * (x - 1) / 8", "true", "-1", "0"),
          List.of("4 / (1 + y^2)", "true", "1", "0"),
          List.of("3 * x^1.5 / (2 + x^1.5)", "true", "0", "1"),
          List.of("x * y / (x + y)", "x > 0", "-1", "1"),
          List.of("min(y, 2)", "y > 0", "0", "-1"),
          List.of("(5 - x) * x", "x < 5", "1", "0"));

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 4));
  }

  /** The lines of a network whose counts end at {@code end}, where the moves outward stop. */
  private static String network(int seed, String end) {
    var random = new SplittableRandom(seed);
    List<List<String>> chosen = new ArrayList<>();
    chosen.add(List.of("2", "true", "1", "0"));
    chosen.add(List.of("x", "true", "-1", "0"));
    chosen.add(List.of("y", "true", "0", "-1"));
    random.ints(3, 0, REACTIONS.size()).forEach(k -> chosen.add(REACTIONS.get(k)));
    var lines =
        new StringBuilder("states x in 0.." + end + ", y in 0.." + end + "\nstart (3, 1)\n");
    for (List<String> reaction : chosen) {
      String x = "x + (" + reaction.get(2) + ")";
      String y = "y + (" + reaction.get(3) + ")";
      String room = "inf".equals(end) ? "" : " and max(" + x + ", " + y + ") <= " + end;
      lines.append(
          "when %s%s -> (%s, %s) : %d / 10 * %s\n"
              .formatted(reaction.get(1), room, x, y, random.nextInt(2, 11), reaction.get(0)));
    }
    return lines.toString();
  }

  private static Result ask(Session session, String query) {
    return session.eval(query).get(0).value();
  }

  private static void assertAgree(Session session, String query, String own, String cut) {
    Result found = ask(session, query.replace("CHAIN", own));
    Result expected = ask(session, query.replace("CHAIN", cut));
    double slack = Double.isInfinite(expected.asDouble()) ? 0 : 1e-11 * expected.asDouble();
    assertEquals(
        expected.asDouble(), found.asDouble(), found.bound() + expected.bound() + slack, query);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aNetworkAgreesWithALargeCut(int seed) {
    Session session = Mkv.create().session();
    session.eval("continuous chain Open {\n" + network(seed, "inf") + "}");
    session.eval("continuous chain Cut {\n" + network(seed, "79") + "}");
    for (String query :
        List.of(
            "expect(x^2 + y) of CHAIN after 0.4",
            "probability(x + y >= 14) of CHAIN after 0.4",
            "reach of CHAIN to x >= 9 within 0.4",
            "reach of CHAIN to x + y >= 25 avoiding x == 0")) {
      assertAgree(session, query, "Open", "Cut");
    }
    var growth = FarStates.of(TestChains.continuous(network(seed, "inf"))).meanGrowth();
    for (int order = 1; order <= 4; order++) {
      double moment = ask(session, "expect((1 + x + y)^" + order + ") of Cut after 0.4").asDouble();
      assertTrue(moment <= growth.upTo(new GrowthBound(1, order), 4, 0.4), "order " + order);
    }
  }

  /** Each of these explodes, or has a mean that becomes infinite, so no bound can be right. */
  @Test
  void noMomentIsBoundedWhereTheChainExplodes() {
    for (String rules :
        List.of(
            "when true -> (x + 1, y + 1) : 1 + x * y",
            "when true -> (x - 1, y + 2) : x * y, (x + 2, y - 1) : x * y",
            "when true -> (x + 1, y) : x^2; when y > 0 -> (x - 1, y) : x^3",
            "when true -> (x + 1, y) : x^2, (x - 1, y) : x^3 * y",
            "when true -> (x + 1, y) : x^2; when x < 1000 -> (x - 1, y) : x^3",
            "when true -> (x + 1, y) : x^2, (x - 1, y) : min(x^3, 9 * x)",
            "when true -> (x + 1, y) : x^2, (x - 1, y) : x^3 / (1 + x^2)",
            "when true -> (x + 1, y) : x^1.1, (x - 1, y) : 5 * x",
            "when true -> (x + 1, y + 1) : 3 * x * y, (x - 1, y) : x^2, (x, y - 1) : y^2",
            "when x > 9 -> (x - 9 + b, y) : x^2 * (if b > 9 then 1 else 0) for b ~ poisson(1)")) {
      var model = TestChains.continuous("states x in 0..inf, y in 0..inf\n" + rules);
      assertThrows(
          Undecided.class,
          () -> FarStates.of(model).meanGrowth().upTo(new GrowthBound(1, 1), 1, 1),
          rules);
    }
  }

  /** The far end is sticky, absorbing or plain, and the cut has the same end nearer. */
  @ParameterizedTest
  @MethodSource("seeds")
  void aVastLineAgreesWithAShortOne(int seed) {
    var random = new SplittableRandom(seed);
    int rise = random.nextInt(1, 4);
    int fall = random.nextInt(1, 4);
    boolean absorbing = seed % 3 == 1;
    Session session = Mkv.create().session();
    session.eval(
        """
        %s chain Line(K: int) {
          states n in 0..K
          %s
          when n < K - 5 -> min(n + %d, K) : %d / 1000, max(n - %d, 0) : 0.4 + 0.1 * (n mod 2)
          when n >= K - 5 -> min(n + 1, K) : 0.5, n - 1 : %s
          %s
        }\
        """
            .formatted(
                seed % 2 == 0 ? "continuous" : "",
                absorbing ? "absorbing K" : "",
                rise,
                random.nextInt(50, Math.min(450, 330 * fall / rise)),
                fall,
                seed % 3 == 2 ? "1e-6" : "0.5",
                seed % 2 == 0 ? "" : "n -> n : rest"));
    List<String> queries =
        new ArrayList<>(
            List.of(
                "(passage of CHAIN from 20 to n <= 2).mean",
                "reach of CHAIN from 20 to n <= 2",
                "(passage of CHAIN from 20 to n <= 2 or n == K).variance",
                "total(n^2) of CHAIN from 20 until n <= 2 or n == K"));
    if (!absorbing) {
      queries.addAll(List.of("expect(n) of CHAIN from 0", "probability(n > 40) of CHAIN from 0"));
    }
    queries.forEach(query -> assertAgree(session, query, "Line(10^12)", "Line(3000)"));
  }
}
