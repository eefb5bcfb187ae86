package dev.mkv.model;

import dev.mkv.base.Failure;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;
import dev.mkv.numeric.sparse.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Adds up positive weights by state, to make a {@link SparseDistribution} or a row. */
public final class DistributionBuilder {
  private final Map<long[], Real> sums = new TreeMap<>(Arrays::compare);

  /**
   * A builder that holds the weights of a state's row. In discrete time that includes the
   * probability of staying.
   */
  public static SparseDistribution of(long[] state, ExactRow row, TimeKind time) {
    var all = new DistributionBuilder();
    all.add(row.moves(), Rational.ONE);
    all.add(state, time == TimeKind.DISCRETE ? row.stay() : Rational.ZERO);
    return all.build();
  }

  /**
   * An entry of a law that a solver found, if it is not 0, as a weight. A weight needs a small
   * relative error, or else to be surely below the range of doubles.
   */
  public static Real solved(Vector probabilities, int index, Supplier<Failure> tooFaint) {
    if (probabilities.get(index).isExact()) {
      return probabilities.get(index);
    }
    Real plain = probabilities.get(index).plain();
    double value = plain.value();
    double bound = plain.bound();
    if (value + bound <= Moves.FAINT) {
      return Real.within(Moves.FAINT / 2, Moves.FAINT / 2);
    }
    if (bound > value / 100) {
      throw tooFaint.get();
    }
    return ListedLaw.entry(probabilities, index);
  }

  public void add(long[] state, Real weight) {
    if (!weight.isZero()) {
      sums.merge(state, weight, Real::plus);
    }
  }

  public void add(SparseDistribution distribution, Real factor) {
    for (int k = 0; k < distribution.size(); k++) {
      add(distribution.states().get(k), distribution.weights().get(k).times(factor));
    }
  }

  public Real get(long[] state) {
    return sums.getOrDefault(state, Rational.ZERO);
  }

  public SparseDistribution build() {
    return new SparseDistribution(new ArrayList<>(sums.keySet()), new ArrayList<>(sums.values()));
  }

  /**
   * These weights as the row of a state. In continuous time, the weight of the state itself is
   * dropped.
   */
  public ExactRow rowOf(long[] state, TimeKind time) {
    Real stay = sums.remove(state);
    return new ExactRow(build(), stay == null || time != TimeKind.DISCRETE ? Rational.ZERO : stay);
  }
}
