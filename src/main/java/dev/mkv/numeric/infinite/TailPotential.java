package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vectors;
import java.util.List;

/**
 * A polynomial P for each phase, whose drift on a tail is minus a given polynomial reward. By
 * Dynkin's formula, the mean reward between two times is then the mean fall of P. The tail must
 * have constant weights and one closed class of phases, whose mean drift is inward.
 *
 * <p>The coefficients are found from the highest power down. Each power gives a Poisson equation on
 * the phases, and the constant that the last one left free is chosen to make it solvable.
 */
final class TailPotential {
  /** The highest degree of a reward. */
  static final int HIGHEST_DEGREE = 8;

  private final PhaseDrift tail;
  private final long origin;

  /** By power of t - {@code origin}, and then by phase. */
  private final Real[][] coefficients;

  /** P is expanded about {@code origin}, so that its values near there do not cancel. */
  TailPotential(PhaseDrift tail, List<TailFunction> rewards, long origin) {
    this.tail = tail;
    this.origin = origin;
    int phases = rewards.size();
    List<TailFunction> shifted = rewards.stream().map(f -> f.shifted(Real.of(origin))).toList();
    int degree = rewards.stream().mapToInt(f -> Math.max(0, f.degree())).max().orElse(0);
    coefficients = new Real[degree + 2][];
    coefficients[degree + 1] = Vectors.zeros(phases);
    PhaseDrift.ClosedClass closed = tail.classes().get(0);
    for (int power = degree; power >= 0; power--) {
      Real[] residual = new Real[phases];
      for (int phase = 0; phase < phases; phase++) {
        residual[phase] = shifted.get(phase).coefficient(power).plus(fromAbove(phase, power));
      }
      Real share = tail.process().mean(closed.number(), residual).dividedBy(closed.drift());
      Real constant = share.dividedBy(Real.of(power + 1L));
      for (int phase = 0; phase < phases; phase++) {
        coefficients[power + 1][phase] = coefficients[power + 1][phase].minus(constant);
        residual[phase] = residual[phase].minus(share.times(tail.ownDrifts()[phase]));
      }
      coefficients[power] = tail.process().potential(residual);
    }
  }

  /** What the higher powers of P add to one coefficient of its drift in a phase. */
  private Real fromAbove(int phase, int power) {
    Real sum = Rational.ZERO;
    for (TailMoves.Move move : tail.rows.get(phase)) {
      long choose = 1;
      for (int higher = power + 1; higher < coefficients.length; higher++) {
        choose = choose * higher / (higher - power);
        Real moment = move.target().jump().moment(higher - power).lead();
        Real factor = move.weight().lead().times(moment).times(Real.of(choose));
        sum = sum.plus(factor.times(coefficients[higher][move.destination()]));
      }
    }
    return sum;
  }

  Real at(int phase, long t) {
    Real value = Rational.ZERO;
    for (int power = coefficients.length - 1; power >= 0; power--) {
      value = value.times(Real.of(t - origin)).plus(coefficients[power][phase]);
    }
    return value;
  }

  TailFunction formula(int phase) {
    TailFunction x = TailFunction.T.minus(TailFunction.of(origin));
    TailFunction value = TailFunction.ZERO;
    for (int power = coefficients.length - 1; power >= 0; power--) {
      value = value.times(x).plus(TailFunction.of(coefficients[power][phase]));
    }
    return value;
  }
}
