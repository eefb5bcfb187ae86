package dev.mkv.numeric.infinite;

import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The outcomes of a target that is a constant plus draws whose laws do not change with t. */
public final class DrawnTarget {
  /** At most this many outcomes of a draw lie before an edge. */
  private static final int MAX_OUTCOMES = 2000;

  private DrawnTarget() {}

  /**
   * Splits a target at an edge. All its draws must count outward, and its floor must not be beyond
   * the edge.
   */
  public static Excursions.Entrance split(TailValue target, int phase, long edge, Summation sums) {
    long base = Reals.floor(target.base().lead());
    if (edge - base > MAX_OUTCOMES) {
      throw new Undecided("an endless law would have to be followed over too many states");
    }
    Map<Long, Real> inside = base > edge ? Map.of() : Map.of(base, Rational.ONE);
    for (Map.Entry<RandomCount, Real> draw : target.draws().entrySet()) {
      long stride = Reals.floor(draw.getValue());
      List<Real> masses = masses(draw.getKey(), (int) Math.max(0, (edge - base) / stride), sums);
      Map<Long, Real> moved = new TreeMap<>();
      inside.forEach(
          (t, chance) -> {
            for (int count = 0; t + count * stride <= edge; count++) {
              moved.merge(t + count * stride, chance.times(masses.get(count)), Real::plus);
            }
          });
      inside = moved;
    }
    return new Excursions.Entrance(
        target, phase, inside, Rational.ONE.minus(Reals.sum(inside.values())));
  }

  /** The probabilities of the counts up to {@code most}, each from the one before. */
  private static List<Real> masses(RandomCount draw, int most, Summation sums) {
    if (!draw.isEndless()) {
      throw new Undecided("a draw changes with the state");
    }
    Real mean = draw.mean().lead();
    Real excess = draw.excess();
    List<Real> masses = new ArrayList<>(List.of(sums.chanceOfNone(mean, excess)));
    for (long count = 0; count < most; count++) {
      Real ratio =
          mean.plus(excess.times(Real.of(count)))
              .dividedBy(Rational.ONE.plus(excess).times(Real.of(count + 1)));
      masses.add(masses.get((int) count).times(ratio));
    }
    return masses;
  }

  /** The generating function of an endless draw at s, or null if that is not rational. */
  static @Nullable TailFunction pgf(RandomCount draw, TailFunction s) {
    Real excess = draw.excess();
    if (excess.isZero()
        || !(draw.mean().lead().dividedBy(excess).simplest() instanceof Rational size
            && size.isWhole())) {
      return null;
    }
    return TailFunction.ONE
        .minus(s.minus(TailFunction.ONE).times(excess))
        .power(-Reals.floor(size));
  }

  /** The mean of a positive base to the power of the draws in a target, which may be infinite. */
  static Real meanPower(TailValue target, Real base, Summation sums) {
    Real product = Rational.ONE;
    for (Map.Entry<RandomCount, Real> draw : target.draws().entrySet()) {
      // This is the chance of 0 in a law that is thinned by the factor 1 - s.
      Real thinning = Rational.ONE.minus(Reals.power(base, Reals.floor(draw.getValue())));
      Real excess = draw.getKey().excess().times(thinning);
      if (sums.sign(Rational.ONE.plus(excess), 1) <= 0) {
        return Real.infinity();
      }
      product =
          product.times(sums.chanceOfNone(draw.getKey().mean().lead().times(thinning), excess));
    }
    return product;
  }
}
