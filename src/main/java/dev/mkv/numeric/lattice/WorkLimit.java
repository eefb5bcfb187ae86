package dev.mkv.numeric.lattice;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.infinite.Undecided;

/** Counts the operations spent on one answer, and refuses it when they pass a limit. */
public final class WorkLimit {
  private static final long LIMIT = 300_000_000;
  private static final int BITS_BETWEEN_REPORTS = 20;

  private final Monitor monitor;
  private long done;

  public WorkLimit(Monitor monitor) {
    this.monitor = monitor;
  }

  void add(long operations) {
    if ((done + operations) >> BITS_BETWEEN_REPORTS != done >> BITS_BETWEEN_REPORTS) {
      monitor.progress("integrating Green's function", Double.NaN);
    }
    done += operations;
    expect(0);
  }

  /** Fails at once if this many more operations would pass the limit. */
  void expect(double operations) {
    if ((double) done + operations > LIMIT) {
      throw new Undecided(
          "its Green's function would take too many nodes, as it does for a large set of points, or"
              + " beyond four dimensions if a step changes several coordinates");
    }
  }
}
