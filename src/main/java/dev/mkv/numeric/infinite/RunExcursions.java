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
 * fixed states: success runs, the age of a renewal process, and pure birth. With q(t) the sum of
 * the weights, a total x solves q(t) x(t) = f(t) + λ(t) x(t + 1).
 */
final class RunExcursions implements Excursions {
  private static final long MAX_FACTORS = 1 << 20;

  private final TailFunction rise;
  private final Map<Place, TailFunction> falls;
  private final TailFunction leaving;
  private final Summation sums;
  private final Map<Place, TailSequence> chances = new HashMap<>();

  /** Takes weights that are not all 0. */
  RunExcursions(TailFunction rise, Map<Place, TailFunction> falls, Summation sums) {
    this.rise = rise;
    this.falls = falls;
    this.sums = sums;
    leaving = falling().plus(rise).reduced();
  }

  private TailFunction falling() {
    return falls.values().stream().reduce(TailFunction.ZERO, (a, b) -> a.plus(b).reduced());
  }

  /** A run ends surely just if the sum of its hazards diverges. */
  boolean isRecurrent() {
    return !falls.isEmpty() && falling().degree() - leaving.degree() >= -1;
  }

  /** Whether a run has a finite mean length. */
  boolean hasFiniteMean() {
    return sums.converges(ratio(), 0, true);
  }

  private TailFunction ratio() {
    return rise.over(leaving.shifted(Rational.ONE)).reduced();
  }

  private TailSequence total(TailSequence reward) {
    return sums.sum(reward, ratio()).times(TailFunction.ONE.over(leaving));
  }

  /** The chance that a run ends at a place. */
  private TailSequence chance(Place place) {
    return chances.computeIfAbsent(
        place,
        any ->
            falls.size() == 1 && isRecurrent()
                ? TailSequence.of(TailFunction.ONE)
                : total(TailSequence.of(Objects.requireNonNull(falls.get(place)))));
  }

  private Real chanceOfAFall(long t) {
    return Reals.sum(falls.keySet().stream().map(place -> chance(place).at(t)).toList());
  }

  @Override
  public Ending ending(Entrance entrance) {
    long t = entrance.t();
    Map<Place, Real> returns = new LinkedHashMap<>();
    falls.keySet().forEach(place -> returns.put(place, chance(place).at(t)));
    return new Ending(returns, isRecurrent() ? Rational.ZERO : escape(t));
  }

  /** The run is first followed to where a fall is unlikely, so that no digits cancel. */
  private Real escape(long t) {
    long far = t;
    while (!sums.isExact() && chanceOfAFall(far).plain().value() > 0.99 && far - t < MAX_FACTORS) {
      far *= 2;
    }
    Real escape = Rational.ONE.minus(chanceOfAFall(far));
    TailFunction onward = rise.over(leaving);
    for (long s = t; s < far; s++) {
      sums.settings.monitor().progress("multiplying out a run", Double.NaN);
      escape = escape.times(onward.at(Real.of(s))).rounded();
    }
    return escape;
  }

  @Override
  public Function<Entrance, Real> earnings(List<TailFunction> reward) {
    TailSequence total = total(TailSequence.of(reward.get(0)));
    return entrance -> total.at(entrance.t());
  }

  @Override
  public Function<Entrance, Real> squares(Function<Place, Real> mean, boolean discrete) {
    TailSequence time = total(TailSequence.of(TailFunction.ONE));
    TailSequence own =
        total(
            time.times(TailFunction.of(2))
                .plus(TailSequence.of(TailFunction.of(discrete ? -1 : 0))));
    Map<Place, TailSequence> before = new LinkedHashMap<>();
    falls.keySet().forEach(place -> before.put(place, total(chance(place))));
    return entrance -> {
      Real sum = own.at(entrance.t());
      for (Map.Entry<Place, TailSequence> fall : before.entrySet()) {
        Real twiceAfter = mean.apply(fall.getKey()).times(Real.of(2));
        sum = sum.plus(twiceAfter.times(fall.getValue().at(entrance.t())));
      }
      return sum;
    };
  }
}
