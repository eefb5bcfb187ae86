package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random models of two synchronised modules, against a dense matrix that is multiplied out here.
 * Each property is asked from one state, which goes forward, and summed over all, which goes
 * backward. Add seeds for a longer run.
 */
class PrismAgreementTest {
  private static final int VALUES = 3;
  private static final int STATES = VALUES * VALUES;

  /**
   * A command: where its own variable is {@code from} and the other is not {@code unless}, it moves
   * to one of two values.
   */
  private record Rule(boolean joint, int from, int unless, int[] targets, double[] weights) {
    boolean isEnabled(int own, int other) {
      return own == from && other != unless;
    }

    String text(String own, String other) {
      return "[%s] %s=%d & %s!=%d -> %s:(%s'=%d) + %s:(%s'=%d);\n"
          .formatted(
              joint ? "s" : "",
              own,
              from,
              other,
              unless,
              weights[0],
              own,
              targets[0],
              weights[1],
              own,
              targets[1]);
    }
  }

  private final double[][] moves = new double[STATES][STATES];

  /** What a state earns: 1 for each unit of x, and 2 for each joint move. */
  private final double[] earning = new double[STATES];

  private boolean discrete;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void propertiesAgreeWithTheMatrix(int seed) {
    var random = new SplittableRandom(seed);
    discrete = seed % 2 == 0;
    List<Rule> first = rules(random);
    List<Rule> second = rules(random);
    IntStream.range(0, STATES).forEach(state -> addRow(state, first, second));
    String model =
        (discrete ? "dtmc" : "ctmc")
            + module("x", "y", first)
            + module("y", "x", second)
            + "init true endinit rewards true:x; [s] true:2; endrewards";
    IntPredicate goal = state -> state / VALUES == 2;
    IntPredicate fails = state -> state % VALUES == 1;
    IntPredicate ends = goal.or(fails);
    double[] none = new double[STATES];
    double[] inWindow = back(indicator(goal), none, ends, 2);
    double[] opening = discrete ? back(inWindow, none, fails, 1) : inWindow;
    double[] payoff =
        IntStream.range(0, STATES)
            .mapToDouble(state -> fails.test(state) ? 0 : opening[state])
            .toArray();
    double[] interval = back(payoff, none, fails, discrete ? 2 : 3);
    Map<String, double[]> expected =
        Map.of(
            "P=? [ y!=1 U<=2 x=2 ]", inWindow,
            "P=? [ y!=1 U x=2 ]", back(indicator(goal), none, ends, 3000),
            "P=? [ y!=1 U[3,5] x=2 ]", interval,
            "P=? [ !(y!=1 U[3,5] x=2) ]",
                Arrays.stream(interval).map(chance -> 1 - chance).toArray(),
            "P=? [ G<=4 x!=2 ]", back(indicator(goal.negate()), none, goal, 4),
            "R=? [ C<=4 ]", back(none, earning, state -> false, 4),
            "R=? [ I=3 ]",
                back(
                    IntStream.range(0, STATES)
                        .mapToDouble(state -> Math.floorDiv(state, VALUES))
                        .toArray(),
                    none,
                    state -> false,
                    3));
    PrismModel compiled = Mkv.create().compilePrism("m.prism", model);
    expected.forEach(
        (property, values) -> {
          List<PropertyAnswer> answers =
              compiled
                  .withProperties(
                      "m.props",
                      "filter(state, @, x=0 & y=2); filter(sum, (1+3*x+y) * @); filter(count, "
                              .replace("@", property)
                          + property.replace("=?", ">0")
                          + ")")
                  .run(Inputs.none());
          assertEquals(values[2], answers.get(0).value().asDouble(), 1e-7, property + model);
          assertEquals(
              IntStream.range(0, STATES).mapToDouble(state -> (1 + state) * values[state]).sum(),
              answers.get(1).value().asDouble(),
              1e-7,
              property + model);
          assertEquals(
              Arrays.stream(values).filter(value -> value > 1e-11).count(),
              answers.get(2).value().asLong(),
              property + model);
        });
  }

  private List<Rule> rules(SplittableRandom random) {
    List<Rule> rules = new ArrayList<>();
    for (int k = 0; k < 5; k++) {
      double weight = random.nextInt(1, 4) / 4.0;
      rules.add(
          new Rule(
              k < 2,
              random.nextInt(VALUES),
              random.nextInt(VALUES + 1),
              random.ints(2, 0, VALUES).toArray(),
              new double[] {weight, discrete ? 1 - weight : 0.5}));
    }
    return rules;
  }

  private static String module(String own, String other, List<Rule> rules) {
    return "\nmodule of_"
        + own
        + " "
        + own
        + ":[0..2];\n"
        + rules.stream().map(rule -> rule.text(own, other)).collect(Collectors.joining())
        + "endmodule\n";
  }

  private void addRow(int state, List<Rule> first, List<Rule> second) {
    int x = state / VALUES;
    int y = state % VALUES;
    double[] row = moves[state];
    List<Rule> ofX = first.stream().filter(rule -> rule.isEnabled(x, y)).toList();
    List<Rule> ofY = second.stream().filter(rule -> rule.isEnabled(y, x)).toList();
    for (Rule a : ofX.stream().filter(Rule::joint).toList()) {
      for (Rule b : ofY.stream().filter(Rule::joint).toList()) {
        for (int k = 0; k < 4; k++) {
          row[VALUES * a.targets[k / 2] + b.targets[k % 2]] += a.weights[k / 2] * b.weights[k % 2];
        }
      }
    }
    double joint = Arrays.stream(row).sum();
    for (int k = 0; k < 2; k++) {
      for (Rule a : ofX) {
        row[VALUES * a.targets[k] + y] += a.joint ? 0 : a.weights[k];
      }
      for (Rule b : ofY) {
        row[VALUES * x + b.targets[k]] += b.joint ? 0 : b.weights[k];
      }
    }
    double scale = discrete ? Math.max(1, Arrays.stream(row).sum()) : 1;
    Arrays.setAll(row, target -> row[target] / scale);
    earning[state] = x + 2 * joint / scale;
  }

  private static double[] indicator(IntPredicate holds) {
    return IntStream.range(0, STATES).mapToDouble(state -> holds.test(state) ? 1 : 0).toArray();
  }

  /** Solves the backward equation over a time: step by step, or by Taylor's series over eighths. */
  private double[] back(double[] payoff, double[] reward, IntPredicate stopped, int time) {
    double[] values = payoff.clone();
    for (int step = 0; step < (discrete ? time : 8 * time); step++) {
      double[] term = values.clone();
      for (int order = 1; order <= (discrete ? 1 : 20); order++) {
        term =
            drift(
                term,
                order == 1 ? reward : new double[STATES],
                stopped,
                discrete ? 1 : 0.125 / order);
        for (int state = 0; state < STATES; state++) {
          values[state] += term[state];
        }
      }
    }
    return values;
  }

  private double[] drift(double[] values, double[] reward, IntPredicate stopped, double factor) {
    double[] change = new double[STATES];
    for (int state = 0; state < STATES; state++) {
      double sum = reward[state];
      for (int target = 0; target < STATES; target++) {
        sum += moves[state][target] * (values[target] - values[state]);
      }
      change[state] = stopped.test(state) ? 0 : factor * sum;
    }
    return change;
  }
}
