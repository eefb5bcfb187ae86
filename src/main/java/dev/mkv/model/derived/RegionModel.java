package dev.mkv.model.derived;

import dev.mkv.chain.StateSet;
import dev.mkv.model.Model;
import dev.mkv.model.VariantModel;

/** A derived chain that has only those states of its base that lie in a region. */
abstract class RegionModel extends VariantModel {
  final Region region;

  RegionModel(Model base, String how, Region region) {
    super(base, named(base) + " " + how + " to " + region.text);
    this.region = region;
  }

  @Override
  public final boolean isInfinite() {
    return base.isInfinite() && !region.isBounded(base);
  }

  @Override
  public final boolean allows(long[] digits) {
    return base.allows(digits) && region.contains(digits);
  }

  @Override
  public final String whyNoState(long[] digits) {
    return base.allows(digits) ? "`" + region.text + "` leaves it out" : base.whyNoState(digits);
  }

  @Override
  public final StateSet declaredStates() {
    return region.statesOf(base);
  }

  @Override
  public final long size() {
    return states().size();
  }
}
