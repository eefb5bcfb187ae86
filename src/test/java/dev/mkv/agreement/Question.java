package dev.mkv.agreement;

import java.math.BigDecimal;
import java.util.function.Function;

/**
 * A query with a number for its answer, and that answer for any member of the family. {@code
 * effort} is the clause that {@code estimate} takes, or is empty if it should not be asked.
 */
record Question(String text, Function<Chain, BigDecimal> truth, boolean rational, String settings) {
  /** Stands for an infinite answer. */
  static final BigDecimal INFINITE = new BigDecimal("1e9999");

  static boolean isInfinite(BigDecimal truth) {
    return truth.compareTo(INFINITE) == 0;
  }
}
