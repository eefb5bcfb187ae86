package dev.mkv.fit.likelihood;

import dev.mkv.numeric.optimise.Constraints;
import dev.mkv.numeric.optimise.Parameter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The matrices that may be positive in some cells, as a family. A cell is numbered by its row times
 * the size, plus its column.
 */
final class CellFamily implements RowFamily {
  final SimplexParameters cells;
  private final List<String> labels;
  private final double[] counts;
  private final int size;

  /** Takes an approximate count of the moves in each cell. */
  CellFamily(List<String> labels, double[] counts, BitSet allowed) {
    this.labels = labels;
    this.counts = counts;
    size = labels.size();
    cells =
        new SimplexParameters(
            IntStream.rangeClosed(0, size).map(row -> row * size).toArray(),
            cell -> allowed.get(cell) ? counts[cell] : -1,
            cell -> name(cell / size) + " -> " + name(cell % size));
  }

  @Override
  public List<Parameter> parameters() {
    return cells.parameters;
  }

  @Override
  public String name(int state) {
    return labels.get(state);
  }

  /** A point near the proportions of the counts. */
  @Override
  public double[] inside() {
    return cells.values(
        cell -> {
          int row = cell / size * size;
          double total = Arrays.stream(counts, row, row + size).sum();
          return (counts[cell] + 0.5 / size) / (total + 0.5);
        });
  }

  /** Every cell has an entry, so that derivatives by those that are 0 can be read too. */
  @Override
  public FamilyRows at(double[] values) {
    return rows(cells.entries(values));
  }

  /** The rows that have some weights, by cell. */
  FamilyRows rows(double[] weights) {
    return new FamilyRows() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public int start(int row) {
        return row * size;
      }

      @Override
      public int target(int entry) {
        return entry % size;
      }

      @Override
      public double[] weights() {
        return weights;
      }

      @Override
      public void pull(double[] byWeight, double[] gradient) {
        cells.pull(byWeight, gradient);
      }

      /**
       * The entry that takes the rest of a row has a count, so the likelihood itself keeps it
       * positive.
       */
      @Override
      public Constraints constraints() {
        return Constraints.NONE;
      }
    };
  }
}
