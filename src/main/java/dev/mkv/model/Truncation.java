package dev.mkv.model;

import dev.mkv.chain.Explorer;
import dev.mkv.chain.StateSet;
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
final class Truncation extends VariantModel {
  private final Explorer rules;
  private final List<long[]> seeds;
  private final Predicate<long[]> inner;
  private final @Nullable UnaryOperator<long[]> back;

  /** It has what the {@code seeds} reach. {@code back} gives the move of a state of the fringe. */
  Truncation(
      Model base,
      Explorer rules,
      List<long[]> seeds,
      Predicate<long[]> inner,
      @Nullable UnaryOperator<long[]> back) {
    super(base, base.title());
    this.rules = rules;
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
        : new Transitions(Spread.at(back.apply(digits)), Rational.ZERO);
  }

  @Override
  public Real selfLoopRate(long[] digits) {
    return inner.test(digits) ? base.selfLoopRate(digits) : Rational.ZERO;
  }

  /** Its {@link Cut} answers for what rare outcomes leave out. */
  @Override
  protected List<Model> sources() {
    return List.of();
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
    return rules.rewritten(
        own ->
            new ModelSuccessors(
                this, (digits, row) -> inner.test(digits) && own.quickly(digits, row), own::allows),
        true);
  }
}
