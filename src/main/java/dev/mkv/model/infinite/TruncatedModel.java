package dev.mkv.model.infinite;

import dev.mkv.model.ExactRow;
import dev.mkv.model.Model;
import dev.mkv.model.ModelSuccessors;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.VariantModel;
import dev.mkv.numeric.chain.Explorer;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A finite part of an infinite chain. The inner states keep their rows. The states one move away
 * outside are the fringe: they are absorbing, or each has one move of weight 1.
 */
final class TruncatedModel extends VariantModel {
  private final Explorer baseRows;
  private final List<long[]> seeds;
  private final Predicate<long[]> inner;
  private final @Nullable UnaryOperator<long[]> back;

  /** It has what the {@code seeds} reach. {@code back} gives the move of a state of the fringe. */
  TruncatedModel(
      Model base,
      Explorer baseRows,
      List<long[]> seeds,
      Predicate<long[]> inner,
      @Nullable UnaryOperator<long[]> back) {
    super(base, base.title());
    this.baseRows = baseRows;
    this.seeds = seeds;
    this.inner = inner;
    this.back = back;
  }

  boolean isInner(long[] valuation) {
    return inner.test(valuation);
  }

  @Override
  public boolean isInfinite() {
    return false;
  }

  @Override
  public ExactRow row(long[] valuation, Function<long[], ExactRow> rows) {
    if (inner.test(valuation)) {
      return rows.apply(valuation);
    }
    return back == null
        ? ExactRow.ABSORBING
        : new ExactRow(SparseDistribution.at(back.apply(valuation)), Rational.ZERO);
  }

  @Override
  public Real selfLoopRate(long[] valuation) {
    return inner.test(valuation) ? SelfLoops.rate(base, valuation) : Rational.ZERO;
  }

  @Override
  public boolean needsWhole(List<long[]> starts) {
    return true;
  }

  @Override
  public StateSet declaredStates() {
    return explorer(seeds.size()).reachable(seeds, Double.POSITIVE_INFINITY).orElseThrow();
  }

  @Override
  public Explorer explorer(double rows) {
    return baseRows.rewritten(
        own ->
            new ModelSuccessors(
                this,
                (valuation, row) -> inner.test(valuation) && own.quickly(valuation, row),
                own::allows),
        true);
  }
}
