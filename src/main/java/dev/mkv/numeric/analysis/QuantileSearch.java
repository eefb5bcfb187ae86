package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.base.Failure;
import dev.mkv.numeric.chain.FiniteChain;
import dev.mkv.numeric.chain.TimeKind;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/** Finds where a rising function of time, known only within bounds, first reaches 0. */
public final class QuantileSearch {
  /** The share of its size to which a continuous time is narrowed, where the bounds allow. */
  private static final double FINE = 1e-13;

  /**
   * A level is taken to be met exactly if it lies within an error bound this much smaller than the
   * step.
   */
  private static final double TIE = 1e-6;

  /** After so many doublings the search looks ahead, to where it will have to go. */
  private static final int DOUBLINGS_UNAIDED = 14;

  private static final Rational HALF = Rational.of(1, 2);

  private final DoubleSupplier fastest;
  private final boolean discrete;
  private final ComputeSettings settings;
  private final Function<Rational, Real> surplus;
  private DoubleSupplier earliest = () -> 0;

  /** The latest time known to fall short, and the earliest known not to. */
  private Rational below = Rational.ZERO;

  private Rational above = Rational.ZERO;

  /** Takes the function, which is negative at time 0. */
  QuantileSearch(FiniteChain chain, ComputeSettings settings, Function<Rational, Real> surplus) {
    this(chain.time(), () -> chain.moves().fastest(), settings, surplus);
  }

  /**
   * The same for any chain. In continuous time the search begins near the mean stay at the {@code
   * fastest} rate.
   */
  public QuantileSearch(
      TimeKind time,
      DoubleSupplier fastest,
      ComputeSettings settings,
      Function<Rational, Real> surplus) {
    this.fastest = fastest;
    this.settings = settings;
    discrete = time == TimeKind.DISCRETE;
    this.surplus = surplus;
  }

  /**
   * Lets a long search skip to a time that is known to fall short. If that is out of reach, the
   * refusal then comes before the work of getting part of the way.
   */
  QuantileSearch notBefore(DoubleSupplier time) {
    earliest = time;
    return this;
  }

  /** Searches from a time that is known to fall short, which may be 0. */
  public Real find(Rational early) {
    bracket(early.isZero() ? shortestScale() : early);
    Rational unsure = narrow(above, true);
    if (discrete && !unsure.equals(above) && isTie(unsure)) {
      return unsure;
    }
    narrow(below, false);
    Real least = discrete ? below.plus(Rational.ONE) : below;
    if (above.equals(least)) {
      return above;
    }
    Real middle = least.plus(above).times(HALF);
    return Tolerance.keep(
        settings, middle.ball().widen(above.minus(middle).upper()), middle.value());
  }

  /** A step, or a power of two near the shortest mean stay. */
  private Rational shortestScale() {
    return discrete
        ? Rational.ONE
        : Rational.of(Math.scalb(1.0, -Math.getExponent(Math.max(1e-290, fastest.getAsDouble()))));
  }

  private void bracket(Rational first) {
    int undecided = 0;
    Rational time = first;
    for (int doublings = 0; above.signum() == 0; doublings++) {
      double skipped = doublings == DOUBLINGS_UNAIDED ? earliest.getAsDouble() : 0;
      while (time.value() < skipped) {
        time = time.add(time);
      }
      if (undecided > 4 || time.value() > 1e300) {
        throw new Failure(
            "this quantile lies too far out in the tail to be told from infinity",
            "ask for a level further from the chance of ever arriving");
      }
      undecided += record(time) == 0 ? 1 : 0;
      time = time.add(time);
    }
  }

  /** Notes what is known at a time: gives -1 if it falls short, 1 if not, and 0 if unknown. */
  private int record(Rational time) {
    Real value = surplus.apply(time);
    if (!value.hasSign() && !value.isZero()) {
      return 0;
    }
    if (value.signum() < 0) {
      below = time;
      return -1;
    }
    above = time;
    return 1;
  }

  /**
   * Bisects for the end of the times that surely fall short, if {@code lower}, or else for the
   * start of those that surely do not. Gives the nearest time beyond that edge.
   */
  private Rational narrow(Rational from, boolean lower) {
    Rational other = from;
    while (true) {
      Rational low = lower ? below : other;
      Rational high = lower ? other : above;
      double width = high.minus(low).value();
      if (width <= FINE * high.value() || (discrete && width <= 1) || width < 1e-307) {
        return other;
      }
      Rational middle = low.add(high).multiply(HALF);
      middle = discrete ? Rational.of(middle.floor()) : middle;
      if (record(middle) != (lower ? -1 : 1)) {
        other = middle;
      }
    }
  }

  private boolean isTie(Rational time) {
    return surplus.apply(time).bound() <= -TIE * surplus.apply(below).value();
  }
}
