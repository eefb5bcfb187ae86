package dev.mkv.model;

import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.Successors;

/** Gives the rows of a discrete chain at one step after another. */
public class RowSchedule implements Successors {
  /** A chain whose rows may change with the step. */
  public interface Source {
    RowSchedule schedule();
  }

  private final Model model;

  /** The schedule of a chain whose rows never change. */
  public RowSchedule(Model model) {
    this.model = model;
  }

  public static RowSchedule of(Model model) {
    return model instanceof Source source ? source.schedule() : new RowSchedule(model);
  }

  /** One row of a chain at one step. */
  public static ExactRow rowOf(Model model, long step, long[] valuation) {
    RowSchedule schedule = of(model);
    schedule.jumpTo(step);
    return schedule.row(valuation);
  }

  /** Advances to a step, and says whether the rows may differ from those of the previous one. */
  protected boolean turnTo(long step) {
    return false;
  }

  /** Moves to any step, and forgets the earlier ones. */
  protected void jumpTo(long step) {
    // Only rules can read the step.
  }

  /** Announces that this many rows are about to be asked for. */
  protected void expect(int rows) {
    // Only rules can be compiled.
  }

  protected ExactRow row(long[] valuation) {
    return model.row(valuation);
  }

  @Override
  public boolean quickly(long[] valuation, RowBuffer row) {
    return false;
  }

  @Override
  public final void carefully(long[] valuation, RowBuffer row) {
    model.workspace.settings().monitor().progress("listing the next step", Double.NaN);
    row(valuation).in(model.workspace.numbers()).writeTo(row);
  }

  @Override
  public final boolean allows(long[] valuation) {
    return model.allows(valuation);
  }

  @Override
  public final boolean isAugmented() {
    return model.workspace.isAugmented();
  }
}
