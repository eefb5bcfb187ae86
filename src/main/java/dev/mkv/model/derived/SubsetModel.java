package dev.mkv.model.derived;

import dev.mkv.model.Model;
import dev.mkv.model.VariantModel;
import dev.mkv.numeric.chain.StateSet;

/** A derived chain that has only those states of its base that lie in a subset. */
abstract class SubsetModel extends VariantModel {
  final StateSubset subset;

  SubsetModel(Model base, String how, StateSubset subset) {
    super(base, named(base) + " " + how + " to " + subset.text);
    this.subset = subset;
  }

  @Override
  public final boolean isInfinite() {
    return base.isInfinite() && !subset.isBounded(base);
  }

  @Override
  public final boolean allows(long[] valuation) {
    return base.allows(valuation) && subset.contains(valuation);
  }

  @Override
  public final String whyNoState(long[] valuation) {
    return base.allows(valuation)
        ? "`" + subset.text + "` leaves it out"
        : base.whyNoState(valuation);
  }

  @Override
  public final StateSet declaredStates() {
    return subset.statesOf(base);
  }

  @Override
  public final long size() {
    return states().size();
  }
}
