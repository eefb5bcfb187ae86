package dev.mkv.query;

import dev.mkv.lang.value.Distribution;

/** A distribution with too many outcomes to list, which a law on finitely many can stand in for. */
public interface ApproximableLaw extends Distribution {
  /**
   * A law on finitely many outcomes.
   *
   * @param error bounds how much the probability of any set differs from the true one
   */
  record Approximation(Support support, double error) {}

  /** An approximation whose error is at most {@code aim}. */
  Approximation approximation(double aim);

  /** Whether its single probabilities are much easier to find than an approximation is. */
  default boolean hasLongTail() {
    return false;
  }
}
