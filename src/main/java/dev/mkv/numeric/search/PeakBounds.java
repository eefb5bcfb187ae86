package dev.mkv.numeric.search;

import dev.mkv.numeric.real.Ranking;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Bounds the place of a peak. Each coordinate is moved out both ways until the function's own
 * bounds show it to be lower than at the centre, even after the other coordinates have climbed
 * again. That second climb is what keeps a long slanting ridge from passing for a sharp peak.
 */
final class PeakBounds {
  /** The first move, as a share of a coordinate's size. */
  private static final double FIRST_MOVE = 2e-9;

  /**
   * A peak whose bound reaches an end, and is this small a share of its size, is put at that end.
   */
  private static final double AT_END = 1e-6;

  private static final int MAX_CLIMBS = 6;

  private final SampledFunction landscape;
  private final double[] centre;

  PeakBounds(SampledFunction landscape, double[] centre) {
    this.landscape = landscape;
    this.centre = centre;
  }

  List<Real> coordinates() {
    return IntStream.range(0, centre.length).mapToObj(this::coordinate).toList();
  }

  private Real coordinate(int k) {
    SearchRange range = landscape.box.get(k);
    double low = reach(k, -1);
    double high = reach(k, 1);
    boolean onEnd = centre[k] == range.at(0) || centre[k] == range.at(1);
    if (onEnd && high - low <= AT_END * Math.max(range.scale(centre[k]), range.width())) {
      return range.point(centre[k]);
    }
    double middle = low / 2 + high / 2;
    return Real.within(middle, Math.nextUp(Math.max(high - middle, middle - low)));
  }

  /** The nearest value of a coordinate, on one side, at which all is lower; or the range's end. */
  private double reach(int k, int side) {
    SearchRange range = landscape.box.get(k);
    double end = range.at(side < 0 ? 0 : 1);
    double[] x = centre.clone();
    for (double move = FIRST_MOVE * range.scale(centre[k]); x[k] != end; move *= 2) {
      x[k] = range.clamp(centre[k] + side * move);
      if (isLower(x, 0) && staysLower(x, k, move / range.width())) {
        break;
      }
    }
    return x[k];
  }

  private boolean isLower(double[] x, double margin) {
    return Ranking.compare(landscape.value(x).plus(Rational.of(margin)), landscape.value(centre))
        < 0;
  }

  /**
   * Climbs in place with one coordinate held, ever more finely, and says whether the point stays
   * below the centre by more than a finer climb could gain.
   */
  private boolean staysLower(double[] x, int held, double share) {
    if (x.length == 1 || landscape.value(x).isInfinite()) {
      return true;
    }
    double[] steps = new double[x.length];
    Arrays.setAll(
        steps, k -> k == held ? 0 : Math.min(0.25, 4 * share) * landscape.box.get(k).width());
    for (int climb = 0; climb < MAX_CLIMBS; climb++) {
      System.arraycopy(landscape.polished(x.clone(), steps, 1.0 / 256), 0, x, 0, x.length);
      if (!isLower(x, 0)) {
        return false;
      }
      Arrays.setAll(steps, k -> k == held ? 0 : Math.max(steps[k] / 64, 4 * Math.ulp(x[k])));
      if (isLower(x, 2 * landscape.variation(x, steps))) {
        return true;
      }
    }
    return false;
  }
}
