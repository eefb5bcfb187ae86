package dev.mkv.numeric.decision;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the optimum of seeded random processes against every policy, in exact arithmetic. */
class AllPoliciesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 60);

  /** A criterion of the given rewards, what it gives a policy, and whether it may be refused. */
  private record Question(
      Function<Vector, Criterion> criterion,
      Function<int[], Rational[]> oracle,
      boolean mayRefuse) {}

  @Test
  void reachability() {
    check(
        (small, direction) ->
            new Question(
                rewards -> new Criterion.Reach(small.target, small.avoided),
                policy ->
                    new PolicyOracle(small, policy, BitSets.union(small.target, small.avoided))
                        .reach(small.target),
                false));
  }

  @Test
  void totalsAlongEveryPath() {
    check(
        (small, direction) ->
            new Question(
                rewards -> new Criterion.Total(rewards, small.target, Rational.ZERO),
                policy -> new PolicyOracle(small, policy, small.target).total(),
                small.rewardSign == 0));
  }

  @Test
  void totalsToATarget() {
    check(
        (small, direction) ->
            new Question(
                rewards -> new Criterion.TotalToTarget(rewards, small.target),
                policy -> new PolicyOracle(small, policy, small.target).totalTo(small.target),
                small.rewardSign <= 0 && direction == Direction.MINIMUM));
  }

  @Test
  void discountedTotals() {
    long[] horizons = {9, 9999, 999_999_999, 1_000_000_000_000_000_000L};
    check(
        (small, direction) -> {
          Rational rate = Rational.of(1, horizons[small.rows.size() % horizons.length]);
          return new Question(
              rewards -> new Criterion.Total(rewards, small.avoided, rate),
              policy -> new PolicyOracle(small, policy, small.avoided).discounted(rate),
              false);
        });
  }

  @Test
  void longRunMeans() {
    check(
        (small, direction) ->
            new Question(
                Criterion.LongRunMean::new,
                policy -> new PolicyOracle(small, policy, new BitSet()).mean(),
                false));
  }

  @Test
  void finiteHorizons() {
    for (int seed = 0; seed < SEEDS; seed++) {
      var small = new SmallProcess(new Random(seed * 7919L), TimeKind.DISCRETE, seed % 3 == 0);
      for (Direction direction : Direction.values()) {
        for (boolean exact : new boolean[] {false, true}) {
          checkHorizon(small, direction, exact, seed % 7, false);
          checkHorizon(small, direction, exact, seed % 7, true);
        }
      }
    }
  }

  private static void checkHorizon(
      SmallProcess small, Direction direction, boolean exact, int steps, boolean reach) {
    ProcessLister lister = small.listed(exact ? ExactReal::of : number -> number);
    ListedProcess process = lister.process();
    BitSet stops = reach ? BitSets.union(small.target, small.avoided) : small.avoided;
    IntFunction<Rational> weights = step -> Rational.of(reach ? 0 : 1 + step % 2, 3);
    Criterion criterion =
        reach
            ? new Criterion.ReachWithin(small.target, small.avoided, steps)
            : new Criterion.Horizon(
                steps,
                step -> lister.rewards(),
                weights::apply,
                Vector.indicator(small.target, small.size),
                stops);
    Optimum optimum = DecisionSolver.solve(process, criterion, direction, ComputeSettings.DEFAULT);
    Rational[] best = new Rational[small.size];
    Arrays.setAll(best, state -> small.target.get(state) ? Rational.ONE : Rational.ZERO);
    Rational[] followed = best.clone();
    for (int step = steps - 1; step >= 0; step--) {
      Rational[] bestLater = best.clone();
      Rational[] followedLater = followed.clone();
      Rational weight = weights.apply(step);
      for (int state = stops.nextClearBit(0); state < small.size; ) {
        best[state] =
            IntStream.range(small.first[state], small.first[state + 1])
                .mapToObj(choice -> worth(small, choice, weight, bestLater))
                .max(order(direction))
                .orElseThrow();
        followed[state] = worth(small, optimum.choice(state, step), weight, followedLater);
        state = stops.nextClearBit(state + 1);
      }
    }
    for (int state = 0; state < small.size; state++) {
      Real value = optimum.value(state);
      assertCovers(value, best[state], process.isExact(), "the optimum");
      assertEquals(best[state].value(), followed[state].value(), 1e-9);
    }
  }

  private static Rational worth(SmallProcess small, int choice, Rational weight, Rational[] later) {
    Rational sum = weight.multiply(small.rewards.get(choice));
    for (Map.Entry<Integer, Rational> move : small.rows.get(choice).entrySet()) {
      sum = sum.add(move.getValue().multiply(later[move.getKey()]));
    }
    return sum;
  }

  private static Comparator<Rational> order(Direction direction) {
    return direction == Direction.MAXIMUM ? Comparator.naturalOrder() : Comparator.reverseOrder();
  }

  private static void check(BiFunction<SmallProcess, Direction, Question> questions) {
    int answered = 0;
    int asked = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      TimeKind time = seed % 2 == 0 ? TimeKind.DISCRETE : TimeKind.CONTINUOUS;
      var small = new SmallProcess(new Random(seed * 7919L), time, seed % 3 == 0);
      Function<int[], Rational[]> oracle = questions.apply(small, Direction.MINIMUM).oracle;
      List<Rational[]> all = small.policies().stream().map(oracle).toList();
      for (Direction direction : Direction.values()) {
        for (boolean exact : new boolean[] {false, true}) {
          String label = "seed " + seed + ", " + direction + (exact ? ", exact" : "");
          answered += check(small, questions.apply(small, direction), direction, exact, all, label);
          asked += small.size;
        }
      }
    }
    assertTrue(answered > 0.8 * asked, answered + " of " + asked);
  }

  /** Checks every state, and counts those that have an answer. */
  private static int check(
      SmallProcess small,
      Question question,
      Direction direction,
      boolean exact,
      List<Rational[]> all,
      String label) {
    ProcessLister lister = small.listed(exact ? ExactReal::of : number -> number);
    ListedProcess process = lister.process();
    Criterion criterion = question.criterion.apply(lister.rewards());
    int answered = 0;
    try {
      Optimum optimum =
          DecisionSolver.solve(process, criterion, direction, ComputeSettings.DEFAULT);
      int[] policy = IntStream.range(0, small.size).map(s -> optimum.choice(s, 0)).toArray();
      Rational[] followed = question.oracle.apply(policy);
      for (; answered < small.size; answered++) {
        int state = answered;
        Real value = optimum.value(state);
        Rational best =
            all.stream()
                .map(values -> values[state])
                .filter(each -> !each.equals(PolicyOracle.UNDEFINED))
                .max(order(direction))
                .orElse(PolicyOracle.UNDEFINED);
        assertCovers(value, best, process.isExact(), label + ", the optimum at " + state);
        assertCovers(value, followed[state], process.isExact(), label + ", the policy at " + state);
      }
    } catch (Failure refusal) {
      assertTrue(
          question.mayRefuse && refusal.reason().contains("no best value"),
          label + ": " + refusal.reason());
    }
    return answered;
  }

  private static void assertCovers(Real value, Rational truth, boolean exact, String label) {
    if (value.isInfinite()) {
      assertEquals(Rational.of(value.signum(), 1).multiply(PolicyOracle.INFINITE), truth, label);
    } else if (exact || value.isExact() || value instanceof Rational) {
      assertEquals(0, ((Rational) value.simplest()).compareTo(truth), label + ": " + value);
    } else {
      Rational error = value.ball().centre().subtract(truth);
      assertTrue(
          error.abs().value() <= value.bound(), label + ": " + value + " for " + truth.value());
    }
  }
}
