package dev.mkv.numeric.solve.evolution;

import dev.mkv.numeric.real.Rational;

/**
 * Takes a {@link SlicedMass} toward a time, and chooses the length, the method and the region of
 * each slice.
 */
final class SlicedRun {
  private static final double FIRST_TICKS = 128;
  private static final double MOST_STEPPED = 4096;

  /** A series is cut at this share of the loss that the whole run may have. */
  private static final double CUT = 0.01;

  final SlicedMass mass;

  /** Whether the run may use the {@link ChebyshevSeries}, whose errors are not relative. */
  final boolean chebyshev;

  /** About the mass that the whole run may lose. */
  final double loss;

  private double length = FIRST_TICKS;

  /** A length at which the series was given up, raised a little with each success. */
  private double ceiling = Double.POSITIVE_INFINITY;

  /** The ticks to take one by one before the series is tried again, and after its next failure. */
  private double pause;

  private double nextPause = FIRST_TICKS;
  private double productsATick = 1;

  private boolean idle;

  SlicedRun(SlicedMass mass, boolean chebyshev, double loss) {
    this.mass = mass;
    this.chebyshev = chebyshev;
    this.loss = loss;
  }

  /** The work of going on to a time as the last slice did. */
  double forecast(Rational time) {
    return mass.ticksTo(time) * productsATick * mass.chain().productWork();
  }

  /** Whether the series has just failed on the shortest slice, as it does where mass drifts. */
  boolean isPaused() {
    return pause > 0;
  }

  /** Whether the series has failed so often that it is unlikely to save work. */
  boolean seriesFails() {
    return nextPause > 8 * FIRST_TICKS;
  }

  /** Whether the mass has left so much of the region behind that following it would be cheaper. */
  boolean isIdle() {
    return idle;
  }

  private boolean findIdle() {
    int holding = 0;
    for (double held : mass.moving()) {
      holding += held > 1e-12 * loss ? 1 : 0;
    }
    return Math.min(1, productsATick) * mass.moving().length > 4 * holding + 4000;
  }

  /**
   * Tries one slice toward a later time.
   *
   * @return whether the mass went on; if not, the region is now wider or the slices shorter
   */
  boolean attempt(Rational time) {
    KilledChain chain = mass.chain();
    double left = mass.ticksTo(time);
    boolean series = chebyshev && pause <= 0 && left >= ChebyshevSeries.LEAST_TICKS;
    double wanted = series ? length : Math.min(MOST_STEPPED, Math.max(length, pause));
    Rational end =
        left <= 1.2 * wanted ? time : mass.time().add(Rational.of(Math.rint(wanted) / chain.clock));
    double ticks = mass.ticksTo(end);
    long before = chain.products();
    Slice slice =
        series
            ? ChebyshevSeries.over(chain, mass.moving(), ticks, CUT * loss)
            : Slice.stepped(chain, mass.moving(), ticks, CUT * CUT * loss);
    if (slice == null) {
      shorten(ticks);
      return false;
    }
    double leak = mass.leak(slice);
    double allowed = loss * ticks / (chain.clock * time.value());
    boolean kept = leak <= Math.max(allowed, loss / 4);
    if (kept) {
      mass.advance(slice, end);
      productsATick = (chain.products() - before) / ticks;

      idle = findIdle();
      lengthen(series, ticks);
    }
    if (leak > Math.min(allowed, loss / 4)) {
      mass.widen(slice, Math.min(allowed, loss / 4) / 2);
    }
    return kept;
  }

  private void shorten(double failed) {
    ceiling = failed;
    length = Math.max(FIRST_TICKS, failed / 2);
    if (failed < 1.5 * FIRST_TICKS) {
      pause = nextPause;
      nextPause *= 2;
    }
  }

  private void lengthen(boolean series, double ticks) {
    if (series) {
      double excess = productsATick * ticks / ChebyshevSeries.leastProducts(ticks, CUT * loss);
      ceiling *= 1.1;
      length = Math.min(0.6 * ceiling, length * (excess < 1.25 ? 2 : excess < 1.6 ? 1.2 : 0.9));
      length = Math.max(FIRST_TICKS, length);
    } else if (chebyshev) {
      pause -= ticks;
    } else {
      length = Math.min(MOST_STEPPED, 1.5 * length);
    }
  }
}
