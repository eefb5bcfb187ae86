package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * The excursions of a chain that rises one step with weight λ(t), or else falls to one of a few
 * fixed states: success runs, the age of a renewal process, and pure birth. With p(t) the sum of
 * the weights, a total x solves p(t) x(t) = f(t) + λ(t) x(t + 1).
 *
 * <p>It may also step down, with a weight μ(t) that the rises outrun, and the excursion then ends
 * at t - 1 too. The same equation holds if p leaves out the rises that come back, so that p = μ / g
 * for the {@link SetbackChance} g.
 */
final class RunExcursions implements Excursions {
  private static final long MAX_FACTORS = 1 << 20;
  private static final TailSequence ONE = TailSequence.of(TailFunction.ONE);

  private final TailFunction rise;
  private final TailFunction setback;
  private final Map<Place, TailFunction> falls;
  private final Summation sums;
  private final boolean recurrent;

  /** The sequence 1 / p. */
  private final TailSequence wait;

  private final Map<Place, TailSequence> chances = new HashMap<>();

  /** Takes weights that are not all 0. */
  RunExcursions(
      TailFunction rise, TailFunction setback, Map<Place, TailFunction> falls, Summation sums) {
    this.rise = rise;
    this.setback = setback;
    this.falls = falls;
    this.sums = sums;
    TailFunction falling =
        falls.values().stream().reduce(TailFunction.ZERO, (a, b) -> a.plus(b).reduced());
    recurrent = !falls.isEmpty() && falling.degree() - falling.plus(rise).degree() >= -1;
    wait =
        setback.isZero()
            ? TailSequence.of(TailFunction.ONE.over(falling.plus(rise)))
            : SetbackChance.overOdds(
                    setback.over(rise).reduced(),
                    falling.over(rise).reduced(),
                    sums.settings.monitor())
                .times(TailFunction.ONE.over(rise));
  }

  /** A run ends surely just if the sum of its hazards diverges. */
  boolean isRecurrent() {
    return recurrent;
  }

  /** Whether a run has a finite mean length. */
  boolean hasFiniteMean() {
    return sums.converges(ratio(), 0, true);
  }

  private TailSequence ratio() {
    return wait.next().times(rise);
  }

  private TailSequence total(TailSequence reward) {
    return sums.sum(reward, ratio()).times(wait);
  }

  /** The chance that a run ends at a fixed place. */
  private TailSequence chance(Place place) {
    return chances.computeIfAbsent(
        place,
        any ->
            falls.size() == 1 && recurrent && setback.isZero()
                ? ONE
                : total(TailSequence.of(Objects.requireNonNull(falls.get(place)))));
  }

  private Real chanceOfAFall(long t) {
    return Reals.sum(falls.keySet().stream().map(place -> chance(place).at(t)).toList());
  }

  private Real chanceOfASetback(long t) {
    return setback.isZero() ? Rational.ZERO : setback.at(Real.of(t)).times(wait.at(t));
  }

  @Override
  public Ending ending(Entrance entrance) {
    long t = entrance.t();
    Map<Place, Real> returns = new LinkedHashMap<>();
    falls.keySet().forEach(place -> returns.put(place, chance(place).at(t)));
    if (!setback.isZero()) {
      returns.merge(new Place(t - 1, 0), chanceOfASetback(t), Real::plus);
    }
    return new Ending(returns, recurrent ? Rational.ZERO : escape(t));
  }

  /** The run is first followed to where a fall is not nearly sure, so that few digits cancel. */
  private Real escape(long t) {
    long far = t;
    while (!sums.isExact() && far - t < MAX_FACTORS && isFallNearlySure(far)) {
      far *= 2;
    }
    Real escape = Rational.ONE.minus(chanceOfASetback(far)).minus(chanceOfAFall(far));
    for (long s = t; s < far; s++) {
      sums.settings.monitor().progress("multiplying out a run", Double.NaN);
      escape = escape.times(rise.at(Real.of(s))).times(wait.at(s)).rounded();
    }
    return escape;
  }

  private boolean isFallNearlySure(long t) {
    return chanceOfAFall(t).plain().value() > 0.99 * (1 - chanceOfASetback(t).plain().value());
  }

  @Override
  public Function<Entrance, Real> earnings(List<TailFunction> reward) {
    TailSequence total = total(TailSequence.of(reward.get(0)));
    return entrance -> total.at(entrance.t());
  }

  @Override
  public Function<Entrance, Real> powers(Real base) {
    return sums.sum(ONE, ratio().times(TailFunction.of(base))).times(wait).timesPower(base);
  }

  /** Each moment is a derivative of the equation for the Laplace transform of the time. */
  @Override
  public Function<Entrance, Real> squares(Function<Place, Real> mean, boolean discrete) {
    TailSequence share = wait.times(wait).times(setback);
    // The mean time of an excursion, counted only if it ends at t - 1.
    TailSequence down = sums.sum(share, share.times(rise));
    TailSequence delay = down.next().times(rise).plus(1);
    TailSequence own =
        total(total(ONE).times(delay).times(TailFunction.of(2)).plus(discrete ? -1 : 0));
    Map<Place, TailSequence> before = new LinkedHashMap<>();
    falls.keySet().forEach(place -> before.put(place, total(chance(place).times(delay))));
    return entrance -> {
      long t = entrance.t();
      Real cross =
          down.isZero() ? Rational.ZERO : mean.apply(new Place(t - 1, 0)).times(down.at(t));
      for (Map.Entry<Place, TailSequence> fall : before.entrySet()) {
        cross = cross.plus(mean.apply(fall.getKey()).times(fall.getValue().at(t)));
      }
      return own.at(t).plus(cross.times(Real.of(2)));
    };
  }
}
