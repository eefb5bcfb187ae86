package dev.mkv.model;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded random expressions in some int variables. */
public final class RandomTerms {
  // In a form, I stands for an int, R for a real and B for a condition.
  private static final List<String> INTS =
      List.of(
          "I + I",
          "I - I",
          "I * I",
          "-I",
          "I div I",
          "I mod I",
          "I div 3",
          "I mod 4",
          "I ^ 2",
          "abs(I)",
          "min(I, I)",
          "max(I, I, I)",
          "clamp(I, -2, 5)",
          "floor(R)",
          "ceil(R)",
          "round(R)",
          "if B then I else I",
          "twice(I)",
          "[3, -1, 4][I mod 3]");
  private static final List<String> REALS =
      List.of(
          "I / I",
          "I / 4",
          "R + R",
          "R * R",
          "R - I",
          "1 / (1 + abs(I))",
          "sqrt(abs(R))",
          "exp(-abs(R))",
          "log(1 + abs(I))",
          "min(R, 2.5)",
          "max(R, R)",
          "0.5 ^ abs(I)",
          "R ^ 2",
          "R ^ (-2)",
          "R ^ 3",
          "if B then R else R");
  private static final List<String> CONDITIONS =
      List.of(
          "I < I",
          "I <= I",
          "I == I",
          "I != I",
          "R < R",
          "I in 0..6",
          "I in {1, 5}",
          "not B",
          "B and B",
          "B or B");

  private final SplittableRandom random;
  private final List<String> variables;

  private RandomTerms(long seed, List<String> variables) {
    this.random = new SplittableRandom(seed);
    this.variables = variables;
  }

  /** A chain whose names f0, f1 and so on are ints, reals and conditions in turn. */
  public static Model chain(long seed, String states, List<String> variables, int count) {
    var terms = new RandomTerms(seed, variables);
    var script = new StringBuilder("fn twice(k: int) = k + k\nchain C {\nstates " + states);
    for (int k = 0; k < count; k++) {
      script
          .append("\nlet f")
          .append(k)
          .append(" = ")
          .append(terms.varying("IRB".charAt(k % 3), 1 + k % 4));
    }
    return TestChains.declared(script + "\nabsorbing true\n}");
  }

  /** A term that reads the state, since a constant that fails would fail the whole chain. */
  private String varying(char type, int depth) {
    String text = term(type, depth);
    return variables.stream().anyMatch(Arrays.asList(text.split("\\W", -1))::contains)
        ? text
        : varying(type, depth);
  }

  private String term(char type, int depth) {
    if (depth <= 0) {
      String whole = random.nextInt(3) == 0 ? "(" + random.nextInt(-3, 8) + ")" : pick(variables);
      return type == 'I' ? whole : type == 'R' ? "(" + whole + " / 2)" : "(" + whole + " > 2)";
    }
    var text = new StringBuilder("(");
    pick(type == 'I' ? INTS : type == 'R' ? REALS : CONDITIONS)
        .chars()
        .forEach(
            each ->
                text.append(
                    "IRB".indexOf(each) < 0
                        ? Character.toString(each)
                        : term((char) each, depth - 1 - random.nextInt(2))));
    return text + ")";
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
