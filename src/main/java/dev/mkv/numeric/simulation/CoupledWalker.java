package dev.mkv.numeric.simulation;

import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * Walks a sampler in discrete time by its coupling. The coupling holds only at states of positive
 * weight, a set that the chain never leaves. Until it reaches such a state it follows another
 * walker, which also gives its rows if they are cheap.
 */
public final class CoupledWalker implements Walker {
  private final Coupling coupling;
  private final Predicate<long[]> positive;
  private final Walker searcher;
  private final boolean cheapRows;
  private final long[] valuation;
  private boolean searching;

  /** The last step's only event, or -1. */
  private int event = -1;

  public CoupledWalker(
      Coupling coupling, Predicate<long[]> positive, Walker searcher, boolean cheapRows) {
    this.cheapRows = cheapRows;
    this.coupling = coupling;
    this.positive = positive;
    this.searcher = searcher;
    valuation = new long[searcher.valuation().length];
  }

  @Override
  public void startAt(long[] start) {
    System.arraycopy(start, 0, valuation, 0, valuation.length);
    event = -1;
    searching = !positive.test(valuation);
    if (searching) {
      searcher.startAt(valuation);
    }
  }

  @Override
  public long[] valuation() {
    return valuation;
  }

  @Override
  public double step(UniformRandomProvider random) {
    if (searching) {
      double time = searcher.step(random);
      System.arraycopy(searcher.valuation(), 0, valuation, 0, valuation.length);
      searching = !positive.test(valuation);
      return time;
    }
    int updates = coupling.updates();
    for (int update = 0; update < updates; update++) {
      event = coupling.event(update, random);
      coupling.apply(event, random.nextDouble(), valuation);
    }
    event = updates == 1 ? event : -1;
    return 1;
  }

  @Override
  public int changes() {
    return event < 0 ? valuation.length : coupling.changes(event);
  }

  @Override
  public int changed(int k) {
    return event < 0 ? k : coupling.changed(event, k);
  }

  @Override
  public Optional<RowSource> rows() {
    return cheapRows ? searcher.rows() : Optional.empty();
  }

  /** Its step as a random map, which holds at states of positive weight. */
  Optional<Coupling> couplingAt(long[] state) {
    return positive.test(state) ? Optional.of(coupling) : Optional.empty();
  }

  @Override
  public int stride() {
    return coupling.updates() == 1 ? Math.max(1, valuation.length) : 1;
  }
}
