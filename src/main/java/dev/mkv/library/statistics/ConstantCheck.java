package dev.mkv.library.statistics;

import dev.mkv.fit.likelihood.SamplingDistribution;
import dev.mkv.fit.model.Fit;
import dev.mkv.numeric.real.Real;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Tells a constant from a {@link Statistic} that is only flat at the estimates, as a whole number
 * of steps is. A constant stays the same when all estimates move by several standard errors.
 */
final class ConstantCheck {
  private static final int DIRECTIONS = 12;
  private static final double STANDARD_ERRORS = 2;

  /** A move that leaves the family is halved, at most so many times. */
  private static final int MAX_HALVINGS = 8;

  private ConstantCheck() {}

  static boolean holds(Statistic statistic) {
    for (int direction = 0; direction < DIRECTIONS; direction++) {
      if (!isUnchanged(statistic, direction, STANDARD_ERRORS)
          || !isUnchanged(statistic, direction, -STANDARD_ERRORS)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isUnchanged(Statistic statistic, int direction, double distance) {
    for (int halvings = 0; halvings <= MAX_HALVINGS; halvings++) {
      double errors = Math.scalb(distance, -halvings);
      Real value =
          statistic.attempt(
              (fit, made) -> {
                int seed = statistic.fits().indexOf(fit) * DIRECTIONS + direction;
                return fit.at(made.workspace(), made.env(), moved(fit, seed, errors));
              });
      if (value != null) {
        return value.minus(statistic.estimate()).abs().lower() <= 0;
      }
    }
    return false;
  }

  /** Each estimate moves by a normal draw times so many of its standard errors. */
  private static List<Real> moved(Fit fit, int seed, double errors) {
    var random = new SplittableRandom(seed);
    SamplingDistribution sampling = fit.sampling();
    List<Real> moved = new ArrayList<>(sampling.estimates());
    for (int k = 0; k < moved.size(); k++) {
      if (sampling.varies(k)) {
        moved.set(k, sampling.moved(k, random.nextGaussian() * errors));
      }
    }
    return moved;
  }
}
