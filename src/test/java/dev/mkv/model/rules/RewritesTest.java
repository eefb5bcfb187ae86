package dev.mkv.model.rules;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.StateFunction;
import dev.mkv.model.TestChains;
import dev.mkv.model.derived.Derivations;
import dev.mkv.model.derived.StateSubset;
import dev.mkv.numeric.chain.TimeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/**
 * The rewritten commands of a derived chain must give the rows that the textbook's formula makes
 * from the rows of its base.
 */
class RewritesTest {
  private static final List<String> DISCRETE =
      List.of(
          "states n in 0..6; birth 1/4; death n / 10",
          "states n in 0..6; absorbing 6; n -> n + 1 : 1/3, n div 2 : 1/2, n : rest",
          "states n in 0..6; n -> min(n + 2, 6) : n + 1, max(n - 1, 0) : 3, n : 2; normalize",
          "states n in 0..6; 0 -> 3 : 1/2, 0 : 1/2; when n > 0 -> min(n - 1 + z, 6) for z ~"
              + " binomial(2, 1/3)",
          "states n in 0..3, m in 0..2; when true -> (m, n mod 3) : 1/5, {n = 3 - n} : 4/5");
  private static final List<String> CONTINUOUS =
      List.of(
          "states n in 0..6; birth 2; death n",
          "states n in 0..6; absorbing 0; n -> k : n + k for k in 0..3");

  private static List<Model> bases(boolean continuousToo) {
    List<Model> bases = new ArrayList<>();
    DISCRETE.forEach(
        lines -> bases.add(TestChains.discrete(lines + "; let inside = n != 2 and n < 6")));
    if (continuousToo) {
      CONTINUOUS.forEach(
          lines -> bases.add(TestChains.continuous(lines + "; let inside = n != 2 and n < 6")));
    }
    return bases;
  }

  @Test
  void lazyIsHalfTheIdentityPlusHalfTheBase() {
    for (Model base : bases(false)) {
      assertRows(
          base,
          Derivations.lazy(base),
          (i, row) -> {
            Arrays.setAll(row, j -> (row[j] + (j == i ? 1 : 0)) / 2);
          });
    }
  }

  @Test
  void restrictedKeepsAMoveOutOfTheSetAtHome() {
    for (Model base : bases(true)) {
      StateFunction inside = TestChains.function(base, "inside");
      Model restricted = Derivations.restrict(base, StateSubset.where(inside, "inside"));
      assertRows(
          base,
          restricted,
          (i, row) -> {
            for (int j = 0; j < row.length; j++) {
              if (!inside.at(base.states().valuation(j)).asBoolean()) {
                row[i] += base.time() == TimeKind.DISCRETE ? row[j] : 0;
                row[j] = 0;
              }
            }
          });
    }
  }

  @Test
  void embeddedDividesTheJumpsByTheirSum() {
    for (Model base : bases(true)) {
      assertRows(
          base,
          Derivations.embedded(base),
          (i, row) -> {
            row[i] = 0;
            double sum = Arrays.stream(row).sum();
            Arrays.setAll(row, j -> sum > 0 ? row[j] / sum : j == i ? 1 : 0);
          });
    }
  }

  @Test
  void movesThatAreNoCommandsHaveNoRewrite() {
    assertNull(RuleBased.rulesOf(Derivations.lazy(TestChains.discrete("matrix [[0, 1], [1, 0]]"))));
    assertNull(
        RuleBased.rulesOf(
            Derivations.embedded(
                TestChains.discrete("states n in 0..2; n -> 0 : 1/4, 2 - n : rest"))));
  }

  /** {@code formula} turns the row of the base at a position into the expected one, in place. */
  private static void assertRows(Model base, Model derived, BiConsumer<Integer, double[]> formula) {
    ChainRules rules = Objects.requireNonNull(RuleBased.rulesOf(derived));
    for (int i = 0; i < base.size(); i++) {
      long[] state = base.states().valuation(i);
      assertEquals(derived.allows(state), rules.allows(state));
      if (rules.allows(state)) {
        double[] expected = dense(base, i, base.row(state), base.time());
        formula.accept(i, expected);
        assertArrayEquals(
            expected, dense(base, i, new RowReader(rules, state, 0).row(), derived.time()), 1e-15);
      }
    }
  }

  private static double[] dense(Model base, int position, ExactRow row, TimeKind time) {
    double[] entries = new double[base.states().size()];
    entries[position] = time == TimeKind.DISCRETE ? row.stay().value() : 0;
    for (int k = 0; k < row.moves().size(); k++) {
      entries[base.states().indexOf(row.moves().states().get(k))] =
          row.moves().weights().get(k).value();
    }
    return entries;
  }
}
