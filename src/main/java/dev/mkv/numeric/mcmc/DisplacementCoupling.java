package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.simulation.Coupling;
import dev.mkv.numeric.sparse.Moves;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * Couples a listed chain as a network of queues would be. The event is a displacement, such as (-1,
 * +1), drawn with the greatest weight that it has at any state, and a state where it has less takes
 * it only for small uniform numbers. Threads may share it.
 */
public final class DisplacementCoupling implements Coupling {
  private static final int MAX_DISPLACEMENTS = 1000;

  private final Moves moves;
  private final StateSet states;
  private final List<LongBuffer> displacements;
  private final double[] greatest;
  private final double[] sums;
  private final double rate;

  private DisplacementCoupling(FiniteChain chain, StateSet states, Map<LongBuffer, Double> found) {
    this.moves = chain.moves();
    this.states = states;
    displacements = List.copyOf(found.keySet());
    greatest = found.values().stream().mapToDouble(Double::doubleValue).toArray();
    sums = greatest.clone();
    for (int k = 1; k < sums.length; k++) {
      sums[k] += sums[k - 1];
    }
    rate = chain.time() == TimeKind.DISCRETE ? 1 : sums[sums.length - 1];
  }

  /** The coupling, unless the displacements are too many, or do not fit in one step. */
  public static Optional<Coupling> of(FiniteChain chain, StateSet states) {
    Moves moves = chain.moves();
    Map<LongBuffer, Double> found = new LinkedHashMap<>();
    for (int state = 0; state < moves.size() && found.size() <= MAX_DISPLACEMENTS; state++) {
      long[] from = states.valuation(state);
      for (int move = moves.start()[state]; move < moves.start()[state + 1]; move++) {
        long[] to = states.valuation(moves.target()[move]);
        Arrays.setAll(to, cell -> to[cell] - from[cell]);
        found.merge(LongBuffer.wrap(to), moves.weight()[move], Math::max);
      }
    }
    if (found.isEmpty() || found.size() > MAX_DISPLACEMENTS) {
      return Optional.empty();
    }
    var coupling = new DisplacementCoupling(chain, states, found);
    boolean fits = coupling.sums[found.size() - 1] <= coupling.rate + Monotonicity.ROUNDING;
    return fits ? Optional.of(coupling) : Optional.empty();
  }

  /** The last event is that nothing happens. */
  @Override
  public int events() {
    return sums.length + 1;
  }

  @Override
  public int event(int update, UniformRandomProvider random) {
    return Coupling.quantile(sums, 0, events(), random.nextDouble() * rate);
  }

  @Override
  public void apply(int event, double uniform, long[] valuation) {
    if (uniform < chance(event, valuation)) {
      displace(event, valuation);
    }
  }

  private void displace(int event, long[] valuation) {
    for (int cell = 0; cell < valuation.length; cell++) {
      valuation[cell] += displacements.get(event).get(cell);
    }
  }

  private double chance(int event, long[] valuation) {
    if (event == sums.length) {
      return 0;
    }
    long[] next = valuation.clone();
    displace(event, next);
    for (int cell = 0; cell < next.length; cell++) {
      if (next[cell] < 0 || next[cell] >= states.packing().radix(cell)) {
        return 0;
      }
    }
    int target = states.indexOf(next);
    int move = target < 0 ? -1 : moves.find(states.indexOf(valuation), target);
    return move < 0 ? 0 : moves.weight()[move] / greatest[event];
  }

  @Override
  public double[] cuts(int event, long[] valuation) {
    return new double[] {chance(event, valuation)};
  }

  @Override
  public int changes(int event) {
    return states.packing().cells();
  }

  @Override
  public double rate() {
    return rate;
  }
}
