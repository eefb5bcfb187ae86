package dev.mkv.numeric.simulation;

import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StateIndex;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.TimeKind;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;

/** Walks a chain whose rows never change, and keeps an alias table for each row that it meets. */
public final class TableWalker implements Walker {
  /**
   * Once it holds this many moves or cell ordinals it clears its tables, so its memory is bounded.
   */
  private static final int MAX_KEPT = 1 << 21;

  private static final long UNREAD = 0;
  private static final long NEVER_LEFT = -1;

  private final StatePacking packing;
  private final RowSource rows;
  private final HoldingTime clock;
  private final RowBuffer row;
  private final long[] valuation;
  private final AliasTables tables = new AliasTables();
  private StateIndex met;

  // For each state met: the handle of its table, the rate of leaving it, and its valuation.
  private long[] laws = new long[16];
  private double[] rates = new double[16];
  private long[] allValuations;
  private int state;

  public TableWalker(StatePacking packing, TimeKind time, RowSource rows) {
    this.packing = packing;
    this.rows = rows;
    clock = new HoldingTime(time);
    row = new RowBuffer(packing);
    valuation = new long[packing.cells()];
    allValuations = new long[laws.length * valuation.length];
    met = new StateIndex(packing);
  }

  @Override
  public void startAt(long[] start) {
    System.arraycopy(start, 0, valuation, 0, valuation.length);
    state = number(packing.pack(valuation), 0);
  }

  @Override
  public long[] valuation() {
    return valuation;
  }

  @Override
  public Optional<RowSource> rows() {
    return Optional.of(rows);
  }

  @Override
  public double step(UniformRandomProvider random) {
    long law = laws[state];
    if (law == UNREAD) {
      law = read();
    }
    if (law == NEVER_LEFT) {
      return Double.POSITIVE_INFINITY;
    }
    double rate = rates[state];
    state = tables.draw(law, random.nextLong());
    if (valuation.length == 1) {
      valuation[0] = allValuations[state];
    } else {
      System.arraycopy(allValuations, state * valuation.length, valuation, 0, valuation.length);
    }
    return clock.hold(rate, random);
  }

  private long read() {
    if (tables.size() > MAX_KEPT || met.size() * valuation.length > MAX_KEPT) {
      tables.clear();
      met = new StateIndex(packing);
      startAt(valuation);
    }
    row.clear();
    rows.write(valuation, 0, row);
    int moves = row.size();
    int[] targets = new int[moves + 1];
    double[] weights = Arrays.copyOf(row.weights(), moves + 1);
    long[] target = new long[valuation.length];
    double rate = 0;
    for (int k = 0; k < moves; k++) {
      targets[k] = number(row.targets(), k * packing.words());
      System.arraycopy(allValuations, targets[k] * valuation.length, target, 0, valuation.length);
      rows.requireState(valuation, target);
      rate += weights[k];
    }
    targets[moves] = state;
    weights[moves] = clock.stay(row);
    rates[state] = rate;
    laws[state] =
        moves == 0
            ? NEVER_LEFT
            : tables.add(targets, weights, weights[moves] > 0 ? moves + 1 : moves);
    return laws[state];
  }

  private int number(long[] codes, int offset) {
    if (!met.add(codes, offset)) {
      return met.find(codes, offset);
    }
    int number = met.size() - 1;
    if (number == laws.length) {
      laws = Arrays.copyOf(laws, 2 * number);
      rates = Arrays.copyOf(rates, 2 * number);
      allValuations = Arrays.copyOf(allValuations, 2 * number * valuation.length);
    }
    long[] unpacked = new long[valuation.length];
    packing.unpack(codes, offset, unpacked);
    System.arraycopy(unpacked, 0, allValuations, number * valuation.length, valuation.length);
    laws[number] = UNREAD;
    return number;
  }
}
