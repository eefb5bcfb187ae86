package dev.mkv.numeric.solve.elimination;

import dev.mkv.numeric.sparse.Moves;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Moves that are being put together. */
final class Sketch {
  private final List<TreeMap<Integer, Double>> rows = new ArrayList<>();

  Sketch(int size) {
    for (int i = 0; i < size; i++) {
      rows.add(new TreeMap<>());
    }
  }

  void add(int from, int to, double weight) {
    if (from != to && weight > 0) {
      rows.get(from).merge(to, weight, Double::sum);
    }
  }

  Moves moves() {
    var start = new int[rows.size() + 1];
    for (int i = 0; i < rows.size(); i++) {
      start[i + 1] = start[i] + rows.get(i).size();
    }
    return new Moves(
        start,
        rows.stream().flatMap(row -> row.keySet().stream()).mapToInt(to -> to).toArray(),
        rows.stream().flatMap(row -> row.values().stream()).mapToDouble(w -> w).toArray(),
        0);
  }

  static int[] permutation(int size, SplittableRandom random) {
    var labels = new int[size];
    for (int i = 0; i < size; i++) {
      int j = random.nextInt(i + 1);
      labels[i] = labels[j];
      labels[j] = i;
    }
    return labels;
  }
}
