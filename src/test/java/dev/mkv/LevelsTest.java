package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Holds random chains with levels and phases against large finite cuts of them. For a long run, use
 * {@code -Dlevels=100}, and {@code -Dseed} for the first seed.
 */
class LevelsTest {
  private static final int FIRST = Integer.getInteger("seed", 1);
  private static final int MODELS = Integer.getInteger("levels", 2);

  private static final List<String> MEANS =
      List.of(
          "expect(n^2 + phase) of C",
          "probability(n > 2 and phase == 1) of C",
          "flow(next.n < n) of C",
          "(passage of C from (3, 1) to n == 0).mean",
          "total(n) of C from (3, 1) until (0, 0)");

  private static final String VARIANCE = "(passage of C from (3, 1) to n == 0).variance";
  private static final String EMPTIES = "reach of C from (3, 1) to (0, 0) avoiding (0, 1)";

  /** A move, whose rate is a term. */
  private record Move(int from, int to, int shift, String rate) {}

  private record Chain(int phases, List<Move> moves, boolean continuous) {
    /** The chain under a name, cut at a level. Its parameter scales the moves outward. */
    String text(String name, String top) {
      var text = new StringBuilder(continuous ? "continuous chain " : "chain ");
      text.append("%s(a: real = 1) {\n".formatted(name));
      text.append("states n in 0..%s, phase in 0..%d\n".formatted(top, phases - 1));
      for (Move move : moves) {
        String level = "max(n + %d, 0)".formatted(move.shift);
        text.append(
            "when phase == %d -> (%s, %d) : %s * %s%s\n"
                .formatted(
                    move.from,
                    top.equals("inf") ? level : "min(%s, %s)".formatted(level, top),
                    move.to,
                    move.shift > 0 ? "a" : "1",
                    move.rate,
                    continuous ? "" : " / 200"));
      }
      return text.append(continuous ? "}\n" : "when true -> (n, phase) : rest\n}\n").toString();
    }

    Chain with(Move move) {
      List<Move> more = new ArrayList<>(moves);
      more.add(move);
      return new Chain(phases, more, continuous);
    }

    Session session(int top) {
      Session session = Mkv.create().session();
      session.eval(text("Whole", "inf") + text("Cut", String.valueOf(top)));
      return session;
    }
  }

  /** Each move has a reverse of the same rate, so the phases' mean drift is exactly 0. */
  private static Chain balanced(SplittableRandom random) {
    int phases = random.nextInt(2, 5);
    List<Move> moves = new ArrayList<>();
    for (int k = 0; k <= 2 * phases; k++) {
      int from = k % phases;
      int to = k < phases ? (k + 1) % phases : k == phases ? from : random.nextInt(phases);
      int shift = k < phases ? 0 : k == phases ? 1 : random.nextInt(-2, 3);
      String rate = String.valueOf(random.nextInt(1, 5));
      moves.add(new Move(from, to, shift, rate));
      moves.add(new Move(to, from, -shift, rate));
    }
    return new Chain(phases, moves, random.nextBoolean());
  }

  private static Result ask(Session session, String query, String chain) {
    return session.eval(query.replace("of C", "of " + chain)).get(0).value();
  }

  private static void assertAgree(Session session, String query, Chain chain) {
    Result whole = ask(session, query, "Whole");
    Result cut = ask(session, query, "Cut");
    double slack = whole.bound() + cut.bound() + 1e-13 * Math.abs(cut.asDouble());
    assertEquals(cut.asDouble(), whole.asDouble(), slack, query + " in\n" + chain.text("C", "inf"));
  }

  private static void assertVerdict(String expected, Chain chain) {
    assertEquals(
        expected,
        ask(chain.session(5), "recurrence of C", "Whole").asString(),
        chain.text("C", "inf"));
  }

  private static List<SplittableRandom> seeds() {
    return IntStream.range(FIRST, FIRST + MODELS).mapToObj(SplittableRandom::new).toList();
  }

  private static String slope(String query) {
    return "derivative(" + query + ", \"a\")";
  }

  @Test
  void theSlightestDriftDecidesRecurrence() {
    for (SplittableRandom random : seeds()) {
      Chain chain = balanced(random);
      assertVerdict("null recurrent", chain);
      assertVerdict("transient", chain.with(new Move(1, 1, 1, "1e-20")));
      assertVerdict("positive recurrent", chain.with(new Move(1, 1, -1, "1e-20")));
      assertVerdict("null recurrent", chain.with(new Move(0, 0, 1, "9 / (n + 1)^2")));
      assertVerdict(
          "transient",
          chain
              .with(new Move(0, 0, 1, "999 / (n + 999)"))
              .with(new Move(0, 0, 1, "999 / (n + 999)")));
    }
  }

  @Test
  void stableChainsAgreeWithTheirCuts() {
    for (SplittableRandom random : seeds()) {
      Chain chain = balanced(random).with(new Move(1, 0, -2, "20")).with(new Move(0, 0, -1, "20"));
      if (chain.continuous && random.nextBoolean()) {
        chain = chain.with(new Move(1, 0, -1, "n / 2"));
      } else if (random.nextBoolean()) {
        chain = chain.with(new Move(0, 1, 1, "3 / (n + 1)"));
      }
      Session session = chain.session(400);
      assertTrue(ask(session, "probability(n > 300) of C", "Cut").asDouble() < 1e-20);
      for (String query : MEANS) {
        assertAgree(session, query, chain);
      }
      assertAgree(session, VARIANCE, chain);
      assertAgree(session, EMPTIES, chain);
      assertAgree(session, slope(MEANS.get(random.nextInt(MEANS.size()))), chain);
      assertAgree(session, slope(EMPTIES), chain);
    }
  }

  @Test
  void nearlyNullChainsAgreeWithTheirCuts() {
    for (SplittableRandom random : seeds().subList(0, (MODELS + 3) / 4)) {
      Chain chain = balanced(random).with(new Move(1, 1, -1, "0.5"));
      Session session = chain.session(8000);
      assertTrue(ask(session, "probability(n > 7900) of C", "Cut").asDouble() < 1e-20);
      for (String query : MEANS) {
        assertAgree(session, query, chain);
      }
      assertAgree(session, VARIANCE, chain);
    }
  }

  /** The cut counts a path as lost when it gets to the top. */
  @Test
  void transientChainsAgreeWithTheirCuts() {
    String query = "reach of C from (3, 1) to n == 0";
    for (SplittableRandom random : seeds()) {
      Chain chain = balanced(random).with(new Move(1, 0, 2, "20")).with(new Move(0, 0, 1, "20"));
      Session session = chain.session(300);
      String stopped = query + " avoiding n == 300";
      for (boolean slope : new boolean[] {false, true}) {
        Result whole = ask(session, slope ? slope(query) : query, "Whole");
        Result cut = ask(session, slope ? slope(stopped) : stopped, "Cut");
        assertEquals(
            cut.asDouble(), whole.asDouble(), whole.bound() + cut.bound(), chain.text("C", "inf"));
      }
    }
  }
}
