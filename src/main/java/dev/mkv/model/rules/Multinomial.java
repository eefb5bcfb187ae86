package dev.mkv.model.rules;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.lang.check.JointCommand;
import dev.mkv.lang.value.Lists;
import dev.mkv.model.SparseDistribution;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The outcomes of several alike parts that each pick one of the same moves. */
final class Multinomial {
  /** The changes so far and their weight, with the number of parts that have not yet picked. */
  private record Partial(long[] change, Real weight, int left) {}

  private Multinomial() {}

  /**
   * The sums of {@code count} changes. The sum that takes change j k_j times has the weight count!
   * prod(w_j^k_j / k_j!).
   */
  static SparseDistribution of(SparseDistribution changes, int count) {
    double outcomes = 1;
    for (int j = 1; j < changes.size(); j++) {
      outcomes *= (count + j) / (double) j;
    }
    if (outcomes > JointCommand.MAX_MOVES) {
      throw new Failure(
          "these copies have more than "
              + Words.count(JointCommand.MAX_MOVES, "outcome")
              + " together, too many to list",
          "use fewer copies");
    }
    List<Partial> partials =
        List.of(new Partial(new long[changes.states().get(0).length], Rational.ONE, count));
    for (int j = 0; j < changes.size(); j++) {
      List<Real> powers = new ArrayList<>(List.of(Rational.ONE));
      for (int k = 0; k < count; k++) {
        powers.add(powers.get(k).times(changes.weights().get(j)));
      }
      List<Partial> longer = new ArrayList<>();
      for (Partial partial : partials) {
        Real ways = Rational.ONE;
        for (int k = j + 1 == changes.size() ? partial.left : 0; k <= partial.left; k++) {
          longer.add(
              new Partial(
                  added(partial.change, changes.states().get(j), k),
                  partial.weight.times(ways).times(powers.get(k)),
                  partial.left - k));
          ways = ways.times(Rational.of(partial.left - k, k + 1L));
        }
      }
      partials = longer;
    }
    return new SparseDistribution(
        Lists.mapped(partials, Partial::change), Lists.mapped(partials, Partial::weight));
  }

  /** A vector plus a multiple of another. */
  static long[] added(long[] first, long[] second, long times) {
    long[] sum = new long[first.length];
    Arrays.setAll(sum, cell -> first[cell] + times * second[cell]);
    return sum;
  }
}
