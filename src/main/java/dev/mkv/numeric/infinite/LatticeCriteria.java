package dev.mkv.numeric.infinite;

import dev.mkv.base.Words;
import dev.mkv.numeric.real.CorrectDigits;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/**
 * Decides a walk that takes the same steps at every point of a lattice (Pólya, Chung and Fuchs).
 */
public final class LatticeCriteria {
  private LatticeCriteria() {}

  /** Takes all the steps other than 0, with their probabilities or rates. */
  public static RecurrenceVerdict verdict(List<long[]> steps, List<Real> weights) {
    if (steps.isEmpty()) {
      return RecurrenceVerdict.unknown("the chain never moves");
    }
    boolean drifts = false;
    boolean balanced = true;
    var drift = new StringJoiner(", ");
    int dimension = steps.get(0).length;
    for (int axis = 0; axis < dimension; axis++) {
      Real mean = Rational.ZERO;
      for (int k = 0; k < steps.size(); k++) {
        mean = mean.plus(weights.get(k).times(Real.of(steps.get(k)[axis])));
      }
      drifts |= !mean.isZero() && mean.hasSign();
      balanced &= mean.isZero();
      drift.add(CorrectDigits.of(mean));
    }
    if (drifts) {
      String shown = dimension == 1 ? drift.toString() : "(" + drift + ")";
      return new RecurrenceVerdict(
          RecurrenceClass.TRANSIENT, "a walk with drift " + shown + " at every state");
    }
    int rank = rank(steps);
    String spanned = "whose steps span " + Words.count(rank, "dimension");
    if (rank > 2) {
      return new RecurrenceVerdict(
          RecurrenceClass.TRANSIENT, "a walk " + spanned + ", which is more than 2 (Pólya)");
    }
    return balanced
        ? new RecurrenceVerdict(
            RecurrenceClass.NULL, "a walk with no drift, " + spanned + " (Pólya)")
        : RecurrenceVerdict.unknown(
            "the drift is too near 0 to tell, as the weights are not exact");
  }

  private static int rank(List<long[]> steps) {
    List<Rational[]> basis = new ArrayList<>();
    for (long[] step : steps) {
      Rational[] left = new Rational[step.length];
      Arrays.setAll(left, axis -> Rational.of(step[axis], 1));
      for (Rational[] known : basis) {
        int pivot = pivot(known);
        Rational factor = left[pivot].multiply(known[pivot].reciprocal()).negate();
        Arrays.setAll(left, axis -> left[axis].add(factor.multiply(known[axis])));
      }
      if (pivot(left) < left.length) {
        basis.add(left);
      }
    }
    return basis.size();
  }

  private static int pivot(Rational[] vector) {
    int axis = 0;
    while (axis < vector.length && vector[axis].isZero()) {
      axis++;
    }
    return axis;
  }
}
