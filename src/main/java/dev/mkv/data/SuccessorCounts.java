package dev.mkv.data;

import java.util.Arrays;

/**
 * What was seen to follow one history. Nobody may change the arrays.
 *
 * @param history the states before, the oldest first
 * @param next the states that followed, rising, each with a positive count
 */
@SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
public record SuccessorCounts(int[] history, int[] next, double[] counts) {
  public double total() {
    return Arrays.stream(counts).sum();
  }

  /** The latest state of a history that is not empty. */
  public int last() {
    return history[history.length - 1];
  }
}
