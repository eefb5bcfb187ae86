package dev.mkv.lang.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.lang.check.Term;
import dev.mkv.model.Model;
import dev.mkv.model.RandomTerms;
import dev.mkv.model.TestChains;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** An interval must hold the term's value at every point of the box that it stands for. */
class IntervalInterpreterTest {
  private static final int TERMS = 600;

  @Test
  void boundsEncloseEveryValue() {
    Model model = RandomTerms.chain(1, "x in -9..9, y in -9..9", List.of("x", "y"), TERMS);
    var random = new SplittableRandom(2);
    int bounded = 0;
    for (int k = 0; k < TERMS; k++) {
      Term term = model.meaning("f" + k);
      int x0 = random.nextInt(-9, 9);
      int y0 = random.nextInt(-9, 9);
      int width = random.nextInt(6);
      var intervals = new IntervalInterpreter(model.workspace.evaluator());
      intervals.bind(
          model.space().variables().get(0), Interval.between(x0, x0 + width), model.env());
      intervals.bind(model.space().variables().get(1), Interval.between(y0, y0 + 3), model.env());
      Interval bounds = intervals.interpret(term, model.env());
      bounded += Double.isFinite(bounds.high() - bounds.low()) ? 1 : 0;
      for (int x = x0; x <= x0 + width; x++) {
        for (int y = y0; y <= y0 + 3; y++) {
          String place = "f" + k + " at " + x + ", " + y + " is outside " + bounds;
          TestChains.valueAt(model, term, x, y)
              .map(Interval::of)
              .ifPresent(
                  value ->
                      assertTrue(
                          bounds.low() <= value.high() && value.low() <= bounds.high(), place));
        }
      }
    }
    assertTrue(bounded > TERMS / 2, "only " + bounded + " terms were bounded");
  }

  @Test
  void claimedPeriodsHold() {
    Model model = RandomTerms.chain(3, "z in 0..inf", List.of("z"), TERMS);
    int repeating = 0;
    for (int k = 0; k < TERMS; k++) {
      Term term = model.meaning("f" + k);
      Interval values = from(8, model, term);
      repeating += values.period() > 1 ? 1 : 0;
      for (long z = 8; values.period() > 0 && z < 30; z++) {
        Optional<Interval> now = TestChains.valueAt(model, term, z).map(Interval::of);
        Optional<Interval> later =
            TestChains.valueAt(model, term, z + values.period()).map(Interval::of);
        if (now.isPresent() && later.isPresent()) {
          assertEquals(
              now.get().low() + values.shift(), later.get().low(), 1e-9, "f" + k + " at " + z);
        }
      }
    }
    assertTrue(repeating > 20, "only " + repeating + " terms had a period");
  }

  @Test
  void aRemainderHasItsDivisorAsPeriod() {
    Model model =
        TestChains.discrete("states z in 0..inf\nlet f = (2 * z + 1) mod 6\nabsorbing true");
    assertEquals(new Interval(null, 0, 5, 3, 0), from(0, model, model.meaning("f")));
  }

  /** The values of a term as the chain's only variable goes up from a number without end. */
  private static Interval from(int first, Model model, Term term) {
    var intervals = new IntervalInterpreter(model.workspace.evaluator());
    Interval draw = Interval.between(first, Double.POSITIVE_INFINITY).repeating(1, 1);
    return intervals.interpret(
        term, intervals.bind(model.space().variables().get(0), draw, model.env()));
  }
}
