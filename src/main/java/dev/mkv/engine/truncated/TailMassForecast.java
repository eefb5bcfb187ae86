package dev.mkv.engine.truncated;

import dev.mkv.model.infinite.Truncation;
import dev.mkv.numeric.infinite.LineSegment;

/**
 * Forecasts the stationary mass beyond the widest segment of a chain whose far weights are
 * constant. That mass falls geometrically with the level, at a rate that the first segments already
 * show. No answer rests on it.
 */
final class TailMassForecast {
  /** The rates of two segments must agree to within this share, and twice it is allowed for. */
  private static final double AGREEMENT = 0.05;

  /** A segment over which the mass falls by less may be too short for slow phases to show. */
  private static final double LEAST_FALL = 0.1;

  private double lastRate = Double.NaN;

  /**
   * Takes the next segment, which has one edge. It gives 0 if there is no ground for a forecast.
   */
  double beyondWidest(Truncation part) {
    LineSegment segment = part.segment();
    long band = segment.margin() / 4;
    double inner = segment.massPastCore(band, 2 * band);
    double outer = segment.massPastCore(2 * band, 3 * band);
    double rate = Math.log(inner / outer) / (double) band;
    boolean steady =
        rate * (double) segment.margin() > LEAST_FALL
            && Math.abs(rate - lastRate) < AGREEMENT * rate;
    lastRate = rate;
    return steady
        ? outer * Math.exp(-(1 + 2 * AGREEMENT) * rate * (double) (part.widestMargin() - 2 * band))
        : 0;
  }
}
