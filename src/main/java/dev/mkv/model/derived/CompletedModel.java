package dev.mkv.model.derived;

import dev.mkv.lang.value.Distribution;
import dev.mkv.model.DistributionBuilder;
import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.RareMoveSearch;
import dev.mkv.model.VariantModel;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.Rational;
import java.util.function.Function;

/**
 * A chain whose rows also have the faint moves that only rare outcomes of its laws make. The base
 * has those moves only in its listing, so derived chains and saved files are made from this one.
 */
public final class CompletedModel extends VariantModel {
  private final RareMoveSearch rare;

  private CompletedModel(Model base, RareMoveSearch rare) {
    super(base, base.title());
    this.rare = rare;
  }

  /** The chain itself, unless it can be listed and then has such moves. */
  public static Model of(Model base) {
    boolean listable =
        base.hasUnboundedDraws()
            && (base.space().isEndless()
                ? !base.isInfinite()
                : base.space().packing().boxSize() <= StateSet.MAX_STATES);
    return listable
        ? base.whole().rareMoves().<Model>map(rare -> new CompletedModel(base, rare)).orElse(base)
        : base;
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    var row = new DistributionBuilder();
    row.add(DistributionBuilder.of(valuation, rows.apply(valuation), time()), Rational.ONE);
    rare.targetsOf(valuation).forEach(target -> row.add(target, Distribution.VANISHED));
    return row.rowOf(valuation, time());
  }

  @Override
  public Explorer explorer(double rows) {
    return rare.addedTo(base.explorer(rows));
  }
}
