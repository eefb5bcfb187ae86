package dev.mkv.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.Mkv;
import dev.mkv.MkvException;
import dev.mkv.Result;
import dev.mkv.Session;
import dev.mkv.Watcher;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Holds the answers about the members of a compiled family against those of the other engines. A
 * family that is declared anew before each query is never compiled.
 */
class FamilyEngineTest {
  private static final String PRELUDE =
      """
      let life = [{age = a, q = min(1, (a - 58) / 20)} for a in 60..80]
      fn chance(r: rate, t: real = 1) = 1 - exp(-r * t)
      """;

  /** The rules of a chain on 0..3, with the parameters p, k and on. */
  private static final List<String> RULES =
      List.of(
          """
          absorbing 3; let h = 0.01 * exp(0.07 * step)
          when n < 3 -> 3 : chance(k * h), n + 1 : exp(-k * h) * (if on then p else p / 2), n : rest
          """,
          """
          absorbing 3; let q = lookup(life, age = 60 + k mod 2 + step).q
          0 -> 3 : q, 1 : (1 - q) * p, 0 : rest; 1 -> 2 : 1 - (1 - q)^(1 + p), 1 : rest; 2 -> 0
          """,
          "birth p / 2; death 0.1 * k / (k + 1)",
          "let s = logistic(p - 1); n -> (n + 1) mod 4 : s, 0 : 1 - s",
          """
          when step < k -> min(n + 1, 3) : sqrt(p), n : rest
          when step >= k -> (if on then 0 else 1) : min(p, 0.3 + step / 100), n : rest
          """,
          """
          let r = p / (1 + step)
          matrix [[1 - r, r, 0, 0], [0.1, 0.9 - r, r, 0], [0, p, 0, 1 - p], [0, 0, 0, 1]]
          """,
          "normalize; n -> j : log(2 + p * j + n) for j in 0..3",
          "absorbing n == 3 and step * p < 2; n -> z for z ~ binomial(3, 0.3)");

  private static final List<String> QUERIES =
      List.of(
          "total(cost) of M within 12 discount 0.03",
          "total(cost - 20 * p) of M within 9 timing \"middle\" factor 0.9",
          "total(n * x + step) of M from 1 within 7 until n == 3 timing \"end\"",
          "total(cost) of M within 6 timing \"simpson\"",
          "flow(if next > n then cost else 0.1) of M within 8",
          "flow(next.cost) of M within 8 until 2 discount x",
          "reach of M to 3 within 10",
          "reach of M from 1 to n >= 3 avoiding 0 within 4",
          "(reach of M to n == 2 and step > 3 within [9, 5]).reach",
          "probability(n > 0) of M after 15",
          "(expect(cost) of M after 3..5).expect",
          "[(distribution of M from uniform([0, 1]) after 5)[j] for j in 0..3]");

  private static final int MEMBERS = 7;

  private static String declaration(String rules) {
    return "chain C(p: prob, k: int, on: bool) {\nstates n in 0..3\nstart 0\n"
        + "let cost = 7.1 + n * (if on then 10 * p else 3)\n"
        + rules
        + "\n}\n";
  }

  private static String member(String query, String index) {
    return query
        .replace("M", "C(0.11 + # / 13, #, # mod 3 == 0)")
        .replaceAll("\\bx\\b", "(# / 70)")
        .replace("#", index);
  }

  @TestFactory
  Stream<DynamicTest> membersAgreeWithTheOtherEngines() {
    return RULES.stream().map(rules -> DynamicTest.dynamicTest(rules, () -> compare(rules)));
  }

  private static void compare(String rules) {
    var log = new MethodLog();
    Session swept = Mkv.create().withWatcher(log).session();
    Session alone = Mkv.create().session();
    swept.eval(PRELUDE + declaration(rules));
    alone.eval(PRELUDE);
    for (String query : QUERIES) {
      String sweep = "[(" + member(query, "i") + ") for i in 1.." + MEMBERS + "]";
      List<Result> found = swept.eval(sweep).get(0).value().asList();
      for (int index = MEMBERS - 1; index <= MEMBERS; index++) {
        String single = declaration(rules) + member(query, "" + index);
        assertAgree(alone.eval(single).get(0).value(), found.get(index - 1), query);
      }
    }
    assertTrue(log.compiled.get() > 0);
    assertTrue(log.stepped.get() <= MEMBERS * QUERIES.size() / 4, "stepped " + log.stepped);
  }

  private static void assertAgree(Result expected, Result found, String query) {
    if (expected.shape() == Result.Shape.LIST) {
      for (int k = 0; k < expected.asList().size(); k++) {
        assertAgree(expected.asList().get(k), found.asList().get(k), query);
      }
    } else {
      assertEquals(expected.asDouble(), found.asDouble(), expected.bound() + found.bound(), query);
      assertTrue(found.bound() <= 1e-10 * Math.abs(found.asDouble()), query);
    }
  }

  /** In each of these families, the member with k = 9 is the first that has a fault. */
  @TestFactory
  Stream<DynamicTest> aLateMemberGetsTheUsualError() {
    return Stream.of(
            "n -> 1 : k / 8.5, 0 : rest",
            "n -> 1 : p, 0 : 1 - p + (if k == 9 then 1e-11 else 0)",
            "n -> 1 : 0.1 + 0 / (k * step - 45.0), 0 : rest",
            "n -> 4 : max(0, k - 8) / 10, 1 : p / 2, 0 : rest",
            "when k + step < 14 -> 1 : p, 0 : rest",
            "n -> 1 : p, 0 : rest; when k > 8 -> 2 : rest",
            "when n < 3 -> 1 : p, 0 : rest; 3 -> 0 : k / 8.5, 3 : rest",
            "n -> 1 : chance(8.5 - k + step)^2, 0 : rest",
            "n -> 1 : lookup(life, age = 67 + k + step).q * p, 0 : rest",
            "let unused = 1 / (9 - k); n -> 1 : p, 0 : rest",
            "normalize; n -> 1 : 8.5 - k, 0 : (8.5 - k) * p",
            "matrix [[p, 1 - p, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, k / k + 0 / (k * step"
                + " - 45)]]")
        .map(rules -> DynamicTest.dynamicTest(rules, () -> compareErrors(rules)));
  }

  private static void compareErrors(String rules) {
    String script = PRELUDE + declaration(rules);
    String query = member("total(cost) of M within 7", "i");
    assertEquals(
        failure(script + "[(" + query + ") for i in 9..9]"),
        failure(script + "[(" + query + ") for i in 1..9]"));
  }

  @Test
  void aLateMemberThatLeavesItsStartAtOnceHasItsOneOffRefused() {
    String script =
        """
        chain Care(p: prob) { states 0..1; start 0; 0 -> 1 : p, 0 : rest; 1 -> 1 }
        [(total(if state == 0 then 900 else 7) of Care(k / 43) within 5 timing "middle")
          for k in 1..LAST]
        """;
    Result found = Mkv.create().session().eval(script.replace("LAST", "38")).get(0).value();
    assertEquals(38, found.asList().size());
    assertTrue(failure(script.replace("LAST", "39")).contains("leaves at once"));
  }

  private static String failure(String script) {
    return assertThrows(MkvException.class, () -> Mkv.create().session().eval(script))
        .problems()
        .get(0)
        .cause();
  }

  /** The chance of surviving three steps is exp(-6 r). */
  @Test
  void aSweepInBatchesKeepsItsOrderAndItsBounds() {
    String script =
        """
        chain Life(r: rate) {
          states 0..1; start 0; absorbing 1
          0 -> 1 : 1 - exp(-r * (step + 1)), 0 : rest
        }
        [probability(0) of Life(sign * k / 20000) after 3 for sign in [1] for k in 1..50000]
        """;
    List<Result> found = Mkv.create().session().eval(script).get(0).value().asList();
    assertEquals(50_000, found.size());
    for (int k = 1; k <= found.size(); k++) {
      double expected = Math.exp(-6 * k / 20000.0);
      Result each = found.get(k - 1);
      assertEquals(expected, each.asDouble(), each.bound() + 4e-15 * expected);
    }
  }

  /** Counts the families that were compiled, and the passes that the stepwise engine finished. */
  private static final class MethodLog implements Watcher {
    private final AtomicInteger compiled = new AtomicInteger();
    private final AtomicInteger stepped = new AtomicInteger();

    @Override
    public void progress(String stage, double fraction) {}

    @Override
    public void used(String method, long states) {
      (method.contains("compiled family") ? compiled : stepped).incrementAndGet();
    }
  }
}
