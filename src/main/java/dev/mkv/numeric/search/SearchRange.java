package dev.mkv.numeric.search;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.math.MathContext;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The reals from one fraction to a greater one, with both ends, over which a name ranges. */
public record SearchRange(String name, Rational low, Rational high) {
  /** A range that starts at 0 is covered on a logarithmic scale down to this share of its top. */
  private static final double LEAST_SHARE = 1e-6;

  double width() {
    return high.minus(low).value();
  }

  /** The number that a double stands for, which at or beyond an end is exactly that end. */
  Rational point(double x) {
    return x <= low.value() ? low : x >= high.value() ? high : Rational.of(x);
  }

  double clamp(double x) {
    return Math.max(low.value(), Math.min(high.value(), x));
  }

  /** The point at a share of the way across. */
  double at(double share) {
    return share >= 1 ? high.value() : clamp(low.value() + share * width());
  }

  /**
   * Whether it is positive and spans so many powers of ten that even steps would miss its start.
   */
  boolean spansScales() {
    return low.signum() >= 0 && high.value() > 100 * low.value();
  }

  /** As {@link #at} on a logarithmic scale, for a range that {@link #spansScales}. */
  double atLogarithmic(double share) {
    double first = low.isZero() ? LEAST_SHARE * high.value() : low.value();
    return clamp(Math.exp((1 - share) * Math.log(first) + share * Math.log(high.value())));
  }

  /** Rising points that cut it into even cells, with more in the first if it spans scales. */
  double[] grid(int cells) {
    int more = spansScales() ? cells / 4 : 0;
    DoubleStream even = IntStream.rangeClosed(0, cells).mapToDouble(k -> at((double) k / cells));
    DoubleStream small =
        IntStream.range(1, more)
            .mapToDouble(k -> atLogarithmic((double) k / more))
            .filter(x -> x < at(2.0 / cells));
    return DoubleStream.concat(even, small).map(x -> x + 0.0).sorted().distinct().toArray();
  }

  /** The size against which an error in a point is judged. */
  double scale(double x) {
    double least = low.signum() > 0 || high.signum() < 0 ? 0 : LEAST_SHARE * width();
    return Math.max(Math.max(Math.abs(x), least), Double.MIN_NORMAL);
  }

  /** The number with the fewest decimal digits from one fraction to another. */
  static Rational shortest(Rational from, Rational to) {
    if (from.signum() <= 0 && to.signum() >= 0) {
      return Rational.ZERO;
    }
    Rational middle = Reals.guess(from.plus(to).dividedBy(Real.of(2)));
    for (int digits = 1; digits < 20; digits++) {
      Rational rounded = Rational.of(middle.decimal(new MathContext(digits)));
      if (rounded.compareTo(from) >= 0 && rounded.compareTo(to) <= 0) {
        return rounded;
      }
    }
    return middle;
  }
}
