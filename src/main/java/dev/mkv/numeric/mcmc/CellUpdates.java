package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.simulation.DiscreteSampler;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * A chain's moves as a list of updates that is the same at every state. Each update, called an
 * edit, has a fixed weight and assigns to a fixed set of cells. Each of those assignments is a
 * slot, and slots are numbered edit by edit.
 */
public final class CellUpdates {
  /** The slots of edit e are {@code starts[e]} to {@code starts[e + 1] - 1}. */
  final int[] starts;

  /** By slot, the cell that is set. */
  final int[] cells;

  /** By slot, the cells that are read by the function that gives the new ordinal. */
  final FactorGraph functions;

  /** By cell, the edits that set it. */
  final int[][] editsOf;

  final double[] weights;
  final double total;
  private final DiscreteSampler sampler;

  public CellUpdates(int[][] cellsOf, FactorGraph functions, double[] weights) {
    this.functions = functions;
    this.weights = weights;
    editsOf = FactorGraph.inverted(cellsOf, functions.packing.cells());
    cells = Arrays.stream(cellsOf).flatMapToInt(IntStream::of).toArray();
    starts = new int[weights.length + 1];
    Arrays.setAll(starts, edit -> edit == 0 ? 0 : starts[edit - 1] + cellsOf[edit - 1].length);
    total = Arrays.stream(weights).sum();
    sampler = new DiscreteSampler(weights);
  }

  int[] cells(int edit) {
    return Arrays.copyOfRange(cells, starts[edit], starts[edit + 1]);
  }

  int draw(UniformRandomProvider random) {
    return sampler.draw(random);
  }
}
