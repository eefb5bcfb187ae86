package dev.mkv.numeric.analysis;

import dev.mkv.base.ComputeSettings;
import dev.mkv.numeric.real.Rational;
import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.RectangularMoves;
import dev.mkv.numeric.sparse.Vector;
import dev.mkv.numeric.sparse.Vectors;

/**
 * What each state earns in a step or a unit of time. Gains and losses are totalled apart, so that
 * no solver subtracts, and an answer's error is judged against their sum.
 */
public record RewardRates(Vector gains, Vector losses) {
  public static RewardRates of(Vector reward) {
    return new RewardRates(Vectors.gains(reward), Vectors.losses(reward));
  }

  /** What the states earn by their moves, given a reward for each entry of {@code transfer}. */
  public static RewardRates ofMoves(RectangularMoves transfer, Vector reward) {
    return new RewardRates(
        transfer.weigh(Vectors.gains(reward)), transfer.weigh(Vectors.losses(reward)));
  }

  /**
   * A total from those of its gains and its losses, which fails unless it is within the tolerance.
   */
  public static Real net(Real gained, Real lost, ComputeSettings settings) {
    return Tolerance.keep(
        settings, gained.minus(lost), gained.plain().value() + lost.plain().value());
  }

  /**
   * These rates times {@code now}, plus the rates that are expected a step later times {@code
   * later}.
   */
  public RewardRates mixed(Real now, Real later, RectangularMoves step) {
    return new RewardRates(
        Vectors.combine(now, gains, later, step.apply(gains)),
        Vectors.combine(now, losses, later, step.apply(losses)));
  }

  /** The mean reward rate under a law. */
  public Real rate(StateLaw law, ComputeSettings settings) {
    return net(mean(law, gains), mean(law, losses), settings);
  }

  private static Real mean(StateLaw law, Vector part) {
    return Vectors.support(part).isEmpty() ? Rational.ZERO : law.expect(part);
  }
}
