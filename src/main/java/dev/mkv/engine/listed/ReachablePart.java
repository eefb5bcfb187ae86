package dev.mkv.engine.listed;

import dev.mkv.model.ListedChain;
import dev.mkv.model.MissingRows;
import dev.mkv.model.Model;
import dev.mkv.numeric.analysis.InitialLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import dev.mkv.numeric.solve.Reachability;
import dev.mkv.query.StartingPoint;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a chain that a query's start can reach, and that start within it. */
record ReachablePart(ListedChain listed, InitialLaw start) {
  /** The part for a question that needs a start. */
  static ReachablePart of(Model model, StartingPoint start) {
    ListedChain listed = model.from(start.require().states());
    return new ReachablePart(listed, start.in(listed));
  }

  /** Fails if the chain lacks a row that is needed before it stops, or before a horizon. */
  ReachablePart needingRows(@Nullable Real horizon, BitSet... ends) {
    boolean counted = horizon != null && listed.chain().time() == TimeKind.DISCRETE;
    long steps = horizon != null && counted ? Reals.floor(horizon) : Long.MAX_VALUE;
    if (steps > 0) {
      MissingRows.require(
          listed.model(),
          listed,
          () -> {
            var stops = new BitSet();
            List.of(ends).forEach(stops::or);
            BitSet left =
                Reachability.from(listed.chain().moves(), start.states(), stops, steps - 1);
            left.andNot(stops);
            return left;
          });
    }
    return this;
  }
}
