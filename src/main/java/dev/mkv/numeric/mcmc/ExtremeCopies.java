package dev.mkv.numeric.mcmc;

import dev.mkv.base.Failure;
import dev.mkv.numeric.simulation.Coupling;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * Two coupled copies, started from the least and the greatest state. A monotone coupling keeps
 * every other copy between them.
 */
public final class ExtremeCopies implements CoupledCopies {
  private final Coupling coupling;
  private final long[] least;
  private final long[] greatest;
  private final long[] low;
  private final long[] high;

  /** The number of cells in which the two differ. At 0 only the lower goes on. */
  private int apart;

  public ExtremeCopies(Coupling coupling, long[] least, long[] greatest) {
    this.coupling = coupling;
    this.least = least;
    this.greatest = greatest;
    low = least.clone();
    high = greatest.clone();
  }

  @Override
  public void release() {
    apart = 0;
    for (int cell = 0; cell < low.length; cell++) {
      low[cell] = least[cell];
      high[cell] = greatest[cell];
      apart += low[cell] == high[cell] ? 0 : 1;
    }
  }

  @Override
  public int step(UniformRandomProvider random) {
    int updates = coupling.updates();
    for (int update = 0; update < updates; update++) {
      int event = coupling.event(update, random);
      double uniform = random.nextDouble();
      if (apart == 0) {
        coupling.apply(event, uniform, low);
      } else {
        apart -= differences(event);
        coupling.apply(event, uniform, low);
        coupling.apply(event, uniform, high);
        apart += differences(event);
      }
    }
    return updates;
  }

  private int differences(int event) {
    int differences = 0;
    for (int k = 0; k < coupling.changes(event); k++) {
      int cell = coupling.changed(event, k);
      if (low[cell] > high[cell]) {
        throw new Failure(
            "this chain is not monotone: with the same random numbers, the copy from the lower"
                + " extreme rose above the other",
            "list each variable's values so that higher states lead to higher states, or use"
                + " `estimate`");
      }
      differences += Long.signum(high[cell] - low[cell]);
    }
    return differences;
  }

  @Override
  public void skip(UniformRandomProvider random) {
    for (int update = 0; update < coupling.updates(); update++) {
      coupling.event(update, random);
      random.nextDouble();
    }
  }

  @Override
  public boolean met() {
    return apart == 0;
  }

  @Override
  public long[] state() {
    return low.clone();
  }

  @Override
  public double rate() {
    return coupling.rate();
  }
}
