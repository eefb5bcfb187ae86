package dev.mkv.numeric.solve.evolution;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.math.BigInteger;
import java.util.List;

/**
 * Bounds on the mean of a payoff at all times far enough beyond some ticks from a base.
 *
 * <p>From then on the moving mass of each cell loses a share within its hazard every period, so it
 * decays geometrically, and what it pays or leaks is that share of a geometric series.
 *
 * @param clock the ticks in a unit of time, or 0 in discrete time
 * @param unit what the payoff was divided by to be at most 1
 * @param early what was paid by the mass that came to rest in those ticks
 * @param leaked the mass that reached the rim in those ticks
 * @param doomed the most chance of surviving the ticks from any state that the ranges leave out,
 *     times {@link MassVector#UNIT}
 */
record DecayBounds(
    MassVector base,
    double clock,
    long ticks,
    int period,
    double unit,
    Range early,
    Range leaked,
    double doomed,
    List<Cell> cells) {
  /** With so many ticks on average, the chance of under a hundredth of them is below 1e-4000. */
  static final double MIN_TICKS = 1e4;

  /** A hazard below this could underflow in the formulas. */
  private static final double FAINTEST = 1e-290;

  /** The nonnegative numbers between two bounds. */
  record Range(double low, double high) {
    static final Range ZERO = new Range(0, 0);

    /** The numbers within these errors of a value. */
    static Range around(double value, double relative, double absolute) {
      double bound = value * (relative + 16 * ROUNDOFF) + absolute;
      return new Range(Math.max(0, value - bound), value + bound);
    }

    Range plus(Range other) {
      return outward(low + other.low, high + other.high);
    }

    Range times(Range other) {
      return high == 0 || other.high == 0 ? ZERO : outward(low * other.low, high * other.high);
    }

    static Range outward(double low, double high) {
      double below = Math.max(0, low * (1 - 16 * ROUNDOFF) - Double.MIN_VALUE);
      return new Range(below, high * (1 + 16 * ROUNDOFF) + Double.MIN_VALUE);
    }
  }

  /**
   * The moving mass of a cell, and bounds that hold for each unit of it from then on.
   *
   * @param level the mean payoff while it moves
   * @param hazard the share that stops moving in a period
   * @param gain the payoff of that share
   * @param leak the part of that share that reaches the rim
   */
  record Cell(Range mass, Range level, Range hazard, Range gain, Range leak) {}

  /** The mean payoff on the region, in {@link #unit}s, and the mass that has left the region. */
  record Verdict(Range mean, Range leak) {}

  /** Whether the bounds hold at this time. */
  boolean covers(Rational time) {
    Rational span = time.subtract(base.time());
    if (clock > 0) {
      double mean = clock * span.value();
      return mean >= Math.max(MIN_TICKS, 100.0 * ticks) && mean < 1e300;
    }
    BigInteger rest = span.numerator().subtract(BigInteger.valueOf(ticks));
    return rest.signum() > 0 && rest.mod(BigInteger.valueOf(period)).signum() == 0;
  }

  Verdict at(Rational time) {
    Rational span = time.subtract(base.time());
    double periods =
        clock > 0 ? clock * span.value() - ticks : span.minus(Real.of(ticks)).value() / period;
    Range mean = early;
    Range leak = leaked;
    for (Cell cell : cells) {
      double least = cell.hazard.low < FAINTEST ? 0 : cell.hazard.low;
      double most = cell.hazard.high == 0 ? 0 : Math.min(1, Math.max(FAINTEST, cell.hazard.high));
      double fast = exponent(most, periods);
      double slow = exponent(least, periods);
      Range moving = Range.outward(Math.exp(fast), Math.exp(slow));
      Range waited =
          Range.outward(
              most == 0 ? periods : -Math.expm1(fast) / most,
              least == 0 ? periods : -Math.expm1(slow) / least);
      mean = mean.plus(cell.mass.times(moving.times(cell.level).plus(waited.times(cell.gain))));
      leak = leak.plus(cell.mass.times(waited.times(cell.leak)));
    }
    double unseen = 4 * doomed * (periods + 2) * (periods + 2) * MassVector.PER_UNIT;
    return new Verdict(mean, leak.plus(new Range(0, unseen)));
  }

  /** The logarithm of the mean of (1 - hazard) to the power of the number of periods. */
  private double exponent(double hazard, double periods) {
    if (clock == 0) {
      return periods * Math.log1p(-hazard);
    }
    return hazard > 0.5
        ? Double.NEGATIVE_INFINITY
        : -(periods + ticks) * hazard - ticks * Math.log1p(-hazard);
  }

  /** Counts up to {@code excused} of the width as loss, since a finer cut-off would remove it. */
  PayoffMean estimate(Verdict verdict, double excused) {
    double loss = base.loss() + verdict.leak.high;
    double high = Math.min(1, verdict.mean.high);
    double centre = (verdict.mean.low + high) / 2;
    double bound = Math.abs(high - verdict.mean.low) / 2 + 4 * ROUNDOFF * centre + loss;
    Real mean = Real.within(centre * unit, 1.01 * bound * unit + Double.MIN_VALUE);
    return new PayoffMean(mean, loss + Math.min(excused, high - verdict.mean.low));
  }
}
