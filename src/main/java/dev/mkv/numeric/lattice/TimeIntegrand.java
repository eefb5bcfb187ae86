package dev.mkv.numeric.lattice;

import dev.mkv.numeric.real.Real;
import java.util.List;

/**
 * A function of time to be integrated. With p(y) for the chance that the walk is at y at time t, it
 * is t^power times p(point) if there are no offsets. Otherwise it is t^power times the sum of
 * coefficient × (p(point + offset) − p(point)).
 *
 * @param power 0 or 1
 */
record TimeIntegrand(
    LatticePoint point, List<LatticePoint> offsets, List<Real> coefficients, int power) {
  static TimeIntegrand chanceAt(LatticePoint point) {
    return new TimeIntegrand(point, List.of(), List.of(), 0);
  }

  /** The factor that the offsets give to the Fourier transform, at the argument α + iθ. */
  Complex factor(double[] alpha, double[] theta) {
    Complex sum = offsets.isEmpty() ? Complex.ONE : new Complex(0, 0);
    for (int k = 0; k < offsets.size(); k++) {
      LatticePoint offset = offsets.get(k);
      Complex change = new Complex(-offset.dot(alpha), -offset.dot(theta)).expm1();
      sum = sum.plus(change.times(coefficients.get(k).value()));
    }
    return sum;
  }

  /** A bound on the error of {@link #factor}. */
  double factorError(Tilt tilt, double[] theta) {
    double sum = 0;
    for (int k = 0; k < offsets.size(); k++) {
      LatticePoint offset = offsets.get(k);
      Real coefficient = coefficients.get(k);
      sum +=
          (coefficient.bound() + tilt.error * Math.abs(coefficient.value()))
              * (offset.absoluteDot(tilt.alpha) + offset.absoluteDot(theta))
              * Math.exp(Math.max(0, -offset.dot(tilt.alpha)));
    }
    return 2 * sum;
  }

  /**
   * The logarithm of a bound on the integral of its size between two times, if each chance of the
   * tilted walk is taken as 1 (Chernoff). The later time may be infinite.
   */
  double logBound(Tilt tilt, double from, double to) {
    double growth = tilt.growth + 2 * tilt.growthError;
    if (Double.isInfinite(to) && !(growth < 0)) {
      return Double.POSITIVE_INFINITY;
    }
    double size = offsets.isEmpty() ? 1 : 0;
    for (int k = 0; k < offsets.size(); k++) {
      size += coefficients.get(k).abs().upper() * (1 + Math.exp(-offsets.get(k).dot(tilt.alpha)));
    }
    double length = Math.min(to - from, 1 / Math.abs(growth));
    double latest = Double.isInfinite(to) ? from + length : to;
    double log =
        growth * (growth < 0 ? from : to)
            - point.dot(tilt.alpha)
            + tilt.error * point.absoluteDot(tilt.alpha)
            + Math.log(size * length * Math.pow(latest, power));
    return Double.isNaN(log) ? Double.POSITIVE_INFINITY : log;
  }
}
