package dev.mkv.model;

import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.StatePacking;
import dev.mkv.numeric.chain.Successors;
import dev.mkv.numeric.simulation.RowSource;
import dev.mkv.numeric.simulation.RowWalker;
import dev.mkv.numeric.simulation.TableWalker;
import dev.mkv.numeric.simulation.Walker;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the walkers that simulate any chain by following its rows. How a row is read and drawn from
 * depends on the chain alone, so that a seed gives the same path whatever else the script has
 * asked.
 */
public final class Walkers implements Supplier<Walker> {
  /** Rows are kept in a chain with at most this many states, or this many cells. */
  private static final double MAX_TABLED_STATES = 1 << 16;

  private static final int MAX_TABLED_CELLS = 3;

  /** Rules are compiled in a chain that may have more states than this. */
  static final int MAX_INTERPRETED = 500;

  private static final int FEW_CELLS = 4096;
  private static final int ROWS_BETWEEN_REPORTS = 64;

  private final Model model;

  /** Null for a chain that changes with the step. */
  private final @Nullable Explorer explorer;

  Walkers(Model model) {
    this.model = model;
    explorer = model.usesStep() ? null : model.explorer(isLarge(model) ? MAX_INTERPRETED : 0);
  }

  /** One thread's rows of a chain, if they do not change and are cheap to read in full. */
  public static Optional<RowSource> fewRows(Model model) {
    synchronized (model.workspace) {
      StatePacking packing = model.space().packing();
      return packing.boxSize() * packing.cells() <= FEW_CELLS
          ? new Walkers(model).get().rows()
          : Optional.empty();
    }
  }

  static boolean isLarge(Model model) {
    return model.space().packing().boxSize() > MAX_INTERPRETED;
  }

  /** Whether a walk is likely to come back to states that it has been in. */
  static boolean revisits(StatePacking packing) {
    return packing.boxSize() <= MAX_TABLED_STATES || packing.cells() <= MAX_TABLED_CELLS;
  }

  @Override
  public Walker get() {
    synchronized (model.workspace) {
      StatePacking packing = model.space().packing();
      if (explorer == null) {
        RowSchedule schedule = RowSchedule.of(model);
        schedule.expect(MAX_INTERPRETED);
        return new RowWalker(packing, model.time(), false, new Reader(schedule, false));
      }
      var rows = new Reader(explorer.successors(), !explorer.isParallel());
      return revisits(packing)
          ? new TableWalker(packing, model.time(), rows)
          : new RowWalker(packing, model.time(), true, rows);
    }
  }

  /** A workspace is for one thread at a time, so all but compiled rules take turns. */
  private final class Reader implements RowSource {
    private final Successors successors;
    private final Object turn;
    private long written;

    Reader(Successors successors, boolean shared) {
      this.successors = successors;
      turn = shared ? model.workspace : this;
    }

    @Override
    public void write(long[] valuation, long step, RowBuffer row) {
      if (successors instanceof RowSchedule schedule) {
        schedule.jumpTo(step);
      }
      if (++written % ROWS_BETWEEN_REPORTS == 0) {
        model.workspace.settings().monitor().progress("simulating", Double.NaN);
      }
      synchronized (turn) {
        if (successors.quickly(valuation, row)) {
          return;
        }
      }
      row.clear();
      exactly(valuation).writeTo(row);
    }

    @Override
    public void requireState(long[] valuation, long[] target) {
      synchronized (turn) {
        if (successors.allows(target)) {
          return;
        }
      }
      exactly(valuation);
      throw new IllegalStateException("a move left the chain unnoticed");
    }

    private ExactRow exactly(long[] valuation) {
      model.workspace.settings().monitor().progress("simulating", Double.NaN);
      synchronized (model.workspace) {
        return successors instanceof RowSchedule schedule
            ? schedule.row(valuation)
            : model.row(valuation);
      }
    }
  }
}
