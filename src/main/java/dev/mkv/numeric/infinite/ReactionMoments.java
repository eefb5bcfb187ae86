package dev.mkv.numeric.infinite;

import dev.mkv.numeric.infinite.IntervalPolynomial.Monomial;
import dev.mkv.numeric.real.Rational;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the moments of a continuous chain whose state is some counts x, and whose rates have
 * polynomial bounds of any degree, as those of mass action do.
 *
 * <p>Let u = a + w · x, for an offset a and weights w of at least 1. If the drift of u^k is at most
 * c u^k everywhere, then the chain does not explode, and the mean of u^k grows at most as exp(c t)
 * (Dynkin's formula and Gronwall's inequality). A move that adds δ to u contributes its rate times
 * k u^(k - 1) (δ + q a / u), where q is small if a is large. So it is enough to bound a polynomial
 * by a linear function, which {@link LinearBound} does. Several weights and offsets are tried.
 *
 * @param shift bounds the difference between the sum of the counts and the size |x| of the state
 */
public record ReactionMoments(int species, List<Reaction> reactions, double shift) {
  /** The offsets that are tried go up by factors of 4, this many times. */
  private static final int OFFSETS = 28;

  /** The bound that the mean of (1 + |x|)^k at time t is at most {@code start} exp(rate t). */
  public record Growth(double start, double rate) {}

  /** The bounds that are proved for an order k, from within a distance of 0, to suit a horizon. */
  public List<Growth> growths(int order, double distance, double time) {
    List<Growth> growths = new ArrayList<>();
    for (List<Rational> weights : ReactionWeights.of(species, reactions, order, time)) {
      var sum = new WeightedSum(weights, order);
      double heaviest = Collections.max(weights).upper();
      double offset = 1 + shift + heaviest * longestJump();
      for (int k = 0; k < OFFSETS; k++, offset *= 4) {
        double rate = order * Math.min(sum.rate(offset, false), sum.rate(offset, true));
        if (Double.isFinite(rate)) {
          double start = Math.pow(offset + heaviest * (distance + shift), order);
          growths.add(new Growth(start * LinearBound.SAFETY, rate * LinearBound.SAFETY));
          if (rate * time < 1) {
            break;
          }
        }
      }
    }
    return growths;
  }

  private double longestJump() {
    double longest = 0;
    for (Reaction reaction : reactions) {
      double length = 0;
      for (int k = 0; k < species; k++) {
        length += Math.abs(reaction.change().get(k).value()) + reaction.spread().get(k).value();
      }
      longest = Math.max(longest, length);
    }
    return longest;
  }

  /** The drift of a power of u, for one choice of weights. */
  private final class WeightedSum {
    private final List<Rational> weights;
    private final int order;
    private final double[] jumps = new double[reactions.size()];

    /** A polynomial above the drift of u. It is summed exactly, so that equal rates cancel. */
    private final Map<Monomial, Double> drift = new LinkedHashMap<>();

    WeightedSum(List<Rational> weights, int order) {
      this.weights = weights;
      this.order = order;
      IntervalPolynomial exact = IntervalPolynomial.ZERO;
      for (int j = 0; j < jumps.length; j++) {
        List<Rational> change = reactions.get(j).jump(order);
        Rational jump = Rational.ZERO;
        for (int k = 0; k < species; k++) {
          jump = jump.add(weights.get(k).multiply(change.get(k)));
        }
        jumps[j] = jump.value();
        exact = exact.plus(reactions.get(j).rate().times(IntervalPolynomial.of(jump)));
      }
      exact.terms().forEach((term, coefficient) -> drift.put(term, above(coefficient.high())));
    }

    private static double above(Rational number) {
      return number.signum() == 0 ? 0 : number.upper();
    }

    /**
     * A c / k for an offset, which is infinite if none is found.
     *
     * @param lowered whether a / u lowers the degree of a term by 1, and is not just bounded by 1
     */
    double rate(double offset, boolean lowered) {
      Map<Monomial, Double> polynomial = new LinkedHashMap<>(drift);
      for (int j = 0; j < jumps.length; j++) {
        double q = curvature(jumps[j], offset);
        for (var entry : reactions.get(j).rate().terms().entrySet()) {
          Monomial term = entry.getKey();
          double amount = q * Math.max(0, above(entry.getValue().high()));
          if (lowered && term.degree() > 1) {
            // One count is at most u.
            term = term.over(Monomial.of(Collections.min(term.exponents().keySet()), 1));
            amount *= offset;
          }
          if (amount > 0) {
            polynomial.merge(term, amount * LinearBound.SAFETY, (a, b) -> Math.nextUp(a + b));
          }
        }
      }
      return Math.min(
          share(LinearBound.of(polynomial, false), offset),
          share(LinearBound.of(polynomial, true), offset));
    }

    /** The q of a jump, by Taylor's theorem for (1 + δ / u)^k. */
    private double curvature(double jump, double offset) {
      double second = (order - 1) * jump * jump / (2 * offset);
      return jump > 0 && order > 2 ? second * Math.pow(1 + jump / offset, order - 2.0) : second;
    }

    /** The least multiple of u that is above a linear function, term by term. */
    private double share(@Nullable Map<Monomial, Double> linear, double offset) {
      if (linear == null || linear.values().stream().anyMatch(value -> value.isNaN())) {
        return Double.POSITIVE_INFINITY;
      }
      double most = Math.max(0, linear.getOrDefault(Monomial.ONE, 0.0) / offset);
      for (int k = 0; k < species; k++) {
        most = Math.max(most, linear.getOrDefault(Monomial.of(k, 1), 0.0) / weights.get(k).value());
      }
      return most;
    }
  }
}
