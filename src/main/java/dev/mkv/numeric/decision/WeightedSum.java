package dev.mkv.numeric.decision;

import dev.mkv.numeric.real.Real;
import dev.mkv.numeric.sparse.Moves;

/** A reward plus weights times estimates, with a bound on its error. It is used again and again. */
final class WeightedSum {
  /** Above this size, underflow is less than the outward rounding of a bound. */
  private static final double TINY = 1e-280;

  double value;
  double size;

  /** The sum of the weights, and of those that are faint. */
  double weights;

  double faint;

  private final double weightError;
  private double magnitude;
  private double inherited;
  private boolean isZero;
  private int terms;

  /** Takes the relative error of the weights. */
  WeightedSum(double weightError) {
    this.weightError = weightError;
  }

  void start(double reward, double bound) {
    value = reward;
    size = Math.abs(reward);
    magnitude = size;
    inherited = bound;
    isZero = reward == 0 && bound == 0;
    weights = 0;
    faint = 0;
    terms = 2;
  }

  void add(double weight, BoundedValues from, int state) {
    double next = from.values()[state];
    double bound = from.bounds()[state];
    value += weight * next;
    magnitude += weight * Math.abs(next);
    size += weight * from.sizes()[state];
    inherited += weight * bound;
    isZero &= next == 0 && bound == 0;
    weights += weight;
    terms++;
    if (weight == Moves.FAINT) {
      inherited += weight * Math.abs(next);
      faint += weight;
    }
  }

  void widen(double doubt) {
    inherited += doubt;
  }

  /** How far, relatively, a sum of terms of one sign can be off, from its weights and rounding. */
  double share() {
    return (weightError + terms * Real.ROUNDOFF) * (1 + 0x1p-10);
  }

  double bound() {
    double bound = inherited * (1 + 2 * share()) + share() * magnitude;
    return isZero || bound > TINY ? bound : bound + Subprocess.underflow(terms);
  }

  /** Sets an estimate to this sum over the sum of its weights and a rate of killing. */
  void putMean(double killing, BoundedValues into, int place) {
    double leaving = weights + killing;
    double unsure = faint + (killing == Moves.FAINT ? killing : 0);
    double mean = value / leaving;
    double least = (leaving - unsure) * (1 - 2 * share());
    double bound = (bound() + Math.abs(mean) * (share() * leaving + unsure)) / least;
    bound = bound > TINY ? bound : bound + Subprocess.underflow(1);
    into.set(place, mean, isZero ? 0 : bound, size / leaving);
  }
}
