package dev.mkv.library.laws;

import dev.mkv.base.Failure;
import dev.mkv.lang.check.Conversion;
import dev.mkv.lang.check.Type;
import dev.mkv.lang.check.Types;
import dev.mkv.lang.value.Distribution;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.PartialLaw;
import dev.mkv.lang.value.Sequence;
import dev.mkv.lang.value.Tuple;
import dev.mkv.lang.value.Value;
import dev.mkv.lang.value.ValueOrder;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.real.Reals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The maximal coupling of two discrete laws d and e. The pair (x, x) has the mass min(d(x), e(x)).
 * What is left of each law has the mass of their total variation distance, and these two remainders
 * are drawn independently (Lindvall, Lectures on the Coupling Method, theorem 5.2).
 */
final class MaximalCoupling implements ListedDistribution {
  /** The most mass that the list of an infinite chain's distribution leaves out. */
  private static final Real UNLISTED = Real.within(0, 1e-280);

  private final Marginal first;
  private final Marginal second;
  private final Type outcome;
  private final List<Value> shared = new ArrayList<>();
  private final Map<Value, Real> firstExcess = new LinkedHashMap<>();
  private final Map<Value, Real> secondExcess = new LinkedHashMap<>();
  private final Real distance;

  /** The coupling where one law is that of a random time, whose outcomes cannot be listed. */
  record Unlisted(Distribution first, Distribution second, Real distance) implements PartialLaw {
    @Override
    public Real mass(Value pair) {
      return massOf(pair, first::probability, second::probability, distance);
    }

    @Override
    public Failure refusal() {
      return new Failure(
          "a random time has no last value, so the pairs of this coupling cannot be listed",
          "read single pairs, as in `coupling(d, e)[(1, 2)]`");
    }

    @Override
    public String title() {
      return "a maximal coupling";
    }
  }

  /** One of the laws, with the masses of its listed outcomes. */
  private record Marginal(Distribution law, Map<Value, Real> masses) {
    static Marginal of(Distribution law, Type outcome) {
      Support support = law.support();
      Map<Value, Real> masses = new LinkedHashMap<>();
      for (int k = 0; k < support.size(); k++) {
        masses.put(Conversion.convert(support.outcomes().get(k), outcome), support.masses().get(k));
      }
      return new Marginal(law, masses);
    }

    Real at(Value outcome) {
      Real listed = masses.get(outcome);
      if (listed != null) {
        return listed;
      }
      if (law instanceof ListedDistribution) {
        return law.isEndless() ? law.probability(outcome) : Rational.ZERO;
      }
      return UNLISTED;
    }
  }

  /** Takes the type to which the outcomes of both laws are converted. */
  MaximalCoupling(Distribution d, Distribution e, Type outcome) {
    this.outcome = outcome;
    first = Marginal.of(d, outcome);
    boolean same = d.equals(e) || (d.formula() != null && d.formula().equals(e.formula()));
    second = same ? first : Marginal.of(e, outcome);
    Set<Value> all = new LinkedHashSet<>(first.masses.keySet());
    all.addAll(second.masses.keySet());
    if (Types.isReal(outcome)) {
      ValueOrder.requireDistinct(all);
    }
    for (Value value : all) {
      Real left = first.at(value);
      Real right = second.at(value);
      if (!left.isZero() && !right.isZero()) {
        shared.add(value);
      }
      keepUnlessZero(firstExcess, value, excess(left, right));
      keepUnlessZero(secondExcess, value, excess(right, left));
    }
    distance = Reals.sum(firstExcess.values());
  }

  private static void keepUnlessZero(Map<Value, Real> masses, Value value, Real mass) {
    if (!mass.isZero()) {
      masses.put(value, mass);
    }
  }

  private static Real excess(Real mass, Real other) {
    return mass.isZero() || (mass.equals(other) && mass.hasSign())
        ? Rational.ZERO
        : Reals.max(Rational.ZERO, mass.minus(other));
  }

  private static Real massOf(
      Value pair, Function<Value, Real> first, Function<Value, Real> second, Real distance) {
    Value x = pair.items().get(0);
    Value y = pair.items().get(1);
    return ValueOrder.equal(x, y)
        ? Reals.min(first.apply(x), second.apply(x))
        : apart(
            excess(first.apply(x), second.apply(x)),
            excess(second.apply(y), first.apply(y)),
            distance);
  }

  /** The mass of two outcomes that differ. Neither excess is above the distance, which may be 0. */
  private static Real apart(Real firstExcess, Real secondExcess, Real distance) {
    if (firstExcess.isZero() || secondExcess.isZero() || distance.isZero()) {
      return Rational.ZERO;
    }
    return distance.mayVanish()
        ? Real.within(0, distance.upper())
        : firstExcess.times(secondExcess).dividedBy(distance);
  }

  @Override
  public Real mass(Value pair) {
    var converted =
        new Tuple(Lists.mapped(pair.items(), part -> Conversion.convert(part, outcome)));
    return massOf(converted, first::at, second::at, distance);
  }

  /** The pairs that agree come first. */
  @Override
  public Support support() {
    List<Value> lefts = List.copyOf(firstExcess.keySet());
    List<Value> rights = List.copyOf(secondExcess.keySet());
    // An outcome is on both sides only if its two masses agree within their bounds.
    boolean overlap = lefts.stream().anyMatch(secondExcess::containsKey);
    Sequence.checkLength(shared.size() + (double) lefts.size() * rights.size());
    int size = shared.size() + lefts.size() * rights.size();
    List<Value> pairs =
        Lists.lazy(
            size,
            k -> {
              int apart = k - shared.size();
              return new Tuple(
                  apart < 0
                      ? List.of(shared.get(k), shared.get(k))
                      : List.of(
                          lefts.get(apart / rights.size()), rights.get(apart % rights.size())));
            });
    List<Value> distinct = overlap ? pairs.stream().distinct().toList() : pairs;
    return new Support(distinct, Lists.lazy(distinct.size(), k -> mass(distinct.get(k))));
  }

  @Override
  public String outcomeName() {
    return "pair";
  }

  @Override
  public boolean isShareable() {
    return first.law.isShareable() && second.law.isShareable();
  }

  @Override
  public String title() {
    return "the maximal coupling of " + first.law.title() + " and " + second.law.title();
  }
}
