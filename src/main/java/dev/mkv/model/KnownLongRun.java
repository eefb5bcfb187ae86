package dev.mkv.model;

import dev.mkv.numeric.analysis.StateLaw;
import java.util.Optional;

/** A chain whose long-run law may be known without a listing of its moves. */
public interface KnownLongRun {
  /** A law, and the states that it is on. */
  record Law(NumberedStates states, StateLaw law) {}

  /** Its long-run law, if that is known and is the same from every start. */
  Optional<Law> unlistedLongRun();

  static Optional<Law> of(Model model) {
    return model instanceof KnownLongRun known ? known.unlistedLongRun() : Optional.empty();
  }
}
