package dev.mkv.model;

import dev.mkv.numeric.chain.RowBuffer;
import dev.mkv.numeric.chain.Successors;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A model's rows as {@link Successors} for an explorer. They come from a shortcut in doubles where
 * that works, and otherwise from the model's exact rows.
 */
public final class ModelSuccessors implements Successors {
  /** Writes a row quickly, or says that it cannot. */
  public interface Shortcut {
    boolean write(long[] valuation, RowBuffer row);
  }

  private final Model model;
  private final @Nullable Shortcut shortcut;
  private final Predicate<long[]> allowed;

  public ModelSuccessors(Model model, @Nullable Shortcut shortcut) {
    this(model, shortcut, model::allows);
  }

  public ModelSuccessors(Model model, @Nullable Shortcut shortcut, Predicate<long[]> allowed) {
    this.model = model;
    // A shortcut works in doubles, and would silently drop the augmentation of a weight.
    this.shortcut = model.workspace.isAugmented() ? null : shortcut;
    this.allowed = allowed;
  }

  @Override
  public boolean quickly(long[] valuation, RowBuffer row) {
    return shortcut != null && shortcut.write(valuation, row);
  }

  @Override
  public void carefully(long[] valuation, RowBuffer row) {
    model.workspace.settings().monitor().progress("building the chain", Double.NaN);
    MissingRows.rowToList(model, valuation).in(model.workspace.numbers()).writeTo(row);
  }

  @Override
  public boolean allows(long[] valuation) {
    return allowed.test(valuation);
  }

  @Override
  public boolean isAugmented() {
    return model.workspace.isAugmented();
  }
}
