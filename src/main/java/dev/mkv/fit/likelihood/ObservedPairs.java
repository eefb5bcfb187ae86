package dev.mkv.fit.likelihood;

import dev.mkv.base.Failure;
import dev.mkv.base.Monitor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Observed pairs of successive states, numbered as those of a {@link RowFamily}. */
public interface ObservedPairs extends RowLikelihood {
  /** How often a pair of states was seen, and how often a chain leads one to expect it. */
  record Cell(int from, int to, double observed, double expected) {}

  /** The number of pairs. */
  double size();

  /** The refusal of the first pair that some rows cannot give, or null if they can give all. */
  @Nullable Failure forbidden(RowFamily family, FamilyRows rows);

  /** Points strictly inside a family from which to climb, the most typical first. */
  default List<double[]> starts(RowFamily family, Monitor monitor) {
    return List.of(family.inside());
  }

  /** The pairs that begin in a state that was seen, and that were seen or could have been. */
  List<Cell> cells(FamilyRows rows);

  /** Whether unseen laps of a cycle could make a faster chain look like a slower one. */
  default boolean mayAlias(FamilyRows rows) {
    return false;
  }
}
