package dev.mkv.fit.model;

import dev.mkv.fit.likelihood.InitialHistories;
import dev.mkv.lang.value.ReportBlock;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The initial law of a fit, estimated from how its paths began. */
final class EmpiricalStart {
  private EmpiricalStart() {}

  /**
   * The initial law, given the counts of the paths' openings or other values of them, and the state
   * of each history.
   */
  static Optional<SparseDistribution> of(
      InitialHistories initialHistories, List<Real> counts, Function<int[], long[]> valuation) {
    Map<int[], Real> law = initialHistories.law(counts);
    return law.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new SparseDistribution(
                law.keySet().stream().map(valuation).toList(), List.copyOf(law.values())));
  }

  /** A remark for the report if there are paths and yet they give no initial law. */
  static List<ReportBlock> report(InitialHistories initialHistories) {
    return initialHistories.counts().isEmpty()
            || !initialHistories.law(initialHistories.counts()).isEmpty()
        ? List.of()
        : List.of(
            new ReportBlock.Remark(
                "this fit has no start, since a short path stops at states that nothing follows in"
                    + " the data; a lower order has one"));
  }
}
