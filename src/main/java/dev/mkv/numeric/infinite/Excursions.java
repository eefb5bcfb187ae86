package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * What a chain does from a state far out on a tail until it is next at a nearer one. An excursion
 * is summed in closed form or with a proved remainder, so nothing of the tail is cut off.
 */
public interface Excursions {
  /** A state, by its distance along the tail and the number of its phase. */
  record Place(long t, int phase) {}

  /** Where an excursion may end, and the chance that it never does. */
  record Ending(Map<Place, Real> returns, Real escape) {}

  /**
   * Where an excursion begins: at a draw's outcome, given that it is beyond the edge.
   *
   * @param target the t that is drawn, which is a constant if there is no draw
   * @param inside the outcomes that are not beyond the edge, with their probabilities
   * @param chance the probability of all the other outcomes
   */
  record Entrance(TailValue target, int phase, Map<Long, Real> inside, Real chance) {
    public static Entrance at(Place place) {
      return new Entrance(
          TailValue.of(TailFunction.of(place.t())), place.phase(), Map.of(), Rational.ONE);
    }

    /** Its t, which must not be drawn. */
    long t() {
      if (target.isRandom()) {
        throw new Undecided("an endless law lands among far states whose weights differ");
      }
      return Reals.floor(target.base().lead());
    }

    /** The mean of a function of t, given the mean that it has over all outcomes of the draw. */
    Real mean(Real overAll, LongFunction<Real> function) {
      Real sum = overAll;
      for (Map.Entry<Long, Real> outcome : inside.entrySet()) {
        sum = sum.minus(outcome.getValue().times(function.apply(outcome.getKey())));
      }
      return sum.dividedBy(chance);
    }
  }

  Ending ending(Entrance entrance);

  /**
   * The mean total of a reward over an excursion, which may be infinite. The reward is a formula
   * for each phase, and has one sign beyond the edge.
   */
  Function<Entrance, Real> earnings(List<TailFunction> reward);

  /** The mean total of base^t, for a positive base. Excursions must have a finite mean. */
  Function<Entrance, Real> powers(Real base);

  /**
   * What an excursion adds to the mean square of a passage time: the total of 2 m, less 1 for each
   * step in discrete time, where m is the mean time to come. Excursions must have a finite mean.
   *
   * @param mean m at the places where excursions end
   */
  Function<Entrance, Real> squares(Function<Place, Real> mean, boolean discrete);
}
