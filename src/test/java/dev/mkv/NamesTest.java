package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Holds the events of a flow and the search for a {@code where} against plain counting, on random
 * models.
 */
class NamesTest {
  private static double number(String script) {
    return Mkv.create().session().eval(script).get(0).value().asDouble();
  }

  /** A rule of a walk on a ring, which is enabled at the multiples of a number. */
  private record Rule(int event, int every, int shift, int tenths) {}

  /** The small ring is read by the evaluator, and the large one by compiled rules. */
  @Test
  void flowsOfEventsAgreeWithStepping() {
    var random = new SplittableRandom(1);
    for (int trial = 0; trial < 8; trial++) {
      int size = trial % 2 == 0 ? 7 : 30_000;
      boolean lazy = trial % 4 > 1;
      List<Rule> rules = new ArrayList<>();
      var script =
          new StringBuilder(
              "chain Ring { states n in 0.."
                  + (size - 1)
                  + "; start uniform(0.."
                  + (size - 1)
                  + "); normalize\n");
      for (int k = 0; k < 6; k++) {
        var rule =
            new Rule(
                k % 3, k == 0 ? 1 : random.nextInt(1, 4), random.nextInt(3), random.nextInt(1, 10));
        rules.add(rule);
        script.append(
            "on e"
                + rule.event
                + ": when n mod "
                + rule.every
                + " == 0 -> (n + "
                + rule.shift
                + ") mod "
                + size
                + " : 0."
                + rule.tenths
                + "\n");
      }
      script.append(
          "}\nflow(3 * e0 + e1 * (next mod 5) + (not e2)) within 3" + (lazy ? " of lazy" : ""));
      double expected = stepped(rules, size, lazy ? 0.5 : 1);
      assertEquals(expected, number(script.toString()), 1e-9 * expected, script.toString());
    }
  }

  /**
   * The reward of three steps, each of which follows the rules with some probability and else
   * stays.
   */
  private static double stepped(List<Rule> rules, int size, double moving) {
    double[] mass = IntStream.range(0, size).mapToDouble(n -> 1.0 / size).toArray();
    double total = 0;
    for (int step = 0; step < 3; step++) {
      double[] later = new double[size];
      for (int n = 0; n < size; n++) {
        int from = n;
        List<Rule> enabled = rules.stream().filter(rule -> from % rule.every == 0).toList();
        double sum = enabled.stream().mapToInt(Rule::tenths).sum();
        for (Rule rule : enabled) {
          int next = (n + rule.shift) % size;
          double taken = mass[n] * moving * rule.tenths / sum;
          later[next] += taken;
          total += taken * List.of(4, next % 5 + 1, 0).get(rule.event);
        }
        later[n] += mass[n] * (1 - moving);
        total += mass[n] * (1 - moving);
      }
      mass = later;
    }
    return total;
  }

  private record Condition(String text, Predicate<int[]> holds) {}

  private static Condition condition(SplittableRandom random) {
    int i = random.nextInt(6);
    int j = random.nextInt(6);
    int c = random.nextInt(6);
    List<Condition> all =
        List.of(
            new Condition("q[" + i + "] - 2 * q[" + j + "] < " + c, q -> q[i] - 2 * q[j] < c),
            new Condition("q[" + i + "] * q[" + j + "] != " + c, q -> q[i] * q[j] != c),
            new Condition(
                "max(q) - min(q) >= " + c,
                q ->
                    IntStream.of(q).max().orElseThrow() - IntStream.of(q).min().orElseThrow() >= c),
            new Condition(
                "sum(x for x in q if x > 0) <= " + (c + 3),
                q -> IntStream.of(q).filter(x -> x > 0).sum() <= c + 3),
            new Condition("sum(0.1 * x for x in q[0..2]) <= 0." + c, q -> q[0] + q[1] + q[2] <= c),
            new Condition(
                "q[abs(q[" + i + "]) mod 6] in {0, 2}",
                q -> List.of(0, 2).contains(q[Math.abs(q[i]) % 6])),
            new Condition(
                "[q[0], q[1] div 2] == [q[" + j + "], 0]",
                q -> q[0] == q[j] && Math.floorDiv(q[1], 2) == 0));
    return all.get(random.nextInt(all.size()));
  }

  @Test
  void searchedStatesAgreeWithTryingAll() {
    var random = new SplittableRandom(2);
    for (int trial = 0; trial < 20; trial++) {
      Condition a = condition(random);
      Condition b = condition(random);
      Condition c = condition(random);
      int sum = random.nextInt(-8, 0);
      int count = 0;
      int[] q = new int[6];
      for (int code = 0; code < 1_000_000; code++) {
        int total = 0;
        for (int k = 0, left = code; k < q.length; k++, left /= 10) {
          q[k] = left % 10 - 2;
          total += q[k];
        }
        count +=
            total == -12
                    || (total == sum && (a.holds.test(q) || !b.holds.test(q)) && c.holds.test(q))
                ? 1
                : 0;
      }
      String script =
          "chain C { states q in (-2..7)^6 where sum(q) == -12 or (sum(q) == "
              + sum
              + " and ("
              + a.text
              + " or not ("
              + b.text
              + ")) and "
              + c.text
              + "); when true -> q }\nsize";
      assertEquals(count, number(script), script);
    }
  }
}
