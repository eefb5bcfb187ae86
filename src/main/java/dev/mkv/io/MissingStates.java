package dev.mkv.io;

import dev.mkv.base.Failure;
import java.util.function.Supplier;

/**
 * Tells the mark of a missing value from a state, where a file has counts or relative weights of
 * moves. Probabilities and rates are a model and no observations, so all their labels are states.
 */
record MissingStates(ChainFile.Options options) {
  /** Whether this label is missing. An empty one is, wherever missing values are expected. */
  boolean isMissing(String label) {
    String given = options.columns().missing();
    String mark = given == null && options.counts() ? "NA" : given;
    return mark != null && (label.isEmpty() || label.equals(mark));
  }

  /** Whether this is what some program writes for no value, and the script does not explain it. */
  boolean isDoubtful(String label) {
    return options.columns().missing() == null
        && (options.counts() || options.kind() == WeightedGraph.Kind.WEIGHT)
        && !isMissing(label)
        && !options.states().contains(label)
        && (Spelling.meansMissing(label) || label.equals("(empty)"));
  }

  /** Refuses a label that {@link #isDoubtful}. */
  void check(String label, Supplier<String> place) {
    if (isDoubtful(label)) {
      throw new Failure(
          place.get() + ": " + Spelling.quote(label) + " looks like a missing value",
          "add `missing = \""
              + label
              + "\"` if it marks one, or `missing = \"\"` if it is a state");
    }
  }
}
