package dev.mkv.library.laws;

import dev.mkv.base.Failure;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Precision;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;

/** The quantiles of a list of numbers: Hyndman and Fan's type 7, the default of R and NumPy. */
final class SampleQuantiles {
  private final List<Real> sorted;

  /** The ends of the numbers' bounds, each in rising order, if any number has a bound. */
  private double[] lows = {};

  private double[] highs = {};

  SampleQuantiles(List<Value> sample) {
    if (sample.isEmpty()) {
      throw new Failure("an empty list has no quantile", "test its `length` first");
    }
    sorted = Lists.mapped(sample, Value::asReal);
    sorted.sort(Reals::compareGuesses);
    if (Augmented.among(sorted) == null
        && sorted.stream().noneMatch(Precision::isWide)
        && sorted.stream().anyMatch(x -> x instanceof Ball && !x.isInfinite())) {
      lows = sorted.stream().mapToDouble(Real::lower).sorted().toArray();
      highs = sorted.stream().mapToDouble(Real::upper).sorted().toArray();
    }
  }

  Value at(Real level) {
    Real position = level.times(Real.of(sorted.size() - 1L));
    int below =
        (int) Math.min(sorted.size() - 1L, Math.max(0, Reals.floor(Reals.guess(position.plain()))));
    Real share = position.minus(Real.of(below));
    Real left = ranked(below);
    Real right = ranked(Math.min(below + 1, sorted.size() - 1));
    Augmented.requireSign(share, "the pair of numbers that a quantile lies between");
    if (share.isZero()) {
      return Value.of(left);
    }
    Real between = left.times(Rational.ONE.minus(share)).plus(right.times(share));
    if (share.hasSign() && Rational.ONE.minus(share).hasSign()) {
      return Value.of(between);
    }
    // The position may lie on a neighbouring piece, whose slope is at most the range.
    Real range = ranked(sorted.size() - 1).minus(ranked(0));
    return Value.of(between.ball().widen(2 * share.bound() * range.upper()));
  }

  /** The number of a rank. Whatever the true order is, it lies between the ends of that rank. */
  private Real ranked(int rank) {
    Real guess = sorted.get(rank);
    if (lows.length == 0 || guess.isInfinite()) {
      return guess;
    }
    boolean apart =
        (rank == 0 || highs[rank - 1] < lows[rank])
            && (rank == lows.length - 1 || highs[rank] < lows[rank + 1]);
    double reach = Math.max(guess.value() - lows[rank], highs[rank] - guess.value());
    return apart ? guess : guess.ball().widen(reach);
  }
}
