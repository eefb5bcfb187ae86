package dev.mkv.numeric.infinite;

import dev.mkv.numeric.infinite.IntervalPolynomial.Monomial;
import dev.mkv.numeric.optimise.LinearProgram;
import dev.mkv.numeric.real.Rational;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Proposes weights of at least 1 for the counts of a reaction network, under which their weighted
 * sum grows slowly. {@link ReactionMoments} proves what each proposal is worth.
 *
 * <p>They solve a linear program. No reaction whose rate is of degree 2 or more may raise the sum
 * by turning some species into others, and the linear rates together may raise it by at most a
 * given multiple of itself.
 */
final class ReactionWeights {
  private static final int MAX_SPECIES = 40;

  /** The multiples that are tried are 0, and the powers of 2 from 1 to this over the horizon. */
  private static final double FASTEST = 1024;

  /** An outward rate counts this much more, so that the inward ones prevail and do not just tie. */
  private static final Rational MARGIN = Rational.of(9, 8);

  private final int species;
  private final List<Reaction> reactions;
  private final int order;

  private ReactionWeights(int species, List<Reaction> reactions, int order) {
    this.species = species;
    this.reactions = reactions;
    this.order = order;
  }

  /** Proposals for a moment of some order up to a horizon. */
  static Set<List<Rational>> of(int species, List<Reaction> reactions, int order, double time) {
    Set<List<Rational>> proposals = new LinkedHashSet<>();
    proposals.add(Collections.nCopies(species, Rational.ONE));
    if (species == 1 || species > MAX_SPECIES) {
      return proposals;
    }
    var weights = new ReactionWeights(species, reactions, order);
    weights.solve(null).ifPresent(proposals::add);
    double unit = Math.scalb(1.0, -Math.getExponent(Math.max(time, 1e-30)) - 1);
    int found = 0;
    for (double rate = 0; rate <= FASTEST * unit && found < 3; rate = Math.max(unit, 2 * rate)) {
      Optional<List<Rational>> solution = weights.solve(Rational.of(rate));
      solution.ifPresent(proposals::add);
      found += solution.isPresent() ? 1 : 0;
    }
    return proposals;
  }

  /** With no {@code growth}, the linear rates are left free. */
  private Optional<List<Rational>> solve(@Nullable Rational growth) {
    var program = new LinearProgram(species);
    Set<Monomial> outward = new LinkedHashSet<>();
    for (Reaction reaction : reactions) {
      if (reaction.rate().degree() > 1 && lowers(reaction)) {
        requireNoRise(program, reaction.jump(order).toArray(Rational[]::new));
      } else if (reaction.rate().degree() > 1) {
        outward.addAll(reaction.rate().terms().keySet());
      }
    }
    for (Monomial term : outward) {
      Rational[] drift = drift(term, true);
      if (term.degree() > 1 && Arrays.stream(drift).anyMatch(entry -> entry.signum() < 0)) {
        requireNoRise(program, drift);
      }
    }
    for (int count = 0; growth != null && count < species; count++) {
      if (!isCrowded(count)) {
        Rational[] drift = drift(Monomial.of(count, 1), false);
        drift[count] = drift[count].subtract(growth);
        requireNoRise(program, drift);
      }
    }
    return program.solve().map(excess -> Arrays.stream(excess).map(Rational.ONE::add).toList());
  }

  private boolean lowers(Reaction reaction) {
    return reaction.jump(order).stream().anyMatch(entry -> entry.signum() < 0);
  }

  /** Whether a power of one count drives a pure loss, which outweighs any linear rate far out. */
  private boolean isCrowded(int count) {
    return reactions.stream()
        .filter(reaction -> reaction.jump(order).stream().allMatch(entry -> entry.signum() <= 0))
        .filter(this::lowers)
        .flatMap(reaction -> reaction.rate().terms().entrySet().stream())
        .anyMatch(
            term ->
                term.getKey().degree() > 1
                    && term.getKey().exponents().keySet().equals(Set.of(count))
                    && term.getValue().low().signum() > 0);
  }

  /** The coefficient of a term in the drift of each count, from the fast or the other reactions. */
  private Rational[] drift(Monomial term, boolean fast) {
    var drift = new Rational[species];
    Arrays.fill(drift, Rational.ZERO);
    for (Reaction reaction : reactions) {
      if (fast == reaction.rate().degree() > 1) {
        IntervalPolynomial.Coefficient coefficient = reaction.rate().coefficient(term);
        List<Rational> jump = reaction.jump(order);
        boolean raises = jump.stream().anyMatch(entry -> entry.signum() > 0);
        Rational rate = raises ? coefficient.high() : coefficient.low();
        Rational counted = fast && !lowers(reaction) ? rate.multiply(MARGIN) : rate;
        Arrays.setAll(drift, k -> drift[k].add(counted.multiply(jump.get(k))));
      }
    }
    return drift;
  }

  /** Requires that a · w ≤ 0, where the program's variables are the weights less 1. */
  private static void requireNoRise(LinearProgram program, Rational[] a) {
    program.require(a, Arrays.stream(a).reduce(Rational.ZERO, Rational::add).negate());
  }
}
