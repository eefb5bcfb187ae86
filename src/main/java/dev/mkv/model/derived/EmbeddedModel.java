package dev.mkv.model.derived;

import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.NamedMoves;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.VariantModel;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.Rewrites;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.RowEdits;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The discrete chain of another's jumps. A state that never moves is absorbing. */
final class EmbeddedModel extends VariantModel implements RuleBased, NamedMoves.Source {
  EmbeddedModel(Model base) {
    super(base, "the jumps of " + named(base));
  }

  @Override
  public TimeKind time() {
    return TimeKind.DISCRETE;
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    SparseDistribution moves = rows.apply(valuation).moves();
    if (moves.size() == 0) {
      return ExactRow.ABSORBING;
    }
    return new ExactRow(
        moves.size() == 1
            ? SparseDistribution.at(moves.states().get(0))
            : moves.dividedBy(moves.sum()),
        Rational.ZERO);
  }

  @Override
  public @Nullable ChainRules rules() {
    return RuleBased.rewritten(base, this, Rewrites::embedded);
  }

  @Override
  public Optional<NamedMoves> namedMoves() {
    return NamedMoves.of(base).map(EditedMoves::embedded);
  }

  @Override
  protected String describeRecurrence() {
    return FarStates.of(this).recurrence().describe();
  }

  @Override
  protected boolean keepsMoves() {
    return true;
  }

  @Override
  public boolean onlyReweighs() {
    return true;
  }

  @Override
  public Explorer explorer(double rows) {
    return editing(rows, RowEdits::keepJumps);
  }
}
