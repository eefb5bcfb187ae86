package dev.mkv.numeric.analysis;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;

/** The law of T + 1, given the law of a time T. */
record ShiftedTimeLaw(TimeLaw rest) implements TimeLaw {
  @Override
  public Real never() {
    return rest.never();
  }

  @Override
  public Real mean() {
    return rest.mean().plus(Rational.ONE);
  }

  @Override
  public Real variance() {
    return rest.variance();
  }

  @Override
  public Real at(Real time) {
    return rest.at(time.minus(Rational.ONE));
  }

  @Override
  public Real cdf(Real time) {
    return rest.cdf(time.minus(Rational.ONE));
  }

  @Override
  public Real quantile(Real level) {
    return rest.quantile(level).plus(Rational.ONE);
  }

  @Override
  public Real pgf(Real s) {
    return rest.pgf(s).times(s);
  }

  @Override
  public boolean hasCheapQuantiles() {
    return rest.hasCheapQuantiles();
  }
}
