package dev.mkv.numeric.optimise;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/**
 * The bounds and constraints that are active, which make a face of the feasible region. Some
 * parameters are pinned to an end of their range, and some constraints hold with no slack. Each
 * such constraint ties one parameter to the others. The rest are free, and are the face's
 * coordinates.
 */
public final class ActiveSet {
  /**
   * A touched constraint is kept this far above 0, relative to its terms, so that rounding never
   * crosses it.
   */
  private static final double MARGIN = 4e-15;

  private static final double DEPENDENT = 1e-9;
  private static final int MAX_CORRECTIONS = 12;

  private final Objective objective;
  private final BitSet pinned;
  private final List<Integer> constraints = new ArrayList<>();
  private final List<Integer> tied = new ArrayList<>();
  private final int constraintCount;
  private final int[] free;

  /**
   * A point of the face.
   *
   * @param gradient by every parameter, with the tied ones following, so that it is 0 for those
   * @param multipliers what relaxing each active constraint by 1 would gain
   */
  @SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
  public record Point(double[] values, double height, double[] gradient, double[] multipliers) {}

  /** Leaves out each constraint that the pins and the constraints before it already hold. */
  ActiveSet(Objective objective, double[] values, BitSet pinned, List<Integer> touched) {
    this.objective = objective;
    this.pinned = pinned;
    Constraints all = touched.isEmpty() ? Constraints.NONE : objective.constraints(values);
    constraintCount = all.slacks().length;
    List<double[]> reduced = new ArrayList<>();
    for (int constraint : touched) {
      if (constraint < constraintCount) {
        tie(constraint, all.gradients()[constraint], reduced, values);
      }
    }
    free = new int[values.length - pinned.cardinality() - tied.size()];
    int next = 0;
    for (int k = pinned.nextClearBit(0); k < values.length; k = pinned.nextClearBit(k + 1)) {
      if (!tied.contains(k)) {
        free[next++] = k;
      }
    }
  }

  /** The interior, where no bound and no constraint is active. */
  static ActiveSet empty(Objective objective, double[] values) {
    return new ActiveSet(objective, values, new BitSet(), List.of());
  }

  private void tie(int constraint, double[] gradient, List<double[]> reduced, double[] values) {
    double[] row = gradient.clone();
    for (int j = 0; j < tied.size(); j++) {
      Coordinates.add(row, -row[tied.get(j)] / reduced.get(j)[tied.get(j)], reduced.get(j));
    }
    int pivot = -1;
    for (int k = pinned.nextClearBit(0); k < row.length; k = pinned.nextClearBit(k + 1)) {
      if (Math.abs(row[k]) > DEPENDENT * Math.abs(gradient[k])
          && !tied.contains(k)
          && (pivot < 0 || Math.abs(row[k] * values[k]) > Math.abs(row[pivot] * values[pivot]))) {
        pivot = k;
      }
    }
    if (pivot >= 0) {
      constraints.add(constraint);
      tied.add(pivot);
      reduced.add(row);
    }
  }

  /** The free parameters, not to be changed. */
  public int[] free() {
    return free;
  }

  boolean pins(int parameter) {
    return pinned.get(parameter);
  }

  public List<Integer> constraints() {
    return constraints;
  }

  /** The face with a parameter pinned if it was not, and let go if it was. */
  ActiveSet togglingPin(int parameter, double[] values) {
    var changed = (BitSet) pinned.clone();
    changed.flip(parameter);
    return new ActiveSet(objective, values, changed, constraints);
  }

  /** The same face, for another objective with the same constraints. */
  ActiveSet under(Objective other, double[] values) {
    return new ActiveSet(other, values, pinned, constraints);
  }

  ActiveSet togglingConstraint(Integer constraint, double[] values) {
    List<Integer> changed = new ArrayList<>(constraints);
    if (!changed.remove(constraint)) {
      changed.add(constraint);
    }
    return new ActiveSet(objective, values, pinned, changed);
  }

  /** Moves the tied parameters onto the constraints. Gives null if that fails. */
  double @Nullable [] restore(double[] near) {
    double[] values = near.clone();
    for (int turn = 0; turn < MAX_CORRECTIONS && !constraints.isEmpty(); turn++) {
      Constraints all = objective.constraints(values);
      if (all.slacks().length != constraintCount) {
        return null;
      }
      double[] gaps = new double[constraints.size()];
      boolean close = true;
      for (int j = 0; j < gaps.length; j++) {
        double margin = MARGIN * all.terms(constraints.get(j), values);
        gaps[j] = margin - all.slacks()[constraints.get(j)];
        close &= Math.abs(gaps[j]) <= margin / 2;
      }
      if (close) {
        return values;
      }
      addToTied(values, solve(all, gaps, false));
    }
    return constraints.isEmpty() ? values : null;
  }

  /** The point that has these free values, or null if the objective has no value there. */
  public @Nullable Point at(double[] near) {
    double[] values = restore(near);
    if (values == null) {
      return null;
    }
    double[] gradient = new double[values.length];
    double height = objective.at(values, gradient);
    double[] multipliers = new double[constraints.size()];
    if (!constraints.isEmpty()) {
      Constraints all = objective.constraints(values);
      Arrays.setAll(multipliers, j -> -gradient[tied.get(j)]);
      multipliers = solve(all, multipliers, true);
      for (int j = 0; j < multipliers.length; j++) {
        Coordinates.add(gradient, multipliers[j], all.gradients()[constraints.get(j)]);
      }
    }
    // The root of a pinned parameter has an infinite slope, which does no harm.
    double slopes = 0;
    for (int k : free) {
      slopes += gradient[k];
    }
    return Double.isFinite(height + slopes)
        ? new Point(values, height, gradient, multipliers)
        : null;
  }

  /** How all the parameters move along the face, given how the free ones do. */
  public double[] tangent(double[] values, double[] ofFree) {
    double[] direction = new double[values.length];
    for (int a = 0; a < free.length; a++) {
      direction[free[a]] = ofFree[a];
    }
    if (!constraints.isEmpty()) {
      Constraints all = objective.constraints(values);
      double[] gaps = new double[constraints.size()];
      Arrays.setAll(gaps, j -> -Coordinates.dot(all.gradients()[constraints.get(j)], direction));
      addToTied(direction, solve(all, gaps, false));
    }
    return direction;
  }

  private void addToTied(double[] values, double[] changes) {
    for (int j = 0; j < changes.length; j++) {
      values[tied.get(j)] += changes[j];
    }
  }

  /** Solves with the slopes of the touched constraints by the tied parameters. */
  private double[] solve(Constraints all, double[] right, boolean transposed) {
    int size = right.length;
    var slopes = new DMatrixRMaj(size, size);
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        slopes.set(
            transposed ? j : i,
            transposed ? i : j,
            all.gradients()[constraints.get(i)][tied.get(j)]);
      }
    }
    var solution = new DMatrixRMaj(size, 1);
    return CommonOps_DDRM.solve(slopes, new DMatrixRMaj(right), solution)
        ? solution.data
        : Coordinates.unknown(size);
  }
}
