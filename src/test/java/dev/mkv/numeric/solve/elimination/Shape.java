package dev.mkv.numeric.solve.elimination;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Families of strongly connected graphs, each given as the directed cycles that cover it. */
enum Shape {
  LINE,
  TREE,
  STAR,
  RING,
  RESETS,
  BAND,
  GRID,
  TRIANGLES,
  CUBE,
  GRID_WITH_HUB,
  STAR_OF_GRIDS,
  TREE_OF_TRIANGLES,
  RANDOM,
  DENSE;

  /** The cycles on states 0 to size - 1. A cycle of two states is an edge both ways. */
  List<int[]> cycles(int size, SplittableRandom random) {
    List<int[]> cycles = new ArrayList<>();
    for (int i = 1; i < size; i++) {
      cycles.addAll(through(i, size, random));
    }
    return cycles;
  }

  /** The cycles that join state i to earlier ones. */
  private List<int[]> through(int i, int size, SplittableRandom random) {
    int side = (int) Math.ceil(Math.sqrt(size));
    int edge = (int) Math.ceil(Math.cbrt(size));
    return switch (this) {
      case LINE -> edges(i, i - 1);
      case TREE -> edges(i, random.nextInt(i));
      case STAR -> edges(i, 0);
      case RING -> edges(i, i - 1, i == size - 1 ? 0 : -1);
      case RESETS -> List.<int[]>of(new int[] {0, i - 1, i});
      case BAND -> edges(i, i - 1, i - 2, i - 5);
      case GRID -> edges(i, back(i, 1, side), i - side);
      case TRIANGLES ->
          i > side && i % side > 0
              ? List.<int[]>of(new int[] {i, i - 1, i - side})
              : edges(i, i < side ? i - 1 : i - side);
      case CUBE -> edges(i, back(i, 1, edge), back(i, edge, edge), i - edge * edge);
      case GRID_WITH_HUB -> edges(i, back(i, 1, side), i - side, 0);
      case STAR_OF_GRIDS -> edges(i, back(i, 1, 6), back(i, 6, 6), i % 6 == 0 ? 0 : -1);
      case TREE_OF_TRIANGLES -> edges(i, (i - 1) / 2, i % 2 == 0 ? i - 1 : -1);
      case RANDOM -> List.<int[]>of(new int[] {i, random.nextInt(i), random.nextInt(i)});
      case DENSE -> {
        List<int[]> all = new ArrayList<>();
        for (int j = 0; j < i; j += 2) {
          all.add(new int[] {i, j, random.nextInt(i)});
        }
        yield all;
      }
    };
  }

  /** The state one step back along an axis of a lattice, or -1 at its edge. */
  private static int back(int i, int stride, int length) {
    return i / stride % length == 0 ? -1 : i - stride;
  }

  private static List<int[]> edges(int from, int... others) {
    List<int[]> edges = new ArrayList<>();
    for (int other : others) {
      if (other >= 0) {
        edges.add(new int[] {from, other});
      }
    }
    return edges;
  }

  /** Gives the weight that a numbered cycle puts on one of its moves. */
  interface Weights {
    double of(int cycle, int from, int to);
  }

  /** The chain with state i called {@code labels[i]}. The weights see the new names. */
  Sketch sketch(int[] labels, SplittableRandom random, Weights weights) {
    var sketch = new Sketch(labels.length);
    int number = 0;
    for (int[] cycle : cycles(labels.length, random)) {
      for (int k = 0; k < cycle.length; k++) {
        int from = labels[cycle[k]];
        int to = labels[cycle[(k + 1) % cycle.length]];
        sketch.add(from, to, weights.of(number, from, to));
      }
      number++;
    }
    return sketch;
  }
}
