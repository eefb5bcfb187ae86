package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import dev.mkv.base.Words;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.polynomial.SizeLimits;
import dev.mkv.numeric.real.ExactReal;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link TransientSolver} in {@link ExactReal} numbers, step by step.
 *
 * <p>The weights are scaled to clear their denominators, so that a step reduces no fraction. Only
 * the answer is divided by the power of that scale.
 */
final class ExactTransientSolver implements TransientSolver {
  private static final int MAX_STEPS = 100_000;

  /** A longer common denominator would lengthen the masses more than reducing them costs. */
  private static final int MAX_SCALE_BITS = 256;

  private final FiniteChain chain;
  private final BitSet stopped;
  private final Monitor monitor;
  private final RectangularMoves scaled;
  private final Real scale;
  private @Nullable Reached last;

  /** The masses after some steps, times the scale to that power. */
  private record Reached(InitialLaw start, long steps, Vector masses) {}

  ExactTransientSolver(FiniteChain chain, BitSet stopped, Monitor monitor) {
    this.chain = chain;
    this.stopped = stopped;
    this.monitor = monitor;
    RectangularMoves step = RectangularMoves.of(chain.moves(), chain.stays(), stopped);
    List<Real> weights = new ArrayList<>();
    for (int at = 0; at < step.count(); at++) {
      weights.add(step.weights().get(at));
    }
    BigInteger common = ExactReal.commonDenominator(weights);
    scale =
        ExactReal.watched(
            common.bitLength() > MAX_SCALE_BITS ? Rational.ONE : Rational.of(common), monitor);
    weights.replaceAll(scale::times);
    scaled = new RectangularMoves(step.start(), step.target(), Vector.of(weights), step.columns());
  }

  /** The steps in a horizon, if the answer there is rational and they are few enough. */
  static long steps(FiniteChain chain, Real time) {
    if (chain.time() == TimeKind.CONTINUOUS && !time.isZero() && chain.moves().count() > 0) {
      throw new Failure(
          "at a finite time, a continuous chain's answers involve `exp`, so they are not exact",
          "ask about the long run or a mean time, or leave `exact` out");
    }
    if (time.plain().value() > MAX_STEPS) {
      throw new Failure(
          "`exact` takes one step at a time, for at most " + Words.count(MAX_STEPS, "step"),
          "ask about a shorter time or the long run, or leave `exact` out");
    }
    return chain.time() == TimeKind.CONTINUOUS ? 0 : Reals.floor(time);
  }

  /** Refuses at once a horizon whose denominators would pass the limit. */
  void requireRoom(long steps) {
    SizeLimits.requireBits((((Rational) scale.simplest()).bits() - 1.0) * steps);
  }

  @Override
  public Real probability(InitialLaw from, Real time, BitSet states) {
    return expect(from, time, Vector.indicator(states, chain.size()));
  }

  @Override
  public Real expect(InitialLaw from, Real time, Vector function) {
    long steps = steps(chain, time);
    Real unit = Reals.power(scale, -steps);
    return masses(from, steps).dot(function).times(unit);
  }

  @Override
  public Vector probabilities(InitialLaw from, Real time) {
    long steps = steps(chain, time);
    Vector unit = Pointwise.constant(Reals.power(scale, -steps), chain.size());
    return Pointwise.times(masses(from, steps), unit);
  }

  private Vector masses(InitialLaw from, long steps) {
    Reached reached = last;
    if (reached == null || reached.steps > steps || !reached.start.isSameAs(from)) {
      Vector given = Vector.of(from.states().length, k -> ExactReal.of(from.masses().get(k)));
      reached = new Reached(from, 0, Pointwise.placed(given, from.states(), chain.size()));
    }
    while (reached.steps < steps) {
      monitor.progress("following the steps exactly", (double) reached.steps / steps);
      Vector before = reached.masses;
      Vector moved = scaled.carry(before, Rational.ONE);
      Vector after =
          Vector.of(
              chain.size(),
              state ->
                  stopped.get(state)
                      ? moved.get(state).plus(before.get(state).times(scale))
                      : moved.get(state));
      reached = new Reached(from, reached.steps + 1, after);
    }
    last = reached;
    return reached.masses;
  }
}
