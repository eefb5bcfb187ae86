package dev.mkv.numeric.lattice;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;

/**
 * The integral of a {@link TimeBlock} for a walk along the axes, in any dimension. In continuous
 * time its coordinates are independent, so the chance of a point is a product of chances on lines.
 * Each of those is a sum of exponentials of time, and is expanded in a Taylor series in u, which
 * goes from −1 to 1 over the block. The product of the series is integrated term by term.
 */
final class AxisProduct {
  private static final int MAX_DEGREE = 400;

  /** The bits that the series keep. */
  private static final int BITS = 56;

  private final TimeBlock block;
  private final long[] sizes;
  private final WorkLimit work;
  private final double half;

  /** A sum of terms c exp(r u), of which the real part is meant. */
  private static final class Factor {
    final List<Complex> coefficients = new ArrayList<>();
    final List<Complex> rates = new ArrayList<>();

    /** The sums of the sizes of the terms of its Taylor series, at u = 1 and at u = 2. */
    double size;

    double doubledSize;

    /** How far it can be from the true factor, for u from −1 to 1. */
    double error;

    void add(double share, Complex exponent, Complex rate, double inExponent) {
      coefficients.add(exponent.exp().times(share));
      rates.add(rate);
      double own = share * Math.exp(exponent.re() + rate.abs());
      size += own;
      doubledSize += share * Math.exp(exponent.re() + 2 * rate.abs());
      error += own * TimeBlock.relativeError(inExponent);
    }

    double[] series(int degree) {
      double[] series = new double[degree + 1];
      for (int k = 0; k < rates.size(); k++) {
        Complex term = coefficients.get(k);
        for (int n = 0; n <= degree; n++) {
          series[n] += term.re();
          term = term.times(rates.get(k)).times(1.0 / (n + 1));
        }
      }
      return series;
    }
  }

  AxisProduct(TimeBlock block, long[] sizes, WorkLimit work) {
    this.block = block;
    this.sizes = sizes;
    this.work = work;
    half = (block.to - block.from) / 2;
  }

  Real integral() {
    TimeIntegrand integrand = block.integrand;
    Real own = integralAt(integrand.point());
    Real sum = integrand.offsets().isEmpty() ? own : Rational.ZERO;
    for (int k = 0; k < integrand.offsets().size(); k++) {
      Real there = integralAt(integrand.point().plus(integrand.offsets().get(k)));
      sum = sum.plus(there.minus(own).times(integrand.coefficients().get(k)));
    }
    return sum;
  }

  private Real integralAt(LatticePoint point) {
    List<Factor> factors = new ArrayList<>(List.of(exponential(point)));
    for (int axis = 0; axis < sizes.length; axis++) {
      factors.add(coordinate(axis, (double) point.get(axis)));
    }
    double size = 1;
    double doubling = 1;
    double relative = 0;
    for (Factor factor : factors) {
      double most = factor.size + factor.error + Double.MIN_NORMAL;
      size *= most;
      doubling *= Math.max(1, factor.doubledSize / most);
      relative += factor.error / most;
    }
    // The terms beyond a degree n sum to at most 2^−n times the size at u = 2.
    int degree = Math.min(MAX_DEGREE, BITS + Math.getExponent(doubling));
    relative += Math.scalb(doubling, -degree);
    double[] product = {1};
    for (Factor factor : factors) {
      work.add((long) degree * (degree / 16 + factor.rates.size()));
      product = multiply(product, factor.series(degree));
      relative += (8.0 * degree + factor.rates.size()) * Real.ROUNDOFF;
    }
    boolean timed = block.integrand.power() > 0;
    double sum = 0;
    for (int n = degree; n >= 0; n--) {
      double even = timed ? block.middle() : 1;
      double odd = timed ? half : 0;
      sum += product[n] * (n % 2 == 0 ? even / (n + 1) : odd / (n + 2));
    }
    return TimeBlock.enclosing(2 * half * sum, 2 * half * (timed ? block.to : 1) * size * relative);
  }

  /** The factor exp(t Λ − α·x) that undoes the tilt. */
  private Factor exponential(LatticePoint point) {
    Tilt tilt = block.tilt;
    var factor = new Factor();
    factor.add(
        1,
        new Complex(tilt.exponent(point, block.middle()), 0),
        new Complex(half * tilt.growth, 0),
        block.to * (tilt.growthError + tilt.error * Math.abs(tilt.growth))
            + tilt.error * (1 + point.absoluteDot(tilt.alpha)));
    return factor;
  }

  /** The tilted walk's chance that one coordinate has a value. */
  private Factor coordinate(int axis, double value) {
    Tilt tilt = block.tilt.along(axis);
    double middle = block.middle();
    var factor = new Factor();
    double omitted =
        new FourierGrid(tilt, new long[] {sizes[axis]}, block.from, work)
            .visit(
                Math.scalb(1.0 / (double) sizes[axis], -BITS),
                (theta, share, z, zError) ->
                    factor.add(
                        share,
                        new Complex(middle * z.re(), middle * z.im() - value * theta[0]),
                        z.times(half),
                        block.to * (zError + tilt.error * z.abs())
                            + tilt.error * (1 + Math.abs(value * theta[0]))));
    factor.error += omitted;
    return factor;
  }

  /** The product of two series, to the degree of the second. */
  private static double[] multiply(double[] first, double[] second) {
    double[] product = new double[second.length];
    for (int a = 0; a < first.length; a++) {
      for (int b = 0; a + b < product.length; b++) {
        product[a + b] += first[a] * second[b];
      }
    }
    return product;
  }
}
