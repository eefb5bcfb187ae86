package dev.mkv.model.sampler;

import dev.mkv.model.SparseDistribution;
import dev.mkv.model.rules.ChainRules;
import dev.mkv.model.rules.RowReader;
import dev.mkv.numeric.simulation.Coupling;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Couples a discrete chain by laying each state's branches along [0, 1], as they are written. */
final class InversionCoupling implements Coupling {
  private static final long MAX_KEPT_WORDS = 1 << 22;

  private record Outcomes(List<long[]> states, double[] sums) {}

  private final ChainRules rules;
  private final Map<LongBuffer, Outcomes> known = new HashMap<>();
  private long keptWords;

  InversionCoupling(ChainRules rules) {
    this.rules = rules;
  }

  @Override
  public void apply(int event, double uniform, long[] valuation) {
    Outcomes row = outcomes(valuation);
    long[] next = row.states.get(Coupling.quantile(row.sums, 0, row.sums.length, uniform));
    System.arraycopy(next, 0, valuation, 0, valuation.length);
  }

  @Override
  public double[] cuts(int event, long[] valuation) {
    return outcomes(valuation).sums;
  }

  @Override
  public int changes(int event) {
    return rules.space.packing().cells();
  }

  private Outcomes outcomes(long[] valuation) {
    Outcomes row = known.get(LongBuffer.wrap(valuation));
    if (row == null) {
      long[] state = valuation.clone();
      row = read(state);
      keptWords += (long) row.sums.length * (state.length + 4);
      if (keptWords > MAX_KEPT_WORDS) {
        known.clear();
        keptWords = 0;
      }
      known.put(LongBuffer.wrap(state), row);
    }
    return row;
  }

  private Outcomes read(long[] state) {
    rules.model.workspace.settings().monitor().progress("reading rows", Double.NaN);
    SparseDistribution branches;
    synchronized (rules.model.workspace) {
      branches = new RowReader(rules, state, 0).inWrittenOrder();
    }
    double total = branches.sum().value();
    double[] sums = new double[branches.size()];
    for (int k = 0; k < sums.length; k++) {
      sums[k] = (k == 0 ? 0 : sums[k - 1]) + branches.weights().get(k).value() / total;
    }
    return new Outcomes(branches.states(), sums);
  }
}
