package dev.mkv.numeric.analysis;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;

/**
 * The variance in the central limit theorem for sums of a function f of the state.
 *
 * <p>With f centred, h = G f solves Poisson's equation, and the variance is 2 π(f h), less π(f²) in
 * discrete time. Where that cancels, it is the mean squared jump of the martingale h(X) + Σ f.
 */
final class AsymptoticVariance {
  private static final int MAX_REFINEMENTS = 3;

  private final ChainAnalysis analysis;
  private final FiniteChain chain;
  private final RegenerationState regeneration;
  private final Vector function;
  private final Vector nearlyCentred;

  AsymptoticVariance(ChainAnalysis analysis, RegenerationState regeneration, Vector function) {
    this.analysis = analysis;
    this.chain = analysis.chain();
    this.regeneration = regeneration;
    this.function = function;
    nearlyCentred = regeneration.nearlyCentred(function);
  }

  Real variance() {
    Vector centred = Pointwise.minus(nearlyCentred, regeneration.law.dot(nearlyCentred));
    Vector solution = regeneration.totals(centred);
    Real best = meanProduct(centred, solution).times(Real.of(2));
    if (chain.time() == TimeKind.DISCRETE) {
      best = best.minus(meanProduct(centred, centred));
    }
    // Refining starts from a guess in doubles, which augmented numbers do not have.
    int rounds = best instanceof Augmented ? 0 : MAX_REFINEMENTS;
    for (int round = 0; round < rounds && !analysis.solver().isSharp(best); round++) {
      Vector guess = Vectors.centres(solution);
      // A drift has mean 0, so the residual has the mean of f, and knows it far better.
      Vector residual = Pointwise.plus(nearlyCentred, MoveSums.drift(chain.moves(), guess));
      Real mean = regeneration.law.dot(residual);
      centred = Pointwise.minus(nearlyCentred, mean);
      residual = Pointwise.minus(residual, mean);
      Vector correction = regeneration.totals(residual);
      best = sharper(best, squaredJumps(guess, correction, centred));
      if (!analysis.solver().isSharp(best)) {
        best = sharper(best, around(guess, centred, meanProduct(correction, residual)));
      }
      solution = Pointwise.plus(guess, correction);
    }
    // Sums that stay bounded, as round a cycle, have a variance of 0, which no ratio can measure.
    double scale =
        best.hasSign()
            ? best.plain().value()
            : analysis.settings().tolerance() * meanProduct(function, function).plain().value();
    return Tolerance.keep(analysis.settings(), best, scale);
  }

  private static Real sharper(Real one, Real other) {
    return other.bound() < one.bound() ? other : one;
  }

  /**
   * The answer from the guess alone. The mean squared jump of a correction e for a residual r is 2
   * π(e r), and Cauchy and Schwarz bound what it adds, however poorly e itself is known.
   */
  private Real around(Vector guess, Vector centred, Real energy) {
    Real squares = squaredJumps(guess, zeros(), centred);
    double own = 2 * Math.max(0, energy.upper());
    double cross = 2 * Math.sqrt(squares.upper()) * Math.sqrt(own);
    return squares.plus(Real.within(0, 1.001 * (cross + own)));
  }

  private Vector zeros() {
    return Pointwise.constant(Rational.ZERO, chain.size());
  }

  private Real squaredJumps(Vector guess, Vector correction, Vector centred) {
    if (chain.time() == TimeKind.CONTINUOUS) {
      return regeneration.law.dot(MoveSums.squares(chain.moves(), guess, correction, zeros()));
    }
    Real staying = meanProduct(chain.stays(), Pointwise.times(centred, centred));
    return staying.plus(
        regeneration.law.dot(MoveSums.squares(chain.moves(), guess, correction, centred)));
  }

  private Real meanProduct(Vector a, Vector b) {
    return Pointwise.times(regeneration.law, a).dot(b);
  }
}
