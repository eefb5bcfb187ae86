package dev.mkv.model.infinite;

import dev.mkv.model.Model;
import java.util.List;

/**
 * Makes truncations that only number some states, for a law on them that is found by other means.
 */
public final class StateGrid {
  private StateGrid() {}

  /** A truncation in which every state belongs to the fringe, so that no row is read. */
  public static Truncation of(Model model, List<long[]> states) {
    return new Truncation(
        new TruncatedModel(model, model.rowByRow(), states, state -> false, null),
        List.of(),
        truncation -> null);
  }
}
