package dev.mkv.numeric.mcmc;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.chain.StateSet;
import dev.mkv.numeric.simulation.Coupling;
import dev.mkv.numeric.simulation.Seed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * Checks that a coupling keeps the order of states, in which valuations are compared cell by cell.
 */
public final class Monotonicity {
  /** Uniform numbers that are nearer than this differ only by the rounding of probabilities. */
  static final double ROUNDING = 1e-13;

  // A spot check tries about so many events in all, and every event on each pair of states.
  private static final int SPOT_EVENTS = 1 << 15;
  private static final int MIN_PAIRS = 4;
  private static final int MAX_PAIRS = 512;

  /**
   * A counterexample to monotonicity: two ordered states that the same random numbers send to
   * states that are out of order.
   */
  public record Breach(long[] low, long[] high, long[] lowNext, long[] highNext) {}

  private final Coupling coupling;
  private final Monitor monitor;

  public Monotonicity(Coupling coupling, Monitor monitor) {
    this.coupling = coupling;
    this.monitor = monitor;
  }

  public static boolean inOrder(long[] low, long[] high) {
    for (int cell = 0; cell < low.length; cell++) {
      if (low[cell] > high[cell]) {
        return false;
      }
    }
    return true;
  }

  /** A breach among some states that the chain never leaves, if there is one. */
  public Optional<Breach> among(StateSet states, BitSet closed) {
    for (int state = closed.nextSetBit(0); state >= 0; state = closed.nextSetBit(state + 1)) {
      monitor.progress("checking monotonicity", (double) state / states.size());
      long[] low = states.valuation(state);
      for (long[] high : justAbove(state, states, closed)) {
        Optional<Breach> breach = between(low, high);
        if (breach.isPresent()) {
          return breach;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * A breach in a chain that is too large to list, if a spot check finds one. It walks from both
   * extremes, and tries the states that it meets against others that differ by one step in one
   * cell.
   */
  public Optional<Breach> alongWalks(long[] least, long[] greatest, Predicate<long[]> isState) {
    UniformRandomProvider random = new Seed(0).stream(0);
    long[][] walks = {least.clone(), greatest.clone()};
    int events = coupling.events();
    int pairs = Math.max(MIN_PAIRS, Math.min(MAX_PAIRS, SPOT_EVENTS / Math.max(1, events)));
    Optional<Breach> breach = Optional.empty();
    for (int pair = 0; pair < pairs && breach.isEmpty(); pair++) {
      monitor.progress("checking monotonicity", (double) pair / pairs);
      long[] state = walks[pair % 2];
      for (int update = 0; update < events; update++) {
        int event = coupling.event(update % coupling.updates(), random);
        coupling.apply(event, random.nextDouble(), state);
      }
      int cell = random.nextInt(state.length);
      boolean up =
          state[cell] == least[cell] || (state[cell] < greatest[cell] && random.nextBoolean());
      long[] other = state.clone();
      other[cell] += up ? 1 : -1;
      if (inOrder(least, other) && inOrder(other, greatest) && isState.test(other)) {
        breach = up ? between(state, other) : between(other, state);
      }
    }
    return breach;
  }

  /** The states above one with no other between. The order is the closure of these pairs. */
  private static List<long[]> justAbove(int state, StateSet states, BitSet closed) {
    long[] low = states.valuation(state);
    List<long[]> above = new ArrayList<>();
    boolean gaps = false;
    for (int cell = 0; cell < low.length; cell++) {
      if (low[cell] + 1 < states.packing().radix(cell)) {
        long[] next = low.clone();
        next[cell]++;
        int index = states.indexOf(next);
        if (index >= 0 && closed.get(index)) {
          above.add(next);
        } else {
          gaps = true;
        }
      }
    }
    // A state comes after all that are below it, so the first that are found are the least.
    for (int other = closed.nextSetBit(state + 1);
        gaps && other >= 0 && (low.length > 1 || above.isEmpty());
        other = closed.nextSetBit(other + 1)) {
      long[] high = states.valuation(other);
      if (inOrder(low, high) && above.stream().noneMatch(nearer -> inOrder(nearer, high))) {
        above.add(high);
      }
    }
    return above;
  }

  private Optional<Breach> between(long[] low, long[] high) {
    long[] lowNext = low.clone();
    long[] highNext = high.clone();
    for (int event = 0; event < coupling.events(); event++) {
      for (double uniform : trials(coupling.cuts(event, low), coupling.cuts(event, high))) {
        coupling.apply(event, uniform, lowNext);
        coupling.apply(event, uniform, highNext);
        for (int k = 0; k < coupling.changes(event); k++) {
          int cell = coupling.changed(event, k);
          if (lowNext[cell] > highNext[cell]) {
            return Optional.of(new Breach(low, high, lowNext, highNext));
          }
        }
        undo(event, lowNext, low);
        undo(event, highNext, high);
      }
    }
    return Optional.empty();
  }

  /** A state outside the bounds that one update can lead to from {@code state}, if there is one. */
  public Optional<long[]> escape(long[] state, long[] low, long[] high) {
    long[] next = state.clone();
    for (int event = 0; event < coupling.events(); event++) {
      monitor.progress("checking the extremes", Double.NaN);
      for (double uniform : trials(coupling.cuts(event, next), new double[0])) {
        coupling.apply(event, uniform, next);
        for (int k = 0; k < coupling.changes(event); k++) {
          int cell = coupling.changed(event, k);
          if (next[cell] < low[cell] || next[cell] > high[cell]) {
            return Optional.of(next);
          }
        }
        undo(event, next, state);
      }
    }
    return Optional.empty();
  }

  private void undo(int event, long[] moved, long[] before) {
    for (int k = 0; k < coupling.changes(event); k++) {
      moved[coupling.changed(event, k)] = before[coupling.changed(event, k)];
    }
  }

  /** One uniform number from each interval on which two outcomes are both constant. */
  private static double[] trials(double[] some, double[] others) {
    double[] cuts = Arrays.copyOf(some, some.length + others.length + 2);
    System.arraycopy(others, 0, cuts, some.length, others.length);
    cuts[cuts.length - 1] = 1;
    Arrays.sort(cuts);
    int count = 0;
    for (int k = 1; k < cuts.length; k++) {
      if (cuts[k] - cuts[k - 1] > ROUNDING && cuts[k - 1] < 1) {
        cuts[count++] = (cuts[k - 1] + cuts[k]) / 2;
      }
    }
    return Arrays.copyOf(cuts, count);
  }
}
