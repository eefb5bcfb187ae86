package dev.mkv;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * The structure and the stationary regime of random infinite chains, against large finite cuts of
 * them. {@code -Dtrials=N} makes a longer run.
 */
class InfiniteTheoryTest {
  private static final int TRIALS = Integer.getInteger("trials", 24);

  private static final int TOP = 120;

  /** The classes of a cut that begin below this level are those of the whole chain. */
  private static final int NEAR = 30;

  /** Sparse moves make many chains reducible or periodic, and their drifts have every sign. */
  @Test
  void classesAndPeriodsAreThoseOfALargeCut() {
    int answered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      String chain = sparseChain(trial, false);
      Session session = declare(chain);
      List<Result> near =
          eval(
                  declare(sparseChain(trial, true)),
                  "[c.period for c in classes if min([s[0] for s in c.states]) < " + NEAR + "]")
              .asList();
      tried(session, "irreducible")
          .ifPresent(verdict -> assertEquals(near.size() == 1, verdict.asBoolean(), chain));
      Optional<Result> periods = tried(session, "classes.period");
      periods.ifPresent(found -> assertEquals(sorted(near), sorted(found.asList()), chain));
      // Classes that repeat without end do so at least once in every ten levels.
      Optional<Double> count = tried(session, "summary.classes").map(Result::asDouble);
      count.ifPresent(
          found ->
              assertTrue(
                  found.isInfinite() ? near.size() > NEAR / 10 : found == near.size(), chain));
      answered += periods.isPresent() || count.isPresent() ? 1 : 0;
    }
    assertTrue(answered >= TRIALS * 3 / 4, "only " + answered + " were answered");
  }

  private static List<Double> sorted(List<Result> numbers) {
    return numbers.stream().map(Result::asDouble).sorted().toList();
  }

  /** A random chain, or its cut, which stops at the top level. */
  private static String sparseChain(int seed, boolean cut) {
    var random = new SplittableRandom(seed);
    int phases = random.nextInt(1, 4);
    List<String> lines =
        new ArrayList<>(
            List.of(
                "chain C {",
                "states n in 0.." + (cut ? TOP : "inf") + ", k in 0.." + (phases - 1)));
    // Only the outcomes of a law matter here, and not their weights.
    String endless = cut ? " / " + (TOP + 1) + " for z in 0.." + TOP : " for z ~ poisson(0.001)";
    lines.add(cut ? "absorbing n == " + TOP : "");
    for (int phase = 0; phase < phases; phase++) {
      for (int level = 0; level <= 3; level++) {
        int count = random.nextInt(8) == 0 ? 1 : random.nextInt(2, 4);
        for (int move = 0; move < count; move++) {
          String step = "n + " + random.nextInt(-level, 4);
          int kind = random.nextInt(seed % 3 == 0 ? 16 : 60);
          String target =
              List.of(step + " + z", step + " + 2 * z", "z", "2 * n", "1", "0", step)
                  .get(Math.min(kind, 6));
          String draw =
              List.of(endless, endless, " for z ~ binomial(n + 1, 0.5)", "").get(Math.min(kind, 3));
          lines.add(
              "when n "
                  + (level < 3 ? "== " : ">= ")
                  + level
                  + " and k == "
                  + phase
                  + " -> ("
                  + (cut ? "min(" + target + ", " + TOP + ")" : target)
                  + ", "
                  + random.nextInt(phases)
                  + ") : 1 / "
                  + count
                  + draw);
        }
      }
    }
    return String.join("\n", lines) + "\n}";
  }

  /**
   * The rates balance a geometric law with a weight for each phase, unless one is changed beyond a
   * level.
   */
  @Test
  void oneChangedRateFarOutEndsReversibility() {
    for (int trial = 0; trial < TRIALS / 3; trial++) {
      var random = new SplittableRandom(trial);
      int fall = random.nextInt(2, 5);
      int weight = random.nextInt(1, 5);
      int length = random.nextInt(1, 4);
      String chain =
          """
          continuous chain C(change: rate = 1) {
            states n in 0..inf, k in 0..1
            when true -> {n = n + 1} : 1
            when n > 0 -> {n = n - 1} : FALL
            when k == 0 -> (n + LENGTH, 1) : WEIGHT * (n + 2) / (n + 1)
            when k == 1 and n >= LENGTH -> (n - LENGTH, 0) : FALL^LENGTH * (n - LENGTH + 2) / (n - LENGTH + 1) * (if n > EDGE then change else 1)
          }\
          """
              .replace("FALL", "" + fall)
              .replace("WEIGHT", "" + weight)
              .replace("LENGTH", "" + length)
              .replace("EDGE", "" + random.nextInt(5, 400));
      assertEquals(
          "[true, false]",
          eval(declare(chain), "[reversible, reversible of C(1.000001)]").toHostValue().toString(),
          chain);
    }
  }

  /** The last kind of chain is nearly null recurrent. */
  @Test
  void theStationaryRegimeIsThatOfALargeCut() {
    for (int trial = 0; trial < TRIALS / 8; trial++) {
      var random = new SplittableRandom(trial);
      int rise = random.nextInt(1, 4);
      int fall = random.nextInt(1, 3);
      int load = trial % 3 == 2 ? 94 : random.nextInt(30, 80);
      String moves =
          "states n in 0..inf, k in 0..1\n"
              + "when true -> {n = n + "
              + rise
              + "} : "
              + load * fall
              + " / 2000 / "
              + rise
              + " * (0.5 + k), {k = 1 - k} : 0.3\n"
              + "when true -> {n = max(n - "
              + fall
              + ", 0)} : 0.05\n"
              + "when n == 0 -> {n = 1} : 0.1\n";
      String chain =
          trial % 2 == 0
              ? "continuous chain C {\n" + moves + "}"
              : "chain C {\n" + moves + "when true -> {n = n} : rest\n}";
      Session session =
          declare(chain + "\nlet cut = restrict(n <= " + (load > 90 ? 1500 : 400) + ")");
      for (String query :
          List.of(
              "autocorrelation(n + k) OF after 40",
              "asymptotic_variance(n * k) OF",
              "asymptotic_variance(n > 3) OF",
              "distance(distribution OF from (4, 1) after 60, stationary OF)",
              "mixing(0.6) OF from (2, 0)",
              "(passage of (reversed OF) from (4, 1) to (0, 0)).mean",
              "probability(n < 3) of (reversed OF) from (4, 1) after 5")) {
        Result truth = eval(session, query.replace("OF", "of cut"));
        Result answer = eval(session, query.replace("OF", "of C"));
        double size = Math.abs(truth.asDouble());
        assertEquals(
            truth.asDouble(),
            answer.asDouble(),
            truth.bound() + answer.bound() + 1e-13 * size,
            chain + query);
        assertTrue(answer.bound() <= 1e-6 * size, chain + query);
      }
    }
  }

  private static Session declare(String script) {
    Session session = Mkv.create().session();
    session.eval(script);
    return session;
  }

  private static Result eval(Session session, String query) {
    return session.eval(query).get(0).value();
  }

  private static Optional<Result> tried(Session session, String query) {
    try {
      return Optional.of(eval(session, query));
    } catch (MkvException refused) {
      return Optional.empty();
    }
  }
}
