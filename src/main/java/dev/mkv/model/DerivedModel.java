package dev.mkv.model;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.real.Real;
import java.util.BitSet;
import java.util.function.Supplier;

/**
 * A chain made from other chains. It is defined by its {@link #row}, which is worked out from their
 * rows in {@link Real} arithmetic. Listing it takes a quicker way in doubles where there is one.
 */
public abstract class DerivedModel extends Model implements MissingRows {
  private final String title;

  public DerivedModel(Model base, String title) {
    super(base.workspace);
    this.title = title;
  }

  /** A chain's title, as part of another's. */
  public static String named(Model base) {
    return base instanceof DerivedModel ? "(" + base.title() + ")" : base.title();
  }

  @Override
  public final String title() {
    return title;
  }

  public final Monitor monitor() {
    return workspace.settings().monitor();
  }

  /** An explorer on one thread, which tries a shortcut before it reads a row. */
  public final Explorer explorer(Supplier<ModelSuccessors.Shortcut> shortcuts) {
    return new Explorer(
        space().packing(),
        () -> new ModelSuccessors(this, shortcuts.get(), any -> true),
        false,
        monitor());
  }

  @Override
  public boolean lacksRows() {
    return false;
  }

  @Override
  public ExactRow listedRow(long[] valuation) {
    return row(valuation);
  }

  /** Reading a row reads those that it is made from, and so meets any that is missing. */
  @Override
  public final void requireRows(ListedChain listed, Supplier<BitSet> inUse) {
    if (lacksRows()) {
      inUse.get().stream().forEach(index -> row(listed.stateSet().valuation(index)));
    }
  }
}
