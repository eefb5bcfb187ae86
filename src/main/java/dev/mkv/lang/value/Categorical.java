package dev.mkv.lang.value;

import dev.mkv.numeric.real.Real;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A distribution given by its outcomes and their probabilities. */
public final class Categorical implements ListedDistribution {
  private final Supplier<String> title;
  private final Map<Value, Real> masses;
  private final Support support;

  /** Takes masses that sum to 1, in the order in which they are to be shown. */
  public Categorical(Supplier<String> title, Map<Value, Real> masses) {
    this.title = title;
    this.masses = masses;
    this.support = new Support(List.copyOf(masses.keySet()), List.copyOf(masses.values()));
  }

  @Override
  public Real mass(Value outcome) {
    Real direct = masses.get(outcome);
    if (direct != null) {
      return direct;
    }
    return expect(own -> Real.of(ValueOrder.equal(own, outcome) ? 1 : 0));
  }

  @Override
  public Support support() {
    return support;
  }

  @Override
  public boolean isShareable() {
    return true;
  }

  @Override
  public String title() {
    return title.get();
  }
}
