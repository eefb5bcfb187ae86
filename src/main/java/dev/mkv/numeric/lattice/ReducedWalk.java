package dev.mkv.numeric.lattice;

import java.util.ArrayList;
import java.util.List;

/**
 * A walk in coordinates of its own, in which its steps generate the whole lattice and are about as
 * little correlated as they can be. Its dimension is the number of dimensions that the steps span.
 */
final class ReducedWalk {
  private static final int MAX_SWEEPS = 100;

  final StepLaw law;
  private final StepLaw original;
  private final Sublattice span;

  /** The new coordinates, as linear forms in those of the span's basis. */
  private final List<LatticePoint> forms = new ArrayList<>();

  ReducedWalk(StepLaw original) {
    this.original = original;
    span = original.stepSet().span();
    int rank = span.rank();
    for (int axis = 0; axis < rank; axis++) {
      forms.add(LatticePoint.unit(rank, axis));
    }
    StepLaw inBasis = original.mapped(rank, span::coordinates);
    boolean changed = true;
    for (int sweep = 0; changed && sweep < MAX_SWEEPS; sweep++) {
      changed = decorrelate(inBasis);
    }
    law = inBasis.mapped(rank, step -> step.under(forms));
  }

  /**
   * Takes from each coordinate the whole multiples of others that lower its variance (Lagrange).
   */
  private boolean decorrelate(StepLaw inBasis) {
    double[] rates = inBasis.rates().stream().mapToDouble(rate -> rate.plain().value()).toArray();
    List<LatticePoint> steps = inBasis.steps().stream().map(step -> step.under(forms)).toList();
    for (int axis = 0; axis < forms.size(); axis++) {
      for (int other = 0; other < forms.size(); other++) {
        double slope =
            covariance(steps, rates, axis, other) / covariance(steps, rates, other, other);
        if (other != axis && Math.abs(slope) > 0.501) {
          forms.set(axis, forms.get(axis).plus(-Math.round(slope), forms.get(other)));
          return true;
        }
      }
    }
    return false;
  }

  private static double covariance(List<LatticePoint> steps, double[] rates, int a, int b) {
    double sum = 0;
    for (int k = 0; k < rates.length; k++) {
      sum += rates[k] * (double) steps.get(k).get(a) * (double) steps.get(k).get(b);
    }
    return sum;
  }

  /** The point that has some new coordinates. */
  LatticePoint original(LatticePoint coordinates) {
    LatticePoint multiples = law.stepSet().span().multiples(coordinates);
    LatticePoint sum = LatticePoint.zero(original.dimension());
    for (int k = 0; k < multiples.dimension(); k++) {
      sum = sum.plus(multiples.get(k), original.steps().get(k));
    }
    return sum;
  }

  /** The new coordinates of a sum of steps and their opposites. */
  LatticePoint coordinates(LatticePoint point) {
    return span.coordinates(point).under(forms);
  }
}
