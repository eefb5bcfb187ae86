package dev.mkv.numeric.simulation;

import org.apache.commons.rng.UniformRandomProvider;

/**
 * A chain's step as a random map of all its states. The step is one or more updates; each picks an
 * event and a uniform number, whatever the state, and these decide where every state goes. One
 * instance serves one thread.
 */
public interface Coupling {
  /** The number of kinds of event. A coupling by one uniform number alone has one. */
  default int events() {
    return 1;
  }

  /** The number of updates in one step. */
  default int updates() {
    return 1;
  }

  /** The event of one of a step's updates. */
  default int event(int update, UniformRandomProvider random) {
    return 0;
  }

  /** Moves a state, in place. */
  void apply(int event, double uniform, long[] valuation);

  /** The uniform numbers at which the outcome of an event at a state may change. */
  double[] cuts(int event, long[] valuation);

  /** The number of cells that an event may change. */
  int changes(int event);

  /** One of those cells. */
  default int changed(int event, int k) {
    return k;
  }

  /** In continuous time, the rate at which steps are taken. */
  default double rate() {
    return 1;
  }

  /** The outcome that a uniform number picks from a law, given by its running sums. */
  static int quantile(double[] sums, int first, int count, double uniform) {
    int low = 0;
    int high = count - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (uniform < sums[first + middle]) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
