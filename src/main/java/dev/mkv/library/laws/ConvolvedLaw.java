package dev.mkv.library.laws;

import dev.mkv.base.Monitor;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The sum of n independent draws from a law with finitely many outcomes. Its moments and its
 * generating function come from the law's own, and its masses are convolved only when one is read.
 */
final class ConvolvedLaw implements ListedDistribution {
  /** The powers of each law that is in use, so that the rows of a chain share their work. */
  private static final Map<Distribution, ConvolutionPowers> POWERS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Supplier<String> title;
  private final ListedDistribution summand;
  private final long count;
  private final boolean whole;
  private final Monitor monitor;
  private @Nullable Support support;

  /** {@code whole} says whether the outcomes are ints. */
  ConvolvedLaw(
      Supplier<String> title,
      ListedDistribution summand,
      long count,
      boolean whole,
      Monitor monitor) {
    this.title = title;
    this.summand = summand;
    this.count = count;
    this.whole = whole;
    this.monitor = monitor;
  }

  @Override
  public synchronized Support support() {
    if (support == null) {
      ConvolutionPowers powers = POWERS.get(summand);
      if (powers == null) {
        powers = new ConvolutionPowers(summand.support(), whole);
        POWERS.put(summand, powers);
      }
      support = powers.power(count, title, monitor);
    }
    return support;
  }

  @Override
  public Real mass(Value outcome) {
    Support all = support();
    int position =
        Collections.binarySearch(
            all.outcomes(), outcome, (a, b) -> Reals.compare(a.asReal(), b.asReal()));
    return position < 0 ? Rational.ZERO : all.masses().get(position);
  }

  @Override
  public Real mean() {
    return summand.mean().times(Real.of(count));
  }

  @Override
  public Real variance() {
    return summand.variance().times(Real.of(count));
  }

  @Override
  public Real pgf(Real s) {
    return Reals.power(summand.pgf(s), count);
  }

  @Override
  public boolean isShareable() {
    return summand.isShareable();
  }

  @Override
  public String title() {
    return title.get();
  }
}
