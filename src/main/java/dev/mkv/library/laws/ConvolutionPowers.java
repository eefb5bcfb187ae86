package dev.mkv.library.laws;

import dev.mkv.base.Failure;
import dev.mkv.base.LruCache;
import dev.mkv.base.Monitor;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Notation;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The laws of the sums of draws from one law with finitely many outcomes, all of which are
 * fractions. The outcomes are written as {@code least + step * position} with whole positions.
 *
 * <p>The n-th power is the product of those of n's lowest binary digit and of the rest. The latest
 * powers are kept, so a run of consecutive n is quick, and yet no power depends on what was asked
 * before. Short and augmented laws are convolved in their own numbers, and others in doubles.
 */
final class ConvolutionPowers {
  /** The most outcomes that a sum may have. */
  private static final int MAX_OUTCOMES = 4_000_000;

  /** The most products in one convolution that is not in doubles. */
  private static final double MAX_PRODUCTS = 4e6;

  /** Positions that fill less than one in this many of their range are not held in an array. */
  private static final int SPARSE = 64;

  private final Rational least;
  private final Rational step;
  private final boolean whole;
  private final NavigableMap<Long, Real> masses = new TreeMap<>();
  private final @Nullable DenseMasses dense;
  private final Powers<NavigableMap<Long, Real>> inReals = new Powers<>();
  private final Powers<DenseMasses> inDoubles = new Powers<>();

  /** For each position so far, the fewest draws that sum to it. */
  private int[] fewestDraws = {0};

  /** The latest powers in one form. */
  private static final class Powers<T> {
    private record Power<T>(long exponent, T value) {}

    private final LruCache<Power<T>> latest = new LruCache<>(Long.SIZE);

    T get(long n, T first, BinaryOperator<T> product) {
      if (n == 1) {
        return first;
      }
      long part = n == Long.lowestOneBit(n) ? n / 2 : Long.lowestOneBit(n);
      return latest.get(
              power -> power.exponent == n,
              () ->
                  new Power<>(
                      n, product.apply(get(n - part, first, product), get(part, first, product))))
          .value;
    }
  }

  ConvolutionPowers(Distribution.Support law, boolean whole) {
    this.whole = whole;
    NavigableMap<Rational, Real> byOutcome = new TreeMap<>();
    for (int k = 0; k < law.size(); k++) {
      if (!(law.outcomes().get(k).asReal() instanceof Rational outcome)) {
        throw new Failure(
            "sums of the outcome "
                + Notation.of(law.outcomes().get(k))
                + " cannot be told apart exactly, since it is not a plain fraction",
            "convolve a law of whole numbers or decimals, and scale the sum");
      }
      if (!law.masses().get(k).isZero()) {
        byOutcome.merge(outcome.plain(), law.masses().get(k), Real::plus);
      }
    }
    least = byOutcome.firstKey();
    step = commonStep(byOutcome.keySet(), least);
    byOutcome.forEach(
        (outcome, mass) -> masses.put(Reals.floor(outcome.subtract(least).dividedBy(step)), mass));
    dense = masses.lastKey() / SPARSE < masses.size() ? DenseMasses.of(masses) : null;
  }

  /** The greatest fraction of which each outcome's distance from the least is a whole multiple. */
  private static Rational commonStep(Set<Rational> outcomes, Rational least) {
    BigInteger top = BigInteger.ZERO;
    BigInteger bottom = BigInteger.ONE;
    for (Rational outcome : outcomes) {
      Rational gap = outcome.subtract(least);
      top = top.gcd(gap.numerator());
      bottom = bottom.multiply(gap.denominator().divide(bottom.gcd(gap.denominator())));
    }
    return top.signum() == 0 ? Rational.ONE : Rational.of(top, bottom);
  }

  /** The possible sums of n draws in rising order, with their masses. */
  synchronized Distribution.Support power(long n, Supplier<String> title, Monitor monitor) {
    double span = (double) masses.lastKey() * (double) n;
    if (span >= (dense == null ? 0x1p62 : MAX_OUTCOMES)) {
      throw tooWide(title);
    }
    if (dense == null || span <= CountLaw.MAX_EXACT) {
      NavigableMap<Long, Real> sum =
          inReals.get(n, masses, (a, b) -> product(a, b, title, monitor));
      return new Distribution.Support(
          outcomes(n, List.copyOf(sum.keySet())), List.copyOf(sum.values()));
    }
    DenseMasses sum =
        inDoubles.get(
            n,
            dense,
            (a, b) -> {
              if (a.isTooLongFor(b)) {
                throw tooWide(title);
              }
              return a.convolved(b, monitor);
            });
    int[] possible = possibleSums(n, monitor);
    return new Distribution.Support(
        outcomes(n, Lists.lazy(possible.length, k -> (long) possible[k])),
        Lists.lazy(possible.length, k -> sum.at(possible[k])));
  }

  private List<Value> outcomes(long n, List<Long> positions) {
    Real first = least.times(Real.of(n));
    if (whole) {
      long start = Reals.floor(first);
      long last = Reals.floor(first.plus(step.times(Real.of(positions.get(positions.size() - 1)))));
      long stride = Reals.floor(step);
      return Lists.lazy(
          positions.size(),
          k -> Value.of(k == positions.size() - 1 ? last : start + stride * positions.get(k)));
    }
    return Lists.lazy(
        positions.size(), k -> Value.of(first.plus(step.times(Real.of(positions.get(k))))));
  }

  private static NavigableMap<Long, Real> product(
      NavigableMap<Long, Real> first,
      NavigableMap<Long, Real> second,
      Supplier<String> title,
      Monitor monitor) {
    if ((double) first.size() * second.size() > MAX_PRODUCTS) {
      throw tooWide(title);
    }
    NavigableMap<Long, Real> product = new TreeMap<>();
    first.forEach(
        (i, a) -> {
          monitor.progress(DenseMasses.STAGE, Double.NaN);
          second.forEach((j, b) -> product.merge(i + j, a.times(b), Real::plus));
        });
    if (product.size() > CountLaw.MAX_EXACT + 1) {
      product.replaceAll((position, mass) -> mass.rounded());
    }
    return product;
  }

  /**
   * The positions that n draws can sum to, however unlikely. Position 0 is an outcome, so these are
   * the ones that n draws or fewer can sum to.
   */
  private int[] possibleSums(long n, Monitor monitor) {
    int last = (int) (n * masses.lastKey());
    if (masses.size() == masses.lastKey() + 1) {
      return IntStream.rangeClosed(0, last).toArray();
    }
    int known = fewestDraws.length;
    if (known <= last) {
      int[] fewest = Arrays.copyOf(fewestDraws, last + 1);
      long[] draws = masses.tailMap(1L).keySet().stream().mapToLong(Long::longValue).toArray();
      for (int sum = known; sum <= last; sum++) {
        monitor.progress(DenseMasses.STAGE, Double.NaN);
        fewest[sum] = MAX_OUTCOMES;
        for (int k = 0; k < draws.length && draws[k] <= sum; k++) {
          fewest[sum] = Math.min(fewest[sum], 1 + fewest[sum - (int) draws[k]]);
        }
      }
      fewestDraws = fewest;
    }
    return IntStream.rangeClosed(0, last).filter(sum -> fewestDraws[sum] <= n).toArray();
  }

  private static Failure tooWide(Supplier<String> title) {
    return new Failure(
        title.get() + " spreads over too many outcomes for their probabilities to be worked out",
        "read its `.mean`, `.variance` or `pgf`, or use the normal law near it");
  }
}
