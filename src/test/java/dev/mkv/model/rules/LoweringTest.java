package dev.mkv.model.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.lang.check.Command;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.TestChains;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.Successors;
import dev.mkv.numeric.real.Rational;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that a declaration becomes, and the rows that they give. */
class LoweringTest {
  private static GuardedCommands commands(Model model) {
    return Objects.requireNonNull(RuleBased.rulesOf(model)).commands;
  }

  /** The moves of each state in turn, as targets with their weights. */
  private static String moves(Model model) {
    var text = new StringJoiner(" | ");
    for (Value state : model.stateValues()) {
      SparseDistribution moves = model.row(model.valuationOf(state)).moves();
      var row = new StringJoiner(" ");
      for (int k = 0; k < moves.size(); k++) {
        row.add(
            Notation.of(model.space().state(moves.states().get(k)))
                + ":"
                + Notation.of(moves.weights().get(k)));
      }
      text.add(row.toString());
    }
    return text.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "n in 0..2; 1:2 | 0:3 2:2 | 1:3",
        "n in 5..25 by 10; 15:2 | 5:3 25:2 | 15:3",
        "n in [1, 2, 7]; 2:2 | 1:3 7:2 | 2:3",
        "low, mid, high; mid:2 | low:3 high:2 | mid:3"
      })
  void birthAndDeathGoToTheNeighbours(String states, String expected) {
    Model model = TestChains.continuous("states " + states + "\nbirth 2\ndeath 3");
    assertEquals(expected, moves(model));
    assertTrue(commands(model).branches().allMatch(branch -> branch.updates().size() == 1));
    assertEquals(
        List.of(Command.Event.BIRTH, Command.Event.DEATH),
        Lists.mapped(commands(model).general(), Command::event));
    assertFalse(commands(model).mayLoop());
  }

  @Test
  void aWeightIsNotReadAtTheEndOfTheLine() {
    assertEquals(
        "1:1 | 2:2 | ", moves(TestChains.continuous("states n in 0..2\nbirth 2 / (2 - n)")));
  }

  @Test
  void whatBirthAndDeathLeaveOverStays() {
    Model model = TestChains.discrete("states n in 0..2\nbirth 1/4\ndeath 1/8");
    assertEquals(
        List.of(Rational.of(3, 4), Rational.of(5, 8), Rational.of(7, 8)),
        LongStream.range(0, 3).mapToObj(n -> model.row(new long[] {n}).stay()).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"0..999", "[k * k for k in 0..999]", "[k / 7 for k in 0..999]"})
  void compiledBirthsAndDeathsReachTheNeighbours(String states) {
    Model model = TestChains.continuous("states x in " + states + "\nbirth 2\ndeath 3");
    Successors compiled = model.explorer(1e6).successors();
    StatePacking packing = model.space().packing();
    for (long position : new long[] {0, 1, 500, 999}) {
      var row = new RowBuffer(packing);
      assertTrue(compiled.quickly(new long[] {position}, row));
      Map<Long, Double> found = new HashMap<>();
      long[] target = new long[1];
      for (int k = 0; k < row.size(); k++) {
        packing.unpack(row.targets(), k * packing.words(), target);
        found.put(target[0], row.weights()[k]);
      }
      Map<Long, Double> expected = new HashMap<>(Map.of(position - 1, 3.0, position + 1, 2.0));
      expected.keySet().removeAll(List.of(-1L, 1000L));
      assertEquals(expected, found);
    }
  }

  @Test
  void commandsAreLookedUpByTheirSources() {
    GuardedCommands commands =
        commands(
            TestChains.continuous(
                "states n in 0..3\nlet top = 1 + 2\ntop -> 0 : 1\nwhen n < 3 -> n + 1 : 2"));
    assertEquals(Set.of(Value.of(3)), commands.bySource().keySet());
    assertEquals(2, commands.candidates(Value.of(3)).size());
    assertEquals(commands.general(), commands.candidates(Value.of(1)));
  }

  @Test
  void amongManyRulesAGuardThatNamesOneStateIsASource() {
    var lines = new StringJoiner("\n", "states x in 0..99, y in 0..0\n", "");
    for (int k = 0; k < 100; k++) {
      lines.add("when x == " + k + " and y == 0 -> {x = " + (k + 1) % 100 + "}");
    }
    GuardedCommands commands = commands(TestChains.discrete(lines.toString()));
    assertEquals(List.of(), commands.general());
    assertEquals(100, commands.bySource().size());
  }

  @Test
  void absorbingLinesBecomeOneCondition() {
    Model model =
        TestChains.continuous("states n in 0..3\nabsorbing 0\nabsorbing n > 2\nbirth 2\ndeath 3");
    assertEquals(
        List.of(true, false, false, true),
        LongStream.range(0, 4)
            .mapToObj(
                n ->
                    TestChains.valueAt(model, commands(model).absorbing(), n)
                        .orElseThrow()
                        .asBoolean())
            .toList());
    assertEquals(" | 0:3 2:2 | 1:3 3:2 | ", moves(model));
  }
}
