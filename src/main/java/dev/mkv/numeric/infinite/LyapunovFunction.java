package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Lyapunov function V = scale ((t + u)^power + b t^(power - 2)) whose drift is at most -t^degree
 * wherever t is at least {@code from} on some tails. Here u is the phase's offset (see {@link
 * PhaseDrift}), and b is 0 unless the phases have no mean drift. By Dynkin's formula, V bounds the
 * mean sum of t^degree until the chain is back inside. The floor of a target (see {@link
 * TailValue}) lies inside, where V can be taken as 0, and V is never negative, so the drift without
 * the floor is no lower than the true one.
 *
 * @param spread V lies between its values on a line at t - spread and at t + spread
 */
record LyapunovFunction(int power, double scale, long from, double spread) {
  static final int HIGHEST_POWER = 20;

  /** The one of the least power, or null if there is none. */
  static @Nullable LyapunovFunction find(List<PhaseDrift> tails, int degree) {
    for (int power = 2; power <= Math.min(degree + 10, HIGHEST_POWER); power += 2) {
      LyapunovFunction lyapunov = withPower(tails, degree, power);
      if (lyapunov != null) {
        return lyapunov;
      }
    }
    return null;
  }

  private static @Nullable LyapunovFunction withPower(
      List<PhaseDrift> tails, int degree, int power) {
    double scale = 0;
    long from = 1;
    double spread = 0;
    try {
      for (PhaseDrift tail : tails) {
        double[] second = secondTerms(tail, power);
        spread = Math.max(spread, tail.spread() + Math.sqrt(Vectors.largest(second)));
        from = Math.max(from, tail.tail.from());
        for (int phase = 0; phase < second.length; phase++) {
          TailFunction fall = TailFunction.ZERO.minus(drift(tail, phase, power, second));
          if (fall.sign() <= 0 || fall.degree() < degree) {
            return null;
          }
          double half = fall.lead().plain().lower() / 2;
          TailFunction spare = fall.minus(TailFunction.T.power(degree).times(Rational.of(half)));
          from = Math.max(from, spare.settlesFrom(false));
          scale = Math.max(scale, 1 / half);
        }
      }
    } catch (Undecided unproved) {
      return null;
    }
    return new LyapunovFunction(power, scale, from, spread);
  }

  /** The drift in one phase, where {@code second} gives each phase's b. */
  private static TailFunction drift(PhaseDrift tail, int phase, int power, double[] second) {
    TailValue here = TailValue.of(TailFunction.T);
    TailFunction height =
        TailFunction.T.plus(tail.offset(phase)).power(power).plus(term(here, power, second[phase]));
    return tail.sum(
        phase,
        move ->
            tail.corrected(move)
                .moment(power)
                .plus(term(move.target(), power, second[move.destination()]))
                .minus(height));
  }

  private static TailFunction term(TailValue level, int power, double coefficient) {
    return coefficient == 0
        ? TailFunction.ZERO
        : level.moment(power - 2).times(Rational.of(coefficient));
  }

  /**
   * Each phase's b, which is not negative. With no mean drift, the leading term of the drift
   * differs from phase to phase, and the Poisson equation evens it out.
   */
  private static double[] secondTerms(PhaseDrift tail, int power) {
    double[] second = new double[tail.tail.phases()];
    if (second.length == 1) {
      return second;
    }
    Real[] excess = Vectors.zeros(second.length);
    for (PhaseDrift.ClosedClass closed : tail.classes()) {
      if (closed.drift().isZero()) {
        int[] phases = tail.paths.communicatingWith(closed.phases()[0]).stream().toArray();
        for (int phase : phases) {
          excess[phase] = tail.limit(phase, drift(tail, phase, power, second), power - 2).plain();
        }
        Real mean = tail.process().mean(closed.number(), excess);
        Arrays.stream(phases).forEach(phase -> excess[phase] = excess[phase].minus(mean));
      }
    }
    Real[] potential = tail.process().potential(excess);
    double least = Arrays.stream(potential).mapToDouble(Real::value).min().orElseThrow();
    Arrays.setAll(second, phase -> potential[phase].value() - least);
    return second;
  }

  /** Bounds how far V falls from one value of t to another. */
  double fall(double farthest, double nearest) {
    return scale
        * (Math.pow(farthest + spread, power) - Math.pow(Math.max(0, nearest - spread), power));
  }

  /** A bound on V at every state. */
  GrowthBound growth() {
    return new GrowthBound(scale * Math.pow(1 + spread, power), power);
  }
}
