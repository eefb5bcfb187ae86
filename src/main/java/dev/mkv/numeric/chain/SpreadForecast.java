package dev.mkv.numeric.chain;

/**
 * A forecast of what it takes to follow a chain's mass up to a horizon, if the states, the work of
 * a tick and the clock each go on growing as the same power of the number of ticks.
 *
 * @param work the multiplications, which are infinite if the ticks never reach the horizon
 */
public record SpreadForecast(double work, double states, double moves) {
  /** The factor by which the ticks grow in each step of the forecast. */
  private static final double STRIDE = 1.25;

  /** Extrapolates from two stages of one search. */
  public static SpreadForecast of(
      LikelyStates.Progress before, LikelyStates.Progress now, double time) {
    double power = Math.log(STRIDE) / Math.log(Math.max(STRIDE, now.ticks() / before.ticks()));
    double faster = growth(before.clock(), now.clock(), power);
    double wider = growth(before.tickWork(), now.tickWork(), power);
    double larger = growth(before.states(), now.states(), power);
    double ticks = now.ticks();
    double clock = now.clock();
    double tickWork = now.tickWork();
    double work = ticks * tickWork / 2;
    double size = 1;
    for (double left = time - now.elapsed(); left > 0 && Double.isFinite(work); ticks *= STRIDE) {
      double more = Math.min((STRIDE - 1) * ticks, left * clock);
      left = more == left * clock ? 0 : left - more / clock;
      work += more * tickWork;
      clock *= faster;
      tickWork *= wider;
      size *= larger;
    }
    return new SpreadForecast(work, size * now.states(), size * now.moves());
  }

  private static double growth(double before, double now, double power) {
    return now > before && before > 0 ? Math.pow(now / before, power) : 1;
  }
}
