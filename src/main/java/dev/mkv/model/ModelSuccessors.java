package dev.mkv.model;

import dev.mkv.chain.Row;
import dev.mkv.chain.Successors;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A model's rows as the explorer wants them: compiled where that works, and else exact. */
public final class ModelSuccessors implements Successors {
  /** Writes a row quickly, or says that it cannot. */
  public interface Shortcut {
    boolean write(long[] digits, Row row);
  }

  private final Model model;
  private final @Nullable Shortcut shortcut;
  private final Predicate<long[]> allowed;

  public ModelSuccessors(Model model, @Nullable Shortcut shortcut) {
    this(model, shortcut, model::allows);
  }

  public ModelSuccessors(Model model, @Nullable Shortcut shortcut, Predicate<long[]> allowed) {
    this.model = model;
    // A shortcut is in doubles, and would drop unnoticed what another arithmetic carries.
    this.shortcut = model.workspace.carries() ? null : shortcut;
    this.allowed = allowed;
  }

  @Override
  public boolean quickly(long[] digits, Row row) {
    return shortcut != null && shortcut.write(digits, row);
  }

  @Override
  public void carefully(long[] digits, Row row) {
    model.workspace.effort().monitor().progress("building the chain", Double.NaN);
    MissingRows.rowToList(model, digits).in(model.workspace.numbers()).writeTo(row);
  }

  @Override
  public boolean allows(long[] digits) {
    return allowed.test(digits);
  }

  @Override
  public boolean carries() {
    return model.workspace.carries();
  }
}
