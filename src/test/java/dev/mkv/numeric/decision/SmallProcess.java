package dev.mkv.numeric.decision;

import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A random process of a few states in fractions, with ties, free cycles and traps. */
final class SmallProcess {
  final int size;
  final TimeKind time;
  final int[] first;
  final List<Map<Integer, Rational>> rows = new ArrayList<>();
  final List<Rational> rewards = new ArrayList<>();
  final BitSet target = new BitSet();
  final BitSet avoided = new BitSet();

  /** 1 if no reward is negative, -1 if none is positive, and otherwise 0. */
  final int rewardSign;

  SmallProcess(Random random, TimeKind time, boolean stiff) {
    this.time = time;
    size = 2 + random.nextInt(4);
    first = new int[size + 1];
    rewardSign = random.nextInt(3) - 1;
    int freeShare = random.nextInt(3);
    for (int state = 0; state < size; state++) {
      first[state + 1] = first[state] + 1 + random.nextInt(3);
      for (int choice = first[state]; choice < first[state + 1]; choice++) {
        boolean copies = choice > first[state] && random.nextInt(8) == 0;
        long reward = random.nextInt(3) < freeShare ? 0 : 1 + random.nextInt(3);
        reward *= rewardSign != 0 ? rewardSign : random.nextInt(3) == 0 ? 1 : -1;
        rows.add(copies ? rows.get(choice - 1) : row(random, stiff));
        rewards.add(copies ? rewards.get(choice - 1) : Rational.of(reward, 3));
      }
      target.set(state, random.nextInt(4) == 0);
      avoided.set(state, random.nextInt(5) == 0);
    }
  }

  private Map<Integer, Rational> row(Random random, boolean stiff) {
    Map<Integer, Rational> row = new TreeMap<>();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int zeros = stiff && random.nextInt(3) == 0 ? 5 * (1 + random.nextInt(5)) : 0;
      Rational weight =
          Rational.of(BigInteger.valueOf(1L + random.nextInt(3)), BigInteger.TEN.pow(zeros));
      row.merge(random.nextInt(size), weight, Rational::add);
    }
    if (time == TimeKind.DISCRETE) {
      Rational scale = row.values().stream().reduce(Rational.ZERO, Rational::add).reciprocal();
      row.replaceAll((next, weight) -> weight.multiply(scale));
    }
    return row;
  }

  /** The process, with each number passed through a function. */
  ProcessLister listed(UnaryOperator<Real> number) {
    var lister = new ProcessLister(time);
    for (int state = 0; state < size; state++) {
      lister.state();
      for (int choice = first[state]; choice < first[state + 1]; choice++) {
        Map<Integer, Real> row = new TreeMap<>(rows.get(choice));
        row.replaceAll((next, weight) -> number.apply(weight));
        lister.choice(number.apply(rewards.get(choice)), row);
      }
    }
    return lister;
  }

  /** All the policies that depend on the state alone. */
  List<int[]> policies() {
    List<int[]> all = List.of(new int[size]);
    for (int state = 0; state < size; state++) {
      List<int[]> longer = new ArrayList<>();
      for (int[] policy : all) {
        for (int choice = first[state]; choice < first[state + 1]; choice++) {
          int[] copy = policy.clone();
          copy[state] = choice;
          longer.add(copy);
        }
      }
      all = longer;
    }
    return all;
  }
}
