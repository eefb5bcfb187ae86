package dev.mkv.engine.listed;

import dev.mkv.analysis.Start;
import dev.mkv.chain.Time;
import dev.mkv.model.Explored;
import dev.mkv.model.MissingRows;
import dev.mkv.model.Model;
import dev.mkv.number.Real;
import dev.mkv.number.Reals;
import dev.mkv.query.StartingPoint;
import dev.mkv.solve.Reachability;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a chain that a query's start can reach, and that start within it. */
record ReachablePart(Explored explored, Start start) {
  /** The part for a question that needs a start. */
  static ReachablePart of(Model model, StartingPoint start) {
    Explored explored = model.from(start.require().states());
    return new ReachablePart(explored, start.in(explored));
  }

  /** Fails if the chain lacks a row that is needed before it stops, or before a horizon. */
  ReachablePart needingRows(@Nullable Real horizon, BitSet... ends) {
    boolean counted = horizon != null && explored.chain().time() == Time.DISCRETE;
    long steps = horizon != null && counted ? Reals.floor(horizon) : Long.MAX_VALUE;
    if (steps > 0) {
      MissingRows.require(
          explored.model(),
          explored,
          () -> {
            var stops = new BitSet();
            List.of(ends).forEach(stops::or);
            BitSet left =
                Reachability.from(explored.chain().moves(), start.states(), stops, steps - 1);
            left.andNot(stops);
            return left;
          });
    }
    return this;
  }
}
