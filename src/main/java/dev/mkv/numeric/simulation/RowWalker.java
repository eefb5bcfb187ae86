package dev.mkv.numeric.simulation;

import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.TimeKind;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;

/** Walks by reading the current state's row afresh at each step. It keeps nothing. */
public final class RowWalker implements Walker {
  private final StatePacking packing;
  private final RowSource rows;
  private final HoldingTime clock;
  private final boolean steady;
  private final RowBuffer row;
  private final long[] valuation;
  private final long[] target;
  private long step;

  /** The chain is {@code steady} if its rows do not change with the step. */
  public RowWalker(StatePacking packing, TimeKind time, boolean steady, RowSource rows) {
    this.packing = packing;
    this.rows = rows;
    this.steady = steady;
    clock = new HoldingTime(time);
    row = new RowBuffer(packing);
    valuation = new long[packing.cells()];
    target = new long[packing.cells()];
  }

  @Override
  public void startAt(long[] start) {
    System.arraycopy(start, 0, valuation, 0, valuation.length);
    step = 0;
  }

  @Override
  public long[] valuation() {
    return valuation;
  }

  @Override
  public Optional<RowSource> rows() {
    return steady ? Optional.of(rows) : Optional.empty();
  }

  @Override
  public double step(UniformRandomProvider random) {
    row.clear();
    rows.write(valuation, step, row);
    if (row.size() == 0 && steady) {
      return Double.POSITIVE_INFINITY;
    }
    double[] weights = row.weights();
    double leaving = 0;
    for (int k = 0; k < row.size(); k++) {
      leaving += weights[k];
    }
    double left = random.nextDouble() * (leaving + clock.stay(row));
    if (left < leaving) {
      int move = 0;
      for (; move + 1 < row.size() && left >= weights[move]; move++) {
        left -= weights[move];
      }
      packing.unpack(row.targets(), move * packing.words(), target);
      rows.requireState(valuation, target);
      System.arraycopy(target, 0, valuation, 0, valuation.length);
    }
    step++;
    return clock.hold(leaving, random);
  }
}
