package dev.mkv.numeric.analysis;

import dev.mkv.base.Failure;
import dev.mkv.base.MemoryLimit;
import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Augmented;
import dev.mkv.numeric.real.Dual;
import dev.mkv.numeric.real.Gradient;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.sparse.BoundedSum;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The {@link Gradient} of a mean or a total over a number of steps.
 *
 * <p>Both are m v(n), where m is the start and v(k + 1) = r + c P v(k). With m(k) = m (c P)^k, the
 * derivative by P(i, j) is the sum over k of c m(k)(i) v(n - 1 - k)(j).
 */
final class AdjointGradient {
  private static final double MAX_PRODUCTS = 2e9;

  private final FiniteChain chain;
  private final BitSet stopped;
  private final Monitor monitor;

  AdjointGradient(FiniteChain chain, BitSet stopped, Monitor monitor) {
    this.chain = chain;
    this.stopped = stopped;
    this.monitor = monitor;
  }

  /** Whether the slopes of the chain, the start or a function of the state are gradients. */
  boolean isNeeded(InitialLaw from, Vector function) {
    return hasGradient(chain.moves().isAugmented() ? chain.moves().count() : 0, chain.moves()::at)
        || hasGradient(from.masses().size(), from.masses()::get)
        || hasGradient(function.isAugmented() ? function.size() : 0, function::get);
  }

  private static boolean hasGradient(int size, IntFunction<Real> numbers) {
    for (int k = 0; k < size; k++) {
      if (numbers.apply(k) instanceof Augmented number) {
        return Gradient.isSlopeOf(number);
      }
    }
    return false;
  }

  /** The gradient of a function's mean at a time. Stopped states keep their mass. */
  Real mean(InitialLaw from, Real time, Vector function) {
    return Gradient.later(
        () -> {
          Vector held =
              Vector.of(chain.size(), s -> stopped.get(s) ? function.get(s) : Rational.ZERO);
          return gradient(from, time, function, held, Rational.ONE);
        });
  }

  /** The gradient of a total, of which discounting keeps {@code kept} at each step. */
  Real total(InitialLaw from, Real time, Vector reward, Real kept) {
    return Gradient.later(
        () -> gradient(from, time, Vector.of(Vectors.zeros(chain.size())), reward, kept));
  }

  private Real gradient(InitialLaw from, Real time, Vector last, Vector reward, Real kept) {
    RectangularMoves augmented = RectangularMoves.of(chain.moves(), chain.stays(), stopped);
    var step =
        new RectangularMoves(
            augmented.start(), augmented.target(), augmented.weights().plain(), chain.size());
    int steps = steps(time, kept, step);
    Vector plainReward = reward.plain();
    List<Vector> values = new ArrayList<>(List.of(last.plain()));
    for (int k = 0; k < steps; k++) {
      monitor.progress("differentiating", 0.5 * k / steps);
      values.add(Vectors.combine(Rational.ONE, plainReward, kept, step.apply(values.get(k))));
    }
    BoundedSum[] byWeight = sums(step.count());
    BoundedSum[] byReward = sums(chain.size());
    Vector mass = from.plain().spread(chain.size());
    for (int k = 0; k < steps; k++) {
      monitor.progress("differentiating", 0.5 + 0.5 * k / steps);
      Vector value = values.get(steps - 1 - k);
      for (int state = 0; state < chain.size(); state++) {
        double held = mass.values()[state];
        double doubt = mass.bound(state);
        byReward[state].add(held, doubt);
        for (int at = step.start()[state]; at < step.start()[state + 1]; at++) {
          int next = step.target()[at];
          byWeight[at].addProduct(held, doubt, value.values()[next], value.bound(next));
        }
      }
      mass = step.carry(mass, kept);
    }
    Vector first = values.get(steps);
    return weighed(step.count(), augmented.weights()::get, at -> byWeight[at].real())
        .times(kept)
        .plus(weighed(chain.size(), reward::get, state -> byReward[state].real()))
        .plus(weighed(chain.size(), last::get, mass::get))
        .plus(weighed(from.states().length, from.masses()::get, k -> first.get(from.states()[k])));
  }

  private int steps(Real time, Real kept, RectangularMoves step) {
    String remedy = "differentiate by one variable at a time";
    if (chain.time() != TimeKind.DISCRETE
        || kept instanceof Augmented
        || time.value() * (step.count() + chain.size()) > MAX_PRODUCTS) {
      throw new Failure("a gradient cannot be followed over this horizon", remedy);
    }
    MemoryLimit.require(time.value() * (16.0 * chain.size() + 100), "a gradient", remedy);
    return (int) Reals.floor(time);
  }

  private static BoundedSum[] sums(int size) {
    BoundedSum[] sums = new BoundedSum[size];
    Arrays.setAll(sums, any -> new BoundedSum());
    return sums;
  }

  /** The sum of the derivatives of some numbers, each times its factor. */
  private static Real weighed(int size, IntFunction<Real> numbers, IntFunction<Real> factors) {
    Real sum = Rational.ZERO;
    for (int k = 0; k < size; k++) {
      sum = sum.plus(Dual.slope(numbers.apply(k)).times(factors.apply(k)));
    }
    return sum;
  }
}
