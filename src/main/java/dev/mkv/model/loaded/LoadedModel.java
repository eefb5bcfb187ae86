package dev.mkv.model.loaded;

import dev.mkv.base.Words;
import dev.mkv.chain.Explorer;
import dev.mkv.chain.Time;
import dev.mkv.check.Type;
import dev.mkv.eval.Env;
import dev.mkv.model.ListedModel;
import dev.mkv.model.Model;
import dev.mkv.model.ModelSuccessors;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.model.Workspace;
import dev.mkv.number.Real;
import dev.mkv.value.Block;
import dev.mkv.value.Label;
import dev.mkv.value.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A chain from a file. */
public final class LoadedModel extends ListedModel implements SelfLoops {
  private final LoadedRows rows;

  /** Fails if any row is unsound. */
  public LoadedModel(Workspace workspace, String title, LoadedRows rows) {
    super(workspace, title, Type.LABEL, Label.states(rows.labels()));
    this.rows = rows;
    rows.check(workspace.effort().monitor());
  }

  @Override
  public Time time() {
    return rows.time();
  }

  @Override
  public Transitions row(long[] digits) {
    return rows.exact((int) digits[0], workspace.numbers().isExact());
  }

  @Override
  public boolean mayLoop() {
    return true;
  }

  @Override
  public Real selfLoopRate(long[] digits) {
    return rows.selfLoopRate((int) digits[0]);
  }

  @Override
  public Optional<SparseDistribution> start() {
    return Optional.empty();
  }

  @Override
  public Explorer explorer(double expected) {
    return new Explorer(
        space().packing(),
        () -> new ModelSuccessors(this, (digits, row) -> rows.quickly((int) digits[0], row)),
        false,
        workspace.effort().monitor());
  }

  @Override
  public List<Block> report() {
    List<Block> blocks = new ArrayList<>(super.report());
    blocks.add(new Block.Remark("it has " + Words.count(size(), "state")));
    blocks.addAll(Lists.mapped(rows.notes(), Block.Remark::new));
    return blocks;
  }

  @Override
  public Model within(Workspace other, Env script) {
    return new LoadedModel(other, title(), rows);
  }
}
