package dev.mkv.fit.likelihood;

import dev.mkv.numeric.optimise.Parameter;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Probabilities in blocks that each sum to 1, as a function of parameters. The largest entry of a
 * block takes the rest. Each other entry is a parameter, or is held at 0.
 */
final class SimplexParameters {
  final List<Parameter> parameters = new ArrayList<>();

  /** By parameter, its entry. */
  private final int[] free;

  /** By entry, the one that takes the rest of its block. */
  private final int[] rests;

  /**
   * Lays out the blocks.
   *
   * @param starts a block's entries run from this up to that of the next
   * @param sizes tells which entry of a block is the largest, and is negative for those held at 0
   */
  SimplexParameters(int[] starts, IntToDoubleFunction sizes, IntFunction<String> names) {
    rests = new int[starts[starts.length - 1]];
    for (int block = 0; block + 1 < starts.length; block++) {
      int largest = starts[block];
      for (int entry = largest; entry < starts[block + 1]; entry++) {
        largest = sizes.applyAsDouble(entry) > sizes.applyAsDouble(largest) ? entry : largest;
      }
      Arrays.fill(rests, starts[block], starts[block + 1], largest);
    }
    free =
        IntStream.range(0, rests.length)
            .filter(entry -> rests[entry] != entry && sizes.applyAsDouble(entry) >= 0)
            .toArray();
    for (int entry : free) {
      parameters.add(new Parameter(names.apply(entry), Parameter.Range.PROB));
    }
  }

  int restBeside(int entry) {
    return rests[entry];
  }

  /** The parameters that give some entries. */
  double[] values(IntToDoubleFunction entries) {
    return Arrays.stream(free).mapToDouble(entries).toArray();
  }

  double[] entries(double[] values) {
    double[] entries = new double[rests.length];
    Arrays.setAll(entries, entry -> rests[entry] == entry ? 1 : 0);
    for (int k = 0; k < free.length; k++) {
      entries[free[k]] = values[k];
      entries[rests[free[k]]] -= values[k];
    }
    return entries;
  }

  /** The entries at some values of the parameters, in any arithmetic. */
  List<Real> entries(IntFunction<Real> values) {
    Real[] entries = new Real[rests.length];
    Arrays.setAll(entries, entry -> rests[entry] == entry ? Rational.ONE : Rational.ZERO);
    for (int k = 0; k < free.length; k++) {
      entries[free[k]] = values.apply(k);
      entries[rests[free[k]]] = entries[rests[free[k]]].minus(values.apply(k));
    }
    return List.of(entries);
  }

  /** The chain rule: adds to {@code gradient}, given the derivative by each entry. */
  void pull(double[] byEntry, double[] gradient) {
    Arrays.setAll(gradient, k -> gradient[k] + byEntry[free[k]] - byEntry[rests[free[k]]]);
  }

  /** An entry's derivative by each parameter. */
  double[] gradient(int entry) {
    return values(other -> other == entry ? 1 : rests[other] == entry ? -1 : 0);
  }
}
