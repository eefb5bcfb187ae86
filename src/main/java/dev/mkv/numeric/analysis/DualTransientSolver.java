package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Gradient;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.MoveSums;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TransientSolver} in {@link Dual} numbers. Values come from the plain chain, and
 * derivatives from its {@link DerivativeChain}.
 */
final class DualTransientSolver implements TransientSolver {

  private final FloatingTransientSolver plain;
  private final FiniteChain chain;
  private final AdjointGradient adjoint;
  private final BitSet stopped;
  private final int size;
  private @Nullable DerivativeChain derivativeChain;
  private @Nullable FloatingTransientSolver derivativeSolver;

  DualTransientSolver(FiniteChain chain, BitSet stopped, ComputeSettings settings) {
    this.stopped = stopped;
    size = chain.size();
    plain = new FloatingTransientSolver(chain.plain(), stopped, settings);
    this.chain = chain;
    adjoint = new AdjointGradient(chain, stopped, settings.monitor());
  }

  private DerivativeChain derivativeChain() {
    if (derivativeChain == null) {
      derivativeChain = new DerivativeChain(chain, plain.chain, stopped, Rational.ZERO);
    }
    return derivativeChain;
  }

  @Override
  public Real probability(InitialLaw from, Real time, BitSet states) {
    Real chance = plain.probability(from.plain(), time.plain(), states);
    if (chance.isZero() && !(time instanceof Augmented)) {
      return chance;
    }
    // The less likely side has the better known derivative.
    boolean likely = chance.value() > 0.5;
    BitSet side = likely ? BitSets.complement(states, size) : states;
    Real slope = slope(from, time, Vector.indicator(side, size));
    return dual(chance, likely ? slope.negate() : slope);
  }

  @Override
  public Real expect(InitialLaw from, Real time, Vector function) {
    Vector values = function.plain();
    if (adjoint.isNeeded(from, function)) {
      return dual(plain.expect(from.plain(), time, values), adjoint.mean(from, time, function));
    }
    Vector slopes = slopes(function);
    return dual(
        plain.expect(from.plain(), time.plain(), values),
        slope(from, time, values).plus(plainMean(from, time, slopes)));
  }

  @Override
  public Vector probabilities(InitialLaw from, Real time) {
    if (time instanceof Augmented augmented) {
      throw augmented.dropped();
    }
    Vector law = plain.probabilities(from.plain(), time);
    if (adjoint.isNeeded(from, law)) {
      return Vector.of(size, state -> withGradient(from, time, law, state));
    }
    Vector masses = derivativeSolver(from, time).probabilities(derivativeChain().start(from), time);
    return Vector.of(
        size,
        state -> {
          Real gain = masses.finite(size + state);
          Real loss = masses.finite(2 * size + state);
          return dual(
              law.finite(state),
              derivativeChain().derivative(gain.minus(loss), gain.plus(loss).upper()));
        });
  }

  private Real withGradient(InitialLaw from, Real time, Vector law, int state) {
    if (law.isZero(state)) {
      return Rational.ZERO;
    }

    return Dual.of(
        law.finite(state),
        Gradient.later(() -> adjoint.mean(from, time, Vector.indicator(BitSets.of(state), size))));
  }

  static Vector slopes(Vector function) {
    return Vector.of(function.size(), state -> Dual.slope(function.get(state)));
  }

  /** Joins a value and its derivative. A value that the graph makes exactly 0 stays an exact 0. */
  private static Real dual(Real value, Real slope) {
    return value.isZero() && slope.isZero() ? value : Dual.of(value, slope);
  }

  /** The derivative of the mean of a fixed function. */
  private Real slope(InitialLaw from, Real time, Vector function) {
    if (adjoint.isNeeded(from, function)) {
      return adjoint.mean(from, time, function);
    }
    FloatingTransientSolver.Mean mean =
        derivativeSolver(from, time.plain())
            .signedMean(
                derivativeChain().start(from),
                time.plain(),
                derivativeChain().lifted(function, 1, -1));
    Real slope = derivativeChain().derivative(mean.value(), mean.size() + mean.value().bound());
    return time instanceof Augmented
        ? slope.plus(Dual.slope(time).times(plainMean(from, time, drift(function))))
        : slope;
  }

  private Real plainMean(InitialLaw from, Real time, Vector function) {
    return plain.signedMean(from.plain(), time.plain(), function).value();
  }

  /** How fast the function's mean changes, from each state. */
  private Vector drift(Vector function) {
    return Pointwise.on(
        BitSets.complement(stopped, size), MoveSums.drift(plain.chain.moves(), function));
  }

  private FloatingTransientSolver derivativeSolver(InitialLaw from, Real time) {
    if (derivativeChain().fit(from, time) || derivativeSolver == null) {
      derivativeSolver =
          new FloatingTransientSolver(
              derivativeChain().chain(),
              derivativeChain().stops(),
              DerivativeChain.finer(plain.settings));
    }
    return derivativeSolver;
  }
}
