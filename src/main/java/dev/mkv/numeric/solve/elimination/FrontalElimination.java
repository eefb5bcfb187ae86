package dev.mkv.numeric.solve.elimination;

import static dev.mkv.numeric.solve.elimination.PlainFront.HALF;

import dev.mkv.base.Monitor;
import dev.mkv.numeric.solve.elimination.Multifrontal.Result;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Elimination by fronts. It works in doubles, and turns to wide numbers only when it cannot prove
 * that underflow left a solution unharmed.
 */
final class FrontalElimination implements Elimination {
  /** Where a solution starts out in a sweep of doubles, with room to grow and more to shrink. */
  private static final int SWEEP_MAGNITUDE = 250;

  private static final double NO_FLOOR = Double.NEGATIVE_INFINITY;

  /**
   * Each of up to 2^62 entries loses under 2^-1022 in the triangles' units. The rest is room for
   * the constants in the proof.
   */
  private static final int LOSS_MAGNITUDE = -1022 + 62 + 8;

  /** An error this many bits below a number is less than one rounding. */
  private static final int PRECISION = 54;

  private final FrontSchedule schedule;
  private final Equations equations;
  private final boolean keepUpper;
  private final Monitor monitor;
  private final int size;
  private Result factors;

  /** Lost weights change a scaled solution by at most 2^slip times its largest entry. */
  private final double slip;

  /** Only {@link #masses} works unless {@code keepUpper}. */
  FrontalElimination(
      FrontSchedule schedule, Equations equations, boolean keepUpper, Monitor monitor) {
    this.schedule = schedule;
    this.equations = equations;
    this.keepUpper = keepUpper;
    this.monitor = monitor;
    size = equations.size();
    int[] scale = scale(equations);
    Result plain =
        scale == null
            ? null
            : new Multifrontal(schedule, equations, scale, keepUpper, monitor).run();
    slip = plain != null && plain.lossy() ? slip(plain.lower()) : Double.NEGATIVE_INFINITY;
    factors = plain != null && slip < -PRECISION ? plain : factorWide();
  }

  /** The scale of each row, or null if one is so large that scaling it down could lose weights. */
  private static int @Nullable [] scale(Equations equations) {
    var scale = new int[equations.size()];
    for (int state = 0; state < scale.length; state++) {
      scale[state] = HALF - 1 - (Math.getExponent(equations.leaving(state)) >> 1);
      if (scale[state] < 0) {
        return null;
      }
    }
    return scale;
  }

  private Result factorWide() {
    return Objects.requireNonNull(
        new Multifrontal(schedule, equations, null, keepUpper, monitor).run());
  }

  /**
   * A column sum of the inverse bounds its entries. A forward sweep only moves mass about, so it
   * turns a vector of ones into one with no entry above the number of states.
   */
  private double slip(TriangularFactor lower) {
    WideArray sums = WideArray.zeros(size + 1);
    for (int state = 0; state < size; state++) {
      sums.set(state, size, 0);
    }
    lower.sweep(sums, monitor).backward();
    return sums.magnitude(sums.largest(size)) + LOSS_MAGNITUDE;
  }

  @Override
  public synchronized void solve(WideArray b, boolean left, boolean strict) {
    WideArray given = factors.lossy() ? new WideArray(b.cells().clone()) : b;
    if (!left) {
      rescale(b);
    }
    substitute(b, left ? factors.upper() : factors.lower(), left);
    double loss = loss(b);
    if (left) {
      rescale(b);
    }
    if (factors.lossy()
        && !harmless(
            b,
            loss,
            left,
            strict ? NO_FLOOR : FLOOR,
            SolutionSupport.of(equations, given, b, left))) {
      factors = factorWide();
      System.arraycopy(given.cells(), 0, b.cells(), 0, b.cells().length);
      solve(b, left, strict);
    }
  }

  @Override
  public synchronized WideArray diagonal() {
    if (factors.lossy()) {
      factors = factorWide();
    }
    return SelectedInverse.diagonal(schedule, factors, this::rowScale, monitor);
  }

  @Override
  public synchronized WideArray masses(boolean strict) {
    WideArray masses = WideArray.zeros(size + 1);
    masses.set(size, 1, -rowScale(equations.pin()));
    substitute(masses, null, true);
    masses.set(equations.pin(), masses, size);
    double loss = loss(masses);
    rescale(masses);
    if (factors.lossy()) {
      var everywhere = new BitSet();
      everywhere.set(0, size);
      double floor = strict ? NO_FLOOR : FLOOR + masses.magnitude(masses.largest(size));
      if (!harmless(masses, loss, true, floor, everywhere)) {
        factors = factorWide();
        return masses(strict);
      }
    }
    return masses;
  }

  /** The exponent of what a row of A is multiplied by in the triangles. */
  private int rowScale(int state) {
    int[] scale = factors.scale();
    return scale == null ? 0 : 2 * scale[state] - HALF;
  }

  private void rescale(WideArray x) {
    for (int state = 0; state < size; state++) {
      x.shift(state, rowScale(state));
    }
  }

  /** Sweeps forward through a triangle, if one is given, and then backward through the other. */
  private void substitute(WideArray x, @Nullable TriangularFactor first, boolean left) {
    TriangularFactor second = left ? factors.lower() : factors.upper();
    if (factors.scale() != null && !factors.lossy() && substitutePlainly(x, first, second)) {
      return;
    }
    if (first != null) {
      first.sweep(x, monitor).forward();
      x.set(size, 0, 0);
    }
    second.sweep(x, monitor).backward();
  }

  /** Tries the same in doubles. Leaves x as it was and returns false if they are too narrow. */
  private boolean substitutePlainly(
      WideArray x, @Nullable TriangularFactor first, TriangularFactor second) {
    double shift = SWEEP_MAGNITUDE + (first == null ? 0 : HALF) - x.exponent(x.largest(size + 1));
    double[] plain = x.toDoubles(size + 1, shift);
    if (x.anyBelow(Double.MIN_NORMAL, plain)) {
      return false;
    }
    if (first != null && !first.sweepPlainly(plain, true, monitor)) {
      return false;
    }
    plain[size] = first == null ? plain[size] : 0;
    if (!second.sweepPlainly(plain, false, monitor)) {
      return false;
    }
    x.setAll(plain, -shift);
    return true;
  }

  /** The magnitude of the error that lost weights can cause in a scaled solution. */
  private double loss(WideArray x) {
    return factors.lossy() ? slip + x.magnitude(x.largest(size)) : Double.NEGATIVE_INFINITY;
  }

  /**
   * Whether the loss is everywhere below a rounding or below the allowed absolute error. Where it
   * has wiped out an entry, this puts a number smaller than the loss, so that a zero stays a sure
   * one.
   */
  private boolean harmless(WideArray x, double loss, boolean left, double floor, BitSet support) {
    for (int state = support.nextSetBit(0); state >= 0; state = support.nextSetBit(state + 1)) {
      double error = loss + (left ? rowScale(state) : 0);
      if (error > Math.max(floor, x.magnitude(state) - PRECISION)) {
        return false;
      }
      if (x.isZero(state)) {
        x.set(state, 1, error - PRECISION);
      }
    }
    return true;
  }

  /**
   * A step changes each row of its front by a quotient and a multiply-add, either way, and by the
   * rounding of the pivot, which is common to the row. Adding a row to its parent rounds once more.
   */
  @Override
  public double factorRoundings() {
    return 5 * (schedule.totalEntries() - size) + 2 * schedule.totalBorders();
  }

  /** A step forward is a sum, a quotient and a multiply-add, and a step back is a whole run. */
  @Override
  public double sweepRoundings() {
    return schedule.totalEntries() + 6.0 * size;
  }
}
