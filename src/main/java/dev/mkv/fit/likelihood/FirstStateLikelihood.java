package dev.mkv.fit.likelihood;

import dev.mkv.base.Failure;
import java.util.Arrays;

/** The first states of paths, as independent draws from the stationary law. */
public final class FirstStateLikelihood implements RowLikelihood {
  private final double[] counts;
  private final double total;

  /** Takes how many paths began in each state. */
  public FirstStateLikelihood(double[] counts) {
    this.counts = counts.clone();
    total = Arrays.stream(counts).sum();
    if (total == 0) {
      throw new Failure(
          "`initial` needs the first states, and these counts have none",
          "add a line such as `start dry : 11, wet : 25`, or leave out `initial`");
    }
  }

  public double size() {
    return total;
  }

  /** Fails unless the rows have one stationary law, under which each first state can occur. */
  public void requirePossible(RowFamily family, FamilyRows rows) {
    StationaryGradient law = StationaryGradient.of(rows);
    if (law == null) {
      throw new Failure(
          "the chain has several closed classes, and so no single stationary law",
          "leave out `initial` to condition on the first states");
    }
    for (int state = 0; state < counts.length; state++) {
      if (counts[state] > 0 && !law.isRecurrent(state)) {
        throw new Failure(
            "a path begins in "
                + family.name(state)
                + ", which is transient, and so has stationary probability 0",
            "leave out `initial` to condition on the first states");
      }
    }
  }

  @Override
  public double at(FamilyRows rows, double[] by) {
    StationaryGradient law = StationaryGradient.of(rows);
    if (law == null) {
      return Double.NaN;
    }
    double sum = 0;
    double[] byProbability = new double[counts.length];
    for (int state = 0; state < counts.length; state++) {
      if (counts[state] > 0) {
        sum += counts[state] * StrictMath.log(law.probabilities()[state]);
        byProbability[state] = counts[state] / law.probabilities()[state];
      }
    }
    law.pull(byProbability, by);
    return sum;
  }
}
