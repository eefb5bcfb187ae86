package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.BitSets;
import dev.mkv.numeric.sparse.Vector;
import java.util.BitSet;

/** A distribution over the states, conditioned on an event. */
public final class ConditionalLaw implements StateLaw {
  private final StateLaw law;
  private final BitSet event;
  private final int size;
  private final ComputeSettings settings;
  private final Real mass;

  public ConditionalLaw(StateLaw law, BitSet event, int size, ComputeSettings settings) {
    this.law = law;
    this.event = event;
    this.size = size;
    this.settings = settings;
    this.mass = law.probability(event);
    if (!mass.isExact() && !(mass.plain().lower() > ComputeSettings.SMALLEST)) {
      throw new Failure(
          "this condition has probability "
              + (mass.isZero() ? "0" : "below 1e-300")
              + ", so nothing can be said given it",
          "condition on something that can happen by then");
    }
  }

  @Override
  public Real probability(BitSet states) {
    BitSet inside = BitSets.intersection(event, states);
    BitSet outside = BitSets.difference(event, states);
    Real share = law.probability(inside).dividedBy(mass);
    return Tolerance.keep(
        settings,
        share.plain().value() < 0.5
            ? share
            : Rational.ONE.minus(law.probability(outside).dividedBy(mass)));
  }

  @Override
  public Real expect(Vector function) {
    return law.expect(within(function, Rational.ONE)).dividedBy(mass);
  }

  @Override
  public Vector probabilities() {
    return Tolerance.keep(settings, within(law.probabilities(), mass).atMostOne());
  }

  /** The entries on the event, over a divisor, and 0 elsewhere. */
  private Vector within(Vector vector, Real divisor) {
    return Vector.of(
        size, state -> event.get(state) ? vector.get(state).dividedBy(divisor) : Rational.ZERO);
  }
}
