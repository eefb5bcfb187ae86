package dev.mkv.numeric.mcmc;

import dev.mkv.numeric.simulation.Coupling;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * A Metropolis-Hastings step as a {@link Coupling}. The event is the proposed edit from {@link
 * CellUpdates}, and the uniform number decides whether it is accepted. It looks only at the factors
 * and the other edits that touch the cells which change. The state's weight must be positive.
 */
public final class HastingsCoupling implements Coupling {
  /** How likely a proposal is to be accepted. */
  public enum Acceptance {
    METROPOLIS,
    BARKER,
    /**
     * Always accepted where the weight is positive, so that the edits are the chain's own moves.
     */
    ALWAYS
  }

  /** Consults the model's rules when an edit has no outcome, or leads to a weight of 0. */
  public interface AcceptanceRule {
    /** The failure to throw when some edit has no valid outcome at this state. */
    RuntimeException fault(long[] valuation);

    /** Whether a valuation of weight 0 is still a state of the model. */
    boolean allows(long[] valuation);
  }

  private final CellUpdates edits;
  private final LocalUpdateIndex sites;
  private final LocalValues functions;
  private final LogWeight weight;
  private final Acceptance acceptance;
  private final AcceptanceRule acceptanceRule;

  /**
   * The cached outcomes as {@link LocalUpdateIndex} numbers them, and room for one uncached
   * outcome. Each is the chance of acceptance followed by the new ordinals plus 1, which are 0
   * until it has been computed.
   */
  private final double[] outcomes;

  // The cells that the proposal changes, and their ordinals at the move's other end.
  private final int[] cells;
  private final long[] others;
  private int count;

  private final int[] touched;
  private final boolean[] isTouched;

  public HastingsCoupling(
      CellUpdates edits,
      LocalUpdateIndex sites,
      LocalValues functions,
      LogWeight weight,
      Acceptance acceptance,
      AcceptanceRule acceptanceRule) {
    this.edits = edits;
    this.sites = sites;
    this.functions = functions;
    this.weight = weight;
    this.acceptance = acceptance;
    this.acceptanceRule = acceptanceRule;
    cells = new int[edits.editsOf.length];
    others = new long[cells.length];
    outcomes = new double[sites.entries() + 1 + cells.length];
    touched = new int[weight.graph.shapes.length];
    isTouched = new boolean[touched.length];
  }

  @Override
  public int events() {
    return edits.weights.length;
  }

  @Override
  public int event(int update, UniformRandomProvider random) {
    return edits.draw(random);
  }

  @Override
  public void apply(int edit, double uniform, long[] valuation) {
    int at = outcome(edit, valuation);
    if (uniform < outcomes[at]) {
      for (int slot = edits.starts[edit]; slot < edits.starts[edit + 1]; slot++) {
        valuation[edits.cells[slot]] = (long) outcomes[++at] - 1;
      }
    }
  }

  @Override
  public double[] cuts(int edit, long[] valuation) {
    return new double[] {outcomes[outcome(edit, valuation)]};
  }

  @Override
  public int changes(int edit) {
    return edits.starts[edit + 1] - edits.starts[edit];
  }

  @Override
  public int changed(int edit, int k) {
    return edits.cells[edits.starts[edit] + k];
  }

  @Override
  public double rate() {
    return edits.total;
  }

  private int outcome(int edit, long[] valuation) {
    int entry = sites.entry(edit, valuation);
    return entry >= 0 && outcomes[entry + 1] != 0
        ? entry
        : workOut(edit, valuation, entry < 0 ? sites.entries() : entry);
  }

  private int workOut(int edit, long[] valuation, int at) {
    count = 0;
    for (int k = 0; k < changes(edit); k++) {
      cells[count] = changed(edit, k);
      others[count] = newOrdinal(edit, k, valuation);
      outcomes[at + 1 + k] = others[count] + 1.0;
      count += others[count] == valuation[cells[count]] ? 0 : 1;
    }
    outcomes[at] = chance(valuation);
    return at;
  }

  /** The probability that the proposal is accepted. */
  private double chance(long[] valuation) {
    if (count == 0) {
      return 0;
    }
    int factors = touch();
    double there = acceptance == Acceptance.ALWAYS ? 1 : proposed(valuation);
    double before = weight.part(touched, factors, valuation);
    exchange(valuation);
    double gain = weight.part(touched, factors, valuation);
    gain -= gain == Double.NEGATIVE_INFINITY ? 0 : before;
    if (Double.isNaN(gain)) {
      gain = weight.slowly(valuation);
      exchange(valuation);
      gain -= weight.slowly(valuation);
      exchange(valuation);
    }
    boolean barred = gain == Double.NEGATIVE_INFINITY;
    boolean outside = barred && !acceptanceRule.allows(valuation);
    double back = barred ? 0 : acceptance == Acceptance.ALWAYS ? 1 : proposed(valuation);
    exchange(valuation);
    if (outside) {
      throw acceptanceRule.fault(valuation);
    }
    double ratio = back == 0 ? 0 : Math.exp(back == there ? gain : gain + Math.log(back / there));
    return acceptance == Acceptance.BARKER ? 1 / (1 + 1 / ratio) : Math.min(1, ratio);
  }

  private long newOrdinal(int edit, int k, long[] valuation) {
    double ordinal = functions.at(edits.starts[edit] + k, valuation);
    if (Double.isNaN(ordinal)) {
      throw acceptanceRule.fault(valuation);
    }
    return (long) ordinal;
  }

  /** Changes the valuation, in place, to the other end of the proposed move. */
  private void exchange(long[] valuation) {
    for (int k = 0; k < count; k++) {
      long held = valuation[cells[k]];
      valuation[cells[k]] = others[k];
      others[k] = held;
    }
  }

  /** Lists the factors that read a changed cell, and counts them. */
  private int touch() {
    int factors = 0;
    for (int k = 0; k < count; k++) {
      for (int factor : weight.graph.factorsOf[cells[k]]) {
        if (!isTouched[factor]) {
          isTouched[factor] = true;
          touched[factors++] = factor;
        }
      }
    }
    for (int k = 0; k < factors; k++) {
      isTouched[touched[k]] = false;
    }
    return factors;
  }

  /** The weight of all the edits that lead to the other end. Each must set the first cell. */
  private double proposed(long[] valuation) {
    double sum = 0;
    for (int edit : edits.editsOf[cells[0]]) {
      sum += leadsThere(edit, valuation) ? edits.weights[edit] : 0;
    }
    return sum;
  }

  private boolean leadsThere(int edit, long[] valuation) {
    int length = changes(edit);
    int matched = 0;
    for (int k = 0; k < length; k++) {
      int cell = changed(edit, k);
      int at = 0;
      while (at < count && cells[at] != cell) {
        at++;
      }
      if (at == count && length <= count) {
        return false;
      }
      if (newOrdinal(edit, k, valuation) != (at < count ? others[at] : valuation[cell])) {
        return false;
      }
      matched += at < count ? 1 : 0;
    }
    return matched == count;
  }
}
