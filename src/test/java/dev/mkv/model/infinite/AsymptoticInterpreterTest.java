package dev.mkv.model.infinite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.lang.check.Term;
import dev.mkv.lang.syntax.ScriptError;
import dev.mkv.lang.value.Bool;
import dev.mkv.lang.value.Value;
import dev.mkv.model.Model;
import dev.mkv.model.RandomTerms;
import dev.mkv.model.TestChains;
import dev.mkv.numeric.infinite.TailFunctions;
import dev.mkv.numeric.infinite.Undecided;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read of a term far out must be its value at every state from the stated one on. */
class AsymptoticInterpreterTest {
  private static final int TERMS = 600;

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void formulasHoldAlongTheTail(int direction) {
    Model model = RandomTerms.chain(5, "x in -inf..inf", List.of("x"), TERMS);
    int read = 0;
    for (int k = 0; k < TERMS; k++) {
      Term term = model.meaning("f" + k);
      var far =
          new AsymptoticInterpreter(
              model.workspace.evaluator(), model.space().variables().get(0), direction);
      AsymptoticInterpreter.Result result;
      try {
        result = far.interpret(term, model.env());
      } catch (Undecided | ScriptError unreadable) {
        continue;
      }
      read++;
      for (long t : new long[] {far.from(), far.from() + 1, far.from() + 2, 3 * far.from() + 10}) {
        String place = "f" + k + " at t = " + t;
        TestChains.valueAt(model, term, direction * t)
            .ifPresent(value -> assertHolds(result, t, value, place));
      }
    }
    assertTrue(read > TERMS / 3, "only " + read + " terms were read");
  }

  private static void assertHolds(
      AsymptoticInterpreter.Result result, long t, Value value, String place) {
    if (value instanceof Bool) {
      assertEquals(value, result.value(), place);
      return;
    }
    double expected = value.asReal().value();
    assertEquals(
        expected,
        TailFunctions.at(result.amount().formula(), t),
        1e-9 * (1 + Math.abs(expected)),
        place);
  }

  @Test
  void aChangeOfRegimeFarOutIsSeen() {
    Model model =
        TestChains.discrete("states x in 0..inf\nlet f = min(x, 1000000)\nabsorbing true");
    var far =
        new AsymptoticInterpreter(model.workspace.evaluator(), model.space().variables().get(0), 1);
    assertEquals(Value.of(1_000_000), far.interpret(model.meaning("f"), model.env()).value());
    assertTrue(far.from() >= 1_000_000);
  }
}
