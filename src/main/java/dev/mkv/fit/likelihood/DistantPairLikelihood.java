package dev.mkv.fit.likelihood;

import dev.mkv.base.Failure;
import dev.mkv.base.Words;
import dev.mkv.data.DistantPairs;
import dev.mkv.data.DistantPairs.Pair;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The log-likelihood of {@link DistantPairs}: a pair from i to j, k steps apart, has P^k[i, j]. */
record DistantPairLikelihood(DistantPairs pairs) implements RowLikelihood {
  /** The laws after each step serve all pairs from a state, and one pass back gives the slopes. */
  @Override
  public double at(FamilyRows rows, double[] by) {
    double sum = 0;
    for (List<Pair> source : pairs.bySource()) {
      double[][] laws = laws(rows, source.get(0).from(), DistantPairs.longest(source));
      double[] byLaw = new double[rows.size()];
      int next = source.size() - 1;
      for (int step = laws.length - 1; step > 0; step--) {
        for (; next >= 0 && source.get(next).steps() == step; next--) {
          Pair pair = source.get(next);
          sum += pair.count() * StrictMath.log(laws[step][pair.to()]);
          byLaw[pair.to()] += pair.count() / laws[step][pair.to()];
        }
        byLaw = stepBack(rows, laws[step - 1], byLaw, by);
      }
    }
    return sum;
  }

  private static double[][] laws(FamilyRows rows, int first, int steps) {
    double[] weights = rows.weights();
    double[][] laws = new double[steps + 1][rows.size()];
    laws[0][first] = 1;
    for (int step = 0; step < steps; step++) {
      for (int from = 0; from < rows.size(); from++) {
        double mass = laws[step][from];
        for (int entry = rows.start(from); mass != 0 && entry < rows.start(from + 1); entry++) {
          laws[step + 1][rows.target(entry)] += mass * weights[entry];
        }
      }
    }
    return laws;
  }

  /** Gives the derivatives by a law from those by the next, and adds to those by the weights. */
  private static double[] stepBack(
      FamilyRows rows, double[] law, double[] byNext, double[] byWeight) {
    double[] weights = rows.weights();
    double[] byLaw = new double[law.length];
    for (int from = 0; from < law.length; from++) {
      for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
        byLaw[from] += weights[entry] * byNext[rows.target(entry)];
        byWeight[entry] += law[from] * byNext[rows.target(entry)];
      }
    }
    return byLaw;
  }

  /** The refusal of the first pair that some rows cannot give, or null if they can give all. */
  @Nullable Failure forbidden(RowFamily family, FamilyRows rows) {
    for (List<Pair> source : pairs.bySource()) {
      var reached = new BitSet();
      reached.set(source.get(0).from());
      int steps = 0;
      for (Pair pair : source) {
        for (; steps < pair.steps(); steps++) {
          reached = targets(rows, reached);
        }
        if (!reached.get(pair.to())) {
          return new Failure(
              "the data go from "
                  + family.name(pair.from())
                  + " to "
                  + family.name(pair.to())
                  + " in "
                  + Words.count(pair.steps(), "step")
                  + ", and the family has no such way",
              "add a move to the chain, or correct the data");
        }
      }
    }
    return null;
  }

  private static BitSet targets(FamilyRows rows, BitSet states) {
    var targets = new BitSet();
    for (int from = states.nextSetBit(0); from >= 0; from = states.nextSetBit(from + 1)) {
      for (int entry = rows.start(from); entry < rows.start(from + 1); entry++) {
        targets.set(rows.target(entry));
      }
    }
    return targets;
  }
}
