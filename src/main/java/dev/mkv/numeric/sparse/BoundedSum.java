package dev.mkv.numeric.sparse;

import static dev.mkv.numeric.real.Real.ROUNDOFF;

import dev.mkv.numeric.real.Ball;
import dev.mkv.numeric.real.Real;

/**
 * A compensated sum of uncertain terms, with a running bound on its error.
 *
 * <p>A sum of exact zeros is exactly zero. After an overflow the value is not finite.
 */
public final class BoundedSum {
  /** Above this size, underflow in a bound is less than the bound's outward rounding. */
  private static final double TINY = 1e-280;

  private double high;
  private double low;
  private double doubt;
  private long terms;

  public void clear() {
    high = 0;
    low = 0;
    doubt = 0;
    terms = 0;
  }

  /** Adds a number within {@code bound} of {@code term}. */
  public void add(double term, double bound) {
    double sum = high + term;
    low += Ball.sumError(high, term, sum);
    high = sum;
    doubt += bound + ROUNDOFF * Math.abs(low);
    terms++;
  }

  /** Adds the product of two numbers, each given with its bound. */
  public void addProduct(double a, double aBound, double b, double bBound) {
    if ((a != 0 || aBound != 0) && (b != 0 || bBound != 0)) {
      double size = Math.abs(a * b);
      double spread = Math.abs(a) * bBound + (Math.abs(b) + bBound) * aBound;
      // A product with an exact 1 or -1 is not rounded.
      boolean copied = (Math.abs(a) == 1 && aBound == 0) || (Math.abs(b) == 1 && bBound == 0);
      add(a * b, copied ? spread : spread + ROUNDOFF * size + underflow(size));
    }
  }

  /** Divides by a positive sum. The bound becomes infinite if that could be zero. */
  public void divide(BoundedSum divisor) {
    if (value() == 0 && doubt == 0) {
      return;
    }
    double quotient = value() / divisor.value();
    double size = Math.abs(quotient);
    double least = Math.max(0, divisor.value() - divisor.bound());
    double spread = bound() / least + size * (divisor.bound() / least);
    clear();
    add(quotient, spread + ROUNDOFF * size + underflow(size));
  }

  public double value() {
    return high + low;
  }

  public double bound() {
    double last = Math.abs(Ball.sumError(high, low, high + low));
    return (doubt + last) * (1 + 2 * ROUNDOFF * (terms + 8));
  }

  public Real real() {
    return Bounds.real(value(), bound());
  }

  private static double underflow(double size) {
    return size < TINY ? 4 * Double.MIN_VALUE : 0;
  }
}
