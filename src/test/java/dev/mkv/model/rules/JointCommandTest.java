package dev.mkv.model.rules;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.lang.check.ChainDefinition;
import dev.mkv.lang.check.Command;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.check.RowCompletion;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.TestChains;
import dev.mkv.model.declared.DeclaredModel;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.Successors;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Joint moves of three parts, each with one variable, against the product of the rows that the
 * parts have when they move alone. The evaluator, compiled code and the expansion must all agree.
 */
class JointCommandTest {
  private static final List<String> NAMES = List.of("x", "y", "z");
  private static final String STATES = "states x in 0..2, y in 0..2, z in 0..2\n";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theWeightsOfThePartsMultiply(boolean discrete) {
    for (int seed = 0; seed < 12; seed++) {
      var random = new SplittableRandom(seed);
      List<String> parts = Lists.mapped(NAMES, name -> rules(name, discrete, random));
      Model joint = joined(parts, discrete, seed % 2 == 0);
      List<Model> alone = Lists.mapped(parts, rules -> waiting(chain(rules, discrete), null));
      Successors compiled = joint.explorer(1e6).successors();
      ChainRules expanded = Objects.requireNonNull(RuleBased.rulesOf(joint));
      for (Value state : joint.stateValues()) {
        long[] source = joint.valuationOf(state);
        double[] expected = product(alone, source, discrete);
        assertRow(expected, joint.row(source), source, discrete);
        assertRow(expected, new RowReader(expanded, source, 0).row(), source, discrete);
        var row = new RowBuffer(joint.space().packing());
        assertTrue(compiled.quickly(source, row), "compiled code reads " + state);
        double[] found = new double[27];
        found[index(source)] = discrete ? row.stayProbability() : 0;
        for (int k = 0; k < row.size(); k++) {
          found[(int) row.targets()[k]] += row.weights()[k];
        }
        assertArrayEquals(expected, found, 1e-14);
      }
    }
  }

  /** Rules that read the whole state, change one variable, and leave some states without a move. */
  private static String rules(String own, boolean discrete, SplittableRandom random) {
    String other = NAMES.get(random.nextInt(3));
    String first =
        "when %s == 0 -> {%s = 1} : %s, {%s = 2} : %s\n"
            .formatted(
                own,
                own,
                "(1 + " + other + ") / " + random.nextInt(4, 9),
                own,
                discrete ? "rest" : "sqrt(2)");
    String second =
        "when %s == 1 and %s != %d -> {%s = k} : 1 / 2 for k ~ binomial(2, 0.3)\n"
            .formatted(own, other, random.nextInt(3), own);
    return first
        + (discrete
            ? second.replace(": 1 / 2 ", "")
            : second + "when %s > 0 -> {%s = 0} : 3\n".formatted(own, own));
  }

  private static ChainDefinition chain(String rules, boolean discrete) {
    return TestChains.definition(
        (discrete ? "" : "continuous ") + "chain C {\n" + STATES + rules + "}");
  }

  /** The parts in one joint command. In continuous time the last two may be nested in one part. */
  private static Model joined(List<String> rules, boolean discrete, boolean nested) {
    ChainDefinition flat = chain(String.join("", rules), discrete);
    List<Command> commands = flat.dynamics().rules();
    int each = commands.size() / 3;
    RowCompletion step =
        discrete ? new RowCompletion(true, ChainDefinition.Scaling.NONE, false, true) : null;
    List<JointCommand.Part> parts =
        Lists.lazy(
            3,
            k ->
                new JointCommand.Part(commands.subList(k * each, (k + 1) * each), List.of(), step));
    if (nested && !discrete) {
      var inner = new JointCommand(flat.span(), null, parts.subList(1, 3));
      parts = List.of(parts.get(0), new JointCommand.Part(List.of(), List.of(inner), null));
    }
    return waiting(flat, new JointCommand(flat.span(), null, parts));
  }

  /**
   * The chain that waits where nothing is enabled, with a joint command for its rules if one is
   * given.
   */
  private static Model waiting(ChainDefinition flat, @Nullable JointCommand joint) {
    ChainDefinition.Dynamics old = flat.dynamics();
    var dynamics =
        new ChainDefinition.Dynamics(
            old.absorbing(),
            joint == null ? old.rules() : List.of(),
            Stream.ofNullable(joint).toList(),
            null,
            old.scaling(),
            old.decimals(),
            false,
            true,
            old.step(),
            false,
            null);
    return TestChains.model(
        new ChainDefinition(
            flat.span(),
            flat.name(),
            flat.time(),
            flat.parameters(),
            flat.constants(),
            flat.states(),
            dynamics,
            flat.members()));
  }

  private static double[] product(List<Model> alone, long[] source, boolean discrete) {
    double[][] weights = new double[3][3];
    for (int part = 0; part < 3; part++) {
      ExactRow row = alone.get(part).row(source);
      weights[part][(int) source[part]] =
          (discrete ? row.stay() : SelfLoops.rate(alone.get(part), source)).value();
      for (int k = 0; k < row.moves().size(); k++) {
        weights[part][(int) row.moves().states().get(k)[part]] =
            row.moves().weights().get(k).value();
      }
    }
    double[] product = new double[27];
    Arrays.setAll(
        product,
        k ->
            !discrete && k == index(source)
                ? 0
                : weights[0][k / 9] * weights[1][k / 3 % 3] * weights[2][k % 3]);
    return product;
  }

  private static int index(long[] state) {
    return (int) (9 * state[0] + 3 * state[1] + state[2]);
  }

  private static void assertRow(double[] expected, ExactRow row, long[] source, boolean discrete) {
    double[] found = new double[27];
    found[index(source)] = discrete ? row.stay().value() : 0;
    for (int k = 0; k < row.moves().size(); k++) {
      found[index(row.moves().states().get(k))] = row.moves().weights().get(k).value();
    }
    assertArrayEquals(expected, found, 1e-14);
  }

  @Test
  void eachWayToPickTheCommandsIsOneChoice() {
    String twice = "when true -> {%1$s = 0} : 1, {%1$s = 1} : 1\nwhen true -> {%1$s = 2} : 1\n";
    Model joint = joined(Lists.mapped(NAMES, twice::formatted), false, true);
    ChainRules rules = ((DeclaredModel) joint).declaredRules();
    List<LabelledMove> moves = new RowReader(rules, new long[3], 0).labelledMoves();
    assertEquals(27, moves.size());
    for (LabelledMove move : moves) {
      long[] to = move.target();
      assertEquals(4 * (to[0] / 2) + 2 * (to[1] / 2) + to[2] / 2, move.choice());
    }
  }
}
