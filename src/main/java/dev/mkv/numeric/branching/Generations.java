package dev.mkv.numeric.branching;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The probabilities s(t) that one individual's line has died out by generation t, for a law whose
 * mean m is at most 1. They follow s(t + 1) = f(s(t)) from s(0) = 0.
 *
 * <p>With u = 1 - s, each generation takes 1 / u to (1 / u + k(u)) / m, where k = h / (m - u h) and
 * h is the {@link Curvature}. Where k changes little, bounds on it carry 1 / u over many
 * generations at once (Agresti, 1974). Such a leap is as long as its error allows, so a few ten
 * thousand moves reach any generation. A law with derivatives is followed one generation at a time.
 */
final class Generations {
  static final String STAGE = "following the generations";

  /** The most moves on one way through the generations. */
  static final int MAX_MOVES = 1_200_000;

  /** The shortest leap, and the number of single generations between two tries of one. */
  private static final int RUN = 8;

  final Offspring law;

  /** 1 - m, with no derivative. */
  final Real deficit;

  private final Curvature curvature;
  private final ComputeSettings settings;
  private final boolean leaping;

  /** The relative error that one leap may add. The leaps add up to about twice its 2/3 power. */
  private final double allowance;

  /** Some of the generations on the way of {@link #front}, which is the same whatever is asked. */
  private final NavigableMap<Long, Real> known = new TreeMap<>();

  private final Cursor front = new Cursor(Rational.ZERO);
  private long frontTime;

  Generations(Offspring law, Real deficit, ComputeSettings settings, boolean leaping) {
    this.law = law.map(Real::rounded);
    this.deficit = deficit.rounded();
    this.settings = settings;
    this.leaping = leaping && !(law.mean() instanceof Dual);
    curvature = new Curvature(law);
    allowance = Math.max(1e-17, Math.pow(Math.min(settings.tolerance(), 1e-6) / 100, 1.5));
    known.put(0L, Rational.ZERO);
  }

  /** s(t). */
  Real at(long time) {
    if (!leaping && time > MAX_MOVES) {
      throw tooLong();
    }
    // An interrupt may have left the front part of the way through a run.
    front.s = known.lastEntry().getValue();
    while (frontTime < time) {
      long moved = front.run(Long.MAX_VALUE - frontTime);
      frontTime += moved;
      known.put(frontTime, front.s);
    }
    Map.Entry<Long, Real> last = Objects.requireNonNull(known.floorEntry(time));
    var cursor = new Cursor(last.getValue());
    cursor.length = (double) (time - last.getKey());
    for (long t = last.getKey(); t < time; ) {
      t += cursor.run(time - t);
    }
    return cursor.s;
  }

  /** s(t + 1) - s(t), given s(t), as a sum of positive terms. */
  Real rise(Real s) {
    if (law.mean() instanceof Dual) {
      return law.at(s).minus(s);
    }
    Real u = Rational.ONE.minus(s);
    return u.times(deficit.plus(u.times(curvature.at(u))));
  }

  Failure tooLong() {
    return leaping
        ? new Failure(
            "following this process to the tolerance would take more than "
                + Words.count(MAX_MOVES, "move"),
            "ask about an earlier generation, or accept less with `--tolerance`")
        : new Failure(
            "a derivative is carried through one generation at a time, and this needs more than "
                + Words.count(MAX_MOVES, "generation"),
            "ask about an earlier generation or a mean further from 1, or compare the answers at"
                + " two values of the parameter");
  }

  boolean leaps() {
    return leaping;
  }

  /** A generation, which moves forward. */
  final class Cursor {
    Real s;

    /** After a leap, a bound on the relative fall of u per generation, all through that leap. */
    double rate = 1;

    /** The length of the next leap to try. */
    private double length = RUN;

    private int moves;
    private int singles;
    private double poweredLength;
    private Real power = Rational.ONE;

    Cursor(Real s) {
      this.s = s;
    }

    /**
     * Makes one leap or a run of single generations, of at most this length, and gives the length.
     */
    long run(long most) {
      long moved = 0;
      do {
        moved += (long) move((double) Long.highestOneBit(most - moved));
      } while (moved < Math.min(most, RUN));
      return moved;
    }

    /** Moves by 1 or by another power of 2 that is at most {@code most}, and gives that number. */
    double move(double most) {
      if (++moves > MAX_MOVES + RUN) {
        throw tooLong();
      }
      settings.monitor().progress(STAGE, Double.NaN);
      if (leaping && most >= RUN && --singles < 0) {
        for (double tried = Math.scalb(1.0, Math.getExponent(Math.min(length, most)));
            tried >= RUN;
            tried /= 2) {
          if (leap(tried)) {
            return tried;
          }
        }
        length = RUN;
        singles = RUN * RUN;
      }
      s = law.at(s).rounded();
      return 1;
    }

    private boolean leap(double span) {
      Real u = Rational.ONE.minus(s).rounded();
      if (u.upper() < Double.MIN_NORMAL) {
        // u never rises, so this bound holds from here on.
        s = Rational.ONE.minus(Real.within(0, u.upper()));
        length = 2 * span;
        return true;
      }
      Real mean = curvature.mean();
      Real first = curvature.at(u);
      Real leastKept = mean.minus(u.times(first));
      if (!leastKept.hasSign()) {
        return false;
      }
      // The ratio u(t + 1) / u(t) only rises, which bounds u from below all through the leap.
      double fall = deficit.plus(u.times(first)).upper() / leastKept.lower();
      double lowest = Math.max(0, u.lower()) * Math.exp(-span * fall) * (1 - 1e-12);
      Real low = Curvature.ball(lowest);
      Real last = curvature.at(low);
      Real k =
          Curvature.between(
              first.dividedBy(mean.minus(low.times(last))), last.dividedBy(leastKept));
      Real powered = power(span);
      Real terms =
          deficit.value() == 0
              ? Curvature.ball(span)
              : Rational.ONE.minus(powered).dividedBy(deficit);
      Real divisor = Rational.ONE.plus(k.times(u).times(terms));
      double error = k.ball().radius() * u.upper() * terms.upper() / divisor.value();
      if (error > allowance) {
        return false;
      }
      // Written with 1 / u where that is a double, so that an error in u is counted once.
      Real next =
          u.value() > 1e-100 && u.hasSign()
              ? powered.dividedBy(Rational.ONE.dividedBy(u).plus(k.times(terms)))
              : powered.times(u).dividedBy(divisor);
      s = Rational.ONE.minus(next).rounded();
      rate = (deficit.upper() + k.upper() * u.upper()) / mean.lower();
      length = error < allowance / 4 ? 2 * span : span;
      return true;
    }

    /** m^span. */
    private Real power(double span) {
      if (span != poweredLength) {
        Real mean = deficit.value() < 0.5 ? Rational.ONE.minus(deficit) : curvature.mean();
        power = Reals.exp(Reals.log(mean).times(Rational.of(span))).rounded();
        poweredLength = span;
      }
      return power;
    }
  }

  /** The relative fall of u in the generation after s, beyond that which the mean gives. */
  double fall(Real s) {
    Real u = Rational.ONE.minus(s.plain());
    return u.times(curvature.at(u)).upper();
  }
}
