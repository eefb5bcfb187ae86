package dev.mkv.model;

import dev.mkv.chain.Row;
import dev.mkv.chain.Successors;

/** A discrete chain's rows at one step after another. */
public class Schedule implements Successors {
  /** A chain whose rows may change with the step. */
  public interface Source {
    Schedule schedule();
  }

  private final Model model;

  /** The schedule of a chain whose rows never change. */
  public Schedule(Model model) {
    this.model = model;
  }

  public static Schedule of(Model model) {
    return model instanceof Source source ? source.schedule() : new Schedule(model);
  }

  /** Turns to a step, and says whether the rows may differ from those of the last. */
  protected boolean turnTo(long step) {
    return false;
  }

  /** Turns to a step, and forgets how the earlier ones went. */
  protected void jumpTo(long step) {
    // Only rules can read the step.
  }

  /** Warns that so many rows are about to be asked for. */
  protected void expect(int rows) {
    // Only rules can be compiled.
  }

  protected Transitions row(long[] digits) {
    return model.row(digits);
  }

  @Override
  public boolean quickly(long[] digits, Row row) {
    return false;
  }

  @Override
  public final void carefully(long[] digits, Row row) {
    model.workspace.effort().monitor().progress("listing the next step", Double.NaN);
    row(digits).in(model.workspace.numbers()).writeTo(row);
  }

  @Override
  public final boolean allows(long[] digits) {
    return model.allows(digits);
  }

  @Override
  public final boolean carries() {
    return model.workspace.carries();
  }
}
