package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Decision processes that are declared, loaded from a table, or written in the PRISM language. */
class DecisionsTest extends ScriptFolder {
  private static final String MACHINE =
      "good,run,good,0.75,4~good,run,worn,1/4,4~good,service,good,1,-1~worn,run,worn,1,1~worn,service,good,1,-1";

  /**
   * From 0, `safe` wins with probability 1/2 at once, and `slow` tries again through 1. Both may be
   * put off.
   */
  private static final String GAME =
      """
      mdp
      module m
        x : [0..3];
        [safe] x=0 -> 0.5:(x'=2) + 0.5:(x'=3);
        [slow] x=0 -> 0.25:(x'=2) + 0.75:(x'=1);
        [] x=1 -> (x'=0);
        [idle] x=1 -> true;
      endmodule
      label "won" = x=2;
      rewards "cost" [safe] true : 4; [slow] true : 1; [] true : 2; endrewards
      rewards "level" true : x; endrewards
      """;

  /** A seeded process in which each choice has two moves, of 1/4 and 3/4, with a reward on each. */
  private static final class Sample {
    private final int size;
    private final int[] actions;
    private final int[][][] targets;
    private final int[][][] rewards;

    Sample(int size) {
      var random = new SplittableRandom(size);
      this.size = size;
      actions = random.ints(size, 1, 4).toArray();
      targets = new int[size][3][];
      rewards = new int[size][3][];
      for (int state = 0; state < size; state++) {
        for (int action = 0; action < 3; action++) {
          targets[state][action] = random.ints(0, size).distinct().limit(2).toArray();
          rewards[state][action] = random.ints(2, 0, 10).toArray();
        }
      }
    }

    /** The best discounted total of each state over some steps, by backward induction. */
    double[] best(int sign, double factor, int steps) {
      double[] values = new double[size];
      for (int step = 0; step < steps; step++) {
        double[] later = values;
        values =
            IntStream.range(0, size)
                .mapToDouble(
                    state ->
                        sign
                            * IntStream.range(0, actions[state])
                                .mapToDouble(action -> sign * mean(state, action, factor, later))
                                .max()
                                .orElseThrow())
                .toArray();
      }
      return values;
    }

    private double mean(int state, int action, double factor, double[] later) {
      int[] to = targets[state][action];
      int[] paid = rewards[state][action];
      return 0.25 * (paid[0] + factor * later[to[0]]) + 0.75 * (paid[1] + factor * later[to[1]]);
    }

    String declared() {
      return "let count = "
          + Arrays.toString(actions)
          + "~let goes = "
          + Arrays.deepToString(targets)
          + "~let pays = "
          + Arrays.deepToString(rewards)
          + "~chain P { states s in 0.."
          + (size - 1)
          + "; start 0; action a in 0..count[s] - 1; s -> goes[s][a][0] : 0.25, goes[s][a][1] :"
          + " 0.75 }~";
    }

    String table() {
      var text = new StringBuilder("state,action,next,probability,reward");
      for (int state = size - 1; state >= 0; state--) {
        for (int move = 0; move < 2 * actions[state]; move++) {
          text.append(
              String.format(
                  Locale.ROOT,
                  "~%d,%d,%d,%s,%d",
                  state,
                  move / 2,
                  targets[state][move / 2][move % 2],
                  move % 2 == 0 ? "0.25" : "0.75",
                  rewards[state][move / 2][move % 2]));
        }
      }
      return text.toString();
    }

    String prism() {
      var commands = new StringBuilder("mdp module m s : [0.." + (size - 1) + "];\n");
      var items = new StringBuilder("endmodule rewards\n");
      for (int state = 0; state < size; state++) {
        for (int action = 0; action < actions[state]; action++) {
          int[] to = targets[state][action];
          commands.append(
              String.format(
                  Locale.ROOT,
                  "[a%d] s=%d -> 0.25:(s'=%d) + 0.75:(s'=%d);%n",
                  action,
                  state,
                  to[0],
                  to[1]));
          items.append(
              String.format(
                  Locale.ROOT,
                  "[a%d] s=%d : %s;%n",
                  action,
                  state,
                  mean(state, action, 0, new double[size])));
        }
      }
      return commands.append(items).append("endrewards").toString();
    }
  }

  /** The rules of the largest are compiled. */
  @ParameterizedTest
  @ValueSource(ints = {2, 7, 150})
  void everyFormOfAProcessAgreesWithBackwardInduction(int size) throws IOException {
    var sample = new Sample(size);
    write("p.csv", sample.table());
    String paid = "pays[s][a][if next == goes[s][a][0] then 0 else 1]";
    for (int sign : new int[] {-1, 1}) {
      String best = sign < 0 ? "minimize" : "maximize";
      double forever = sample.best(sign, 0.75, 150)[0];
      double soon = sample.best(sign, 1, 6)[0];
      for (List<String> form :
          List.of(
              List.of(sample.declared(), "flow(" + paid + ")"),
              List.of("let P = load('p.csv')~", "total(reward)"))) {
        String script =
            form.get(0)
                + """
                let long = BEST(SUM of P from 0 factor 0.75)
                let short = BEST(SUM of P from 0 within 6)
                [long.value, SUM of long factor 0.75, SUM of (follow(long.policy[state]) of P) from 0 factor 0.75, short.value, SUM of short within 6]
                """
                    .replace("BEST", best)
                    .replace("SUM", form.get(1));
        List<Result> values = run(script).asList();
        for (int k = 0; k < values.size(); k++) {
          assertEquals(
              k < 3 ? forever : soon,
              values.get(k).asDouble(),
              1e-8,
              best + " " + form.get(1) + " " + k);
        }
      }
      assertEquals(
          soon,
          property(sample.prism(), "R" + best.substring(0, 3) + "=? [ C<=6 ]").asDouble(),
          1e-8);
    }
  }

  private static Result property(String model, String property) {
    List<PropertyAnswer> answers =
        Mkv.create()
            .compilePrism("m.nm", model)
            .withProperties("m.props", property)
            .run(Inputs.none());
    return answers.get(0).value();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          Pmax=? [ F "won" ]                         @ 1
          Pmin=? [ F "won" ]                         @ 0.25
          Pmax=? [ x != 1 U "won" ]                  @ 0.5
          Pmax=? [ G !"won" ]                        @ 0.75
          Pmin=? [ G x != 1 ]                        @ 0.25
          Pmax=? [ F<=3 "won" ]                      @ 0.625
          Pmin=? [ G<=3 !"won" ]                     @ 0.375
          Pmin=? [ X "won" ]                         @ 0.25
          Pmax=? [ F[2,2] x = 0 ]                    @ 0.75
          Pmax=? [ x < 2 U>=2 "won" ]                @ 0.75
          Pmax=? [ F{"cost"}<=4 "won" ]              @ 0.5
          Pmax=? [ F{"cost"}<=7 "won" ]              @ 0.625
          P>=1 [ F "won" ] | P>=1 [ F x > 1 ]        @ false
          P>=0.25 [ F "won" ] & !P>0.25 [ F "won" ]  @ true
          P>=1 [ X x > 0 ] & P>0 [ F<=1 "won" ]      @ true
          P<1 [ F<=100000 "won" ] & !P<1 [ F "won" ] @ true
          Pmax=? [ F P<=0 [ F "won" ] ]              @ 0.5
          filter(count, P>0 [ F "won" ])             @ 2
          R{"cost"}min=? [ F "deadlock" ]            @ 4
          R{"cost"}min=? [ F "won" ]                 @ 10
          R{"cost"}max=? [ F "deadlock" ]            @ inf
          R{"cost"}max=? [ C ]                       @ 10
          R{"cost"}min=? [ C<=2 ]                    @ 1
          R{"level"}max=? [ I=1 ]                    @ 2.5
          R{"level"}min=? [ S ]                      @ 1.25
          S<=0.75 [ x = 1 ] & !S<0.75 [ x = 1 ]      @ true
          """)
  void propertiesAreOptimisedOverPolicies(String property, String expected) {
    assertEquals(expected, property(GAME, property).toString());
  }

  @Test
  void anImportedModelHasPolicies() throws IOException {
    write("game.nm", GAME);
    String game = "import 'game.nm'~";
    assertEquals("slow", run(game + "maximize(reach to won).policy[0]").asString());
    assertEquals(
        10, run(game + "let best = maximize(reach to won)~total(rewards.cost)").asDouble(), 1e-9);
    assertEquals(4, run(game + "maximize(flow(slow) until won).value").asDouble(), 1e-9);
    assertRefused(game + "reach of follow('safe') to won", "state 1, not allowed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state,action,next_state,probability,reward |
          From,Decision,To,p,Cost                    |
          s,move,t,chance,gain                       | , from = 's', to = 't', weight = 'chance', action = 'move', reward = 'gain'
          """)
  void columnsAreFoundByTheirNames(String header, String options) throws IOException {
    write("m.csv", header + "~" + MACHINE);
    Result value =
        run(
            "exact(maximize(total(reward) of load('m.csv'"
                + (options == null ? "" : options)
                + ") from 'good' factor 0.8).value)");
    assertEquals(
        List.of(95, 6),
        List.of(value.numerator().intValueExact(), value.denominator().intValueExact()));
  }

  @Test
  void aChainMayHaveAColumnOfActions() throws IOException {
    write("m.csv", "from,action,to,p~a,go,b,0.5~a,rest,a,0.5~b,back,a,1");
    assertEquals(
        14,
        run("let reward = 21~expect(reward * (if state == 'a' then 1 else 0)) of load('m.csv')")
            .asDouble(),
        1e-9);
    assertRefused("expect(reward) of load('m.csv')", "has no `reward`");
    assertRefused("maximize(reach of load('m.csv') from 'a' to 'b')", "no actions, action =");
  }

  @Test
  void aNameOfBothTheScriptAndTheFileIsRefused() throws IOException {
    write("m.csv", "state,action,next,p,reward~" + MACHINE);
    String sum = "maximize(total(reward) of load('m.csv'OPTION) from 'good' factor 0.5).value";
    assertRefused("let reward = 2~" + sum.replace("OPTION", ""), "`reward` is both, m.csv, script");
    assertRefused("[" + sum.replace("OPTION", "") + " for reward in 1..2]", "`reward` is both");
    assertRefused(
        "let action = 'run'~let M = load('m.csv')~probability(state == action) of follow('run')",
        "`action` is both");
    assertEquals(
        4, run("let reward = 2~" + sum.replace("OPTION", ", reward = ''")).asDouble(), 1e-9);
    assertEquals(
        6,
        run("let reward = 2~maximize(total(sum(reward for reward in 1..2)) of load('m.csv') from"
                + " 'good' factor 0.5).value")
            .asDouble(),
        1e-9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"continuous", "normalize"})
  void weightsThatFitAChainAndAProcessAreRefused(String option) throws IOException {
    String share = "(stationary of load('m.csv', " + option + " = true";
    write("m.csv", "from,action,to,weight~a,slow,b,1~a,fast,b,3~b,back,a,4");
    assertRefused(share + "))['a']", "decision process, chain, action = \"action\", action = \"\"");
    assertEquals(0.5, run(share + ", action = ''))['a']").asDouble(), 1e-9);
    write(
        "m.csv",
        "from,action,to,weight,reward~a,left,b,1,1~a,right,c,1,2~b,back,a,2,0~c,back,a,2,0");
    assertRefused(share + "))['a']", "decision process, chain");
    write("m.csv", "from,action,to,weight~a,left,b,1~a,right,c,1~b,back,a,2~c,back,a,2");
    assertEquals(0.5, run(share + "))['a']").asDouble(), 1e-9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(1)", "(1.00)", "1-"})
  void lossesMayBeWrittenAsInAccounts(String loss) throws IOException {
    write("m.csv", "state,action,next,p,reward~" + MACHINE.replace("-1", loss));
    assertEquals(-1, run("minimize(expect(reward) of load('m.csv')).value").asDouble(), 1e-9);
  }

  @Test
  void ratesPayForEachMove() throws IOException {
    write("m.csv", "from,action,to,rate,reward~a,slow,b,1,5~a,fast,b,3,2~b,back,a,1,0");
    assertEquals(
        2.5,
        run("maximize(flow(reward) of load('m.csv', action = 'action', continuous = true)).value")
            .asDouble(),
        1e-9);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state,action,next,p~a,x,a,0.9~a,y,a,1             | line 2, state a, action x, 0.9
          state,action,next,p~a,x,b,1~a,y,a,1               | no action, "b", absorbing
          state,action,next,p~a,x,a,1~a,y,a,1~a,,a,1        | line 4, names no action
          state,action,next,p,cost,r~a,x,a,1,1,1~a,y,a,1,1,1 | `cost`, `r`, reward =
          state,action,next,p,r~a,x,a,1,much~a,y,a,1,1      | line 2, much
          state,action,next,p~a,x,a,1~a,y,a,1               | no `reward`
          """)
  void faultyTablesAreRefused(String table, String words) throws IOException {
    write("m.csv", table);
    assertRefused("maximize(expect(reward) of load('m.csv'))", words);
  }

  @Test
  void aPolicyIsSavedAndDrawn() throws IOException {
    write("m.csv", "state,action,next,p,reward~" + MACHINE);
    String best = "let best = maximize(total(reward) of load('m.csv') from 'good' within 2)~";
    run(best + "save(best.policy, 'policy.csv')");
    assertEquals(
        List.of("step,state,action", "0,good,run", "0,worn,service", "1,good,run", "1,worn,run"),
        Files.readAllLines(folder.resolve("policy.csv")));
    assertEquals(7.25, run(best + "best").field("value").asDouble(), 1e-9);
    assertEquals(4, run(best + "best").field("policy").asList().size());
    assertTrue(compile(best + "plot(best)").run().get(0).text().contains("action = service"));
  }
}
