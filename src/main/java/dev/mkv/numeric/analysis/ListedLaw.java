package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Pointwise;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;
import java.util.BitSet;
import java.util.Optional;

/** A law whose every probability has been worked out. */
public record ListedLaw(Vector masses, ComputeSettings settings) implements StateLaw {
  /** The law in proportion to some masses, if their sum is large enough to lose it no digits. */
  public static Optional<StateLaw> proportionalTo(Vector masses, ComputeSettings settings) {
    Real total = Pointwise.sum(masses);
    if (!(total.plain().lower() > ComputeSettings.SMALLEST)) {
      return Optional.empty();
    }
    Vector law =
        Pointwise.times(masses, Pointwise.constant(Rational.ONE.dividedBy(total), masses.size()));
    Vector plain = law.plain();
    for (int state = 0; state < law.size(); state++) {
      if (!settings.accepts(plain.bound(state), plain.values()[state])) {
        return Optional.empty();
      }
    }
    return Optional.of(new ListedLaw(law, settings));
  }

  /**
   * A probability, sharpened by that of its complement. Fails unless it is within the tolerance.
   */
  public static Real chance(Real direct, Real contrary, ComputeSettings settings) {
    return Tolerance.keep(
        settings, direct.plain().value() > 0.5 ? Tolerance.sharper(direct, contrary) : direct);
  }

  /**
   * One of the probabilities of a whole law. One near 1 is 1 minus the others, if that has a
   * tighter bound.
   */
  public static Real entry(Vector law, int index) {
    Real direct = law.get(index);
    if (!Tolerance.nearlySure(direct)) {
      return direct;
    }
    BitSet others = BitSets.complement(BitSets.of(index), law.size());
    return Tolerance.sharper(direct, law.dot(Vector.indicator(others, law.size())));
  }

  @Override
  public Real probability(int state) {
    Real direct = masses.get(state);
    return direct.plain().value() <= 0.5
        ? Tolerance.keep(settings, direct)
        : probability(BitSets.of(state));
  }

  @Override
  public Real probability(BitSet states) {
    BitSet others = BitSets.complement(states, masses.size());
    return chance(
        masses.dot(Vector.indicator(states, masses.size())),
        masses.dot(Vector.indicator(others, masses.size())),
        settings);
  }

  @Override
  public Real expect(Vector function) {
    return Tolerance.keep(
        settings, masses.dot(function), masses.plain().dot(function.plain().abs()).value());
  }

  @Override
  public Vector probabilities() {
    BitSet possible = Vectors.support(masses);
    return possible.cardinality() == 1
        ? Vector.indicator(possible, masses.size())
        : Tolerance.keep(settings, masses.atMostOne());
  }
}
