package dev.mkv.model.derived;

import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.NamedMoves;
import dev.mkv.model.VariantModel;
import dev.mkv.model.infinite.FarStates;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.Rewrites;
import dev.mkv.model.rules.RuleBased;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.RowEdits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A discrete chain that stays put with probability 1/2, and else moves as its base: (I + P) / 2.
 */
final class LazyModel extends VariantModel implements RuleBased, NamedMoves.Source {
  LazyModel(Model base) {
    super(base, "lazy " + named(base));
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    ExactRow row = rows.apply(valuation);
    Real two = Real.of(2);
    return new ExactRow(row.moves().dividedBy(two), row.stay().plus(Rational.ONE).dividedBy(two));
  }

  @Override
  public @Nullable ChainRules rules() {
    return RuleBased.rewritten(base, this, Rewrites::lazy);
  }

  @Override
  public Optional<NamedMoves> namedMoves() {
    return NamedMoves.of(base).map(EditedMoves::lazy);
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
  public Explorer explorer(double rows) {
    return editing(rows, RowEdits::makeLazy);
  }
}
