package dev.mkv.numeric.analysis;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** A chain for tests, made one move at a time. In discrete time what is left over stays. */
final class Sample {
  final TimeKind time;
  final List<Map<Integer, Double>> rows = new ArrayList<>();

  /** The true weights differ from the listed ones by up to this share. */
  private double error;

  Sample(TimeKind time, int size) {
    this.time = time;
    for (int state = 0; state < size; state++) {
      rows.add(new TreeMap<>());
    }
  }

  /** A walk on 0 to {@code last} that stays rather than pass an end. */
  static Sample line(TimeKind time, int last, double up, double down) {
    var line = new Sample(time, last + 1);
    for (int state = 0; state < last; state++) {
      line.move(state, state + 1, up).move(state + 1, state, down);
    }
    return line;
  }

  /** A chain that may be reducible or periodic, with weights spread over so many powers of ten. */
  static Sample random(SplittableRandom random, int size, int decades) {
    var sample = new Sample(random.nextBoolean() ? TimeKind.DISCRETE : TimeKind.CONTINUOUS, size);
    sample.error = random.nextBoolean() ? 0 : 1e-13;
    int stride = random.nextInt(3) == 0 ? 2 : 1;
    int mostMoves = random.nextInt(2, 6);
    for (int state = 0; state < size; state++) {
      for (int k = random.nextInt(8) == 0 ? 0 : random.nextInt(1, mostMoves); k > 0; k--) {
        int next = (state + 1 + stride * random.nextInt(size)) % size;
        double scale = random.nextBoolean() ? 1 : Math.pow(10, -random.nextInt(decades + 1));
        sample.move(state, next, random.nextDouble(0.01, 0.24) * scale);
      }
    }
    return sample;
  }

  static BitSet set(int... states) {
    var set = new BitSet();
    Arrays.stream(states).forEach(set::set);
    return set;
  }

  int size() {
    return rows.size();
  }

  Sample move(int from, int to, double weight) {
    if (from != to) {
      rows.get(from).merge(to, weight, Double::sum);
    }
    return this;
  }

  Sample absorbing(int... states) {
    Arrays.stream(states).forEach(state -> rows.get(state).clear());
    return this;
  }

  /** The same chain, with state i called {@code label[i]}. */
  Sample relabelled(int[] label) {
    var other = new Sample(time, size());
    for (int state = 0; state < size(); state++) {
      for (var move : rows.get(state).entrySet()) {
        other.move(label[state], label[move.getKey()], move.getValue());
      }
    }
    return other;
  }

  /** The true weight, which lies at one edge or the other of the listed one's error. */
  BigDecimal weight(int from, int to) {
    var listed = new BigDecimal(rows.get(from).getOrDefault(to, 0.0));
    return listed.multiply(BigDecimal.ONE.add(new BigDecimal(from < to ? error : -error)));
  }

  FiniteChain chain() {
    int[] start = new int[size() + 1];
    int count = rows.stream().mapToInt(Map::size).sum();
    int[] target = new int[count];
    double[] weight = new double[count];
    double[] stays = new double[time == TimeKind.DISCRETE ? size() : 0];
    for (int state = 0, at = 0; state < size(); start[++state] = at) {
      for (var move : rows.get(state).entrySet()) {
        target[at] = move.getKey();
        weight[at++] = move.getValue();
      }
    }
    Arrays.setAll(stays, this::stay);
    return new FiniteChain(
        time, new Moves(start, target, weight, error), new Vector(stays, 0x1p-52), i -> "s" + i);
  }

  private double stay(int state) {
    return rows.get(state).keySet().stream()
        .map(next -> weight(state, next))
        .reduce(BigDecimal.ONE, BigDecimal::subtract)
        .doubleValue();
  }
}
