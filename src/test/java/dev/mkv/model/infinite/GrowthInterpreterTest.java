package dev.mkv.model.infinite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.model.Model;
import dev.mkv.model.RandomTerms;
import dev.mkv.model.TestChains;
import dev.mkv.numeric.infinite.Majorant;
import dev.mkv.numeric.infinite.TwoSidedBound;
import dev.mkv.numeric.infinite.Undecided;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** An envelope must bound its term at every state, near and far. */
class GrowthInterpreterTest {
  private static final int TERMS = 600;
  private static final long[] SIZES = {0, 1, 2, 5, 37, 1000};

  @Test
  void envelopesEncloseEveryValue() {
    Model model =
        RandomTerms.chain(
            4, "x in 0..inf, y in -inf..inf, c in -2..3", List.of("x", "y", "c"), TERMS);
    int bounded = 0;
    for (int k = 0; k < TERMS; k++) {
      Optional<TwoSidedBound> envelope = envelope(model, "f" + k);
      if (k % 3 == 2 || envelope.isEmpty()) {
        continue;
      }
      bounded++;
      for (long x : SIZES) {
        for (long y : SIZES) {
          for (long c = -2; c <= 3; c++) {
            assertEncloses(envelope.get(), model, "f" + k, x, c % 2 == 0 ? y : -y, c);
          }
        }
      }
    }
    assertTrue(bounded > TERMS / 3, "only " + bounded + " terms were bounded");
  }

  private static void assertEncloses(
      TwoSidedBound envelope, Model model, String name, long x, long y, long c) {
    TestChains.valueAt(model, model.meaning(name), x, y, c)
        .map(value -> value.asReal().value())
        .ifPresent(
            value -> {
              double rounding = 1e-12 * (1 + Math.abs(value));
              String place =
                  name + " is " + value + " at " + List.of(x, y, c) + ", outside " + envelope;
              assertTrue(value <= at(envelope.up(), x, y) + rounding, place);
              assertTrue(-value <= at(envelope.down(), x, y) + rounding, place);
            });
  }

  /** The state's variables are numbered from 1. */
  private static double at(Majorant bound, long x, long y) {
    return bound.constant()
        + bound.slopes().getOrDefault(1, 0.0) * x
        + bound.slopes().getOrDefault(2, 0.0) * Math.abs(y)
        + bound.faster().size() * Math.pow(1.0 + x + Math.abs(y), bound.faster().degree());
  }

  @Test
  void degreesAreThoseOfThePolynomials() {
    Model model =
        TestChains.discrete(
            """
            states n in 0..inf
            let cubic = n * n * (n - 1)
            let capped = min(n, 7)
            let wrapped = 2 ^ n mod 3
            let steep = 2 ^ n
            absorbing true
            """);
    assertEquals(3, envelope(model, "cubic").orElseThrow().growth().degree());
    assertEquals(0, envelope(model, "capped").orElseThrow().growth().degree());
    assertEquals(0, envelope(model, "wrapped").orElseThrow().growth().degree());
    assertEquals(Optional.empty(), envelope(model, "steep"));
  }

  private static Optional<TwoSidedBound> envelope(Model model, String name) {
    try {
      return Optional.of(
          new GrowthInterpreter(model.workspace.evaluator(), model.space())
              .interpret(model.meaning(name), model.env()));
    } catch (Undecided unbounded) {
      return Optional.empty();
    }
  }
}
