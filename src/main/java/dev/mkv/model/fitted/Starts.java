package dev.mkv.model.fitted;

import dev.mkv.inference.Openings;
import dev.mkv.model.SparseDistribution;
import dev.mkv.number.Real;
import dev.mkv.value.Block;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The start of a fit that begins as its paths did. */
final class Starts {
  private Starts() {}

  /** Takes the counts of some openings, or other values of them, and the state of each history. */
  static Optional<SparseDistribution> of(
      Openings openings, List<Real> counts, Function<int[], long[]> digits) {
    Map<int[], Real> law = openings.law(counts);
    return law.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new SparseDistribution(
                law.keySet().stream().map(digits).toList(), List.copyOf(law.values())));
  }

  /** Says so if there are paths, and yet they give no start. */
  static List<Block> report(Openings openings) {
    return openings.counts().isEmpty() || !openings.law(openings.counts()).isEmpty()
        ? List.of()
        : List.of(
            new Block.Remark(
                "this fit has no start, since a short path stops at states that nothing follows in"
                    + " the data; a lower order has one"));
  }
}
