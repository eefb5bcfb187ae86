package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.simulation.DiscreteSampler;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * A chain's moves as a list that is the same at every state. Each edit has a fixed weight and sets
 * some fixed cells. Each cell that it sets is a slot, and slots are numbered edit by edit.
 */
public final class CellUpdates {
  /** An edit's slots run from this up to that of the next. */
  final int[] starts;

  /** By slot, the cell that is set. */
  final int[] cells;

  /** By slot, what the function that gives the new digit reads. */
  final FactorGraph functions;

  /** By cell, the edits that set it. */
  final int[][] editsOf;

  final double[] weights;
  final double total;
  private final DiscreteSampler lottery;

  public CellUpdates(int[][] cellsOf, FactorGraph functions, double[] weights) {
    this.functions = functions;
    this.weights = weights;
    editsOf = FactorGraph.inverted(cellsOf, functions.packing.cells());
    cells = Arrays.stream(cellsOf).flatMapToInt(IntStream::of).toArray();
    starts = new int[weights.length + 1];
    Arrays.setAll(starts, edit -> edit == 0 ? 0 : starts[edit - 1] + cellsOf[edit - 1].length);
    total = Arrays.stream(weights).sum();
    lottery = new DiscreteSampler(weights);
  }

  int[] cells(int edit) {
    return Arrays.copyOfRange(cells, starts[edit], starts[edit + 1]);
  }

  int draw(UniformRandomProvider random) {
    return lottery.draw(random);
  }
}
