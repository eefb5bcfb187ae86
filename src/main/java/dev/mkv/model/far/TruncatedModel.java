package dev.mkv.model.far;

import dev.mkv.chain.Explorer;
import dev.mkv.chain.StateSet;
import dev.mkv.model.Model;
import dev.mkv.model.ModelSuccessors;
import dev.mkv.model.SelfLoops;
import dev.mkv.model.SparseDistribution;
import dev.mkv.model.Transitions;
import dev.mkv.model.VariantModel;
import dev.mkv.number.Rational;
import dev.mkv.number.Real;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A finite part of an infinite chain. The inner states keep their rows. The states one move away
 * are the fringe: they are absorbing, or each has one move of weight 1.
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

  boolean isInner(long[] digits) {
    return inner.test(digits);
  }

  @Override
  public boolean isInfinite() {
    return false;
  }

  @Override
  public Transitions row(long[] digits, Function<long[], Transitions> rows) {
    if (inner.test(digits)) {
      return rows.apply(digits);
    }
    return back == null
        ? Transitions.ABSORBING
        : new Transitions(SparseDistribution.at(back.apply(digits)), Rational.ZERO);
  }

  @Override
  public Real selfLoopRate(long[] digits) {
    return inner.test(digits) ? SelfLoops.rate(base, digits) : Rational.ZERO;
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
                this, (digits, row) -> inner.test(digits) && own.quickly(digits, row), own::allows),
        true);
  }
}
