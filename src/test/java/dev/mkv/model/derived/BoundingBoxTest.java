package dev.mkv.model.derived;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.RandomTerms;
import dev.mkv.model.TestChains;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A bounding box must hold every state that meets its condition. */
class BoundingBoxTest {
  @Test
  void noStateThatMeetsTheConditionIsLeftOut() {
    Model model = RandomTerms.chain(6, "x in -7..9 by 2, y in 6..-4 by -1", List.of("x", "y"), 900);
    int narrowed = 0;
    for (int k = 2; k < 900; k += 3) {
      var box = new BoundingBox(model, TestChains.function(model, "f" + k));
      Set<Value> inside = new HashSet<>();
      for (int position = 0; position < box.size(); position++) {
        inside.add(model.space().state(box.valuation(position)));
      }
      narrowed += inside.size() < model.size() ? 1 : 0;
      for (Value state : model.stateValues()) {
        boolean meets =
            TestChains.valueAt(
                    model,
                    model.meaning("f" + k),
                    state.items().get(0).asLong(),
                    state.items().get(1).asLong())
                .map(Value::asBoolean)
                .orElse(false);
        assertTrue(!meets || inside.contains(state), "f" + k + " holds at " + Notation.of(state));
      }
    }
    assertTrue(narrowed > 30, "only " + narrowed + " boxes were narrowed");
  }

  @Test
  void aDiscLiesInASquare() {
    Model model =
        TestChains.discrete(
            "states x in -inf..inf, y in -inf..inf; let disc = x ^ 2 + y ^ 2 <= 110;"
                + " absorbing true");
    assertEquals(21 * 21, new BoundingBox(model, TestChains.function(model, "disc")).size());
  }
}
