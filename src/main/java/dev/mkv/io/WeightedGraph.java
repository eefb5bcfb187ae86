package dev.mkv.io;

import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.SortedMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Named states with a weight on some pairs, as they are to be saved.
 *
 * @param hasLoopRates whether some state has a rate to itself, for which a generator has no place
 * @param rows the weights of a state that are not 0, by target
 */
public record WeightedGraph(
    Kind kind,
    boolean hasLoopRates,
    List<String> names,
    IntFunction<SortedMap<Integer, Real>> rows) {
  /** What the weights are. */
  public enum Kind {
    PROBABILITY(TimeKind.DISCRETE),
    RATE(TimeKind.CONTINUOUS),
    COUNT(null),
    /** The entries of any matrix. */
    WEIGHT(null);

    final @Nullable TimeKind time;

    Kind(@Nullable TimeKind time) {
      this.time = time;
    }
  }

  int size() {
    return names.size();
  }
}
