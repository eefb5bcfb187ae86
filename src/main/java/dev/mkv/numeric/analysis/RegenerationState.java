package dev.mkv.numeric.analysis;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.solve.LinearSystem;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes with the deviation matrix of a chain with one closed class, by stopping the chain at one
 * recurrent state r, which should be a likely one.
 *
 * <p>G[i, j] is the expected time spent in j, from i, before r is reached. It needs no subtraction,
 * and (I - 1π) G (I - 1π) is the deviation matrix, whichever state r is.
 */
final class RegenerationState {
  final Vector law;
  private final ChainAnalysis analysis;
  private final int state;
  private final int[] recurrent;
  private @Nullable Stay fromStationary;
  private @Nullable Stay fromRow;
  private int row = -1;

  /** The time in each state on the way to r, and their sum. */
  private record Stay(Vector times, Real total) {}

  RegenerationState(ChainAnalysis analysis, Vector law, int state) {
    this.analysis = analysis;
    this.law = law;
    this.state = state;
    recurrent = analysis.structure().states(analysis.structure().classOf(state));
  }

  /**
   * Another choice of r: the state in which the stationary chain spends most time on its way to
   * this one.
   */
  RegenerationState moved() {
    return new RegenerationState(analysis, law, Pointwise.placeOfLargest(fromStationary().times));
  }

  /**
   * The trace of the deviation matrix, tr G - π G 1. What is subtracted is at most the answer over
   * the stationary probability of r.
   */
  Real kemeny() {
    return Pointwise.sum(system().diagonal()).minus(fromStationary().total);
  }

  /**
   * An entry of the fundamental matrix. Its error is judged against the size of the terms that are
   * added and subtracted.
   */
  Real fundamental(int from, int to) {
    if (fromRow == null || row != from) {
      fromRow = stay(new int[] {from}, Vector.of(List.of(Rational.ONE)));
      row = from;
    }
    Real share = law.get(to);
    Real gains =
        fromRow.times.finite(to).plus(share.times(fromStationary().total.plus(Rational.ONE)));
    Real losses = fromStationary().times.finite(to).plus(share.times(fromRow.total));
    return Tolerance.keep(
        analysis.settings(), gains.minus(losses), gains.plain().value() + losses.plain().value());
  }

  /**
   * A function less an exact number near its mean. Its value at r goes first, so that a large
   * offset costs the mean no digits.
   */
  Vector nearlyCentred(Vector function) {
    if (function.isExact()) {
      return function;
    }
    Vector shifted = Pointwise.minus(function, Real.within(function.get(state).plain().value(), 0));
    return Pointwise.minus(shifted, Real.within(law.dot(shifted).plain().value(), 0));
  }

  /**
   * G times a signed function, on the closed class. The function's error is solved for separately,
   * so that an entry near 0 does not pass its relative error on to all the others.
   */
  Vector totals(Vector function) {
    if (function.isExact()) {
      return system().totals(function, recurrent);
    }
    Vector centres = Vectors.centres(function.plain());
    return Pointwise.plus(signedTotals(centres), signedTotals(Pointwise.minus(function, centres)));
  }

  private Vector signedTotals(Vector function) {
    return Pointwise.minus(
        system().totals(Vectors.gains(function), recurrent),
        system().totals(Vectors.losses(function), recurrent));
  }

  private Stay fromStationary() {
    if (fromStationary == null) {
      fromStationary = stay(recurrent, law.select(recurrent));
    }
    return fromStationary;
  }

  private Stay stay(int[] starts, Vector masses) {
    Vector times =
        Pointwise.on(
            BitSets.complement(BitSets.of(state), law.size()), system().occupation(starts, masses));
    return new Stay(times, Pointwise.sum(times));
  }

  private LinearSystem system() {
    return analysis.wayTo(state);
  }
}
