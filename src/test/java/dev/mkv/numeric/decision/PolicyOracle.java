package dev.mkv.numeric.decision;

import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.sparse.BitSets;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** The value of one policy of a small process, by Gaussian elimination in fractions. */
final class PolicyOracle {
  /** Stand for an infinite value, and for the value of a total that has none. */
  static final Rational INFINITE = Rational.of(BigInteger.TEN.pow(250));

  static final Rational UNDEFINED = Rational.of(BigInteger.TEN.pow(260));

  private final int size;
  private final TimeKind time;
  private final Rational[][] weights;
  private final Rational[] rewards;
  private final BitSet[] reached;

  /** The states in {@code stops} lose their moves and their rewards. */
  PolicyOracle(SmallProcess process, int[] policy, BitSet stops) {
    size = process.size;
    time = process.time;
    weights = new Rational[size][size];
    rewards = new Rational[size];
    reached = new BitSet[size];
    for (int state = 0; state < size; state++) {
      Map<Integer, Rational> row = stops.get(state) ? Map.of() : process.rows.get(policy[state]);
      Arrays.setAll(weights[state], next -> row.getOrDefault(next, Rational.ZERO));
      weights[state][state] = Rational.ZERO;
      rewards[state] = stops.get(state) ? Rational.ZERO : process.rewards.get(policy[state]);
      reached[state] = BitSets.of(state);
      row.keySet().forEach(reached[state]::set);
    }
    for (int through = 0; through < size; through++) {
      for (BitSet set : reached) {
        if (set.get(through)) {
          set.or(reached[through]);
        }
      }
    }
  }

  Rational[] reach(BitSet target) {
    return settled(state -> target.get(state) ? Rational.ONE : Rational.ZERO);
  }

  Rational[] mean() {
    return settled(this::classMean);
  }

  Rational[] discounted(Rational rate) {
    Rational factor = time == TimeKind.DISCRETE ? Rational.ONE.add(rate) : Rational.ONE;
    return solve(state -> true, rate, state -> rewards[state].multiply(factor));
  }

  Rational[] total() {
    Rational[] totals = transientTotals();
    for (int state = 0; state < size; state++) {
      Set<Integer> signs = new HashSet<>();
      reached[state].stream()
          .filter(end -> isRecurrent(end) && rewards[end].signum() != 0)
          .forEach(end -> signs.add(classMean(end).signum()));
      if (signs.contains(0) || signs.size() > 1) {
        totals[state] = UNDEFINED;
      } else if (!signs.isEmpty()) {
        totals[state] = signs.contains(1) ? INFINITE : INFINITE.negate();
      }
    }
    return totals;
  }

  Rational[] totalTo(BitSet target) {
    Rational[] totals = transientTotals();
    for (int state = 0; state < size; state++) {
      if (reached[state].stream().anyMatch(end -> isRecurrent(end) && !target.get(end))) {
        totals[state] = INFINITE;
      }
    }
    return totals;
  }

  private Rational[] transientTotals() {
    return solve(
        state -> !isRecurrent(state),
        Rational.ZERO,
        state -> isRecurrent(state) ? Rational.ZERO : rewards[state]);
  }

  private boolean isRecurrent(int state) {
    return reached[state].stream().allMatch(other -> reached[other].get(state));
  }

  /** The mean of what a function gives to the closed class that the chain ends in. */
  private Rational[] settled(IntFunction<Rational> atEnd) {
    return solve(
        state -> !isRecurrent(state),
        Rational.ZERO,
        state -> isRecurrent(state) ? atEnd.apply(state) : Rational.ZERO);
  }

  private Rational classMean(int anchor) {
    IntPredicate others = state -> state != anchor && reached[anchor].get(state);
    Rational[] earned =
        solve(others, Rational.ZERO, state -> others.test(state) ? rewards[state] : Rational.ZERO);
    Rational[] times =
        solve(others, Rational.ZERO, state -> others.test(state) ? Rational.ONE : Rational.ZERO);
    Rational reward = rewards[anchor];
    Rational duration = Rational.ONE;
    for (int next = 0; next < size; next++) {
      reward = reward.add(weights[anchor][next].multiply(earned[next]));
      duration = duration.add(weights[anchor][next].multiply(times[next]));
    }
    return reward.multiply(duration.reciprocal());
  }

  /** Solves (killing - Q) x = side at the unknown states, and x = side at the others. */
  private Rational[] solve(IntPredicate unknown, Rational killing, IntFunction<Rational> side) {
    Rational[][] rows = new Rational[size][size + 1];
    for (int i = 0; i < size; i++) {
      Rational diagonal = killing;
      for (int j = 0; j < size; j++) {
        rows[i][j] = unknown.test(i) ? weights[i][j].negate() : Rational.ZERO;
        diagonal = diagonal.add(weights[i][j]);
      }
      rows[i][i] = unknown.test(i) ? diagonal : Rational.ONE;
      rows[i][size] = side.apply(i);
    }
    for (int pivot = 0; pivot < size; pivot++) {
      for (int i = 0; i < size; i++) {
        if (i != pivot && rows[i][pivot].signum() != 0) {
          Rational factor = rows[i][pivot].multiply(rows[pivot][pivot].reciprocal());
          for (int j = pivot; j <= size; j++) {
            rows[i][j] = rows[i][j].subtract(factor.multiply(rows[pivot][j]));
          }
        }
      }
    }
    Rational[] solution = new Rational[size];
    Arrays.setAll(solution, i -> rows[i][size].multiply(rows[i][i].reciprocal()));
    return solution;
  }
}
