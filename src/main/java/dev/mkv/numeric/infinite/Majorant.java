package dev.mkv.numeric.infinite;

import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/**
 * An upper bound on a number: a constant, plus a multiple of the size of each variable, plus a part
 * that grows faster. Variables from 0 up are those of the state, and negative ones are draws.
 */
public record Majorant(double constant, Map<Integer, Double> slopes, GrowthBound faster) {
  private static final GrowthBound NONE = new GrowthBound(0, 0);

  public static Majorant of(double constant) {
    return new Majorant(constant, Map.of(), NONE);
  }

  static Majorant of(int variable, double slope) {
    return new Majorant(0, Map.of(variable, slope), NONE);
  }

  static Majorant of(GrowthBound growth) {
    return growth.degree() == 0 ? of(growth.size()) : new Majorant(0, Map.of(), growth);
  }

  public Majorant plus(Majorant other) {
    return merged(other, Double::sum);
  }

  /** A bound on the larger of two numbers. */
  Majorant or(Majorant other) {
    return merged(other, Math::max);
  }

  private Majorant merged(Majorant other, DoubleBinaryOperator merge) {
    Map<Integer, Double> merged = new HashMap<>(slopes);
    merged.putAll(other.slopes);
    merged.replaceAll(
        (variable, any) -> merge.applyAsDouble(slope(variable), other.slope(variable)));
    return new Majorant(
        merge.applyAsDouble(constant, other.constant), merged, faster.plus(other.faster));
  }

  /** Its multiple by a factor of at least 0. */
  Majorant times(double factor) {
    Map<Integer, Double> scaled = new HashMap<>(slopes);
    scaled.replaceAll((variable, slope) -> slope * factor);
    return new Majorant(constant * factor, scaled, faster.times(new GrowthBound(factor, 0)));
  }

  private double slope(int variable) {
    return slopes.getOrDefault(variable, 0.0);
  }

  /** This bound with another bound substituted for a draw. */
  Majorant with(int draw, Majorant bound) {
    Map<Integer, Double> others = new HashMap<>(slopes);
    others.remove(draw);
    return new Majorant(constant, others, faster).plus(bound.times(Math.max(0, slope(draw))));
  }

  /** The greatest slope, or 0. */
  double steepest() {
    double steepest = 0;
    for (double slope : slopes.values()) {
      steepest = Math.max(steepest, slope);
    }
    return steepest;
  }

  /** Whether it is at most its constant. */
  boolean isBounded() {
    return steepest() == 0 && isLinear();
  }

  boolean isLinear() {
    return faster.size() == 0;
  }

  boolean readsDraws() {
    return slopes.keySet().stream().anyMatch(variable -> variable < 0 && slope(variable) > 0);
  }

  /** The growth of its positive part, if it has no draws. */
  GrowthBound growth() {
    if (readsDraws()) {
      throw new Undecided("a draw is multiplied by something unbounded, or is used in a rate");
    }
    return new GrowthBound(Math.max(constant, steepest()), steepest() > 0 ? 1 : 0).plus(faster);
  }
}
