package dev.mkv.numeric.solve;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Gradient;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Bounds;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.VectorBuilder;
import dev.mkv.numeric.sparse.Vectors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;

/**
 * Solves a system of {@link Dual} numbers with the factors of its plain part: A x = b, and then A
 * x' = b' - A' x.
 *
 * <p>A' x is made of differences of x, so each solution is refined. With g the last one's centre, x
 * = g + A^-1 (b - A g), where the residual is taken in two doubles and its positive and negative
 * parts are solved for apart. Slopes that are {@link Gradient}s are solved for on the way back,
 * from the other side.
 */
final class TangentSystem implements AugmentedSystem.Method {
  private static final int MAX_ROUNDS = 3;

  /** The relative errors at which a solution, and its derivative, need no more refining. */
  private static final double FINE = 1e-20;

  private static final double FINE_SLOPE = 1e-11;

  private final Moves moves;
  private final Monitor monitor;
  private final BitSet unknown;
  private final int[] states;
  private final LinearSystem system;
  private final Matrix plain;
  private final Matrix slopes;

  /** The matrix diag(moves out + killing) - moves, with these weights for the moves. */
  private record Matrix(Real[] weights, Real killing) {}

  TangentSystem(Solver solver, BitSet unknown, Real killing) {
    this.unknown = unknown;
    moves = solver.moves;
    monitor = solver.settings.monitor();
    states = unknown.stream().toArray();
    BitSet stopped = BitSets.complement(unknown, moves.size());
    system =
        solver
            .plain()
            .system(
                new Components(solver.plain().moves, stopped, monitor), unknown, killing.plain());
    plain = new Matrix(part(moves.count(), move -> moves.at(move).plain()), killing.plain());
    slopes =
        new Matrix(part(moves.count(), move -> Dual.slope(moves.at(move))), Dual.slope(killing));
  }

  /** The state that is entered most often from a random start, if more often than this; or -1. */
  int visitedMoreThan(double visits) {
    double[] masses = new double[states.length];
    Arrays.fill(masses, 1.0 / states.length);
    double[] times = system.occupation(states, new Vector(masses, 0)).values();
    double[] leaving = system.moves.leaving();
    int busiest = -1;
    double most = visits;
    for (int state : states) {
      if (times[state] * leaving[state] > most) {
        most = times[state] * leaving[state];
        busiest = state;
      }
    }
    return busiest;
  }

  @Override
  public Real[] solve(Real[] side, boolean left) {
    Real[] values = refined(part(side.length, state -> side[state].plain()), left, FINE);
    Real[] change = less(part(side.length, state -> Dual.slope(side[state])), slopes, values, left);
    boolean gradients = Augmented.among(Arrays.asList(change)) != null;
    Real[] derivatives =
        gradients
            ? Gradient.mapped(change, by -> refined(by, !left, FINE_SLOPE))
            : refined(change, left, FINE_SLOPE);
    // What the graph makes exactly 0 stays so, unless the side is 0 only at this point.
    boolean zerosStay = gradients && Arrays.stream(side).allMatch(x -> x.isZero() || x.hasSign());
    for (int state : states) {
      if (!values[state].isZero() || !(zerosStay || derivatives[state].isZero())) {
        values[state] = Dual.of(values[state], derivatives[state]);
      }
    }
    return values;
  }

  private Real[] refined(Real[] side, boolean left, double aim) {
    Real[] best = signed(side, left);
    boolean gaining = true;
    for (int round = 1; round < MAX_ROUNDS && gaining && !isFine(best, aim); round++) {
      Real[] guess =
          part(
              best.length,
              state -> best[state].isZero() ? best[state] : best[state].ball().middle());
      Real[] correction = signed(less(side, plain, guess, left), left);
      gaining = false;
      for (int state : states) {
        Real next = guess[state].plus(correction[state]);
        gaining |=
            radius(next) < radius(best[state]) / 1000
                && radius(next) > aim * Math.abs(next.value());
        best[state] = radius(next) < radius(best[state]) ? next : best[state];
      }
    }
    return best;
  }

  private boolean isFine(Real[] solution, double aim) {
    return Arrays.stream(states)
        .allMatch(state -> radius(solution[state]) <= aim * Math.abs(solution[state].value()));
  }

  private static double radius(Real x) {
    return x.isZero() ? 0 : x.ball().radius();
  }

  /** The right-hand side minus the product of a matrix and x. */
  private Real[] less(Real[] side, Matrix matrix, Real[] x, boolean left) {
    Real[] rest = side.clone();
    for (int state : states) {
      if (state % 4096 == 0) {
        monitor.progress("differentiating", Double.NaN);
      }
      Real sum = matrix.killing.times(x[state]);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        Real weight = matrix.weights[move];
        int next = moves.target()[move];
        if (!weight.isZero()) {
          Real term = weight.times(left ? x[state] : x[state].minus(x[next]));
          sum = sum.plus(term);
          if (left && unknown.get(next)) {
            rest[next] = rest[next].plus(term);
          }
        }
      }
      rest[state] = rest[state].minus(sum);
    }
    return rest;
  }

  /** One solve, for a right-hand side of either sign. */
  private Real[] signed(Real[] side, boolean left) {
    Real[] solution = Vectors.zeros(side.length);
    for (int sign = 1; sign >= -1; sign -= 2) {
      var part = new VectorBuilder(side.length);
      for (int state : states) {
        Real entry = side[state];
        if (!entry.isZero() && !(sign * entry.value() <= -entry.bound())) {
          part.set(state, Math.max(0, sign * entry.value()), entry.bound());
        }
      }
      if (!Bounds.allZero(part.values) || !Bounds.allZero(part.bounds)) {
        IntFunction<Real> solved = positive(part.vector(), left);
        for (int state : states) {
          Real entry = solved.apply(state);
          solution[state] = solution[state].plus(sign > 0 ? entry : entry.negate());
        }
      }
    }
    return solution;
  }

  private IntFunction<Real> positive(Vector side, boolean left) {
    if (left) {
      return system.occupation(states, side.select(states))::finite;
    }
    return system.totals(side, states)::finite;
  }

  /** Ordinary numbers, with fractions rounded to two doubles, in which sums are quick. */
  private static Real[] part(int size, IntFunction<Real> entry) {
    Real[] part = new Real[size];
    for (int k = 0; k < size; k++) {
      Real number = entry.apply(k);
      part[k] = number.isZero() ? number : number.rounded();
    }
    return part;
  }
}
