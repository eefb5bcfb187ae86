package dev.mkv.engine.lattice;

import dev.mkv.model.Model;
import dev.mkv.model.NumberedStates;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.lattice.FirstHit;
import dev.mkv.numeric.lattice.GreenFunction;
import dev.mkv.numeric.lattice.LatticePoint;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.query.StateCondition;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A projected walk from each of some starts, until it meets a finite set of stops. */
final class StoppedWalk {
  final Projection projection;

  /** The weights of the starts that are not stops. */
  private final Map<LatticePoint, Real> weights = new LinkedHashMap<>();

  private final Map<LatticePoint, FirstHit> hits = new HashMap<>();

  /** {@code stopped} has the positions in {@code from} of the starts that are stops. */
  StoppedWalk(
      Projection projection, SparseDistribution from, BitSet stopped, Set<LatticePoint> stops) {
    this.projection = projection;
    for (int k = stopped.nextClearBit(0); k < from.size(); k = stopped.nextClearBit(k + 1)) {
      weights.merge(projection.point(from.states().get(k)), from.weights().get(k), Real::plus);
    }
    weights
        .keySet()
        .forEach(start -> hits.put(start, new FirstHit(projection.green(), start, stops)));
  }

  /** The positions of the states of a distribution that are in a set. */
  static BitSet inside(Model model, SparseDistribution from, StateCondition set) {
    StateSet states = StateSet.of(model.space().packing(), from.states());
    BitSet members = set.in(new NumberedStates(model, states));
    var positions = new BitSet();
    for (int k = 0; k < from.size(); k++) {
      positions.set(k, members.get(states.indexOf(from.states().get(k))));
    }
    return positions;
  }

  /**
   * An answer from Green's function, or nothing where the other engines should give it. They do so
   * if the walk stays among a few points, and where this way fails on a line or in a finite region.
   */
  Optional<Real> answer(Model model, Function<GreenFunction.Effort, Real> attempt) {
    if (hits.values().stream().allMatch(FirstHit::isConfined)) {
      return Optional.empty();
    }
    return GreenRefinement.settled(model, isEnclosed(), attempt);
  }

  /** Whether the projected walk can visit only finitely many points before it stops. */
  boolean isEnclosed() {
    return hits.values().stream().allMatch(FirstHit::isEnclosed);
  }

  /** The mean over the starts of something that is 0 for a start at a stop. */
  Real mean(Function<FirstHit, Real> quantity) {
    Real sum = Rational.ZERO;
    for (Map.Entry<LatticePoint, Real> start : weights.entrySet()) {
      sum =
          sum.plus(
              quantity
                  .apply(Objects.requireNonNull(hits.get(start.getKey())))
                  .times(start.getValue()));
    }
    return sum;
  }
}
