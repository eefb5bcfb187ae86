package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.List;

/**
 * The correlation of a function f of the state with its later self, in the stationary regime.
 *
 * <p>For any number c the covariance is the mean of the centred f at the later time, from the
 * signed start π (f - c). Its two signs are followed apart, and rising lags continue the work.
 */
public final class Autocorrelation {
  /** The share of the tolerance that each side aims at. Only their sum is held to it. */
  private static final double SHARE = 0.25;

  private final ComputeSettings settings;
  private final Vector centred;
  private final List<Side> sides = new ArrayList<>();

  /**
   * The positive or the negative part of the signed start, and its mass divided by the variance.
   */
  private record Side(InitialLaw start, Real weight, TransientAnalysis evolution) {}

  Autocorrelation(ChainAnalysis analysis, Vector law, Vector nearlyCentred) {
    settings = analysis.settings();
    centred = Pointwise.minus(nearlyCentred, law.dot(nearlyCentred));
    Real variance = Pointwise.times(law, centred).dot(centred);
    if (variance.isZero() || variance.mayVanish()) {
      throw new Failure(
          "this quantity has no autocorrelation: its variance in the long run is 0, or cannot be"
              + " told from 0",
          "give one that differs between the recurrent states");
    }
    var finer = new ComputeSettings(SHARE * settings.tolerance(), settings.monitor());
    for (int sign : new int[] {1, -1}) {
      Vector masses =
          Pointwise.times(
              law, sign > 0 ? Vectors.gains(nearlyCentred) : Vectors.losses(nearlyCentred));
      Real weight = Pointwise.sum(masses).times(Real.of(sign)).dividedBy(variance);
      if (!weight.isZero()) {
        sides.add(
            new Side(
                InitialLaw.proportionalTo(masses),
                weight,
                new TransientAnalysis(analysis.chain(), finer)));
      }
    }
  }

  /** The correlation at a finite lag of 0 or more, which in discrete time is whole. */
  public Real after(Real lag) {
    if (lag.isZero()) {
      return Rational.ONE;
    }
    Real correlation = Rational.ZERO;
    for (Side side : sides) {
      Real later = side.evolution.term(side.start, lag, centred);
      correlation = correlation.plus(side.weight.times(later));
    }
    return Tolerance.keep(settings, correlation, 1);
  }
}
