package dev.mkv.fit.likelihood;

import dev.mkv.base.Failure;
import dev.mkv.data.Counts;
import dev.mkv.numeric.real.Real;
import java.util.List;

/** A fit of a free transition matrix, cell by cell. */
public interface CellFit {
  Counts counts();

  /** False for a state whose row the data do not give. */
  boolean estimated(int from);

  /** The refusal for whatever needs the row of a state that is not {@link #estimated}. */
  Failure unestimated(int from);

  boolean absorbing(int state);

  /** The states with a positive probability, rising; none if the row is not estimated. */
  int[] targets(int from);

  Real probability(int from, int to);

  ConfidenceInterval interval(int from, int to, double level);

  /** What the intervals are called. */
  String intervals();

  /** What the likelihood counts, as in "80 steps". */
  String basis();

  Real covariance(int from, int to, int from2, int to2);

  Real loglik();

  long df();

  double n();

  SamplingDistribution sampling();

  /** The rows, each as its {@link #targets}, at other values of the sampling's estimates. */
  List<List<Real>> rows(List<Real> estimates);
}
