package dev.mkv.model.infinite;

import dev.mkv.numeric.infinite.GrowthBound;
import dev.mkv.numeric.infinite.MomentBounds;
import dev.mkv.numeric.infinite.ReactionMoments;
import dev.mkv.numeric.infinite.Undecided;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Bounds the mean of a function of polynomial growth at later times. It takes the better of two
 * proofs: {@link MomentBounds}, which allows any move that is at most a multiple of the state, and
 * {@link ReactionMoments}, which allows rates of any degree.
 */
public final class MeanGrowth {
  private final FarStates far;
  private final List<ReactionMoments> networks;

  MeanGrowth(FarStates far) {
    this.far = far;
    networks = ReactionReader.of(far.rules());
  }

  /**
   * Bounds the mean size of a function at any time up to a horizon, from within a distance of 0.
   * Fails as {@link Undecided} if it has no bound.
   */
  public double upTo(GrowthBound function, double distance, double time) {
    return least(
        growths(function, distance, time)
            .mapToDouble(
                growth -> function.size() * growth.start() * Math.exp(growth.rate() * time)),
        () -> far.momentBounds().bound(function, distance, time));
  }

  /** The same at a random time, which ends at a rate of discount. */
  public double discounted(GrowthBound function, double distance, double rate) {
    List<ReactionMoments.Growth> growths = growths(function, distance, 4 / rate).toList();
    if (!growths.isEmpty() && growths.stream().allMatch(growth -> growth.rate() > 0.999 * rate)) {
      throw MomentBounds.outgrowsDiscount();
    }
    return least(
        growths.stream()
            .filter(growth -> growth.rate() <= 0.999 * rate)
            .mapToDouble(
                growth -> function.size() * growth.start() * rate / (rate - growth.rate())),
        () -> far.momentBounds().boundDiscounted(function, distance, rate));
  }

  /** Whether the drift of some weighted sum of the variables is proved to grow at most linearly. */
  public boolean isLinear() {
    try {
      upTo(new GrowthBound(1, 1), 0, 1);
      return true;
    } catch (Undecided unproved) {
      return false;
    }
  }

  private Stream<ReactionMoments.Growth> growths(
      GrowthBound function, double distance, double time) {
    return networks.stream()
        .flatMap(network -> network.growths(function.degree(), distance, time).stream());
  }

  private static double least(DoubleStream ofNetworks, DoubleSupplier general) {
    OptionalDouble least = ofNetworks.min();
    try {
      return Math.min(general.getAsDouble(), least.orElse(Double.POSITIVE_INFINITY));
    } catch (Undecided unproved) {
      return least.orElseThrow(() -> unproved);
    }
  }
}
