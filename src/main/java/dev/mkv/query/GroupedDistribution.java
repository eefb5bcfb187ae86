package dev.mkv.query;

import dev.mkv.base.Words;
import dev.mkv.lang.value.ListedDistribution;
import dev.mkv.lang.value.Lists;
import dev.mkv.lang.value.Value;
import dev.mkv.numeric.analysis.ListedLaw;
import dev.mkv.numeric.analysis.StateLaw;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Vector;
import java.util.List;
import java.util.function.Function;

/** The distribution of a function of a chain's state. */
public record GroupedDistribution(@Override String heading, Grouping grouping, StateLaw law)
    implements ListedDistribution {
  /**
   * With up to this many values, the probability of each is solved for separately, so that states
   * of tiny probability cannot spoil it.
   */
  private static final int FEW = 64;

  @Override
  public Real mass(Value outcome) {
    return law.probability(grouping.states(outcome));
  }

  @Override
  public Support support() {
    List<Value> values = grouping.values();
    if (values.size() <= FEW) {
      return new Support(values, Lists.mapped(values, this::mass));
    }
    Vector sums = law.probabilities().sumBy(grouping.groups(), values.size());
    return new Support(values, Lists.lazy(values.size(), k -> ListedLaw.entry(sums, k)));
  }

  @Override
  public Real expect(Function<Value, Real> function) {
    List<Real> results = Lists.mapped(grouping.values(), function);
    return law.expect(
        Vector.of(
            Lists.lazy(grouping.groups().length, state -> results.get(grouping.groups()[state]))));
  }

  @Override
  public String title() {
    return "a distribution on " + Words.count(grouping.values().size(), "value");
  }
}
