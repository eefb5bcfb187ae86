package dev.mkv.numeric.small;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Ball;
import java.util.Arrays;

/**
 * A number at each step from 0, or one number for all steps, with an absolute error bound for each.
 *
 * <p>A condition is exactly 0 or 1. A number that has no value, or that cannot be bounded, has a
 * bound that is not finite, and so has all that is computed from it. A result that is exactly 0
 * keeps the bound 0, so that it can be told from a small weight.
 */
public final class StepValues {
  public static final StepValues ZERO = constant(0, 0);
  public static final StepValues ONE = constant(1, 0);

  /** Covers the rounding in the few operations that compute a bound. */
  private static final double OUTWARD = 1 + 32 * ROUNDOFF;

  /** Covers underflow in a result or in its bound. */
  private static final double UNDERFLOW = Double.MIN_NORMAL;

  /** The rounding error of a product above this is itself a double. */
  private static final double SAFE_PRODUCT = 1e-270;

  /** For d up to this, exp(d) - 1 is at most d (1 + d). */
  private static final double SMALL = 1e-3;

  /** What a number is computed by, from up to three operands. */
  public enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    POWER,
    EXP,
    ONE_MINUS_EXP,
    LOG,
    MIN,
    MAX,
    LESS,
    AT_MOST,
    /** The second operand if the first holds, and else the third. The other may have no value. */
    IF,
    /** The second operand, provided that the first has a value. */
    AFTER,
    /** The first operand, provided that it surely lies between the other two, which are exact. */
    BETWEEN,
    /** The operand, provided that it is exact and small enough for an int. */
    WHOLE
  }

  /** All ones if it changes with the step, and else 0. */
  private final int mask;

  private double[] values = new double[1];
  private double[] errors = new double[1];

  public StepValues(boolean changes) {
    mask = changes ? -1 : 0;
  }

  public static StepValues constant(double value, double error) {
    var constant = new StepValues(false);
    constant.set(0, value, error);
    return constant;
  }

  public boolean changes() {
    return mask != 0;
  }

  public double value(int step) {
    return values[step & mask];
  }

  public double error(int step) {
    return errors[step & mask];
  }

  public boolean isKnown(int step) {
    return error(step) < Double.POSITIVE_INFINITY;
  }

  /** Makes room for this many steps, and keeps the numbers that it has. */
  public void reserve(int steps) {
    if (changes() && steps > values.length) {
      values = Arrays.copyOf(values, steps);
      errors = Arrays.copyOf(errors, steps);
    }
  }

  /** Copies the first steps to evenly spaced places of two arrays. */
  void copyTo(double[] numbers, double[] bounds, int first, int stride, int steps) {
    for (int step = 0, at = first; step < steps; step++, at += stride) {
      numbers[at] = values[step & mask];
      bounds[at] = errors[step & mask];
    }
  }

  public void set(int step, double value, double error) {
    values[step] = value;
    errors[step] = Math.abs(value) < Double.POSITIVE_INFINITY ? error : Double.NaN;
  }

  public void setUnknown(int step) {
    set(step, Double.NaN, Double.NaN);
  }

  /** Computes the steps from {@code from} up to {@code to}. Spare operands are ignored. */
  public void compute(
      Operation operation, StepValues a, StepValues b, StepValues c, int from, int to) {
    for (int step = from; step < to; step++) {
      double x = a.value(step);
      double dx = a.error(step);
      double y = b.value(step);
      double dy = b.error(step);
      switch (operation) {
        case ADD -> add(step, x, dx, y, dy);
        case SUBTRACT -> add(step, x, dx, -y, dy);
        case MULTIPLY -> multiply(step, x, dx, y, dy);
        case DIVIDE -> divide(step, x, dx, y, dy);
        case POWER -> power(step, x, dx, y, dy);
        case EXP -> exp(step, x, dx);
        case ONE_MINUS_EXP -> oneMinusExp(step, x, dx);
        case LOG -> log(step, x, dx);
        case MIN -> extreme(step, x < y, x, dx, y, dy);
        case MAX -> extreme(step, x > y, x, dx, y, dy);
        case LESS -> compare(step, x < y, x - y, dx + dy);
        case AT_MOST -> compare(step, x <= y, x - y, dx + dy);
        case IF -> copyIf(step, dx == 0, x != 0 ? b : c);
        case AFTER -> copyIf(step, a.isKnown(step), b);
        case BETWEEN -> copyIf(step, Math.min(x - y, c.value(step) - x) >= 2 * dx, a);
        case WHOLE -> copyIf(step, dx == 0 && Math.abs(x) < 0x1p53, a);
      }
    }
  }

  private void copyIf(int step, boolean sure, StepValues source) {
    set(step, source.value(step), sure ? source.error(step) : Double.NaN);
  }

  private void add(int step, double x, double dx, double y, double dy) {
    double sum = x + y;
    set(step, sum, (dx + dy + Math.abs(Ball.sumError(x, y, sum))) * OUTWARD);
  }

  private void multiply(int step, double x, double dx, double y, double dy) {
    double product = x * y;
    double spread = Math.abs(x) * dy + (Math.abs(y) + dy) * dx;
    if ((x == 0 && dx == 0) || (y == 0 && dy == 0)) {
      set(step, 0, spread);
    } else if (dx + dy == 0 && Math.abs(product) > SAFE_PRODUCT) {
      set(step, product, Math.abs(Math.fma(x, y, -product)));
    } else {
      set(step, product, (spread + Math.abs(product) * ROUNDOFF) * OUTWARD + UNDERFLOW);
    }
  }

  private void divide(int step, double x, double dx, double y, double dy) {
    double quotient = x / y;
    if (!(Math.abs(y) > 2 * dy)) {
      setUnknown(step);
    } else if (dx == 0
        && (x == 0 || (dy == 0 && Math.abs(x) > SAFE_PRODUCT && Math.fma(quotient, y, -x) == 0))) {
      set(step, quotient, 0);
    } else {
      double spread = (dx + Math.abs(quotient) * dy + UNDERFLOW) / (Math.abs(y) - dy);
      set(step, quotient, (spread + Math.abs(quotient) * ROUNDOFF) * OUTWARD + UNDERFLOW);
    }
  }

  /** The doubt in y log |x| gives the relative error, and x's binary exponent bounds log |x|. */
  private void power(int step, double x, double dx, double y, double dy) {
    double size = Math.abs(x);
    if (x == 0 && dx == 0 && y > 2 * dy) {
      set(step, 0, 0);
    } else if (size > 2 * dx + SAFE_PRODUCT && (x > 0 || dy == 0)) {
      double doubt =
          (Math.abs(y) + dy) * (dx / (size - dx)) + (Math.abs(Math.getExponent(x)) + 1) * dy;
      setExponential(step, StrictMath.pow(x, y), doubt);
    } else {
      setUnknown(step);
    }
  }

  private void exp(int step, double x, double dx) {
    if (x == 0 && dx == 0) {
      set(step, 1, 0);
    } else {
      setExponential(step, StrictMath.exp(x), dx);
    }
  }

  /** Takes a result that is within one ulp, and whose logarithm has some further doubt. */
  private void setExponential(int step, double result, double doubt) {
    double relative = doubt <= SMALL ? 2 * ROUNDOFF + doubt * (1 + doubt) : Double.NaN;
    set(step, result, Math.abs(result) * relative * OUTWARD + UNDERFLOW);
  }

  private void oneMinusExp(int step, double x, double dx) {
    if (x != 0 && Math.abs(x) + dx < SMALL) {
      double result = -StrictMath.expm1(x);
      double spread = dx * (1 + 2 * SMALL);
      set(step, result, (spread + 2 * ROUNDOFF * Math.abs(result)) * OUTWARD + UNDERFLOW);
    } else {
      exp(step, x, dx);
      add(step, 1, 0, -values[step], errors[step]);
    }
  }

  private void log(int step, double x, double dx) {
    if (x > 2 * dx) {
      double result = StrictMath.log(x);
      double spread = dx == 0 ? 0 : dx / (x - dx) + UNDERFLOW;
      set(step, result, (spread + 2 * ROUNDOFF * Math.abs(result)) * OUTWARD);
    } else {
      setUnknown(step);
    }
  }

  private void extreme(int step, boolean first, double x, double dx, double y, double dy) {
    boolean apart = Math.abs(x - y) > 2 * (dx + dy);
    set(step, first ? x : y, apart ? (first ? dx : dy) : Math.max(dx, dy));
  }

  private void compare(int step, boolean holds, double gap, double doubt) {
    set(step, holds ? 1 : 0, doubt == 0 || Math.abs(gap) > 2 * doubt ? 0 : Double.NaN);
  }
}
