package dev.mkv.numeric.infinite;

import dev.mkv.base.Lazy;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The excursions from t to t - 1 of a chain that rises with weight λ(t) and falls with weight μ(t),
 * one step at a time, by the classical series (Karlin and McGregor).
 */
final class BirthDeathExcursions implements Excursions {
  private final TailFunction birth;
  private final TailFunction death;
  private final Summation sums;

  /** The ratio μ / λ, if the tail is transient. */
  private final @Nullable TailFunction odds;

  /** On a transient tail, S(t) = 1 + S(t + 1) μ(t) / λ(t). The chance of an escape is 1 / S(t). */
  private final Supplier<TailSequence> resistance;

  /** Takes a positive death weight. Unknowns make the tail transient if {@code escaping}. */
  BirthDeathExcursions(TailFunction birth, TailFunction death, Summation sums, boolean escaping) {
    this.birth = birth;
    this.death = death;
    this.sums = sums;
    TailFunction ratio = birth.isZero() ? null : death.over(birth).reduced();
    odds = ratio != null && sums.converges(TailSequence.of(ratio), 0, escaping) ? ratio : null;
    resistance =
        Lazy.of(() -> sums.sum(TailSequence.of(TailFunction.ONE), Objects.requireNonNull(odds)));
  }

  @Override
  public Ending ending(Entrance entrance) {
    long t = entrance.t();
    var below = new Place(t - 1, 0);
    if (odds == null) {
      return new Ending(Map.of(below, Rational.ONE), Rational.ZERO);
    }
    Real escape = Rational.ONE.dividedBy(resistance.get().at(t));
    Real back = odds.at(Real.of(t)).times(resistance.get().at(t + 1)).times(escape);
    return new Ending(Map.of(below, back), escape);
  }

  /** On a recurrent tail, the total d(t) solves μ(t) d(t) = f(t) + λ(t) d(t + 1). */
  private TailSequence descent(TailSequence reward) {
    return descent(reward, Rational.ONE);
  }

  /** The total of a reward times base^t, divided by that power at its start. */
  private TailSequence descent(TailSequence reward, Real base) {
    return sums.sum(reward, birth.times(base).over(death.shifted(Rational.ONE)))
        .times(TailFunction.ONE.over(death));
  }

  @Override
  public Function<Entrance, Real> powers(Real base) {
    return descent(TailSequence.of(TailFunction.ONE), base).timesPower(base);
  }

  /** On a transient tail the total is the sum over s from t on of f(s) S(s + 1) / (λ(s) S(t)). */
  @Override
  public Function<Entrance, Real> earnings(List<TailFunction> reward) {
    if (odds == null) {
      TailSequence total = descent(TailSequence.of(reward.get(0)));
      return entrance -> total.at(entrance.t());
    }
    TailSequence terms = resistance.get().next().times(reward.get(0).over(birth));
    TailSequence total = sums.sum(terms, TailFunction.ONE);
    return entrance ->
        total.isInfinite()
            ? total.at(entrance.t())
            : total.at(entrance.t()).dividedBy(resistance.get().at(entrance.t()));
  }

  /** The variance of the time is the total of the squared jumps in the mean time to come. */
  @Override
  public Function<Entrance, Real> squares(Function<Place, Real> mean, boolean discrete) {
    TailSequence time = descent(TailSequence.of(TailFunction.ONE));
    TailSequence later = time.next();
    TailSequence variance =
        descent(
            later
                .times(later)
                .times(birth)
                .plus(time.times(time).times(death))
                .plus(discrete ? -1 : 0));
    return entrance -> {
      long t = entrance.t();
      Real own = time.at(t);
      Real twiceAfter = mean.apply(new Place(t - 1, 0)).times(Real.of(2));
      return variance.at(t).plus(own.times(own.plus(twiceAfter)));
    };
  }
}
