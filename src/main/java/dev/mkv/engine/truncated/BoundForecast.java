package dev.mkv.engine.truncated;

import dev.mkv.model.infinite.Truncation;
import java.util.ArrayList;
import java.util.List;

/**
 * Follows a bound as it falls from one truncation to the next, so that a hopeless question is
 * refused before the largest part is listed. No answer rests on it.
 */
final class BoundForecast {
  /** The fall of the error is extrapolated only from a part with at least this many states. */
  private static final int FORECAST_STATES = 30_000;

  /** About the most states that a part can have. */
  static final double MAX_STATES = 4.2e6;

  /** A bound that grows as a higher power of the size than this has yet to reach its peak. */
  private static final double FLAT = 0.01;

  /**
   * A bound that still grows as one power, to within this, on a part of so many states has no
   * geometric factor that could bring it down in time.
   */
  private static final double STEADY = 0.05;

  private static final int STEADY_STATES = 100_000;

  /** The number of states of a part, and the bound on what it leaves out. */
  private record Round(double states, double cutOff) {}

  private final List<Round> rounds = new ArrayList<>();

  void add(Truncation part, double cutOff) {
    rounds.add(new Round(part.chain().size(), cutOff));
  }

  /**
   * Forecasts the bound of the largest part, by fitting c n^-p exp(-λ n) to the last three rounds.
   * That fits a geometric tail and a heavy one, and is too hopeful of any that lies between. It is
   * 0 where there is no ground for a forecast.
   */
  double lastBound() {
    int count = rounds.size();
    if (count < 3 || rounds.get(count - 1).states < FORECAST_STATES) {
      return 0;
    }
    Round first = rounds.get(count - 3);
    Round second = rounds.get(count - 2);
    Round third = rounds.get(count - 1);
    double early = Math.log(second.states / first.states);
    double late = Math.log(third.states / second.states);
    double earlyFall = Math.log(first.cutOff / second.cutOff) / early;
    double lateFall = Math.log(second.cutOff / third.cutOff) / late;
    if (third.states > STEADY_STATES && lateFall < 0 && Math.abs(lateFall - earlyFall) < STEADY) {
      return third.cutOff;
    }
    double earlyMiddle = (second.states - first.states) / early;
    double lateMiddle = (third.states - second.states) / late;
    double rate = Math.max(0, (lateFall - earlyFall) / (lateMiddle - earlyMiddle));
    double power = Math.max(0, lateFall - rate * lateMiddle);
    double bound =
        third.cutOff
            * Math.pow(third.states / MAX_STATES, power)
            * Math.exp(-rate * (MAX_STATES - third.states));
    return lateFall > -FLAT && earlyFall > -FLAT && Double.isFinite(bound) ? bound : 0;
  }
}
