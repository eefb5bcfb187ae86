package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Random rules mean the same compiled as interpreted. A large chain is listed by compiled code, and
 * {@code matrix} reads its rows with the evaluator, so one step of the first must match the second.
 */
class CompiledRulesTest {
  private final SplittableRandom random = new SplittableRandom(3);

  @Test
  void oneStepOfTheListedChainIsARowOfTheMatrix() {
    for (int trial = 0; trial < 40; trial++) {
      String script = chain();
      Session session = Mkv.create().session();
      session.eval(script);
      String reward = "(" + real(2) + ")";
      for (int start = 0; start < 3; start++) {
        String from = "states[" + random.nextInt(480) + "]";
        String direct = "expect(sum(" + reward + " for k in 1..1)) from " + from + " after 1";
        session.eval("let row = matrix; let origin = " + from);
        Result listed = session.eval(direct).get(0).value();
        Result exact =
            session
                .eval(
                    "sum(row[origin, t] * "
                        + reward
                        + " for t in states if row[origin, t] > 0 for x in [t[0]] for s in [t[1]]"
                        + " for m in [t[2]] for k in 1..1)")
                .get(0)
                .value();
        assertEquals(
            exact.asDouble(), listed.asDouble(), exact.bound() + listed.bound(), script + direct);
        assertTrue(listed.bound() <= 1e-9 * Math.max(1, listed.asDouble()), script + direct);
      }
    }
  }

  /** The expected values come from the numbers with which the rules were written. */
  @Test
  void indexedGuardsAndLongUpdatesEnableTheSameMoves() {
    double[][] weights = new double[50][12];
    double[][] targets = new double[50][12];
    var text = new StringBuilder("chain C {\n states x in 0..49, y in 0..11, s in {0, 1}^36\n");
    text.append(" reachable from (0, 0, [0 for k in 1..36])\n normalize\n");
    text.append(" state -> {x = (x + 1) mod 50} : 1, {y = (y + 1) mod 12} : 1\n");
    for (int rule = 0; rule < 300; rule++) {
      int x = random.nextInt(50);
      int y = random.nextInt(12);
      int form = rule % 100 < 70 ? random.nextInt(3) : random.nextInt(4);
      int weight = 1 + random.nextInt(9);
      int target = random.nextInt(50);
      int ones = rule % 60 == 0 ? 1 + random.nextInt(36) : 0;
      String guard =
          List.of("x == X and y == Y", "y < Y and x == X", "y == Y and x == X", "y == Y and x < X")
              .get(form);
      String branch = "{x = " + target + lastOnes(ones) + "} : " + weight;
      text.append(" when " + guard.replace("X", "" + x).replace("Y", "" + y));
      text.append(" -> " + branch + ", " + branch + "\n");
      for (int i = form == 3 ? 0 : x; i < (form == 3 ? x : x + 1); i++) {
        for (int j = form == 1 ? 0 : y; j < (form == 1 ? y : y + 1); j++) {
          weights[i][j] += 2 * weight;
          targets[i][j] += 2 * weight * (target + 100 * ones);
        }
      }
    }
    Session session = Mkv.create().session();
    session.eval(text + "}\n");
    for (int x = 0; x < 50; x++) {
      for (int y = 0; y < 12; y++) {
        String query =
            "expect(x + 100 * sum(s)) from (" + x + ", " + y + ", [0 for k in 1..36]) after 1";
        double mean = (targets[x][y] + x + (x + 1) % 50) / (weights[x][y] + 2);
        assertEquals(mean, session.eval(query).get(0).value().asDouble(), 1e-9, query);
      }
    }
  }

  /** The updates that set the last cells of s to 1 and the others to 0, if there are any such. */
  private static String lastOnes(int ones) {
    var updates = new StringBuilder();
    for (int k = 0; k < 36 && ones > 0; k++) {
      updates.append(", s[" + k + "] = " + (k >= 36 - ones ? 1 : 0));
    }
    return updates.toString();
  }

  private String chain() {
    boolean relative = random.nextBoolean();
    var text =
        new StringBuilder(
            """
            let w = [0.1, 0.25, 1/3]
            chain C {
              states x in 0..19, s in {-1, 1}^3, m in {a, b, c}
            """);
    for (int rule = 0; rule < 3; rule++) {
      String weight = real(2);
      String target =
          pick(
              "{x = clamp(" + whole(2) + ", 0, 19)}",
              "{s[k] = -s[k], m = b}",
              "{s = swap(s, k, 0), x = (x + k) mod 20}",
              "(x div 2, s, if k == 1 then a else m)",
              "{s[k] = s[0], s[0] = s[k]}");
      String loop =
          pick(
              "for k in 0..2",
              "for k in {2, 0}",
              "for k in 0..x mod 3",
              "for k ~ binomial(2, 0.3)",
              "for k ~ binomial(2, x / 19)");
      text.append(" when sum(" + condition(1) + " for k in 0..0) > 0 -> " + target + " : ");
      text.append(relative ? weight : "min(" + weight + ", 1) / 9")
          .append(" " + loop + " if k != 1 or " + condition(1) + "\n");
    }
    return text
        + (relative
            ? " state -> state : 0.5\n normalize"
            : " state -> " + pick("state", "{m = c}") + " : rest")
        + "\n}\n";
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String whole(int depth) {
    if (depth == 0) {
      return pick("x", "k", "s[k]", "sum(s)", "3", "100", "(match m { a: 1, b: -2, c: 5 })");
    }
    String a = whole(depth - 1);
    String b = whole(depth - 1);
    return "("
        + pick(
            a + " + " + b,
            a + " - " + b,
            a + " * " + b,
            a + " div 3",
            a + " mod -4",
            "min(" + a + ", " + b + ")",
            "abs(" + a + ")^2",
            "floor(" + a + " / 3)",
            "if " + condition(depth - 1) + " then " + a + " else " + b)
        + ")";
  }

  /** A number that is at least 0, and may be exactly 0 by cancellation. */
  private String real(int depth) {
    if (depth == 0) {
      return pick(
          "0.1",
          "w[k]",
          "(x / 19)",
          "(1 - x / 19)",
          "(1 - 0.7 - 0.3)",
          "abs(0.1 * x - 0.3)",
          "0.123456789012345678",
          "1e-12");
    }
    String a = real(depth - 1);
    String b = real(depth - 1);
    return "("
        + pick(
            a + " + " + b,
            a + " * " + b,
            a + " / (1 + " + b + ")",
            "exp(-" + a + ")",
            "sqrt(" + a + ")",
            "log(2 + " + a + ")",
            "max(" + a + ", " + b + ")",
            "0.9^x * " + a,
            "abs(" + whole(1) + ") / 7",
            "sum(" + a + " * j for j in 0..2)")
        + ")";
  }

  private String condition(int depth) {
    return "("
        + pick(
            whole(depth) + " < " + whole(depth),
            "x / 10 <= 0.3",
            "0.1 * x == 0.7 or m != a",
            "m in {a, c}",
            "x in 3..12",
            "(x mod 2, m) != (0, b)",
            "s != [1, 1, 1]")
        + ")";
  }
}
